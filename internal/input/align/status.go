package align

import (
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// habitualSwaps is how many live rows come out of order before that is told.
const habitualSwaps = 64

// StreamStatus says how a stream is being timed.
type StreamStatus struct {
	// Clock is "device", "arrival" or "row", and empty until that is known.
	Clock string
	// Late counts the rows that were drained with no time.
	Late int64
	// Awaited says that other streams' rows are held back for this one's, which
	// come late or have stopped.
	Awaited  bool
	Warnings []string
}

// Status returns a fresh account of a stream.
func (t *Timeline) Status(stream int) StreamStatus {
	s := t.state.Streams[stream]
	status := StreamStatus{Late: s.Late, Awaited: t.awaited == s, Warnings: slices.Clone(s.Warnings)}
	switch {
	case s.Placement == undecided:
	case s.Clock != sample.NoClock && s.Rate == 0:
		status.Clock = "device"
	case s.Placement == byHost, s.Rate == 0 && s.Cadence.Seconds > 0:
		status.Clock = "arrival"
	default:
		status.Clock = "row"
	}
	if s.Late > 0 {
		status.Warnings = append(status.Warnings, text.Count(s.Late, "row")+
			" left out of the lags for a wild, missing or late time stamp; if that is many, see --time and --zone")
	}
	// A network swaps rows now and then, but most clocks that step back are misread or miswritten.
	if n := s.Repair.Reordered; status.Clock == "device" && s.Clock != sample.NoClock && (n > 0 && s.Backlog || n >= habitualSwaps) {
		status.Warnings = append(status.Warnings, "its stamps go back "+text.Count(n, "time")+", and the rows are put in their order; "+
			"if the rows came as they were measured, the clock is at fault: see lagtop inspect, or give --time none and --rate")
	}
	// A habit of being late is told steadily, and not anew at each wait.
	switch late, silence := s.Deliveries.Late, t.state.Now-s.Heard; {
	case status.Awaited && silence > 1.5*late+graceSeconds:
		status.Warnings = append(status.Warnings, "it has gone quiet, and the other sources' newest rows are waiting in case its own are only delayed")
	case late > 2*graceSeconds && !s.Ended && (status.Awaited || silence <= 1.5*late):
		status.Warnings = append(status.Warnings, "its rows come late or in batches, so the other sources' are held back to match")
	}
	if s.Unordered && s.watched() {
		status.Warnings = append(status.Warnings, "its rows are not in time order, so they are held until the input ends; give --time none to take them as they come")
	}
	if t.state.apart(s) {
		status.Warnings = append(status.Warnings,
			"its times overlap no other source's, so no lag between them can be found; if the clocks differ, put ,offset=auto or ,offset=-2h after one source; "+
				"or check --zone and --date-order, or give --time none to match them row by row")
	}
	return status
}

// apart reports whether a finished recording shares no time with any other.
func (t *timelineState) apart(s *stream) bool {
	if !s.Started || !s.Backlog || s.reading() || s.Live {
		return false
	}
	others := false
	for _, other := range t.Streams {
		if other == s || !other.Started {
			continue
		}
		if other.First <= s.Last && (other.Last >= s.First || other.reading()) || other.Live && s.Followed {
			return false
		}
		others = true
	}
	return others
}
