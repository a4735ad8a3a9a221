package picture

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/text"
)

const (
	// maxChannels is as many as can be labelled legibly.
	maxChannels   = 48
	headingHeight = vg.Length(52)
	labelGap      = vg.Length(6)
	// Below this width a cell has its colour, but no lag.
	minWordedCell = vg.Length(34)
	// Below this height it has no arrow either.
	minArrowCell = vg.Length(10)
)

// matrix is the table of pairs, with the picture's heading.
type matrix struct {
	sheet
	channels []int
	names    []string
	// labels is the size of the row labels across, and of the column labels up.
	labels, cell vg.Point
	fontSize     vg.Length
	upright      bool
}

func (s sheet) matrix(channels []int) matrix {
	m := matrix{sheet: s, channels: channels, fontSize: 10}
	chart.Order(m.channels, len(s.snap.Channels), s.snap.Pairs)
	if len(m.channels) > 12 {
		m.fontSize = min(8, s.width/vg.Length(2*len(m.channels)))
	}
	for _, channel := range m.channels {
		name := s.name(channel)
		m.names = append(m.names, name)
		m.labels.X = max(m.labels.X, style(m.fontSize, color.Black).Width(name)+labelGap)
	}
	m.cell.X = min(150, (s.width-m.labels.X)/vg.Length(max(1, len(m.channels))))
	m.cell.Y = min(26, m.cell.X*0.75)
	if m.labels.Y, m.upright = 2*m.fontSize, m.labels.X > m.cell.X; m.upright {
		m.labels.Y = m.labels.X
	}
	return m
}

// bestChannels returns those of the best pairs, then any others that fit.
func (s sheet) bestChannels() []int {
	var channels []int
	add := func(channel int) {
		if len(channels) < maxChannels && !slices.Contains(channels, channel) {
			channels = append(channels, channel)
		}
	}
	for _, f := range s.bestPairs() {
		add(f.Leader)
		add(f.Follower)
	}
	for i := range s.snap.Pairs {
		add(s.snap.Pairs[i].Leader)
		add(s.snap.Pairs[i].Follower)
	}
	for channel := range s.snap.Channels {
		add(channel)
	}
	return channels
}

func (m matrix) height() vg.Length {
	return headingHeight + m.labels.Y + vg.Length(len(m.channels))*m.cell.Y
}

func (m matrix) heading() (title, legend string) {
	count := text.Count(len(m.snap.Channels), "channel")
	if len(m.channels) < len(m.snap.Channels) {
		count = fmt.Sprintf("the best %d of %s", len(m.channels), count)
	}
	title = "Who leads whom: " + count + " over " + text.Ticks(m.snap.Ticks, m.snap.Timebase.Seconds)
	if len(m.snap.Pairs) == 0 {
		return title, "No pair correlates above " + text.Number(m.snap.Settings.Threshold, 2) + " at any lag."
	}
	legend = "→ the row leads the column     ← it follows     ? unconfirmed     Blue moves the same way and orange the opposite; darker is stronger."
	if m.cell.Y < minArrowCell {
		legend = "Blue moves the same way and orange the opposite; darker is stronger. Leaders come first."
	} else if m.snap.Timebase.Seconds == 0 {
		legend += "     Lags are in ticks."
	}
	return title, legend
}

// draw puts the matrix at the top of the page.
func (m matrix) draw(page draw.Canvas) {
	title, legend := m.heading()
	if dates := report.Dates(m.snap); dates != "" {
		title += ", " + dates
	}
	page.FillText(style(16, color.Black), vg.Point{X: page.Min.X, Y: page.Max.Y - 8}, title)
	page.FillText(style(10, grey(90)), vg.Point{X: page.Min.X, Y: page.Max.Y - 30}, legend)
	m.drawCells(draw.Crop(page, 0, 0, 0, -headingHeight))
}

func (m matrix) drawCells(page draw.Canvas) {
	corner := vg.Point{X: page.Min.X + m.labels.X, Y: page.Max.Y - m.labels.Y}
	centre := func(row, column int) vg.Point {
		return corner.Add(vg.Point{X: (vg.Length(column) + 0.5) * m.cell.X, Y: -(vg.Length(row) + 0.5) * m.cell.Y})
	}
	rowLabel, columnLabel := style(m.fontSize, color.Black), style(m.fontSize, color.Black)
	rowLabel.XAlign = draw.XRight
	if m.upright {
		columnLabel.Rotation = math.Pi / 2
	} else {
		columnLabel.XAlign, columnLabel.YAlign = draw.XCenter, draw.YBottom
	}
	place := map[int]int{}
	for i, name := range m.names {
		place[m.channels[i]] = i
		page.FillText(rowLabel, vg.Point{X: corner.X - labelGap, Y: centre(i, 0).Y}, name)
		page.FillText(columnLabel, vg.Point{X: centre(0, i).X, Y: corner.Y + labelGap}, name)
	}
	// Ruling a grey square takes far fewer shapes than filling each cell.
	size := vg.Length(len(m.names))
	fill(page, vg.Rectangle{Min: corner.Sub(vg.Point{Y: size * m.cell.Y}), Max: corner.Add(vg.Point{X: size * m.cell.X})}, grey(244))
	for i := range m.names {
		m.fillCell(page, centre(i, i), color.White)
		x, y, rule := corner.X+vg.Length(i)*m.cell.X, corner.Y-vg.Length(i)*m.cell.Y, draw.LineStyle{Color: color.White, Width: 1}
		page.StrokeLines(rule, []vg.Point{{X: x, Y: corner.Y}, {X: x, Y: corner.Y - size*m.cell.Y}}, []vg.Point{{X: corner.X, Y: y}, {X: corner.X + size*m.cell.X, Y: y}})
	}
	for i := range m.snap.Pairs {
		f := &m.snap.Pairs[i]
		leader, hasLeader := place[f.Leader]
		follower, hasFollower := place[f.Follower]
		if f.Stated() < 0 {
			leader, follower = follower, leader
		}
		if hasLeader && hasFollower && f.Verdict != finding.None {
			m.drawFinding(page, centre(leader, follower), f, "→")
			m.drawFinding(page, centre(follower, leader), f, "←")
		}
	}
}

func (m matrix) fillCell(page draw.Canvas, centre vg.Point, ink color.Color) {
	half := vg.Point{X: m.cell.X/2 - 0.5, Y: m.cell.Y/2 - 0.5}
	fill(page, vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}, ink)
}

func (m matrix) drawFinding(page draw.Canvas, centre vg.Point, f *finding.Finding, words string) {
	if f.Stated() == 0 {
		words = "="
	}
	if m.cell.X >= minWordedCell {
		words += " " + chart.Brief(math.Abs(f.Stated()), m.snap.Timebase.Seconds, int(m.cell.X/m.fontSize))
	}
	strength, label := math.Abs(f.R), style(m.fontSize, color.Black)
	if f.Verdict == finding.Unconfirmed {
		words, strength = words+"?", 0.15
	}
	if label.XAlign = draw.XCenter; strength > 0.7 {
		label.Color = color.White
	}
	m.fillCell(page, centre, signColour(f.R, strength))
	if m.cell.Y >= minArrowCell {
		page.FillText(label, centre, words)
	}
}
