package screen

import (
	"cmp"
	"slices"
)

// A channel is sure of a place only for its best MostLagged partners at a lag, and its
// best MostTogether at lag 0. Any further one must be among the partner's own best.
const MostLagged, MostTogether = 16, 4

// Match is a pair of channels that look related. First is the lower.
type Match struct {
	First, Second int
	// Lag is in ticks, to a cell or two of Level, and positive if First leads.
	Level int
	Lag   int64
	// Score is in standard deviations of chance.
	Score float64
	// Spare says that the pair adds little, as one of it is a copy of some channel.
	Spare bool
}

func (m Match) inheritedBy(twin, original int) Match {
	if m.Spare = true; m.First == original {
		m.First = twin
	} else {
		m.Second = twin
	}
	if m.First > m.Second {
		m.First, m.Second, m.Lag = m.Second, m.First, -m.Lag
	}
	return m
}

func comparePairs(a, b Match) int { return cmp.Or(a.First-b.First, a.Second-b.Second) }

// Candidate is a pair that is followed. The exported fields are stored.
type Candidate struct {
	Match
	// Admitted is the tick at which it got its place, and Until that by which the
	// sketches should have matched again.
	Admitted, Until int64
	// Trial is the tick at which it is next tried, and Failed says that the last trial
	// found no evidence.
	Trial  int64
	Failed bool

	// sums has an entry for each level, or is nil before admission.
	sums []levelSums
}

// renew takes in a match that was found at a tick.
func (c *Candidate) renew(m Match, now int64) {
	if c.Spare != m.Spare && c.Until >= now {
		if c.Spare {
			c.Match = m
		}
	} else if c.Until < now || m.Level == c.Level || m.Score > c.Score {
		c.Match = m
	}
	c.Until = max(c.Until, now+2*stride<<m.Level)
}

// tier ranks what a candidate's place is worth, best first.
func (c *Candidate) tier() int {
	switch {
	case c.Failed:
		return 2
	case c.Spare:
		return 1
	}
	return 0
}

// merit favours a pair that has sums, so that near ties do not change places at each look.
func (c *Candidate) merit() float64 {
	if c.sums != nil {
		return 1.25 * c.Score
	}
	return c.Score
}

// Selection is the pairs that have a place, in order of their channels.
type Selection struct {
	Candidates []Candidate
	// Crowded lists the channels that have had a match for which there was no place.
	Crowded []int
}

// Find returns the candidate of two channels, the lower first, or nil.
func (s Selection) Find(first, second int) *Candidate {
	i, ok := slices.BinarySearchFunc(s.Candidates, Match{First: first, Second: second}, func(c Candidate, m Match) int { return comparePairs(c.Match, m) })
	if !ok {
		return nil
	}
	return &s.Candidates[i]
}

// Including returns the selection with a pair in it. If that is new, it has no sums.
func (s Selection) Including(first, second int) Selection {
	if s.Find(first, second) == nil {
		s.Candidates = Select(append(slices.Clip(s.Candidates), Candidate{Match: Match{First: first, Second: second}})).Candidates
	}
	return s
}

// with returns a new selection from these candidates and the matches of finished looks.
func (s Selection) with(looks []*look, now int64, places int) Selection {
	all, index := slices.Clone(s.Candidates), make(map[[2]int]int, len(s.Candidates))
	for i, c := range all {
		index[[2]int{c.First, c.Second}] = i
	}
	for _, l := range looks {
		for _, m := range l.Matches {
			i, known := index[[2]int{m.First, m.Second}]
			if !known {
				i, index[[2]int{m.First, m.Second}] = len(all), len(all)
				all = append(all, Candidate{Match: m, Admitted: now, Trial: now + stride})
			}
			all[i].renew(m, now)
		}
	}
	next := allot(all, places)
	next.Crowded = slices.Compact(slices.Sorted(slices.Values(append(next.Crowded, s.Crowded...))))
	return next
}

// allot gives every channel's best partner a place before any channel's second best,
// and so on. So a crowd of related channels cannot keep a lone pair out.
func allot(all []Candidate, places int) (s Selection) {
	slices.SortFunc(all, func(a, b Candidate) int {
		return cmp.Or(a.tier()-b.tier(), cmp.Compare(b.merit(), a.merit()), comparePairs(a.Match, b.Match))
	})
	type claim struct{ index, tier, rank int }
	var claims []claim
	refuse := func(c *Candidate) {
		if c.tier() == 0 {
			s.Crowded = append(s.Crowded, c.First, c.Second)
		}
	}
	lagged, together := map[int]int{}, map[int]int{}
	for i := range all {
		c, partners, most := &all[i], lagged, MostLagged
		if c.Lag == 0 {
			partners, most = together, MostTogether
		}
		rank := min(partners[c.First], partners[c.Second])
		if rank >= most {
			refuse(c)
			continue
		}
		partners[c.First]++
		partners[c.Second]++
		claims = append(claims, claim{i, c.tier(), rank})
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(a.tier-b.tier, a.rank-b.rank) })
	for i, won := range claims {
		if i < places {
			s.Candidates = append(s.Candidates, all[won.index])
		} else {
			refuse(&all[won.index])
		}
	}
	s.Candidates = Select(s.Candidates).Candidates
	return s
}

// Select returns the selection of some candidates.
func Select(candidates []Candidate) Selection {
	return Selection{Candidates: slices.SortedFunc(slices.Values(candidates), func(a, b Candidate) int { return comparePairs(a.Match, b.Match) })}
}
