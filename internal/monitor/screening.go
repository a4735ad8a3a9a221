package monitor

import (
	"fmt"
	"time"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/lags/screen"
	"github.com/lagtop/lagtop/internal/view"
)

// screening shares out the time of an engine that screens. The looks of its milestones come
// first, or they would hold up the rows. Rounds come next, and go by the looks that are done.
// A survey of the latest ticks takes seconds, so it gets the rests between them.
type screening struct {
	// latest is nil unless the last round screened.
	latest *finding.Screening
	// hurried says that the findings await a round with a survey of its own.
	hurried bool
	// dueSince is when the next round fell due, or zero.
	dueSince time.Time

	survey     *screen.Survey // nil between surveys
	surveyCost time.Duration
	nextSurvey time.Time
}

// stalest is how long a round gives way to milestones that the processor cannot keep up with.
const stalest = 10 * time.Second

// task returns the work that is to be done now in place of a round or a rest, or nil.
func (p *screening) task(e *finding.Engine, now time.Time, live, roundDue bool) func(stop func() bool) {
	if roundDue && p.dueSince.IsZero() {
		p.dueSince = now
	}
	if e == nil {
		return nil
	} else if !e.Idle() && (!roundDue || now.Sub(p.dueSince) < stalest) {
		return e.Work
	} else if !live || roundDue || now.Before(p.nextSurvey) {
		return nil
	} else if p.survey == nil {
		if p.survey, p.surveyCost = e.Survey(), 0; p.survey == nil {
			return nil
		}
	}
	return func(stop func() bool) {
		done := p.survey.Step(stop)
		if p.surveyCost += time.Since(now); done {
			p.survey, p.nextSurvey = nil, time.Now().Add(max(restFactor*p.surveyCost, longestCycle))
		}
	}
}

// begin starts a round. One of ticks that have stopped coming depends on them alone.
func (p *screening) begin(r *run, atRest bool) *finding.Sweep {
	return &finding.Sweep{Hurried: !atRest, Named: expectedPairs(r)}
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
func (p *screening) end(round *finding.Sweep, cost time.Duration) (rest time.Duration) {
	if p.latest, p.hurried, p.dueSince = round.Screening, round.Screening != nil && round.Hurried, (time.Time{}); p.latest == nil {
		return 0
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
