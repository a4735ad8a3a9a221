package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// Moves says how far to move each channel back, so that it lies on its leader.
//
// A channel can lie on only one leader, so each takes its best: a direct link before
// any other, and then the highest |r|. Moves add up along a chain, and a channel that follows
// none stays. A link that would close a loop is passed over. A pair with no lag has no
// leader, so it serves last, to take along a channel that would otherwise be left behind.
type Moves struct {
	// Earlier is in ticks, by channel.
	Earlier []float64
	// Told has a sentence for each move, and Doubts one for each lag that the moves do not take out.
	Told, Doubts []string
}

// tie is a confirmed pair, the way round that its lag is not negative.
type tie struct {
	*finding.Finding
	leader, follower int
	lag              float64
}

func tiesOf(pairs []finding.Finding) (ties []tie) {
	for i := range pairs {
		if f := &pairs[i]; f.Verdict == finding.Confirmed {
			t := tie{f, f.Leader, f.Follower, f.Stated()}
			if t.lag < 0 {
				t = tie{f, f.Follower, f.Leader, -t.lag}
			}
			ties = append(ties, t)
		}
	}
	rank := func(t tie) int {
		switch {
		case t.lag == 0:
			return 4
		case t.Ended:
			return 3
		}
		return map[finding.Link]int{"": 1, finding.Indirect: 2, finding.CommonCause: 2}[t.Link]
	}
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(math.Abs(b.R), math.Abs(a.R))) })
	return ties
}

// PlanMoves works out the moves for some findings.
func PlanMoves(p view.Part) Moves {
	ties, onto := tiesOf(p.Pairs), make([]*tie, len(p.Names))
	rootOf := func(channel int) (root int, ticks float64) {
		for ; onto[channel] != nil; channel = onto[channel].leader {
			ticks += onto[channel].lag
		}
		return channel, math.Round(10*ticks) / 10
	}
	for _, t := range ties {
		if _, moved := rootOf(t.follower); t.lag == 0 && moved > 0 {
			t.leader, t.follower = t.follower, t.leader
		}
		if root, moved := rootOf(t.leader); onto[t.follower] == nil && root != t.follower && t.lag+moved > 0 {
			onto[t.follower] = &t
		}
	}
	length := func(ticks float64) string {
		if p.Timebase.Seconds > 0 {
			return fmt.Sprintf("%s (%s)", text.Seconds(ticks*p.Timebase.Seconds), tickCount(ticks))
		}
		return tickCount(ticks)
	}
	m := Moves{Earlier: make([]float64, len(p.Names))}
	for channel, t := range onto {
		if t == nil {
			continue
		}
		_, m.Earlier[channel] = rootOf(channel)
		told := fmt.Sprintf("%s is moved back by %s, onto %s", p.Names[channel], length(m.Earlier[channel]), p.Names[t.leader])
		if t.Response != nil {
			told += "; that is its best match, as a sluggish response has no one lag"
		}
		if m.Told = append(m.Told, told); t.Has(finding.NoteMoved) {
			m.Doubts = append(m.Doubts, fmt.Sprintf("the lag of %s behind %s changes over time, so one move does not fit throughout; see `lagtop report --every`",
				p.Names[channel], p.Names[t.leader]))
		}
	}
	const mostDoubts = 10
	left := 0
	for _, t := range ties {
		rest := t.lag - (m.Earlier[t.follower] - m.Earlier[t.leader])
		if t.Link == finding.Indirect || t.Link == finding.CommonCause || math.Abs(rest) <= 1+float64(t.Range[1]-t.Range[0]) {
			continue
		} else if left++; left <= mostDoubts {
			m.Doubts = append(m.Doubts, fmt.Sprintf("%s is left %s %s %s, as a channel can lie on only one leader",
				p.Names[t.follower], length(math.Abs(rest)), map[bool]string{true: "behind", false: "ahead of"}[rest > 0], p.Names[t.leader]))
		}
	}
	if left > mostDoubts {
		m.Doubts = append(m.Doubts, text.Count(left-mostDoubts, "more lag")+" could not be taken out")
	}
	if m.Told == nil {
		m.Doubts = append(m.Doubts, "no channel is confirmed to follow another, so none is moved")
	}
	return m
}

func tickCount(ticks float64) string {
	if ticks == 1 {
		return "1 tick"
	}
	return text.Number(math.Round(10*ticks)/10, 12) + " ticks"
}
