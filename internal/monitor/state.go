package monitor

import (
	"bytes"
	"cmp"
	"context"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/lags/shift"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/state"
	"github.com/lagtop/lagtop/internal/view"
)

// Checkpoints come often at first, when a run is most likely to be cut short,
// and then seldom enough to spare a memory card.
const (
	firstSaveAfter = 500 * time.Millisecond
	saveEvery      = time.Minute
)

// savedMonitor is the "monitor" section. Its field names are part of the format.
type savedMonitor struct {
	Base                      sample.Timebase
	MaxLag, Window, Forgotten int64
	LagChannels               int
	Tallies                   []tally
	Newest                    float64
	Events                    []view.Event
	EventsOmitted             map[shelf]int64
	Shifts                    map[[2]int]shift.Shift
	Ended                     map[[2]int]bool
	Standings                 standings
	Listener                  savedListener
	Oscillations              oscillation.Tracker
	Lull                      finding.Lull
	// Started are the settings that it was started with, and Changes those set while it ran.
	Started, Changes []string
}

type stage interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (s *lagStage) stages() map[string]stage {
	if s.grid == nil {
		return nil
	}
	return map[string]stage{"grid": s.grid, "lags": s.engine, "watcher": s.watcher}
}

func (s *channelStage) stages() map[string]stage {
	if s.bank == nil {
		return nil
	}
	return map[string]stage{"dkf": s.bank}
}

// keeper saves a monitor's checkpoints.
type keeper struct {
	monitor *Monitor
	file    *state.File
	hurried chan struct{}
	failure atomic.Pointer[string]
}

// resume opens the pipeline and the run where the checkpoint left them, if there is one.
func (m *Monitor) resume(in ingest.Config) error {
	file, sections, err := state.Open(m.config.State)
	if err != nil {
		return err
	}
	if m.keeper = (&keeper{monitor: m, file: file, hurried: make(chan struct{}, 1)}); sections != nil {
		if in.Analysis, err = m.restore(in, sections); err != nil {
			return file.Unusable(err)
		}
	}
	if m.pipeline, err = ingest.Open(in, sections["ingest"]); errors.Is(err, ingest.ErrUnusableState) {
		return file.Unusable(err)
	}
	return err
}

// restore returns the analysis that was running, which may have been changed since the start.
func (m *Monitor) restore(in ingest.Config, sections state.Sections) (a settings.Analysis, err error) {
	var saved savedMonitor
	if err := gob.NewDecoder(bytes.NewReader(sections["monitor"])).Decode(&saved); err != nil {
		return a, err
	}
	if a, err = in.Analysis.Resumed(saved.Started, saved.Changes); err != nil {
		return a, err
	}
	in.Analysis = a
	identity, err := in.Identity()
	if err = cmp.Or(err, m.keeper.file.Check(sections, identity)); err != nil {
		return a, err
	}
	m.events.restore(saved.Events, saved.EventsOmitted, saved.Base)
	r := newRun(m, a)
	m.current.Store(r)
	channels, lags := r.channels, r.lags
	channels.base, channels.tallies, channels.listener.newest = saved.Base, saved.Tallies, saved.Newest
	channels.listener.resume(saved.Listener)
	lags.vigils = newVigils(a.Expect, saved.Standings)
	if saved.Base.Settled() {
		lags.base, lags.config.MaxLag, lags.config.Window = saved.Base, saved.MaxLag, saved.Window
		if err := lags.begin(); err != nil {
			return a, err
		}
		lags.forgotten, lags.channels, lags.firsts = saved.Forgotten, saved.LagChannels, firstsOf(saved.Tallies)
		lags.cycles.tracker, lags.chronicle.told, lags.chronicle.ended = saved.Oscillations, saved.Shifts, saved.Ended
		if lags.lull = saved.Lull; !slices.Equal(saved.Started, a.Started) {
			lags.lull.Forget()
		}
	}
	for _, stages := range []map[string]stage{channels.stages(), lags.stages()} {
		for name, s := range stages {
			if err := s.UnmarshalBinary(sections[name]); err != nil {
				return a, fmt.Errorf("section %q: %w", name, err)
			}
		}
	}
	lags.publish()
	return a, lags.takeWindow(a.Window)
}

