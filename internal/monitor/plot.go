package monitor

import (
	"errors"
	"math"

	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/view"
)

// Plot answers from the levels, so it waits for no queue.
func (m *Monitor) Plot(r view.PlotRequest) ([]view.Plotted, error) {
	if !m.config.Live && !m.config.Plots {
		return nil, errors.New("this monitor keeps nothing to plot")
	} else if r.Columns < 1 || r.Columns > view.MostPlotColumns || len(r.Lines) > view.MostPlotLines || !(r.Width > 0) {
		return nil, errors.New("a plot of that size cannot be drawn")
	}
	lines := make([]view.Plotted, len(r.Lines))
	for i, line := range r.Lines {
		if end := r.Start - line.Delay + r.Width*float64(r.Columns); math.IsNaN(end) || math.IsInf(end, 0) {
			return nil, errors.New("a plot needs a finite range of time")
		}
		lines[i] = m.past.plot(r, line)
	}
	return lines, nil
}

func (p *past) plot(r view.PlotRequest, line view.PlotLine) view.Plotted {
	p.mu.Lock()
	defer p.mu.Unlock()
	cursor := r.Cursor - line.Delay
	near, after, ok := p.drawn.levels.Around(line.Channel, cursor)
	if !ok {
		near = history.Point{Time: math.NaN(), Value: math.NaN()}
	} else if after.Time-cursor < cursor-near.Time {
		near = after
	}
	near.Time += line.Delay
	return view.Plotted{Trace: p.drawn.levels.Trace(line.Channel, r.Start-line.Delay, r.Width, r.Columns), Near: near}
}
