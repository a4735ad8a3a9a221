package monitor

import (
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/lags/shift"
	"github.com/lagtop/lagtop/internal/output/tree"
	"github.com/lagtop/lagtop/internal/parallel"
	"github.com/lagtop/lagtop/internal/text"
)

// A review glances at the best so many pairs, and searches the past of so many that
// are known to have moved, and of so many more that the glance makes suspect.
const mostGlances, mostSearches, mostSuspects = 48, 24, 4

// chronicle dates what became of pairs by the data, and not by the round that noticed
// it. So a file gives the same changes to a report, to the screen and to a service.
type chronicle struct {
	archive shift.Archive
	// unwatched says that ticks have gone by too fast for rounds to follow.
	unwatched bool
	// told has each pair's latest shift, with the lower channel as its leader.
	told map[[2]int]shift.Shift
	// ended has the pairs whose end has been told.
	ended map[[2]int]bool
}

func keyOf(f *finding.Finding) [2]int {
	return [2]int{min(f.Leader, f.Follower), max(f.Leader, f.Follower)}
}

// lowFirst signs a finding's lag so that it is positive if the lower channel leads.
func lowFirst(f *finding.Finding, lag int64) int64 {
	if f.Leader > f.Follower {
		return -lag
	}
	return lag
}

// review tells the watcher's changes, and what the pairs' pasts hold that has not been told.
func (c *chronicle) review(s *lagStage, changes []finding.Change) {
	if len(changes) == 0 && !c.unwatched {
		return
	} else if c.told == nil {
		c.told = map[[2]int]shift.Shift{}
	}
	news := map[[2]int]finding.ChangeKind{}
	for _, change := range changes {
		if key := keyOf(&change.Finding); change.Kind == finding.Found {
			news[key] = change.Kind
			delete(c.ended, key)
		} else if _, found := news[key]; !found && change.Kind <= finding.Moved {
			news[key] = change.Kind
		}
	}
	c.tellEnds(s, news)
	c.tellShifts(s, c.search(s, news))
	for _, change := range changes {
		f := &change.Finding
		key, lag := keyOf(f), lowFirst(f, f.Lag)
		switch last, shifted := c.told[key]; {
		case change.Kind == finding.Lost && c.ended[key]:
			continue
		case change.Kind != finding.Moved:
		case c.unwatched || shifted && 2*max(lag-last.To, last.To-lag) < max(last.To-last.From, last.From-last.To):
			continue
		default: // A drift has no step to date it by.
			c.told[key] = shift.Shift{Tick: s.ticks(), From: lowFirst(f, change.Previous), To: lag}
		}
		teller{s}.tell(change, s.ticks(), "")
	}
	c.unwatched = c.unwatched && s.swept < s.ticks()
}

func (c *chronicle) tellEnds(s *lagStage, news map[[2]int]finding.ChangeKind) {
	for i := range s.pairs {
		if f := &s.pairs[i]; f.Ended && f.Verdict == finding.Confirmed && !c.ended[keyOf(f)] && (c.unwatched || news[keyOf(f)] == finding.Lost) {
			if c.ended == nil {
				c.ended = map[[2]int]bool{}
			}
			c.ended[keyOf(f)] = true
			teller{s}.tell(finding.Change{Kind: finding.Lost, Finding: *f}, f.EndedAt, "")
		}
	}
}

// inquiry is a pair whose past is searched, with the lower channel as its leader.
type inquiry struct {
	shift.Pair
	shifts []shift.Shift
}

// search takes direct links before the pairs that they explain.
func (c *chronicle) search(s *lagStage, news map[[2]int]finding.ChangeKind) []inquiry {
	past := shift.Past{Histories: s.engine.Histories(), Archive: &c.archive, Since: s.windowStart()}
	var moved, others []inquiry
	for _, explained := range []bool{false, true} {
		for i := range s.pairs {
			f := &s.pairs[i]
			if f.Verdict != finding.Confirmed && !f.HasRecent || tree.Explained(f) != explained {
				continue
			}
			key := keyOf(f)
			kind, isNews := news[key]
			q := inquiry{Pair: shift.Pair{Leader: key[0], Follower: key[1], Lag: lowFirst(f, f.Lag), Range: f.Range, Inverse: f.R < 0}}
			switch {
			case !isNews && !c.unwatched:
			case len(moved) < mostSearches && (kind == finding.Moved || f.Has(finding.NoteMoved)):
				moved = append(moved, q)
			case len(others) < mostGlances && c.unwatched:
				others = append(others, q)
			}
		}
	}
	wavers := make([]bool, len(others))
	parallel.Do(parallel.Workers(), len(others), func(_, i int) { wavers[i] = past.Wavers(others[i].Pair) })
	for i, room := 0, len(moved)+mostSuspects; i < len(others) && len(moved) < room; i++ {
		if wavers[i] {
			moved = append(moved, others[i])
		}
	}
	parallel.Do(parallel.Workers(), len(moved), func(_, i int) { moved[i].shifts = past.Find(moved[i].Pair) })
	return moved
}

func (c *chronicle) tellShifts(s *lagStage, inquiries []inquiry) {
	for _, q := range inquiries {
		key := [2]int{q.Leader, q.Follower}
		// A later search may place the same step a little differently.
		fresh := slices.DeleteFunc(q.shifts, func(step shift.Shift) bool {
			last, shifted := c.told[key]
			return shifted && (step.Tick <= last.Tick || !shift.Differ(step.To, last.To) && !shift.Differ(step.From, last.From))
		})
		for _, step := range fresh {
			c.told[key] = step
			f := finding.Finding{Leader: q.Leader, Follower: q.Follower, Lag: step.To, R: step.R, Verdict: finding.Confirmed}
			if step.To < 0 {
				f.Leader, f.Follower, f.Lag = q.Follower, q.Leader, -step.To
			}
			var remark string
			if step.Doubt > 0 {
				remark = ", until some time in the " + text.Ticks(step.Doubt, s.base.Seconds) + " before"
			}
			teller{s}.tell(finding.Change{Kind: finding.Moved, Finding: f, Previous: lowFirst(&f, step.From)}, step.Tick, remark)
		}
	}
}
