package report

import (
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

// Entry is findings that the table tells as one. The first is the best.
type Entry struct {
	Findings []*finding.Finding
	// Together is set if they say that these channels move together, but for those Opposed.
	Together, Opposed []int
}

// Entries gives the pairs of one verdict in the table's order, direct links first.
func Entries(s *view.Snapshot, verdict finding.Verdict) []Entry {
	entries := fold(s.Pairs, groupsOf(len(s.Channels), s.Pairs), verdict)
	slices.SortStableFunc(entries, func(a, b *entry) int { return int(a.standing() - b.standing()) })
	return convert(entries, func(e *entry) (out Entry) {
		if out.Findings = e.findings; e.group != nil {
			out.Together, out.Opposed = e.group.sides()
		}
		return out
	})
}
