// Package compare sets the findings of stretches side by side, and marks what changed.
//
// A figure has changed if its interval shares nothing with that of the stretch before, or
// with that of the first sure stretch since it last changed, which catches a slow creep
// and a change within a stretch. Two 95% intervals seldom part by chance. Only findings that can be
// trusted are compared. Where both have a response, its terms stand for the lag, since a
// sluggish follower's best match moves with the way that it is driven.
package compare

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/view"
)

// Term is a figure that can change. Programs match on these.
type Term string

// The terms.
const (
	Lag          Term = "lag"
	Sign         Term = "sign"
	DeadTime     Term = "dead_time"
	TimeConstant Term = "time_constant"
	Gain         Term = "gain"
)

// Row is one pair in every stretch. It is told the way round that it was first trusted.
type Row struct {
	Leader, Follower string
	Cells            []Cell
}

// Cell is one pair in one stretch.
type Cell struct {
	// Finding is nil if there is none. Reversed says that its leader is the row's follower.
	*finding.Finding
	Reversed bool
	// Changed has the terms that differ from those of stretch number Since, from 0.
	Changed []Term
	Since   int

	part *view.Part
}

// Trusted reports whether there is a finding that is fit to compare.
func (c Cell) Trusted() bool {
	return c.Finding != nil && (c.Verdict == finding.Confirmed || wording.Compelling(c.Finding))
}

// Trusted reports whether any stretch is.
func (r Row) Trusted() bool { return slices.ContainsFunc(r.Cells, Cell.Trusted) }

// Changed reports whether any stretch is marked.
func (r Row) Changed() bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Changed != nil })
}

// Rows returns the pairs that are trusted in some stretch, or all that have a finding. Those
// that changed come first, and otherwise the best. Channels are matched by name.
func Rows(parts []view.Part, all bool) []Row {
	var rows []Row
	places := map[[2]string]int{}
	for _, opens := range []func(Cell) bool{Cell.Trusted, func(Cell) bool { return all }} {
		for i := range parts {
			for k := range parts[i].Pairs {
				c := Cell{Finding: &parts[i].Pairs[k], part: &parts[i]}
				if _, known := places[c.key()]; !known && opens(c) {
					places[c.key()] = len(rows)
					rows = append(rows, Row{c.part.Names[c.Leader], c.part.Names[c.Follower], make([]Cell, len(parts))})
				}
			}
		}
	}
	for i := range parts {
		for k := range parts[i].Pairs {
			c := Cell{Finding: &parts[i].Pairs[k], part: &parts[i]}
			if place, known := places[c.key()]; known && c.Verdict != finding.None {
				c.Reversed = c.part.Names[c.Leader] != rows[place].Leader
				rows[place].Cells[i] = c
			}
		}
	}
	var changed, steady []Row
	for _, row := range rows {
		if row.mark(); row.Changed() {
			changed = append(changed, row)
		} else {
			steady = append(steady, row)
		}
	}
	return append(changed, steady...)
}

func (c Cell) key() [2]string {
	a, b := c.part.Names[c.Leader], c.part.Names[c.Follower]
	return [2]string{min(a, b), max(a, b)}
}

func (r Row) mark() {
	for _, term := range []Term{Lag, Sign, DeadTime, TimeConstant, Gain} {
		anchor, last := -1, -1
		for i := range r.Cells {
			c := &r.Cells[i]
			now, has := c.figure(term)
			if !has {
				continue
			}
			since := slices.IndexFunc([]int{last, anchor}, func(k int) bool { return k >= 0 && c.differs(term, r.Cells[k]) })
			if since >= 0 {
				c.Changed, c.Since = append(c.Changed, term), []int{last, anchor}[since]
			}
			if last = i; anchor < 0 || since >= 0 {
				anchor = i
			} else if was, _ := r.Cells[anchor].figure(term); 2*width(now) < width(was) {
				anchor = i
			}
		}
	}
}

func width(e finding.Estimate) float64 { return e.Range[1] - e.Range[0] }

// figure gives a term, if it can be trusted. Times are not in ticks, as the tick may have been set between two stretches.
func (c Cell) figure(term Term) (finding.Estimate, bool) {
	if !c.Trusted() || term != Lag && term != Sign && !c.responds() {
		return finding.Estimate{}, false
	}
	e, unit := c.lag(), c.part.Timebase.Step
	switch term {
	case Sign:
		e, unit = finding.Estimate{Value: 1, Range: [2]float64{1, 1}}, math.Copysign(1, c.R)
	case DeadTime:
		e = c.Response.DeadTime
	case TimeConstant:
		e = c.Response.TimeConstant
	case Gain:
		e, unit = c.Response.Gain, 1
	}
	return finding.Estimate{Value: e.Value * unit, Range: [2]float64{e.Range[0] * unit, e.Range[1] * unit}}, true
}

func (c Cell) differs(term Term, earlier Cell) bool {
	now, _ := c.figure(term)
	was, _ := earlier.figure(term)
	// A change must show in the digits that are told: for a time, tenths of a tick.
	least := 0.1 * c.part.Timebase.Step
	if term == Gain || term == Sign {
		least = 1e-3 * math.Abs(now.Value)
	}
	if (term == Lag || term == Sign) && c.responds() && earlier.responds() {
		return false
	}
	return (now.Range[0] > was.Range[1] || now.Range[1] < was.Range[0]) && math.Abs(now.Value-was.Value) > least
}

// lag is in ticks, and negative if the row's follower leads.
func (c Cell) lag() finding.Estimate {
	e := finding.Estimate{Value: c.Stated(), Range: [2]float64{float64(c.Range[0]) - 0.5, float64(c.Range[1]) + 0.5}}
	if c.HasFine {
		e.Range = c.Fine.Range
	}
	if c.Reversed {
		return finding.Estimate{Value: -e.Value, Range: [2]float64{-e.Range[1], -e.Range[0]}}
	}
	return e
}
