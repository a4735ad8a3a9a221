package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// A page has room for this many channels, whatever the findings, and for this
// many sources besides those that lost something.
const assuredChannels, assuredSources = 8, 6

// channelTable is the report's section on channels.
type channelTable struct {
	snap *view.Snapshot
	// rows are channel numbers, and summary stands for the channels without a row.
	rows    []int
	summary []string
	// withDKF tables are whole, as the channels are then what was asked about.
	withDKF, whole bool
}

func channelsOf(s *view.Snapshot) channelTable {
	t := channelTable{snap: s, withDKF: slices.ContainsFunc(s.Channels, func(c view.Channel) bool {
		return c.DKF != nil && (s.Settings.All || s.Settings.FilterSet || c.DKF.Received)
	})}
	t.whole = t.withDKF || s.Settings.All
	var constant, empty []string
	for i, c := range s.Channels {
		switch name := text.Escape(c.Name); {
		case t.whole || c.Min < c.Max:
			t.rows = append(t.rows, i)
		case c.Samples == 0:
			empty = append(empty, name)
		default:
			constant = append(constant, name+" = "+text.Number(c.Min, 4))
		}
	}
	t.summary = slices.Concat(roll("", "Constant:", constant), roll("", "No values:", empty))
	if sent := s.Simulated; sent != nil {
		t.summary = append(t.summary, fmt.Sprintf("One sender of these would send %s in %s, %s in all.",
			text.Count(sent.Updates, "update"), text.Count(sent.Packets, "packet"), text.Count(sent.Bytes, "byte")))
	}
	return t
}

func (t channelTable) leastLines() int {
	return 1 + min(len(t.rows), assuredChannels+1) + len(t.summary)
}

// lines gives the table in so much room. Channels that a finding names come first.
func (t channelTable) lines(room int, named []int) []string {
	rows, summary := t.rows, t.summary
	if room = max(room, t.leastLines()) - 1 - len(summary); !t.whole && len(rows) > room {
		place := func(channel int) uint { return uint(slices.Index(named, channel)) } // the greatest if it is not there
		rows = slices.SortedStableFunc(slices.Values(rows), func(a, b int) int { return cmp.Compare(place(a), place(b)) })[:room-1]
		summary = append([]string{fmt.Sprintf("and %d more; --all lists them", len(t.rows)-len(rows))}, summary...)
	}
	if len(rows) == 0 {
		return summary
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(t.snap.Channels[a].Source-t.snap.Channels[b].Source, a-b) })

	table := grid{header: []string{"CHANNEL", "SAMPLES", "MEAN", "MIN", "MAX"}, numeric: 1, text: 8}
	if t.withDKF {
		table.header = append(table.header, "±δ", "DKF SENDS", "DEADBAND")
	}
	for _, i := range rows {
		c := t.snap.Channels[i]
		row := []string{c.Name, fmt.Sprint(c.Samples), text.Number(c.Mean, 4), text.Number(c.Min, 4), text.Number(c.Max, 4)}
		var below []string
		if d := c.DKF; d != nil && t.withDKF {
			row = append(row, text.Number(d.MaxDelta, 3), share(d.Sent, d.Samples), share(d.DeadbandSent, d.Samples))
			if d.Smoothed {
				below = []string{"±δ holds for the smoothed signal only"}
			}
		}
		table.add(below, row...)
	}
	return slices.Concat(table.lines(), summary, choiceLines(t.snap))
}

func share(part, whole int64) string {
	if part < 0 || whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func sourceLines(s *view.Snapshot) []string {
	table := grid{header: []string{"SOURCE", "FORMAT", "CLOCK", "RECEIVED", "USED", "SKIPPED", "DROPPED", "GAPS"}, numeric: 3, text: 8}
	for i, in := range s.Sources {
		sound := in.Problem == "" && in.Link == "" && in.Offset == nil && in.Skipped+in.Dropped+in.Late+in.Gaps == 0
		if s.Settings.All || !sound || i < assuredSources || len(s.Sources) == assuredSources+1 {
			table.add(append(nonEmpty(in.Link, in.Problem), in.Offset.Words()...), in.Name, cmp.Or(in.Format, "-"), cmp.Or(in.Clock, "-"),
				fmt.Sprint(in.Received), fmt.Sprint(in.Used), fmt.Sprint(in.Skipped), fmt.Sprint(in.Dropped), fmt.Sprint(in.Gaps))
		}
	}
	if more := len(s.Sources) - len(table.rows); more > 0 {
		return append(table.lines(), fmt.Sprintf("and %d more, with nothing lost; --all lists them", more))
	}
	return table.lines()
}

func channelsBySource(s *view.Snapshot) []view.Channel {
	return slices.SortedStableFunc(slices.Values(s.Channels), func(a, b view.Channel) int { return a.Source - b.Source })
}
