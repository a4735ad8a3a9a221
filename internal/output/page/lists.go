package page

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/picture"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/output/tree"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

const mostEvents, mostLinks, mostPairs = 120, 128, 200

type events struct {
	Unit, Rest string
	Rows       []happening
	notes      []picture.Note
}

type happening struct {
	Number     int
	When, Text string
	Kind       view.EventKind
}

func (s subject) happening(e report.Episode) happening {
	return happening{When: e.When(report.ClockOf(s.Snapshot)), Text: plain(e.Text, longestLine), Kind: e.Kind}
}

func (s subject) events(all []report.Episode) events {
	told, rest := report.Foremost(s.Snapshot, all, mostEvents)
	list := events{Unit: report.ClockOf(s.Snapshot).Unit(), Rest: rest}
	for i, e := range told {
		row := s.happening(e)
		row.Number = i + 1
		list.Rows, list.notes = append(list.Rows, row), append(list.notes, picture.Note{Episode: e, Number: row.Number})
	}
	return list
}

type links struct {
	Rows   []branch
	Rest   string
	Matrix figure
}

// branch is a line of the outline of links.
type branch struct {
	Twigs, Name, Lag, Remark string
}

func (s subject) links() (l links) {
	const deepest = 12
	rows := slices.DeleteFunc(tree.Rows(s.Pairs), func(r tree.Row) bool { return r.Kind == tree.Loose })
	for _, row := range rows[:min(len(rows), mostLinks)] {
		b := branch{Name: s.name(row.Channel)}
		for i := max(0, len(row.More)-deepest); i < len(row.More); i++ {
			b.Twigs += map[[2]bool]string{{false, false}: "   ", {false, true}: "│  ", {true, false}: "└─ ", {true, true}: "├─ "}[[2]bool{i == len(row.More)-1, row.More[i]}]
		}
		if f := row.Link; f != nil {
			words := s.words(f)
			if _, b.Lag = words.Claim(); b.Lag == "" {
				b.Lag = "follows by " + words.Length()
			}
			if f.Link != finding.Direct {
				b.Remark = "may or may not be direct"
			}
		}
		switch row.Kind {
		case tree.Root:
			b.Remark = "leads others and follows none"
		case tree.Entry, tree.Loop:
			b.Remark = "in a loop"
		case tree.Again:
			b.Remark = "also above"
		}
		l.Rows = append(l.Rows, b)
	}
	if more := len(rows) - len(l.Rows); more > 0 {
		l.Rest = "and " + text.Count(more, "more link")
	}
	return l
}

// pairs has each pair drawn while there is room, and then listed.
type pairs struct {
	Drawn, Listed []pair
	Rest          string
}

type pair struct {
	claim
	Figure figure
	found  *finding.Finding
}

// pairs puts each entry's best before any that it stands for.
func (s subject) pairs(ranked []report.Entry) (p pairs) {
	var firsts, others []*finding.Finding
	for _, e := range ranked {
		firsts, others = append(firsts, e.Findings[0]), append(others, e.Findings[1:]...)
	}
	all := append(firsts, others...)
	for _, f := range all[:min(len(all), mostPairs)] {
		p.Listed = append(p.Listed, pair{claim: s.claim(f), found: f})
	}
	if more := len(all) - len(p.Listed); more > 0 {
		p.Rest = fmt.Sprintf("and %s, which --format csv lists", text.Count(more, "more pair"))
	}
	return p
}
