package align

import (
	"cmp"

	"github.com/lagtop/lagtop/internal/sample"
)

// join places a stream that was not there, or could not be placed, when the
// timebase settled. It may leave it for later.
func (t *timelineState) join(s *stream) {
	clock := t.Base.Clock
	stamped := (fits(s.Clock, clock) || s.adopts(clock)) && !s.Live
	switch {
	case clock == sample.Calendar && !stamped:
		t.tieToCalendar(s)
	case clock != sample.Calendar && s.Clock == clock && t.succeeds(s):
		// A sender that was restarted takes up where it stopped.
		s.Placement = byStamps
		q := &s.Queue
		s.Offset = max(0, t.latest()+2*t.Base.Step-q.Rows[q.Placed].Time)
		q.Rows[q.Placed].Break = true
	case stamped && t.Line.Scale == 0 || stamped && clock == sample.Calendar:
		s.Placement = byStamps
		t.matchDay(s, t.latest())
	case t.Line.Scale > 0 || t.drawLine(s):
		s.Placement = byHost
	}
}

// latest returns the last time placed on the timeline.
func (t *timelineState) latest() float64 {
	last := t.Base.Origin
	for _, s := range t.Streams {
		if s.Started {
			last = max(last, s.Last)
		}
	}
	return last
}

// succeeds reports whether all others had stopped before a stream began, and
// arrivals give no better way to place it.
func (t *timelineState) succeeds(s *stream) bool {
	if t.Line.Scale > 0 || s.Live && s.Clock != sample.NoClock {
		return false
	}
	for _, other := range t.Streams {
		if other == s || !other.Started {
			continue
		}
		quiet := s.Began-other.Heard > max(markSeconds, 10*other.Cadence.estimate())
		if other.Backlog || other.Cadence.Seconds > 0 || !other.Ended && !quiet {
			return false
		}
	}
	return true
}

// drawLine ties a timeline that ran on one stream's own clock to the host's.
// That stream is placed through the host's clock too from now on, so that its
// drift and pauses cannot part it from the newcomer. It reports false while a
// recording is still being read.
func (t *timelineState) drawLine(newcomer *stream) bool {
	var lead *stream
	for _, s := range t.Streams {
		if s != newcomer && s.reading() && t.Now-s.Heard < silentSeconds {
			return false
		}
		if s.Started && (lead == nil || s.Last > lead.Last) {
			lead = s
		}
	}
	l := line{Host: newcomer.Began, Time: t.latest(), Scale: 1}
	if !known(l.Host) {
		l.Host = 0
	}
	if lead != nil && known(lead.Host.Host) {
		l.Host = lead.Host.Host
	}
	if lead != nil && !lead.traits().current() {
		newcomer.Warnings.add(unrelatedWarning)
	}
	if base := &t.Base; base.Clock == sample.NoClock {
		if base.Seconds == 0 && lead != nil {
			base.Seconds = lead.Cadence.rounded()
		}
		base.Seconds = cmp.Or(base.Seconds, newcomer.seconds(), 1)
		l.Scale = 1 / max(base.Seconds, 1e-9)
	}
	t.Line = l
	for _, s := range t.Streams {
		if s.Placement == byStamps && s.traits().current() {
			s.Placement, s.Offset = byHost, 0
			s.Host.Host, s.Host.Tied = l.Host+(s.Last-l.Time)/l.Scale, s.Started
		}
	}
	return true
}
