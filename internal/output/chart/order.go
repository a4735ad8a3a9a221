// Package chart holds what the screen and the pictures share in drawing
// findings: the order of a matrix, short labels and the span of a curve.
package chart

import (
	"cmp"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
)

// Groups gives each of so many channels the lowest one that confirmed lags join it to,
// so that a group's place is steady. A channel with no such lag gets total.
func Groups(total int, findings []finding.Finding) []int {
	parent, related := make([]int, total), make([]bool, total)
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i := range findings {
		if f := &findings[i]; joins(f, total) {
			a, b := root(f.Leader), root(f.Follower)
			parent[max(a, b)] = min(a, b)
			related[f.Leader], related[f.Follower] = true, true
		}
	}
	groups := slices.Repeat([]int{total}, total)
	for i := range groups {
		if related[i] {
			groups[i] = root(i)
		}
	}
	return groups
}

func joins(f *finding.Finding, total int) bool {
	return f.Verdict == finding.Confirmed && max(f.Leader, f.Follower) < total
}

// Order sorts some of a monitor's channels, of which there are total, so that
// those joined by confirmed lags stand together, leaders first. Channels with
// no such lag come last.
func Order(channels []int, total int, findings []finding.Finding) {
	groups, leaders := Groups(total, findings), make([]int, total)
	for i := range findings {
		if f := &findings[i]; joins(f, total) && f.Lag > 0 {
			leaders[f.Follower]++
		}
	}
	slices.SortFunc(channels, func(a, b int) int {
		return cmp.Or(groups[a]-groups[b], leaders[a]-leaders[b], a-b)
	})
}
