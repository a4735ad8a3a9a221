package finding

import (
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// responses is the part of a Sweep that follows the first judging of every pair.
type responses struct {
	// wishes are listed by strip.
	wishes    [][]wish
	inquiries []*inquiry
	// revised holds the new findings of each inquiry's wishes.
	revised [][]Finding
}

// stages lists the work. How many jobs a stage has is known once those before it are done.
func (s *responses) stages(r *round, judges []*judge, found [][]Finding) []stage {
	return []stage{
		{1, 1, func(_, _ int) { s.inquiries = r.plan(slices.Concat(s.wishes...)) }},
		{len(s.inquiries), 16, func(_, i int) { s.inquiries[i].glance(r) }},
		{1, 1, func(_, _ int) {
			s.inquiries = r.ration(s.inquiries)
			s.revised = make([][]Finding, len(s.inquiries))
		}},
		{len(s.inquiries), 2, func(worker, i int) { s.revised[i] = judges[worker].revise(r, s.inquiries[i], found) }},
		{1, 1, func(_, _ int) { s.merge(found) }},
	}
}

// revise runs an inquiry's fit, and returns the finding for each of its wishes.
func (j *judge) revise(r *round, q *inquiry, found [][]Finding) []Finding {
	q.fit(r)
	revised := make([]Finding, len(q.wishes))
	for i, w := range q.wishes {
		a := q.answer(w)
		if a.Response != nil {
			s := r.strips[w.strip]
			j.scanner.scan(r, s)
			j.begin(r, s.first, s.group*kernel.Rows+w.row)
			j.responder.answer = &a
			revised[i] = j.finding(j.scanner.clues[w.row])
			q.noteChange(r, &revised[i])
		} else if revised[i].Verdict = None; w.place >= 0 {
			revised[i] = found[w.strip][w.place]
			revised[i].NoResponse = a.Reason
		}
	}
	*q = inquiry{wishes: q.wishes} // its cells are not needed again
	return revised
}

func (s *responses) merge(found [][]Finding) {
	for i, q := range s.inquiries {
		for k, w := range q.wishes {
			if f := s.revised[i][k]; w.place >= 0 {
				found[w.strip][w.place] = f
			} else if f.Verdict != None {
				found[w.strip] = append(found[w.strip], f)
			}
		}
	}
}

// alone judges the one pair of a round, whatever the allowance.
func (j *judge) alone() (Finding, *Overlay) {
	r := j.pair.round
	f := j.finding(j.scanner.clues[1])
	if !j.responder.wishes {
		return f, nil
	}
	q := r.plan([]wish{j.responder.wish})[0]
	q.glance(r)
	q.fit(r)
	a := q.answer(q.wishes[0])
	if a.Response == nil {
		f.NoResponse = a.Reason
		return f, nil
	}
	j.begin(r, 0, 1)
	j.responder.answer = &a
	if f = j.finding(j.scanner.clues[1]); f.Response == nil {
		return f, nil
	}
	q.noteChange(r, &f)
	return f, q.overlay(r, a.leader)
}
