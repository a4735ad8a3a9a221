package bank

import (
	"math"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
)

// gauged counts the packets and bytes that a rehearsal would send. It takes rows
// one at a time, as a sender must, which is why it runs only when it is asked for.
type gauged struct {
	line  *Line
	gauge link.Gauge
	clock rowClock
}

// rowClock turns rows' times into seconds. Rows with no clock come a second apart.
type rowClock struct {
	Started       bool
	Time, Seconds float64
}

func (c *rowClock) advance(time float64, base sample.Timebase) float64 {
	const longestStep = 1e10
	perUnit := 1.0
	if base.Seconds > 0 {
		perUnit = base.Seconds / base.Step
	}
	if c.Started && time > c.Time {
		c.Seconds += min((time-c.Time)*perUnit, longestStep)
	}
	if !math.IsNaN(time) {
		c.Started, c.Time = true, time
	}
	return c.Seconds
}

// gaugedState is what a checkpoint keeps of one.
type gaugedState struct {
	Line  lineState
	Gauge link.GaugeState
	Clock rowClock
}

func newGauged(b *Bank) *gauged {
	gauge := link.NewGauge(b.config.Heartbeat, b.config.Delay)
	return &gauged{line: NewLine(b, gauge.Transmitter), gauge: gauge}
}

func (g *gauged) add(batch *sample.Batch, channels []sample.Channel, base sample.Timebase) {
	g.line.Admit(channels, base)
	release := g.line.Release
	for i, row := range batch.Rows {
		g.gauge.Pass(g.clock.advance(row.Time, base), release)
		g.line.Write(batch, i, math.NaN())
	}
}

func (g *gauged) end() {
	if g.line.channels != nil {
		g.line.Release()
		g.gauge.End()
	}
}

func (g *gauged) save() *gaugedState {
	if g == nil {
		return nil
	}
	return &gaugedState{g.line.state, g.gauge.State(), g.clock}
}

// resume reports whether the state suits so many filters.
func (g *gauged) resume(s *gaugedState, filters []*filter) bool {
	if g == nil || s == nil {
		return true
	}
	for _, id := range s.Line.Held.Channels {
		if id < 0 || int(id) >= len(filters) || filters[id] == nil {
			return false
		}
	}
	g.line.state, g.clock = s.Line, s.Clock
	g.gauge.Resume(s.Gauge)
	return true
}

// Traffic returns what one sender of all the filtered channels would have sent
// over a two-way link, or nil unless the config is Gauged and there are some.
func (b *Bank) Traffic() *link.Traffic {
	if b.gauged == nil || b.gauged.line.Rows() == 0 {
		return nil
	}
	return new(b.gauged.gauge.Traffic())
}

// Try rehearses a sender of one channel, number 0 in the rows, at another δ. It
// returns what that sends, a deadband's updates, and the values that are published.
func Try(c Config, delta float64, rows *sample.Batch, channel sample.Channel, base sample.Timebase) (sent link.Traffic, deadband int64, published []float64) {
	c.Deltas, c.Groups, c.Gauged = map[string]float64{channel.Name: delta}, nil, true
	b := New(c)
	published = make([]float64, 0, len(rows.Values))
	b.gauged.line.watch = func(value float64) { published = append(published, value) }
	b.Add(rows, []sample.Channel{channel}, base)
	b.Flush()
	return b.gauged.gauge.Traffic(), b.filters[0].Source.Counts().DeadbandSent, published
}
