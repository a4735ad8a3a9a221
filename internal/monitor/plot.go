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
	if !r.Recall || m.keeper == nil {
		return lines, nil
	}
	run, past := m.current.Load(), m.past.part()
	return ask(run.lags.worker, func() ([]view.Plotted, error) {
		recall(run.lags, past, r, lines)
		return lines, nil
	})
}

// recall draws the ticks before the plot's first row, each from the finest history that
// holds it. A checkpoint has the histories, but not the levels.
func recall(s *lagStage, past *view.Past, r view.PlotRequest, lines []view.Plotted) {
	if s.engine == nil {
		return
	}
	set, base, channels := s.engine.Histories(), s.timebase(), *s.run.roster.Load()
	origin, undrawn := base.Origin+past.Shift, s.ticks()
	if len(past.Names) > 0 {
		undrawn = int64((past.First - origin) / base.Step)
	}
	columnOf := func(tick int64) int { return int(math.Floor((origin + float64(tick)*base.Step - r.Start) / r.Width)) }
	for i, line := range r.Lines {
		if line.Channel < 0 || line.Channel >= set.Channels() || channels[line.Channel].Wraps > 0 { // An angle's history is unwrapped.
			continue
		}
		for level, until := 0, undrawn; level < set.Levels(); level++ {
			start, cells := set.History(line.Channel, level)
			for k, v := range cells {
				from := (start + int64(k)) << level
				for x := max(0, columnOf(from)); from < until && !math.IsNaN(v) && x <= min(columnOf(from+1<<level), r.Columns-1); x++ {
					lines[i].Columns[x].Cover(v)
					lines[i].Recalled = true
				}
			}
			if len(cells) > 0 {
				until = min(until, start<<level)
			}
		}
	}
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
