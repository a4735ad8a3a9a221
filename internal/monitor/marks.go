package monitor

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// The limits on marks. The earliest gives way to a new one.
const (
	mostMarks   = 1000
	longestNote = 4096
)

// mark reports false for a note that it has already, as when a recording is read again.
func (p *past) mark(n view.Note) (base sample.Timebase, tick int64, added bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	marks := p.shown.Marks
	if slices.Contains(marks, n) {
		return base, 0, false
	}
	marks = append(slices.Clone(marks[max(0, len(marks)+1-mostMarks):]), n)
	slices.SortStableFunc(marks, func(a, b view.Note) int { return cmp.Compare(a.Position, b.Position) })
	if p.shown.Marks, p.published = marks, nil; p.base.Settled() {
		tick = int64(math.Round((n.Position - p.shown.Since) / p.base.Step))
	}
	return p.base, tick, true
}

// takeMark puts a note on the plot and among the events.
// A report's wait for its end, when their span is known.
func (m *Monitor) takeMark(position float64, note string) {
	if base, tick, added := m.past.mark(view.Note{Position: position, Text: note}); added && m.config.Live {
		m.raiseIn(base, view.Event{Kind: view.Marked, Tick: tick, Text: cmp.Or(note, "mark")})
	}
}

// tellMarks raises those of a recording's marks that lie in a report's span. Positions
// count from the first tick that was read, which --from may have left out.
func (m *Monitor) tellMarks() {
	if m.config.Live {
		return
	}
	r, origin := m.current.Load(), m.pipeline.Origin()
	_ = r.channels.worker.post(func() error { // A failure is the run's, and is reported with it.
		w := &r.channels.sentry
		for _, n := range m.past.part().Marks {
			if tick := w.stage.tickAt(origin + n.Position); tick >= 0 && tick <= w.tick {
				w.raise(origin+n.Position, view.Event{Kind: view.Marked, Text: cmp.Or(n.Text, "mark")})
			}
		}
		return nil
	})()
}

func (m *Monitor) mark(position float64, note string) error {
	switch past := m.past.part(); {
	case len(past.Names) == 0:
		return errNoData
	case len(note) > longestNote:
		return errors.New("a note takes up to 4,096 bytes")
	case !(position >= past.First && position <= past.Last):
		return errors.New("a mark must lie within the data")
	}
	m.pipeline.Mark(position, note)
	return nil
}
