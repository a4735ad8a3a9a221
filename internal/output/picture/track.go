package picture

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/text"
)

// track plots a pair's lag against time, on a scale from 0, so that scatter does not pass for change.
func (f Figures) track(found *finding.Finding, points []finding.TrackPoint) *plot.Plot {
	p := plot.New()
	letter(p)
	low, high := min(0, found.Lag), max(found.Lag, 2)
	for _, point := range points {
		low, high = min(low, point.Lag), max(high, point.Lag)
	}
	perTick, unit := 1.0, "ticks"
	if tick := f.snap.Timebase.Seconds; tick > 0 {
		var seconds float64
		seconds, unit = text.TimeUnit(float64(max(high, -low)) * tick)
		perTick = tick / seconds
	}
	overall, end := float64(found.Lag)*perTick, float64(f.snap.Ticks)
	dots := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: signColour(found.R, 1), Radius: 1.7, Shape: draw.CircleGlyph{}}}
	for _, point := range points {
		dots.XYs = append(dots.XYs, plotter.XY{X: float64(point.Tick), Y: float64(point.Lag) * perTick})
	}
	names := []string{f.snap.Channels[found.Leader].Name, f.snap.Channels[found.Follower].Name}
	p.Add(f.notesOn(func(n *Note) bool { return slices.Contains(names, n.Leader) && slices.Contains(names, n.Follower) }),
		&plotter.Line{XYs: plotter.XYs{{Y: overall}, {X: end, Y: overall}}, LineStyle: draw.LineStyle{Color: grey(150), Width: 0.6, Dashes: []vg.Length{3, 3}}}, dots)
	p.Y.Label.Text, p.X.Label.Text = "lag ("+unit+")", report.ClockOf(f.snap).Unit()
	if len(points) == 0 {
		p.X.Label.Text = "no stretch shows a lag by itself"
	}
	f.timeAxis(&p.X, 0, end, 5)
	valueAxis(&p.Y, float64(low)*perTick, 1.15*float64(high)*perTick, 5)
	return p
}
