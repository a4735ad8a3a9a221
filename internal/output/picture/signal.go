package picture

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/view"
)

// Signal draws a channel over the whole span, from even columns, with its events.
func (f Figures) Signal(channel int, columns []history.Column) string {
	p := plot.New()
	letter(p)
	low, high := math.Inf(1), math.Inf(-1)
	for _, c := range columns {
		if !math.IsNaN(c.Low) {
			low, high = min(low, c.Low), max(high, c.High)
		}
	}
	c := &f.snap.Channels[channel]
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = grey(232), grey(232)
	p.Add(grid, f.notesOn(func(n *Note) bool {
		return slices.Contains(n.Channels, c.Name) || n.Kind == view.Marked || n.Source != "" && n.Source == f.snap.Sources[c.Source].Name
	}), envelope(columns))
	f.timeAxis(&p.X, 0, float64(f.snap.Ticks), 9)
	valueAxis(&p.Y, low, high, 4)
	const dataHeight = vg.Length(60)
	trial := draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: figureWidth, Y: figureWidth}}}
	height := p.DataCanvas(trial).Min.Y + dataHeight + labelRoom // Dates take a second line.
	return element(figureWidth, height, func(c draw.Canvas) { drawInGutters(p, draw.Crop(c, 1, -1, 1, -labelRoom)) })
}

// envelope is a band from each column's least value to its greatest, so no spike is lost.
type envelope []history.Column

func (e envelope) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	// Tenths of a point keep the page small.
	at := func(column int, value float64) vg.Point {
		x := c.Min.X + c.Size().X*(vg.Length(column)+0.5)/vg.Length(len(e))
		return vg.Point{X: vg.Length(math.Round(10*float64(x)) / 10), Y: vg.Length(math.Round(10*float64(y(max(p.Y.Min, min(value, p.Y.Max))))) / 10)}
	}
	var outline vg.Path
	for from := 0; from < len(e); from++ {
		to := from
		for to < len(e) && !math.IsNaN(e[to].Low) {
			to++
		}
		if to == from {
			continue
		}
		start := at(from, e[from].High)
		outline.Move(start.Sub(vg.Point{X: 0.5})) // A lone sample needs some width.
		for i := from; i < to; i++ {
			outline.Line(at(i, e[i].High))
		}
		for i := to - 1; i >= from; i-- {
			outline.Line(at(i, e[i].Low))
		}
		outline.Close()
		from = to
	}
	c.SetLineStyle(draw.LineStyle{Color: signColour(1, 0.95), Width: 0.6})
	c.Fill(outline)
	c.Stroke(outline)
}
