package monitor

import (
	"time"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// raiseIn raises an event at its Tick of a timebase. The host's time stands in for a
// date only while watching: a report's events do not depend on when it is made.
func (m *Monitor) raiseIn(base sample.Timebase, e view.Event) {
	switch e.At, e.Clock = base.TimeOf(e.Tick), base.Clock; {
	case !e.Time.IsZero():
	case e.Clock == sample.Calendar:
		e.Time = sample.WallTime(e.At)
	case base.Dated():
		e.Time = sample.WallTime(base.ArrivalOf(e.At))
	case m.config.Live:
		e.Time = time.Now()
	}
	m.events.add(e)
}

// takeStatus publishes the pipeline's status, and tells of sources that come and go.
func (m *Monitor) takeStatus(status *ingest.Status) {
	r := m.current.Load()
	before := r.status.Swap(status)
	m.past.notice(status)
	if status.Overflow != nil && !m.config.Live { // A monitor that runs on does more good with a warning.
		m.kill(status.Overflow)
	}
	down := func(s view.Source) bool { return s.State == view.Retrying || s.State == view.Failed }
	for i, s := range status.Sources {
		event := view.Event{Source: s.Name}
		switch wasDown := before != nil && down(before.Sources[i]); {
		case down(s) && !wasDown:
			event.Kind, event.Text = view.SourceDown, s.Name+" is down: "+s.Problem
		case wasDown && !down(s) && s.State != view.Ended:
			event.Kind, event.Text = view.SourceUp, s.Name+" is up"
		default:
			continue
		}
		// It has the host's time, and its place among the others from the newest row.
		var base sample.Timebase
		base, event.Tick = r.channels.sentry.reached()
		event.Time = time.Now()
		m.raiseIn(base, event)
	}
}
