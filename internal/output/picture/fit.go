package picture

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/text"
)

const fitHeight, fitWordsHeight, leaderHeight = vg.Length(300), vg.Length(58), vg.Length(86)

// fit is the row for a pair with a response:
//
//	the sentence, the intervals and the remarks
//	╭ follower, with the fit ╮  ╭ curve ╮
//	╭ leader ────────────────╮  ╰───────╯
type fit struct {
	sentence, intervals, remarks string
	follower, leader, curve      *plot.Plot
}

func (s sheet) fit(detail *finding.Detail) fit {
	f, o := &detail.Finding, detail.Overlay
	words := s.words(f)
	var intervals []string
	for _, figure := range words.Figures() {
		intervals = append(intervals, figure.Name+" "+figure.Interval)
	}
	warnings, _ := words.Remarks()
	row := fit{
		sentence: s.sentence(f), intervals: "95% intervals: " + strings.Join(intervals, ", "),
		remarks:  s.clipped(strings.Join(append([]string{string(f.Verdict), "the dashed fit " + words.Fit()}, warnings...), "; "), 170),
		follower: s.trace(o.Follower, f.Follower, signColour(f.Response.Gain.Value, 0.55)),
		leader:   s.trace(o.Leader, f.Leader, grey(90)),
		curve:    s.curve(f, detail, 3),
	}
	addTrace(row.follower, o.Fitted, draw.LineStyle{Color: color.Black, Width: 1, Dashes: []vg.Length{4, 2.5}})
	row.follower.X.Tick.Label.Color, row.follower.X.Tick.Label.Font.Size = color.Transparent, 1
	row.follower.X.Label.Text = ""
	low, high := extremes(o.Leader)
	row.leader.Y.Tick.Marker = plot.ConstantTicks{{Value: low, Label: text.Number(low, 3)}, {Value: high, Label: text.Number(high, 3)}}
	row.leader.Y.Label.Text = s.clipped(s.snap.Channels[f.Leader].Name, 14)
	row.curve.Title.Text = words.Match() + ", r = " + text.Number(f.R, 2)
	row.curve.X.Label.Text = "← follower leads        leader leads →"
	return row
}

// trace plots a channel against time.
func (s sheet) trace(t finding.Trace, channel int, ink color.Color) *plot.Plot {
	p := plot.New()
	letter(p)
	p.Y.Label.Text = s.name(channel)
	addTrace(p, t, draw.LineStyle{Color: ink, Width: 1.4})
	low, high := extremes(t)
	valueAxis(&p.Y, low, high, 6)
	s.timeAxis(&p.X, float64(t.Start), float64(t.Start+t.Stride*int64(len(t.Values))), 8)
	p.X.Label.Text, p.X.Padding, p.Y.Padding = report.ClockOf(s.snap).Unit(), 4, 4
	return p
}

func extremes(t finding.Trace) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range t.Values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

// addTrace draws no line across a gap. A long trace is thinned to the extremes of even slices.
func addTrace(p *plot.Plot, t finding.Trace, style draw.LineStyle) {
	const mostSlices = 500
	var run plotter.XYs
	for from, size := 0, len(t.Values)/mostSlices+1; from < len(t.Values)+size; from += size {
		slice := t.Values[min(from, len(t.Values)):min(from+size, len(t.Values))]
		if low, high := extremes(finding.Trace{Values: slice}); low <= high {
			places := []int{slices.Index(slice, low), slices.Index(slice, high)}
			slices.Sort(places)
			for _, i := range slices.Compact(places) {
				run = append(run, plotter.XY{X: float64(t.Start + t.Stride*int64(from+i)), Y: slice[i]})
			}
		} else if len(run) > 0 {
			p.Add(&plotter.Line{XYs: run, LineStyle: style})
			run = nil
		}
	}
}

func (f fit) draw(c draw.Canvas) {
	c.FillText(style(12, color.Black), vg.Point{X: c.Min.X, Y: c.Max.Y - 8}, f.sentence)
	c.FillText(style(10, grey(60)), vg.Point{X: c.Min.X, Y: c.Max.Y - 26}, f.intervals)
	c.FillText(style(10, grey(90)), vg.Point{X: c.Min.X, Y: c.Max.Y - 41}, f.remarks)
	c = band(c, fitWordsHeight, fitHeight-fitWordsHeight)
	split := c.Size().X * 2 / 3
	f.curve.Draw(draw.Crop(c, split+margin, 0, 0, 0))
	f.drawTraces(draw.Crop(c, 0, split-c.Size().X, 0, 0))
}

func (f fit) drawTraces(c draw.Canvas) {
	upper, lower := band(c, 0, c.Size().Y-leaderHeight), band(c, c.Size().Y-leaderHeight, leaderHeight)
	// The two share a time axis, though their labels differ in width.
	above, below := f.follower.DataCanvas(upper), f.leader.DataCanvas(lower)
	left, right := max(above.Min.X, below.Min.X), min(above.Max.X, below.Max.X)
	f.follower.Draw(draw.Crop(upper, left-above.Min.X, right-above.Max.X, 0, 0))
	f.leader.Draw(draw.Crop(lower, left-below.Min.X, right-below.Max.X, 0, 0))
}
