package screen

import (
	"cmp"
	"slices"
)

// lead is a pair of originals that a sketch points to. Its lag is in cells, and
// positive if the first leads.
type lead struct {
	first, second int32
	lag           int16
	bySteps       bool
	score         float32
}

func compareLeads(a, b lead) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.second, b.second))
}

// shortlists holds each original's best leads, so that a look's cost is bounded even if
// all channels are related. Each has four lists, so that no kind crowds out another:
// by signs and by steps, at lag 0 and at other lags. They do not depend on the order of offers.
type shortlists [][4][]lead

func (s shortlists) offer(l lead) {
	s.offerTo(int(l.first), l)
	s.offerTo(int(l.second), l)
}

func (s shortlists) offerTo(original int, l lead) {
	// A few more than can be followed, so that it shows when some are turned away.
	kind, room := 0, MostLagged+2
	if l.lag == 0 {
		kind, room = 1, MostTogether+2
	}
	if l.bySteps {
		kind += 2
	}
	list := s[original][kind]
	if len(list) == room {
		if compareLeads(l, list[room-1]) > 0 {
			return
		}
		list = list[:room-1]
	}
	at, _ := slices.BinarySearchFunc(list, l, compareLeads)
	s[original][kind] = slices.Insert(list, at, l)
}

// merge takes in another worker's lists.
func (s shortlists) merge(other shortlists) {
	for original := range other {
		for _, list := range other[original] {
			for _, l := range list {
				s.offerTo(original, l)
			}
		}
	}
}

// own returns the leads on an original's lists, less those that an earlier one has too.
func (s shortlists) own(original int) (leads []lead) {
	for kind, list := range s[original] {
		for _, l := range list {
			if int(l.first) == original || !slices.Contains(s[l.first][kind], l) {
				leads = append(leads, l)
			}
		}
	}
	return leads
}
