package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// shifted corrects a time that has been placed. Unit is the timeline's units to a second.
func (s *stream) shifted(time, unit float64) float64 {
	if !s.Started {
		s.Pivot = time
	}
	switch {
	case s.Placement == byStamps && (s.Shift.By == 0 || s.Shift.Rows == (s.Clock == sample.NoClock)):
		return s.Shift.Apply(time, s.Pivot)
	case s.Placement == byStamps:
		s.Warnings.add(s.shiftMisfit() + ", so it is not used")
	case s.Shift.Rows || math.Abs(s.Shift.By) > trustedSkew || s.Shift.Drift != 0:
		s.Warnings.add("it is matched to the others by arrival, which leaves only a delay of up to 10 s to correct, so its offset= and drift= are not used")
	default:
		return time + s.Shift.By*unit
	}
	return time
}

// shiftMisfit says why an offset is in the wrong unit for its stream, if it is.
func (s *stream) shiftMisfit() string {
	switch counted := s.Clock == sample.NoClock; {
	case s.Shift.By == 0 || s.Shift.Rows == counted:
		return ""
	case counted:
		return "offset= is a time, but the source has no clock (give --rate too, or a number of rows, as in offset=120)"
	}
	return "offset= needs a unit on a source with a clock (as in offset=1.5s)"
}

// adopts reports whether a stream's offset puts its times on another kind of
// clock, as when an uptime is given the Unix time of the boot.
func (s *stream) adopts(clock sample.Clock) bool {
	return s.Shift.Given && s.Clock != sample.NoClock && clock != sample.NoClock
}

// hasDay reports whether an offset leaves no day to be chosen for a time of day.
func (s *stream) hasDay(clock sample.Clock) bool {
	return s.Shift.Given && (clock != sample.Calendar || s.Shift.By > 365*day)
}

// skew is how far a live stream's corrected stamps are behind the host's clock.
func (s *stream) skew() float64 { return s.Host.Skew - s.Shift.By }

// A shifted sample keeps its value within snap of a tick, and is always joined to one within shiftedReach.
const snap, shiftedReach = 0.05, 1.5

// interpolate fills the ticks up to a shifted channel's new sample along a straight line.
// Moving each sample to its nearest tick would undo the shift by up to half of one.
func (g *Grid) interpolate(l *lane, cells []float64, tick int64, position, value float64) {
	last := min(int64(position+snap), max(tick, int64(position)))
	for at := l.Tick + 1; at <= last; at++ {
		switch gone, left := float64(at)-l.Position, position-float64(at); {
		case left < snap:
			cells[at-g.start] = value
		case gone < snap:
			cells[at-g.start] = l.Value
		default:
			cells[at-g.start] = mix(l.Value, value, gone/(gone+left))
		}
	}
	l.Tick, l.Count, g.state.Top = max(l.Tick, last), 1, max(g.state.Top, last+1)
}

// inStep moves an origin to a whole number of ticks before the first row that
// is not shifted, so that such rows keep their times.
func (t *timelineState) inStep(origin float64, streams []*stream) float64 {
	steady := slices.DeleteFunc(slices.Clone(streams), func(s *stream) bool { return s.Shift != sample.Shift{} })
	if len(steady) == 0 || len(steady) == len(streams) {
		return origin
	}
	first := t.origin(steady)
	return first - t.Base.Step*math.Ceil((first-origin)/t.Base.Step-0.5+nudge)
}
