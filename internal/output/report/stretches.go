package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/compare"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// SideBySide is the stretches of a snapshot as a table, with a column for each.
type SideBySide struct {
	Heads []StretchHead
	Rows  []compare.Row
	// Rest counts the pairs that are left out, in words.
	Rest string
}

// StretchHead says when a stretch is. Date is empty unless From is a time on a calendar.
type StretchHead struct{ Date, From, Length string }

// Compare returns up to so many rows. Pairs that are never confirmed come only with all, or for want of others.
func Compare(s *view.Snapshot, most int, all bool) SideBySide {
	var t SideBySide
	clock := ClockOf(s)
	for _, p := range s.Stretches {
		head := StretchHead{From: clock.Moment(p.Timebase.Origin), Length: text.Ticks(p.Ticks, p.Timebase.Seconds)}
		if date, time, both := strings.Cut(head.From, " "); both && clock.Clock == sample.Calendar {
			head.Date, head.From = date, time
		}
		t.Heads = append(t.Heads, head)
	}
	if t.Rows = compare.Rows(s.Stretches, all); len(t.Rows) == 0 {
		t.Rows = compare.Rows(s.Stretches, true)
	}
	if len(t.Rows) > most {
		changed := len(slices.DeleteFunc(slices.Clone(t.Rows[most:]), func(r compare.Row) bool { return !r.Changed() }))
		t.Rows, t.Rest = t.Rows[:most], fmt.Sprintf("and %s, of which %d changed", text.Count(len(t.Rows)-most, "more pair"), changed)
	}
	return t
}

// Legend explains the marks, and a minus sign if there is one.
func (t SideBySide) Legend() []string {
	for _, row := range t.Rows {
		if slices.ContainsFunc(row.Cells, func(c compare.Cell) bool { return c.Reversed && c.Lag > 0 }) {
			return []string{compare.Legend, "A lag below 0 means that the second channel leads."}
		}
	}
	return []string{compare.Legend}
}

// stretchTable stands in for Table. Columns that do not fit the page go on in another block.
func stretchTable(w io.Writer, s *view.Snapshot) error {
	most := 20
	if s.Settings.All {
		most = 1 << 30
	}
	t := Compare(s, most, s.Settings.All)
	columns := [][]string{{"STRETCH", "from", "length"}}
	for i, head := range t.Heads {
		columns = append(columns, []string{strconv.Itoa(i + 1), head.From, head.Length})
		if head.Date != "" {
			columns[0] = []string{"STRETCH", "date", "from (" + ClockOf(s).Unit() + ")", "length"}
			columns[i+1] = slices.Insert(columns[i+1], 1, head.Date)
		}
	}
	for _, row := range t.Rows {
		for n, line := range row.Lines() {
			if line.Name = "  " + line.Name; n == 0 {
				line.Name = text.Escape(row.Leader + " → " + row.Follower)
			}
			columns[0] = append(columns[0], line.Name)
			for i, v := range line.Values {
				columns[i+1] = append(columns[i+1], v.Marked())
			}
		}
	}
	sections := append([][]string{heading(s)}, blocksOf(columns)...)
	if len(t.Rows) == 0 {
		sections = append(sections, []string{"No lags: no pair has a peak in any stretch."})
	} else if sections = append(sections, t.Legend()); t.Rest != "" {
		sections = append(sections, []string{t.Rest + "; --all lists them"})
	}
	if events := eventLines(s, mostEventLines); len(events) > 0 {
		sections = append(sections, events)
	}
	out := bufio.NewWriter(w)
	for _, section := range sections {
		_, _ = out.WriteString(strings.Join(section, "\n") + "\n\n") // Flush reports a failure.
	}
	_, _ = out.WriteString(strings.Join(sourceLines(s), "\n") + "\n")
	return out.Flush()
}

// blocksOf lays out columns beside the first, at least two to a block.
func blocksOf(columns [][]string) (blocks [][]string) {
	var block []string
	put := func(column []string) {
		start := ansi.StringWidth(slices.MaxFunc(block, byWidth)) + 2
		for i, cell := range column {
			block[i] += strings.Repeat(" ", start-ansi.StringWidth(block[i])) + cell
		}
	}
	held := 0
	for _, column := range columns[1:] {
		if block == nil || held >= 2 && ansi.StringWidth(slices.MaxFunc(block, byWidth))+2+ansi.StringWidth(slices.MaxFunc(column, byWidth)) > pageWidth {
			block, held = slices.Clone(columns[0]), 0
			blocks = append(blocks, block)
		}
		put(column)
		held++
	}
	return blocks
}

func byWidth(a, b string) int { return ansi.StringWidth(a) - ansi.StringWidth(b) }

// stretchOf returns a snapshot with a stretch's findings in place of the whole's.
func stretchOf(s *view.Snapshot, p *view.Part) *view.Snapshot {
	own := *s
	own.Timebase, own.Ticks, own.Pairs = p.Timebase, p.Ticks, p.Pairs
	return &own
}

// changesIn finds the cell of each finding that is marked.
func changesIn(s *view.Snapshot) map[*finding.Finding]compare.Cell {
	cells := map[*finding.Finding]compare.Cell{}
	for _, row := range compare.Rows(s.Stretches, false) {
		for _, c := range row.Cells {
			if c.Changed != nil {
				cells[c.Finding] = c
			}
		}
	}
	return cells
}
