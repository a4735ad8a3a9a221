package finding

import (
	"cmp"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/lags/screen"
	"github.com/lagtop/lagtop/internal/parallel"
)

// Sweep judges every pair, round after round, in slices short enough that ticks
// can be taken in between them.
type Sweep struct {
	// Hurried spares a screening Engine the looks that are not yet done. The round then
	// lacks the pairs that only those would show. It may be set while the round goes on.
	Hurried bool
	// Named lists pairs of channels that are judged whether or not screening picks them.
	Named [][2]int
	// Screening is set by a round that is done, unless it judged every pair.
	Screening *Screening

	survey *screen.Survey
	round  *round
	// stage and next say which job of the round comes next.
	stage, next int
	// found holds each strip's findings.
	found     [][]Finding
	judges    []*judge
	responses responses
	linking   linking
}

// stage is a kind of work, in jobs of which a worker takes so many between stops.
type stage struct {
	jobs, perWorker int
	do              func(worker, i int)
}

// NewSweep returns a Sweep that is about to start a round.
func NewSweep() *Sweep { return &Sweep{} }

// Step works until stop says so, or until the round is done and it can return
// the findings, best first. It always makes some progress. stop is called from
// the caller's goroutine. A round covers the channels and histories as they
// were at its first step, and uses that step's Query.
func (s *Sweep) Step(e *Engine, q Query, stop func() bool) (findings []Finding, done bool) {
	if s.round == nil || s.round.past != e.Histories() {
		selection, ready := s.sift(e, stop)
		if !ready {
			return nil, false
		}
		s.round, s.stage, s.next = newRound(e, q, everyChannel(e.Histories()), selection), 0, 0
		s.found = make([][]Finding, len(s.round.strips))
		s.responses, s.linking = responses{wishes: make([][]wish, len(s.round.strips))}, linking{}
	}
	r := s.round
	if r.view != nil && r.view.Stale() {
		r.view = e.set.View()
	}
	workers := parallel.Workers()
	for len(s.judges) < workers {
		s.judges = append(s.judges, new(judge))
	}
	stripsAtOnce := 128
	prepared := len(r.profiles)
	if r.thorough {
		stripsAtOnce = 2
	} else if r.sieve != nil {
		stripsAtOnce, prepared = 8, 0
	}
	judging := []stage{
		{prepared, 4, func(worker, i int) { r.profiles[i] = r.profile(i, &s.judges[worker].cells) }},
		{len(r.groups), 4, func(_, i int) { r.group(i) }},
		{len(r.strips), stripsAtOnce, func(worker, i int) { s.found[i], s.responses.wishes[i] = s.judges[worker].strip(r, i) }},
	}
	for {
		stages := slices.Concat(judging, s.responses.stages(r, s.judges, s.found), s.linking.stages(r, s.found))
		stage := stages[s.stage]
		first, n := s.next, min(stage.jobs-s.next, stage.perWorker*workers)
		parallel.Do(workers, n, func(worker, i int) { stage.do(worker, first+i) })
		if s.next += n; s.next == stage.jobs {
			s.stage, s.next = s.stage+1, 0
		}
		if s.stage == len(stages) {
			findings = ranked(s.found)
			*s = Sweep{Hurried: s.Hurried, Named: s.Named, Screening: r.screening()}
			return findings, true
		}
		if stop() {
			return nil, false
		}
	}
}

// ranked orders findings by merit, then as they came.
func ranked(strips [][]Finding) []Finding {
	type key struct {
		merit        float64
		strip, index int32
	}
	var keys []key
	for i, strip := range strips {
		for j := range strip {
			keys = append(keys, key{strip[j].merit(), int32(i), int32(j)})
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(a.strip, b.strip), cmp.Compare(a.index, b.index))
	})
	findings := make([]Finding, len(keys))
	for i, k := range keys {
		findings[i] = strips[k.strip][k.index]
	}
	return findings
}

func (f *Finding) merit() float64 {
	switch {
	case f.Verdict == Confirmed && !f.Ended:
		return 10 + math.Abs(f.R)
	case f.Verdict == Confirmed:
		return 8 + math.Abs(f.R)
	// In drifting channels a high r is cheap. A visible response says more, and
	// two channels that once jumped together say less.
	case f.Verdict == Unconfirmed && (f.HasOnset || f.Response != nil):
		return 6 + math.Abs(f.R)
	case f.Verdict == Unconfirmed && f.Lag > 0:
		return 4 + math.Abs(f.R)
	case f.Verdict == Unconfirmed:
		return 2 + math.Abs(f.R)
	case math.IsNaN(f.R):
		return -1
	}
	return math.Abs(f.R)
}

// strip judges the pairs of one channel with the later ones of a group.
func (j *judge) strip(r *round, number int) (found []Finding, wishes []wish) {
	s := r.strips[number]
	j.scanner.scan(r, s)
	for row := range kernel.Rows {
		if second := s.group*kernel.Rows + row; r.judges(s.first, second) {
			j.begin(r, s.first, second)
			place := -1
			if f := j.finding(j.scanner.clues[row]); f.Verdict != None || r.query.All {
				place, found = len(found), append(found, f)
			}
			if w := j.responder.wish; j.responder.wishes {
				w.strip, w.row, w.place = number, row, place
				wishes = append(wishes, w)
			}
		}
	}
	return found, wishes
}
