package tui

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/term/canvas"
)

// groups are the sets of channels that confirmed lags join, in the order of the matrix.
// Among thousands of channels they are what there is to go through.
type groups struct {
	// best has the rank of each one's best pair that passes the filter.
	best []int
	// current is that of the selected pair, and size its channels. It is -1 if there is none.
	current, size int
}

func groupsOf(c *pairChoice) groups {
	of, best := chart.Groups(len(c.snap.Channels), c.snap.Pairs), map[int]int{}
	for rank := range slices.Backward(c.filter.ranked) {
		if f := c.at(rank); f.Verdict == finding.Confirmed {
			best[of[f.Leader]] = rank
		}
	}
	g := groups{current: -1}
	for i, group := range slices.Sorted(maps.Keys(best)) {
		if g.best = append(g.best, best[group]); c.exists && of[c.cell.first] == group {
			g.current = i
			g.size = len(slices.DeleteFunc(slices.Clone(of), func(other int) bool { return other != group }))
		}
	}
	return g
}

func groupKey(c *pairChoice) binding {
	return bindSteps(pairsGroup, "{ }", "previous, next group", func(by int) {
		if g := groupsOf(c); len(g.best) > 0 {
			c.pinRank(g.best[clamp(g.current+by, 0, len(g.best)-1)])
		}
	}, "{", "}").hinted(paneHint, "group").when(c.snap.Screening != nil)
}

// groupLegend places the selected pair's group, while screening.
func groupLegend(c *pairChoice) [][]canvas.Span {
	if c.snap.Screening == nil {
		return nil
	} else if g := groupsOf(c); g.current >= 0 {
		return [][]canvas.Span{{span(muted, fmt.Sprintf("group %d of %d (%d channels)", g.current+1, len(g.best), g.size))}}
	}
	return nil
}
