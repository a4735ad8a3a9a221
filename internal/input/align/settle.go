package align

import (
	"cmp"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// silentSeconds is how long a recording that sends nothing is waited for.
	silentSeconds = 5
	// settleSeconds is how long a live stream waits for others to open.
	settleSeconds = 4.5
)

// ready reports whether enough of a stream has been seen to choose a tick.
func (s *stream) ready() bool {
	q := &s.Queue
	rows := q.Rows[:q.Spread]
	switch {
	case len(rows) == 0:
		return false
	case s.Ended:
		return true
	case s.Counted:
		return s.Rate > 0 || !s.Live || rows[len(rows)-1].Time > 0
	case len(prefix(rows, tickSamples)) < len(rows):
		return true
	case s.reading() && !s.watched():
		return false
	}
	// Live, it takes the opening rows to have come through.
	through := q.Spread == len(q.Rows) || q.Rows[q.Spread].Arrival-s.Began >= openingSeconds/2
	return through && s.interval() > 0
}

// watched reports whether a stream holds rows that were not already on disk.
func (s *stream) watched() bool { return len(s.Queue.Rows) > 0 && known(s.Queue.Rows[0].Arrival) }

// founders returns the streams that the timeline starts with, or none while it
// is worth waiting for more. Any other joins later.
func (t *timelineState) founders() []*stream {
	var present []*stream
	var anyReady, overdue, awaitRecording, awaitLive bool
	for _, s := range t.Streams {
		age := t.Now - s.Began
		switch {
		case s.ready():
			present, anyReady = append(present, s), true
			overdue = overdue || (s.traits().current() || !s.Backlog) && age >= settleSeconds
		case s.reading():
			// A file is always waited for, and a pipe until it has had its time.
			if !s.watched() && !(t.Now-s.Heard >= silentSeconds) {
				return nil
			}
			awaitRecording = true
		case s.Live && s.Queue.Spread > 0:
			// Too slow to have a say in the tick, but it has one in the clock.
			present, awaitLive = append(present, s), true
		case !s.empty() || !s.Ended && !s.CaughtUp:
			awaitLive = true
		}
	}
	// Recordings show at once, whatever live sources there are beside them.
	awaitLive = awaitLive && slices.ContainsFunc(present, func(s *stream) bool { return s.Live || !s.Backlog })
	if !anyReady || (awaitRecording || awaitLive) && !overdue {
		return nil
	}
	return present
}

// settle chooses the timeline's clock and tick once its streams allow.
func (t *timelineState) settle(config Config) {
	present := t.founders()
	if len(present) == 0 {
		return
	}
	base := &t.Base
	if base.Clock = t.chooseClock(present, config); t.Failure != "" {
		return
	}
	for _, s := range present {
		t.placeFounder(s, present)
	}
	present = slices.DeleteFunc(present, func(s *stream) bool { return s.Placement == undecided })
	base.Origin, base.Step = t.origin(present), 1
	if base.Clock == sample.NoClock {
		base.Origin = t.inStep(base.Origin, present)
		if s := present[0]; s.dated() {
			base.Latest = sample.Anchor{Time: base.Origin, Arrival: s.Queue.Rows[0].Arrival}
		}
		if config.Tick > 0 {
			present[0].Warnings.add("it has no clock, so --tick is not used; give --rate as well")
		}
		return
	}
	if base.Step = cmp.Or(config.Tick, config.ChosenTick); base.Step == 0 {
		base.Step = shortestInterval(present)
	}
	base.Origin, base.Seconds = t.inStep(base.Origin, present), base.Step
}

// dated reports whether the arrivals of a stream with no stamps are the time of
// day of its rows, and not of some file's passage through a pipe.
func (s *stream) dated() bool {
	return s.Counted && s.Live && (!s.Piped && !s.Backlog || unhurried(prefix(s.Queue.Rows, openingSamples), s.Ended))
}

// shortestInterval prefers the earlier of streams whose rates nearly agree.
func shortestInterval(streams []*stream) float64 {
	shortest := 0.0
	for _, s := range streams {
		if step := s.seconds(); step > 0 && (shortest == 0 || step < 0.95*shortest) {
			shortest = step
		}
	}
	return cmp.Or(shortest, 1)
}

// seconds returns the time between a stream's samples, or 0 if unknown.
func (s *stream) seconds() float64 {
	if s.Clock == sample.NoClock {
		return s.Cadence.rounded()
	}
	if step := s.interval(); s.Shift.Drift != 0 && step > 0 {
		return roundest(step/(1+s.Shift.Drift), step*1e-6)
	}
	return s.interval()
}

// origin returns the time of the earliest row.
func (t *timelineState) origin(streams []*stream) float64 {
	first := math.Inf(1)
	for _, s := range streams {
		rows := s.Queue.Rows[:s.Queue.Spread]
		switch i := slices.IndexFunc(rows, func(r row) bool { return !r.Lost }); {
		case i < 0:
		case s.Placement == byStamps:
			first = min(first, s.shifted(rows[i].Time+s.Offset, t.Line.Scale))
		case known(rows[i].Arrival):
			first = min(first, s.shifted(t.Line.at(rows[i].Arrival), t.Line.Scale))
		}
	}
	if math.IsInf(first, 0) {
		return 0
	}
	return first
}
