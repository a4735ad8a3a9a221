package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// The size of a page. Only a long name makes a line wider.
const pageWidth, pageLines, mostEventLines = 80, 60, 8

// Table writes the report for people: findings first, then channels, events and sources.
// Unless the settings ask for all, it fits a page, and counts what it leaves out.
func Table(w io.Writer, s *view.Snapshot) error {
	if s.Stretches != nil {
		return stretchTable(w, s)
	}
	pairs := len(s.Pairs)
	cycles, s := foldOscillations(s)
	head, foot, channels := append(heading(s), cycles...), sourceLines(s), channelsOf(s)
	if events := eventLines(s, mostEventLines); len(events) > 0 {
		foot = slices.Concat(events, []string{""}, foot)
	}
	const blanks = 3
	page, room := newFindingsPage(s), pageLines-len(head)-len(foot)-blanks
	noLags := fmt.Sprintf("No lags: no pair has a peak above |r| = %g.", s.Settings.Threshold)
	var findings []string
	switch {
	case len(s.Channels) < 2:
		findings = []string{"A lag needs two channels."}
	case len(s.Pairs) == 0 && pairs > 0:
		findings = []string{"No lag is confirmed."}
	case s.Settings.All && len(s.Pairs) > 0:
		findings = page.everything()
	case s.Settings.All:
		findings = []string{noLags}
	case !slices.ContainsFunc(s.Pairs, func(f finding.Finding) bool { return f.Verdict != finding.None }):
		findings = []string{noLags + " --all lists every pair."}
	default:
		findings = page.digest(room - channels.leastLines())
	}

	out := bufio.NewWriter(w)
	for n, section := range [][]string{head, findings, channels.lines(room-len(findings), page.named), foot} {
		if n > 0 {
			_ = out.WriteByte('\n') // Flush reports a failure.
		}
		for _, line := range section {
			_, _ = out.WriteString(line + "\n")
		}
	}
	return out.Flush()
}

func heading(s *view.Snapshot) []string {
	extent := text.Count(len(s.Channels), "channel") + ", " + text.Count(s.Ticks, "tick")
	if tick := s.Timebase.Seconds; tick > 0 {
		extent += fmt.Sprintf(" of %s (%s)", text.Seconds(tick), text.Ticks(s.Ticks, tick))
	}
	dates := Dates(s)
	if from, until := span(s); from != "" {
		dates = from + " to " + until
	}
	return append(pack("", ", ", extent, dates), screeningLines(s)...)
}

// pack fills indented lines with clauses, which are already escaped.
func pack(indent, between string, clauses ...string) []string {
	lines := wording.Pack(clauses, between, pageWidth-len(indent), ansi.StringWidth)
	for i := range lines {
		lines[i] = indent + lines[i]
	}
	return lines
}

// roll lists as many names after a lead as two lines hold, and counts the rest.
func roll(indent, lead string, names []string) (lines []string) {
	const mostLines = 2
	for shown := min(len(names), mostLines*pageWidth/2); shown > 0 && (lines == nil || len(lines) > mostLines); shown-- {
		clauses := append([]string{lead}, convert(names[:shown], func(name string) string { return name + "," })...)
		clauses[shown] = strings.TrimSuffix(clauses[shown], ",")
		if shown < len(names) {
			clauses = append(clauses, fmt.Sprintf("and %d more", len(names)-shown))
		}
		lines = pack(indent, " ", clauses...)
	}
	return lines
}

func nonEmpty(lines ...string) []string {
	return slices.DeleteFunc(lines, func(s string) bool { return s == "" })
}
