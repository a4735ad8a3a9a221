package monitor

import (
	"context"
	"fmt"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

// Study is a sink that finds the lags of its rows as a report would, and nothing else.
// It works on its caller's goroutine.
type Study struct{ run *run }

// NewStudy returns a study with no rows.
func NewStudy(a settings.Analysis) *Study {
	m := &Monitor{events: &eventLog{}}
	m.alive, m.kill = context.WithCancelCause(context.Background())
	return &Study{newRun(m, a)}
}

// Add takes rows in time order.
func (s *Study) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if most := s.run.analysis.Load().Feed.MaxChannels; len(channels) > most {
		return fmt.Errorf("only %d channels fit the memory budget for lags; choose with --only, or make room with --max-lag or --memory", most)
	}
	s.run.roster.Store(&channels)
	s.run.lags.add(b, channels, base)
	return context.Cause(s.run.alive)
}

// Finish returns the findings.
func (s *Study) Finish() view.Part {
	lags := s.run.lags
	if lags.grid == nil {
		return view.Part{}
	}
	lags.grid.Flush()
	part := view.Part{Timebase: lags.base, Ticks: lags.ticks(), Pairs: lags.lull.Over(lags.engine.Findings(lags.query()), lags.base.Seconds)}
	for _, c := range *s.run.roster.Load() {
		part.Names = append(part.Names, c.Name)
	}
	return part
}

// The most stretches that a span may be cut into, and the most findings that they may have in all.
const MostStretches, mostStretchedPairs = 400, 1 << 20

// Stretches is a feed.StretchSink that studies each stretch as it passes, so that the
// rows are read once and only one stretch's sums are held.
type Stretches struct {
	Analysis settings.Analysis

	done  []view.Part
	pairs int
	study *Study
	first int64
}

// Restart drops all stretches.
func (s *Stretches) Restart() { *s = Stretches{Analysis: s.Analysis} }

// Stretch turns to the next.
func (s *Stretches) Stretch(first int64) error {
	if len(s.Finish()) == MostStretches {
		return fmt.Errorf("there are more than %d stretches; make them longer, or take a part with --from and --until", MostStretches)
	} else if s.pairs > mostStretchedPairs {
		return fmt.Errorf("the stretches have more than %d findings; make them longer, or choose channels with --only", mostStretchedPairs)
	}
	s.study, s.first = NewStudy(s.Analysis), first
	return nil
}

// Add takes the present stretch's rows.
func (s *Stretches) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	return s.study.Add(b, channels, base)
}

// Finish ends the present stretch, and returns them all.
func (s *Stretches) Finish() []view.Part {
	if s.study != nil {
		part := s.study.Finish()
		part.First = s.first
		s.done, s.pairs, s.study = append(s.done, part), s.pairs+len(part.Pairs), nil
	}
	return s.done
}
