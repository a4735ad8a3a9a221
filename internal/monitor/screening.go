package monitor

import (
	"fmt"
	"time"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

// screening paces the rounds of an engine that screens. A full round looks at every
// level afresh, which takes seconds, so most rounds go by the engine's own milestones.
type screening struct {
	// latest is nil unless the last round screened.
	latest *finding.Screening
	// hurried says that the findings await a full round.
	hurried  bool
	nextFull time.Time
}

// begin starts a round. One of ticks that have stopped coming is always full.
func (p *screening) begin(r *run, now time.Time, atRest bool) *finding.Sweep {
	return &finding.Sweep{Hurried: !atRest && now.Before(p.nextFull), Named: expectedPairs(r)}
}

// expectedPairs lists those that --expect names, which must not fail for want of a place.
func expectedPairs(r *run) (pairs [][2]int) {
	expectations := r.analysis.Load().Expect
	if len(expectations) == 0 {
		return nil
	}
	var known view.Snapshot
	for _, c := range *r.roster.Load() {
		known.Channels = append(known.Channels, view.Channel{Name: c.Name})
	}
	for _, e := range expectations {
		leader, follower := e.Names()
		first, firstErr := known.FindChannel(leader)
		if second, err := known.FindChannel(follower); firstErr == nil && err == nil {
			pairs = append(pairs, [2]int{first, second})
		}
	}
	return pairs
}

// end takes in a round that is done, and returns the least rest that leaves the
// milestones and the rows their share of the processor.
func (p *screening) end(round *finding.Sweep, now time.Time, cost time.Duration) (rest time.Duration) {
	if p.latest, p.hurried = round.Screening, round.Screening != nil && round.Hurried; p.latest == nil {
		return 0
	} else if !round.Hurried {
		p.nextFull = now.Add(restFactor * cost)
	}
	const restPerCost, longestRest = 3, 15 * time.Second
	return min(restPerCost*cost, longestRest)
}

// screeningWarnings hold no figure that changes from round to round, as each new wording is logged.
func screeningWarnings(s *view.Snapshot) (warnings []string) {
	if s.Screening == nil {
		return nil
	}
	warnings = append(warnings, "screening is on: with this many channels only pairs whose changes look alike are judged. It can miss a weak or brief link, "+
		"one of fewer than four steps, and some pairs of channels that are copies; it lists few drifts or cycles that merely match. To judge every pair, narrow with --only or raise --memory")
	if crowded := s.Screening.Crowded; len(crowded) > 0 {
		warnings = append(warnings, fmt.Sprintf("some channels, such as %s, look related to more others than screening can follow, so only their closest partners are listed",
			s.Channels[crowded[0]].Name))
	}
	return warnings
}
