package feed

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// A rate is measured from arrivals within a few seconds, or never.
const (
	mostWaitingSamples = 1 << 20
	mostWaitingSeconds = 60
)

// GateState is how far the rows have got.
type GateState struct {
	Waiting    sample.Batch // rows held until a tick's duration is known
	Inside     bool         // the span has begun
	Passed     int64        // rows given to the sink
	Dated      DatedSpan
	Refinement Refinement
}

// gate lets through the rows of the span.
type gate struct {
	GateState
	config   Config
	span     *span
	spare    sample.Batch
	complete bool
	splitter *splitter // nil unless the span is cut into stretches
	// byArrival says that dates are found by when the rows came, as their clock has none.
	byArrival, partial bool
}

// fill adds what drain gives to the waiting rows, by a swap when there are none.
func (g *gate) fill(drain func(*sample.Batch) bool) bool {
	if g.spare.Reset(); !drain(&g.spare) {
		return false
	} else if len(g.Waiting.Rows) == 0 {
		g.Waiting, g.spare = g.spare, g.Waiting
	} else {
		g.Waiting.AppendRows(&g.spare, 0, len(g.spare.Rows))
	}
	return true
}

func (g *gate) release(sink Sink, channels []sample.Channel, base sample.Timebase, atEnd bool) error {
	rows := g.Waiting.Rows
	if len(rows) == 0 {
		return nil
	}
	if flag := cmp.Or(g.config.flagInSeconds(), g.splitter.flagInSeconds()); flag != "" && base.Seconds == 0 {
		if atEnd || len(g.Waiting.Values) > mostWaitingSamples || rows[len(rows)-1].Arrival-rows[0].Arrival > mostWaitingSeconds {
			return fmt.Errorf("%s is given as a time, but the input has no clock; give it in ticks, or set --rate", flag)
		}
		return nil
	}
	defer g.Waiting.Reset()
	if g.span == nil {
		g.byArrival = base.Dated() || g.partial && base.Clock != sample.Calendar && !math.IsNaN(rows[0].Arrival) &&
			(g.config.From.clock == sample.Calendar || g.config.Until.clock == sample.Calendar)
		s, err := newSpan(g.config.From, g.config.Until, base)
		if g.byArrival {
			s, err = g.Dated.open(g.config.From, g.config.Until, base, rows, g.Inside)
		}
		if err != nil {
			return err
		}
		if g.Refinement.Cuts {
			s.first = max(s.first, math.Floor((g.Refinement.Since-base.Origin)/base.Step))
		}
		g.span, g.Inside = &s, g.Inside || s.first == 0
	}
	if base.Dated() || g.byArrival {
		g.Dated.narrow(g.span, base, rows)
	}
	from, to := 0, len(rows)
	if !g.Inside {
		from = firstAt(rows, base, g.span.first)
		g.Inside = from < len(rows)
	}
	if g.Inside && !math.IsInf(g.span.end, 1) {
		to = firstAt(rows, base, g.span.end)
		g.complete = to < len(rows)
	}
	if from >= to {
		return nil
	}
	batch := &g.Waiting
	if to-from < len(rows) {
		batch = &g.spare
		batch.Reset()
		batch.AppendRows(&g.Waiting, from, to)
	}
	if g.Passed += int64(to - from); g.splitter != nil {
		if err := g.splitter.add(g, batch, channels, base); err != nil {
			return err
		}
	}
	base.Origin += g.span.first * base.Step
	return sink.Add(batch, channels, base)
}

// firstAt finds the first row of a tick or a later one. A row belongs to its nearest tick.
func firstAt(rows []sample.Row, base sample.Timebase, tick float64) int {
	start := base.Origin + (tick-0.5)*base.Step
	if i := slices.IndexFunc(rows, func(r sample.Row) bool { return r.Time >= start }); i >= 0 {
		return i
	}
	return len(rows)
}

func (c *Config) flagInSeconds() string {
	switch {
	case c.From.clock == sample.NoClock && c.From.offset.Seconds > 0:
		return "--from"
	case c.Until.clock == sample.NoClock && c.Until.offset.Seconds > 0:
		return "--until"
	}
	return c.NeedsSeconds
}