// takeWindow starts the lags afresh if the saved sums were weighted for another window.
func (s *lagStage) takeWindow(length sample.Length) error {
	window, known := length.In(s.base.Seconds)
	if s.grid == nil || known && window == s.config.Window {
		return nil
	} else if !known {
		return errors.New("--window is given as a time, but the input has no clock")
	}
	s.config.Window = window
	s.notes = append(s.notes, "--window has changed, so the lags began afresh at the restart; the channels' statistics, the filters and the events were carried over")
	return s.reset()
}

// save passes a barrier down the queues: each stage is saved just after the
// last batch that the saved pipeline had given out.
func (k *keeper) save() error {
	m, in := k.monitor, k.monitor.config.Ingest
	var saved savedMonitor
	sections, ofChannels, ofLags := state.Draft{}, state.Draft{}, state.Draft{}
	var err error
	var channelsSaved, lagsSaved func() error
	m.pipeline.Do(func() {
		r := m.current.Load()
		in.Analysis = *r.analysis.Load()
		saved.Started, saved.Changes = in.Analysis.Started, in.Analysis.Changes
		sections["ingest"] = make([][]byte, 1)
		sections["ingest"][0], err = m.pipeline.Save()
		channelsSaved = r.channels.worker.post(func() error {
			s := r.channels
			saved.Tallies, saved.Newest = append([]tally{}, s.tallies...), s.listener.newest
			saved.Listener = s.listener.save()
			return marshalInto(ofChannels, s.stages())
		})
		lagsSaved = r.lags.worker.post(func() error {
			s := r.lags
			saved.Base, saved.MaxLag, saved.Window = s.base, s.config.MaxLag, s.config.Window
			saved.Forgotten, saved.LagChannels, saved.Lull = s.forgotten, s.channels, s.lull
			saved.Shifts, saved.Ended = maps.Clone(s.chronicle.told), maps.Clone(s.chronicle.ended)
			saved.Events, saved.EventsOmitted = m.events.save()
			saved.Standings, saved.Oscillations = s.standings(), s.cycles.tracker
			return marshalInto(ofLags, s.stages())
		})
	})
	if err := cmp.Or(err, channelsSaved(), lagsSaved()); err != nil {
		return fmt.Errorf("cannot save the state: %w", err)
	}
	var own bytes.Buffer
	if err := gob.NewEncoder(&own).Encode(&saved); err != nil {
		return err
	}
	sections["monitor"] = [][]byte{own.Bytes()}
	maps.Copy(sections, ofChannels)
	maps.Copy(sections, ofLags)
	identity, err := in.Identity()
	if err != nil {
		return err
	}
	return k.file.Save(sections, identity)
}

func marshalInto(sections state.Draft, stages map[string]stage) error {
	var errs []error
	for name, s := range stages {
		var err error
		if large, ok := s.(interface{ Save() ([][]byte, error) }); ok {
			sections[name], err = large.Save()
		} else {
			sections[name] = make([][]byte, 1)
			sections[name][0], err = s.MarshalBinary()
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// saveRegularly makes a failure a warning: monitoring matters more than its record.
func (k *keeper) saveRegularly(ctx context.Context) {
	var savedAt *ingest.Status
	for wait := firstSaveAfter; ; wait = min(2*wait, saveEvery) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		case <-k.hurried:
			savedAt = nil
		}
		status := k.monitor.current.Load().status.Load()
		if status == savedAt {
			continue
		}
		if err := k.save(); err != nil {
			k.failure.Store(new(err.Error() + "; monitoring goes on"))
		} else {
			savedAt = status
			k.failure.Store(nil)
		}
	}
}

// hurry has the next checkpoint taken at once.
func (k *keeper) hurry() {
	select {
	case k.hurried <- struct{}{}:
	default:
	}
}
