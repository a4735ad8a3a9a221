package feed

import (
	"fmt"
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

// Splits say where a span is cut into stretches: at each moment, and every so long after its start.
type Splits struct {
	At    []Moment
	Every sample.Length
}

// StretchSink takes each stretch's rows as a Sink would under that --from and --until.
type StretchSink interface {
	Sink
	// Stretch says that the rows which follow are those of the stretch that begins at a
	// tick of the span. One that has no rows is passed over.
	Stretch(first int64) error
	// Restart drops all stretches, as the span's rows will be given again.
	Restart()
}

// splitter cuts the rows that have passed the gate. Each goes to exactly one stretch.
type splitter struct {
	Splits
	sink StretchSink
	// cuts has the span that each moment would end, and dated how to find that among arrivals.
	cuts  []span
	dated []DatedSpan
	// every is in ticks, and need not be whole.
	every float64
	// earliest and first are the ticks at which the first stretch and the present one began, once started.
	earliest, first float64
	started         bool
	spare           sample.Batch
}

// Split has the span's rows given to a second sink too, stretch by stretch.
func (f *Feed) Split(splits Splits, sink StretchSink) {
	sink.Restart()
	f.gate.splitter = &splitter{Splits: splits, sink: sink}
}

func (s *splitter) flagInSeconds() string {
	if s == nil {
		return ""
	} else if s.Every.Seconds > 0 {
		return "--every"
	}
	for _, m := range s.At {
		if m.clock == sample.NoClock && m.offset.Seconds > 0 {
			return "--split"
		}
	}
	return ""
}

// open reads each moment as --until would.
func (s *splitter) open(g *gate, base sample.Timebase, rows []sample.Row) error {
	s.cuts, s.dated = make([]span, len(s.At)), make([]DatedSpan, len(s.At))
	for i, m := range s.At {
		var err error
		if s.dated[i].Began = g.Dated.Began; g.byArrival {
			s.cuts[i], err = s.dated[i].open(g.config.From, m, base, rows, false)
		} else {
			s.cuts[i].end, err = m.tick(base, g.span.first)
		}
		if err != nil {
			return fmt.Errorf("--split: %w", err)
		}
	}
	if s.every = float64(s.Every.Ticks); s.Every.Seconds > 0 {
		s.every = max(1, s.Every.Seconds/base.Seconds)
	}
	return nil
}

// around returns the stretch that holds a tick.
func (s *splitter) around(tick, start float64) span {
	stretch := span{start, math.Inf(1)}
	if s.every > 0 {
		n := math.Floor((tick - start + 0.5) / s.every)
		if start+math.Round(n*s.every) > tick {
			n--
		}
		stretch = span{start + math.Round(n*s.every), start + math.Round((n+1)*s.every)}
	}
	for _, cut := range s.cuts {
		if cut.end <= tick {
			stretch.first = max(stretch.first, cut.end)
		} else {
			stretch.end = min(stretch.end, cut.end)
		}
	}
	return stretch
}

// add takes rows of the span, on the timebase of all rows.
func (s *splitter) add(g *gate, b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if !s.started {
		if err := s.open(g, base, b.Rows); err != nil {
			return err
		}
	}
	for i := 0; i < len(s.cuts) && g.byArrival; i++ {
		s.dated[i].narrow(&s.cuts[i], base, b.Rows)
	}
	for from := 0; from < len(b.Rows); {
		// A row with no time stays with the one before it.
		tick := max(s.first, g.span.first)
		if time := b.Rows[from].Time; !math.IsNaN(time) {
			tick = max(tick, tickOf(time, base))
		}
		stretch := s.around(tick, g.span.first)
		if !s.started || stretch.first > s.first {
			if s.first = stretch.first; !s.started {
				s.earliest, s.started = s.first, true
			}
			if err := s.sink.Stretch(int64(s.first - g.span.first)); err != nil {
				return err
			}
		}
		to := from + 1 + firstAt(b.Rows[from+1:], base, stretch.end)
		s.spare.Reset()
		s.spare.AppendRows(b, from, to)
		own := base
		own.Origin += s.first * base.Step
		if err := s.sink.Add(&s.spare, channels, own); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// tickOf agrees with firstAt to the last bit.
func tickOf(time float64, base sample.Timebase) float64 {
	tick := math.Floor((time-base.Origin)/base.Step) + 1
	for i := 0; i < 2 && time < base.Origin+(tick-0.5)*base.Step; i++ {
		tick--
	}
	return tick
}

// idle names a moment that parts no rows from others, once all have been read.
func (s *splitter) idle() error {
	for i := 0; s != nil && i < len(s.cuts); i++ {
		if cut := s.cuts[i].end; cut <= s.earliest || cut > s.first {
			return fmt.Errorf("--split %s: no samples lie on one side of it", s.At[i])
		}
	}
	return nil
}
