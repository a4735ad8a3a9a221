package picture

import (
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// labelRoom is above a plot, for the numbers of its events.
const labelRoom, mostNotes = vg.Length(11), 24

// Note is an event to mark, with the Number by which a list gives it.
type Note struct {
	report.Episode
	Number int
}

// notes marks events on a plot of ticks: a fault as a band, an outlier as a ring, and any other as a line.
type notes struct {
	list []Note
	base sample.Timebase
}

func (f Figures) notesOn(concerns func(*Note) bool) notes {
	list := slices.DeleteFunc(slices.Clone(f.Notes), func(n Note) bool {
		return n.Rank() == report.Finding || n.Until < f.snap.Timebase.Origin || !concerns(&n)
	})
	slices.SortStableFunc(list, func(a, b Note) int { return int(a.Rank() - b.Rank()) })
	return notes{list[:min(len(list), mostNotes)], f.snap.Timebase}
}

func (ns notes) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	place := func(at float64) vg.Length { return x(max(p.X.Min, min((at-ns.base.Origin)/ns.base.Step, p.X.Max))) }
	var labelled []vg.Length
	for _, n := range ns.list {
		from, ink := place(n.At), color.Color(color.RGBA{R: 130, G: 50, B: 170, A: 255})
		span := vg.Rectangle{Min: vg.Point{X: from, Y: c.Min.Y}, Max: vg.Point{X: max(place(n.Until), from+1.5), Y: c.Max.Y}}
		switch n.Kind {
		case view.ChannelSilent:
			ink = grey(90)
			fill(c, span, grey(215))
		case view.ChannelStuck:
			ink = color.RGBA{R: 160, G: 100, A: 255}
			fill(c, span, color.RGBA{R: 255, G: 221, B: 150, A: 255})
		case view.Outlier:
			ink = color.RGBA{R: 200, G: 30, B: 30, A: 255}
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: 3.5, Shape: draw.RingGlyph{}}, vg.Point{X: from, Y: y(max(p.Y.Min, min(n.Value, p.Y.Max)))})
		default:
			c.StrokeLine2(draw.LineStyle{Color: ink, Width: 1}, from, c.Min.Y, from, c.Max.Y)
		}
		label, words := style(8, ink), strconv.Itoa(n.Number)
		if !slices.ContainsFunc(labelled, func(other vg.Length) bool { return max(other-from, from-other) < label.Width(words)+3 }) {
			label.XAlign, label.YAlign, labelled = draw.XCenter, draw.YBottom, append(labelled, from)
			c.FillText(label, vg.Point{X: from, Y: c.Max.Y + 1}, words)
		}
	}
}
