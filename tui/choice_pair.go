package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lagtop/lagtop/internal/lags/finding"
)

// pair is two channel numbers.
type pair struct{ first, second int }

func (p pair) swapped() pair { return pair{p.second, p.first} }

func pairOf(f *finding.Finding) pair { return pair{f.Leader, f.Follower} }

func (p pair) holds(f *finding.Finding) bool { return p == pairOf(f) || p == pairOf(f).swapped() }

// signed gives a length of f's, positive when p's first channel leads.
func (p pair) signed(f *finding.Finding, ticks int64) int64 {
	if f.Leader == p.first {
		return ticks
	}
	return -ticks
}

// pairChoice is the selected pair, with its curves.
type pairChoice struct {
	snap    *shown
	filter  *nameFilter
	ask     func(first, second int) (finding.Detail, error)
	fetched fetched[pair, finding.Detail]

	// pinned names the pair as row and column of the matrix, and is nil while the
	// best is followed. Names outlast a restart of the monitor; numbers do not.
	pinned *[2]string
	exists bool
	// cell is the pair as row and column; pair has its leader first.
	cell, pair pair
	// rank is the pair's place in the filter's ranking, or -1.
	rank int
	// listed is the snapshot's finding, though it be hidden, or nil.
	listed *finding.Finding
}

// locate settles the selected pair and its rank.
func (c *pairChoice) locate() {
	c.cell, c.exists = c.choose()
	c.pair, c.rank, c.listed = c.cell, -1, nil
	if !c.exists {
		return
	}
	holds := func(i int) bool { return c.cell.holds(&c.snap.Pairs[i]) }
	if c.rank = slices.IndexFunc(c.filter.ranked, holds); c.rank >= 0 {
		c.listed = c.at(c.rank)
	} else if at := slices.IndexFunc(c.filter.hidden, holds); at >= 0 {
		c.listed = &c.snap.Pairs[c.filter.hidden[at]]
	}
	if c.listed != nil {
		c.pair = pairOf(c.listed)
	}
}

func (c *pairChoice) at(rank int) *finding.Finding { return &c.snap.Pairs[c.filter.ranked[rank]] }

func (c *pairChoice) choose() (pair, bool) {
	if c.pinned != nil {
		p := pair{slices.Index(c.snap.names, c.pinned[0]), slices.Index(c.snap.names, c.pinned[1])}
		if min(p.first, p.second) >= 0 && p.first != p.second && c.filter.passes(p) {
			return p, true
		}
	}
	switch matching := c.filter.matching; {
	case len(c.filter.ranked) > 0:
		return pairOf(c.at(0)), true
	case len(matching) > 1: // a flat curve shows why nothing is listed
		if moving := slices.DeleteFunc(slices.Clone(matching), func(i int) bool { return c.snap.Channels[i].Constant() }); len(moving) > 1 {
			matching = moving
		}
		return pair{matching[0], matching[1]}, true
	}
	return pair{}, false
}

func (c *pairChoice) pin(p pair) {
	c.pinned = &[2]string{c.snap.name(p.first), c.snap.name(p.second)}
	c.locate()
}

func (c *pairChoice) followBest() {
	c.pinned = nil
	c.locate()
}

// pinRank selects the pair at a rank, or the nearest there is.
func (c *pairChoice) pinRank(rank int) {
	if n := len(c.filter.ranked); n > 0 {
		c.pin(pairOf(c.at(clamp(rank, 0, n-1))))
	}
}

func (c *pairChoice) step(by int) { c.pinRank(c.rank + by) }

func (c *pairChoice) keys() []binding {
	return []binding{bindSteps(pairsGroup, "n p", "next, previous by rank", c.step, "p", "n"), c.bestKey()}
}

func (c *pairChoice) bestKey() binding {
	return bind(pairsGroup, "b", "follow the best pair", c.followBest, "b")
}

func (c *pairChoice) fetch() tea.Cmd {
	if !c.exists {
		return nil
	}
	return c.fetched.request(c.pair, c.snap.Snapshot, func(p pair) (finding.Detail, error) { return c.ask(p.first, p.second) })
}

// detail returns the pair's curves, or else why there are none.
func (c *pairChoice) detail() (*finding.Detail, string) {
	if !c.exists {
		return nil, "No pair to draw."
	}
	return c.fetched.of(c.pair, c.snap.Snapshot)
}

// finding prefers the snapshot's word, so that all panes agree. It is nil while
// an unlisted pair's detail is on its way.
func (c *pairChoice) finding() *finding.Finding {
	if c.listed != nil {
		return c.listed
	}
	if detail, _ := c.detail(); detail != nil && c.pair.holds(&detail.Finding) && !c.withdrawn(&detail.Finding) {
		return &detail.Finding
	}
	return nil
}

// withdrawn reports whether an unlisted pair's detail dates from when it was listed.
// A pane that draws no curve never fetches a newer one.
func (c *pairChoice) withdrawn(f *finding.Finding) bool {
	return f.Verdict != finding.None && c.fetched.snap != c.snap.Snapshot &&
		slices.ContainsFunc(c.fetched.snap.Pairs, func(listed finding.Finding) bool { return c.pair.holds(&listed) })
}
