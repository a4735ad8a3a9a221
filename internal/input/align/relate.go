package align

import (
	"fmt"
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

func describe(clock sample.Clock) string {
	return [...]string{"no times", "dates", "times of day", "elapsed times"}[clock]
}

// chooseClock takes the recordings' clock, or the host's for several live streams.
func (t *timelineState) chooseClock(present []*stream, config Config) sample.Clock {
	var lead *stream
	for _, s := range present {
		switch {
		case s.Live:
		case s.Backlog && s.shiftMisfit() != "":
			t.Failure = s.shiftMisfit()
		case lead != nil && s.adopts(lead.Clock) && (lead.Backlog || !s.Backlog):
		case lead == nil, s.Backlog && !lead.Backlog, s.Clock == sample.Calendar && lead.Clock == sample.TimeOfDay, lead.adopts(s.Clock):
			lead = s
		case s.Backlog && !fits(s.Clock, lead.Clock):
			t.Failure = fmt.Sprintf("cannot put the sources on one clock: one has %s and another %s; "+
				"give --time none to match them row by row, --rate if they start together, --time to name each one's time column, "+
				"or offset=auto after one to slide it against the others",
				describe(lead.Clock), describe(s.Clock))
		}
	}
	switch only := present[0]; {
	case lead != nil:
		return lead.Clock
	case len(present) > 1, only.Clock == sample.NoClock && config.Tick+config.ChosenTick > 0:
		return sample.Calendar
	default:
		return only.Clock
	}
}

// fits reports whether stamps on one clock can be read on another.
func fits(clock, timeline sample.Clock) bool {
	return clock == timeline || clock == sample.TimeOfDay && timeline == sample.Calendar
}

// placeFounder places one of the streams that the timeline starts with.
func (t *timelineState) placeFounder(s *stream, present []*stream) {
	clock := t.Base.Clock
	switch {
	case len(present) == 1 && s.Clock == clock:
		s.Placement = byStamps
	case !s.Live && (fits(s.Clock, clock) || s.adopts(clock)):
		s.Placement = byStamps
		for _, other := range present {
			if other.Clock == clock && !other.Live && !other.hasDay(clock) {
				t.matchDay(s, other.Repair.First+other.Shift.By)
				break
			}
		}
	case clock == sample.Calendar:
		t.tieToCalendar(s)
	}
}

// matchDay puts a stream of times of day on the day that starts nearest a time.
func (t *timelineState) matchDay(s *stream, near float64) {
	if s.Clock != sample.TimeOfDay || s.hasDay(t.Base.Clock) {
		return
	}
	s.Offset = day * math.Round((near-s.Repair.First)/day)
	if t.Base.Clock == sample.Calendar {
		s.Warnings.add("it has times but no dates, so it is put on the other source's first day, in UTC")
	}
}

// tieToCalendar places a stream whose rows arrive live on a timeline of dates.
// Devices that agree on the date keep their stamps, even if the host differs.
func (t *timelineState) tieToCalendar(s *stream) {
	l := &t.Line
	if l.Scale == 0 {
		*l = line{Scale: 1}
		for _, other := range t.Streams {
			if other.Live && other.Clock == sample.Calendar {
				if math.Abs(other.skew()) > trustedSkew {
					l.Time = -other.skew()
				}
				break
			}
		}
	}
	s.Placement = byHost
	switch {
	case s.Clock != sample.Calendar:
	case math.Abs(s.skew()+l.Time) <= trustedSkew:
		s.Placement = byStamps
	default:
		s.Warnings.add("its clock disagrees with the others, so it is matched to them by arrival; set the clock, or give --zone or offset=")
	}
}
