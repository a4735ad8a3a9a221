package picture

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lagtop/lagtop/internal/output/report"
)

const mostEvents, eventHeight = 10, vg.Length(15)

// eventList is the rows of a picture's events: when, and what.
type eventList [][2]string

func (s sheet) events() (list eventList) {
	told, rest := report.Foremost(s.snap, report.Episodes(s.snap), mostEvents)
	if len(told) == 0 {
		return nil
	}
	clock := report.ClockOf(s.snap)
	list = eventList{{"Events (" + clock.Unit() + ")", ""}}
	for _, e := range told {
		list = append(list, [2]string{e.When(clock), s.clipped(e.Text, 140)})
	}
	if rest != "" {
		list = append(list, [2]string{"", rest})
	}
	return list
}

func (l eventList) height() vg.Length {
	if len(l) == 0 {
		return 0
	}
	return margin + vg.Length(len(l))*eventHeight
}

func (l eventList) draw(c draw.Canvas) {
	var width vg.Length
	for _, row := range l[min(1, len(l)):] {
		width = max(width, style(10, nil).Width(row[0])+2*labelGap)
	}
	for i, row := range l {
		at, when := vg.Point{X: c.Min.X, Y: c.Max.Y - margin - vg.Length(i)*eventHeight}, style(10, grey(90))
		if i == 0 {
			when = style(12, color.Black)
		}
		c.FillText(when, at, row[0])
		c.FillText(style(10, color.Black), at.Add(vg.Point{X: width}), row[1])
	}
}
