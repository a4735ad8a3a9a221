package monitor

import (
	"strings"

	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/view"
)

// oscillations is the lag stage's knowledge of cycles.
type oscillations struct {
	tracker oscillation.Tracker
	found   []oscillation.Oscillation
}

// appendTicks feeds the engine, and stops at each milestone to note
// what the histories are about to lose.
func (s *lagStage) appendTicks(columns [][]float64) {
	for len(columns) > 0 {
		due := int(oscillation.UntilMilestone(s.ticks(), s.engine.FinestHistory()))
		if len(columns[0]) < due {
			break
		}
		head, rest := make([][]float64, len(columns)), make([][]float64, len(columns))
		for c, column := range columns {
			head[c], rest[c] = column[:due], column[due:]
		}
		s.engine.Append(head)
		s.cycles.tracker.Note(s.engine.Histories(), s.windowStart())
		s.chronicle.archive.Note(s.engine.Histories())
		columns = rest
	}
	s.engine.Append(columns)
}

func (s *lagStage) windowStart() int64 {
	if s.config.Window == 0 {
		return 0
	}
	return max(0, s.ticks()-s.config.Window)
}

func (s *lagStage) findOscillations() {
	s.cycles.found = s.cycles.tracker.Find(s.engine.Histories(), s.windowStart())
}

// tellOscillations dates each event by when the oscillation began, which is some
// cycles before it can be noticed.
func (s *lagStage) tellOscillations() {
	channels := *s.run.roster.Load()
	for _, o := range s.cycles.tracker.News(s.cycles.found) {
		words := wording.Oscillation{Oscillation: o, Name: func(c int) string { return channels[c].Name }, Timebase: s.timebase()}
		event := view.Event{Kind: view.OscillationBegan, Tick: o.From, Text: strings.Join(words.Clauses(), "; ")}
		if o.HasFirst {
			event.Channel = channels[o.Channels[0]].Name
		}
		s.monitor.raiseIn(s.timebase(), event)
	}
}
