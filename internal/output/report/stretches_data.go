package report

import (
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/compare"
	"github.com/lagtop/lagtop/internal/view"
)

type jsonStretch struct {
	FirstTick int64        `json:"first_tick"`
	Ticks     int64        `json:"ticks"`
	Span      jsonSpan     `json:"span"`
	Pairs     []jsonPair   `json:"pairs"`
	Changes   []jsonChange `json:"changes"`
}

type jsonChange struct {
	Leader   string         `json:"leader"`
	Follower string         `json:"follower"`
	Terms    []compare.Term `json:"terms"`
	Since    int            `json:"since"`
}

func stretchesOf(s *view.Snapshot) []jsonStretch {
	changes := changesIn(s)
	return convert(s.Stretches, func(p view.Part) jsonStretch {
		own := stretchOf(s, &p)
		out := jsonStretch{
			FirstTick: p.First, Ticks: p.Ticks, Span: spanOf(own), Changes: []jsonChange{},
			Pairs: convert(p.Pairs, func(f finding.Finding) jsonPair { return pairOf(own, &f) }),
		}
		for i := range p.Pairs {
			if c, changed := changes[&p.Pairs[i]]; changed {
				out.Changes = append(out.Changes, jsonChange{p.Names[c.Leader], p.Names[c.Follower], c.Changed, c.Since})
			}
		}
		return out
	})
}

// stretchRows gives a row for each pair in each stretch: the usual cells, and then which stretch it is.
func stretchRows(s *view.Snapshot) [][]string {
	changes := changesIn(s)
	rows := [][]string{append(pairColumns(), "stretch", "stretch_first_tick", "stretch_ticks", "stretch_from", "changed")}
	for n, p := range s.Stretches {
		own := stretchOf(s, &p)
		for i, row := range pairRows(own) {
			terms := convert(changes[&p.Pairs[i]].Changed, func(t compare.Term) string { return string(t) })
			rows = append(rows, append(row, strconv.Itoa(n+1), strconv.FormatInt(p.First, 10), strconv.FormatInt(p.Ticks, 10),
				string(p.Timebase.Clock.AppendTime(nil, p.Timebase.Origin)), strings.Join(terms, " ")))
		}
	}
	return rows
}
