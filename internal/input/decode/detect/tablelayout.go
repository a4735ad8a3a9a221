package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/text"
)

// draft is a table being worked out.
type draft struct {
	rules.Table
	numbered bool    // the first column counts the rows
	rising   [2]bool // the first columns are numbers that rise
	edges    []int   // where the columns end, if spaces line them up
	margin   int     // where a prefix ends
	points   bool    // cells have decimal points, so no decimal comma has parted them
}

// tableLayout works out a table's width, header and roles, or returns nil if
// the lines make none after all.
func (e tableFinder) tableLayout(d syntax.Dialect) (*Finding, error) {
	d.Grouped = e.groupedWidth(d)
	t := &draft{Table: rules.Table{Dialect: d}}
	rows := t.rowsOf(e.Lines)
	if len(rows) < e.Least || e.isHexDump(d) {
		return nil, nil
	}
	if rows = t.measure(rows); t.Delimiter == ' ' && t.lineUp(slices.Concat(e.Lines, e.Later)) {
		t.Edges = t.edges
		rows = t.measure(t.rowsOf(e.Lines))
	}
	if t.Width > scan.MaxChannels {
		return nil, fmt.Errorf("the table has more than %d columns; lagtop wants a row for each time and a column for each channel", scan.MaxChannels)
	}
	s := shapeOf(rows, t.Width)
	body := t.findBody(e.Lines, s)
	if body < 0 || !e.Ended && e.Sight != Glimpse && len(e.Lines) >= SampleLines && len(rows) < SampleLines/8 && len(e.Lines)-body < SampleLines/8 {
		return nil, nil // the rows have barely begun
	}
	h := t.findHeading(e.Lines, body, s)
	if e.listed != nil && !e.profile.Repeat {
		h.list(e.listed, t.Width)
	}
	e.passStartAndRate(t, &h)
	// The header may name columns that are empty so far.
	named := syntax.FilledWidth(rules.ToCells(h.names))
	if t.Header = h.raw; named > t.Width && (len(rows[0]) >= named || t.Delimiter != ' ') {
		t.Width = min(named, scan.MaxChannels)
	}
	p := e.sampleColumns(t, h, s)
	if e.Ended && (t.Header == nil || namesIn(h.names)*2 < t.Width && s[0] == syntax.TextClass) && t.Width > 64 && t.Width > 10*p.rows && !e.Options.Forced() {
		return nil, fmt.Errorf("the table has %s of %d cells; lagtop wants a row for each time and a column for each channel, so transpose it", text.Count(p.rows, "row"), t.Width)
	}
	e.applyProfile(p.columns)
	if p.rows == 0 || e.tooSoon(p, t) {
		return nil, nil
	}
	given := e.Options.Names
	if len(given) == t.Width { // a name for every column, the clock's too
		for i, name := range given {
			p.columns[i].name = name
		}
		given = nil
	}
	for _, c := range p.columns {
		c.examine()
	}
	if t.Header == nil && !e.Options.Forced() && slices.ContainsFunc(p.columns, (*column).hidesNumbers) && e.records().findPatterns() != nil {
		e.garbled = true
		return nil, nil
	}
	if t.Header == nil {
		labelClocks(p.columns[:t.Width])
	}
	stated, doubt := t.statedClock(e.Lines[:h.end], slices.ContainsFunc(p.columns, func(c *column) bool { return c.marks.Comma > c.marks.Point }))
	p.statedStep = stated.Step
	plan, err := p.plan()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(plan.Roles, rules.ValueRole) && (h.names == nil || !slices.Contains(plan.Roles, rules.DormantRole)) {
		return nil, nil
	}
	if plan.Clock.Parts == nil && !strings.EqualFold(e.Options.TimeColumn, "none") {
		if plan.Clock = stated; doubt != "" {
			p.doubt("%s", doubt)
		}
	}
	t.renameByHeading(&plan, e.Lines[:h.at])
	traceFinder{&p.sheet}.nameTraces(&plan)
	t.nameColumns(&plan, p, given)
	p.warnings = append(p.warnings, h.doubts...)
	e.doubtWidth(p, t, h, s, len(rows[0]))
	l := p.describe(plan, layout.Table)
	e.describeTable(l, t, h, s)
	found := e.conclude(l)
	e.noteMissing(l, e.Lines[:h.end])
	if found.Start, found.Listed = h.end, h.listed; h.names != nil {
		found.Header = e.Lines[h.at].Number
	}
	if h.names == nil { // only what would pass for a row needs skipping
		for i, above := range e.Lines[:h.end] {
			if found.Accepts(above, e.Options.Zone) {
				l.Skip = i + 1
			}
		}
	}
	found.Admit = e.recurringNames(found)
	return found, nil
}

func namesIn(header []string) int {
	return len(slices.DeleteFunc(slices.Clone(header), func(name string) bool { return name == "" }))
}

// describeTable adds the dialect and the heading to a layout.
func (e tableFinder) describeTable(l *layout.Layout, t *draft, h heading, s shape) {
	l.Separator, l.Prefixed, l.Signs, l.Grouped, l.Header = string(rune(t.Delimiter)), t.Prefixed, t.Signs, t.Grouped > 0, t.Header
	l.Edges = t.Edges
	fitting := 0
	for _, row := range e.Lines[h.end:] {
		if cells, _ := t.Split(nil, row.Text); t.Holds(cells) {
			fitting++
		}
	}
	l.Explain("separator", fmt.Sprintf("gives %s on %d of %d sampled rows", text.Count(t.Width, "cell"), fitting, len(e.Lines)-h.end))
	if t.Least < t.Width {
		l.Least = t.Least
	}
	if h.names == nil {
		return
	}
	l.Skip = h.end - h.at - 1
	l.Explain("header", fmt.Sprintf("line %d names the columns best; the rows come below it", e.Lines[h.at].Number))
	if h.listed {
		l.Explain("header", "the heading lists these names")
	}
	for i := max(0, h.at-1); i < min(h.end, h.at+4); i++ {
		if cells, _ := t.Split(nil, e.Lines[i].Text); slices.ContainsFunc(cells, syntax.IsText) && !t.fits(cells, s) && !t.IsHeader(cells) {
			l.Heading = append(l.Heading, string(e.Lines[i].Text))
		}
	}
}

// sampleColumns turns the rows of the sample into columns.
func (e tableFinder) sampleColumns(t *draft, h heading, s shape) *planner {
	p := &planner{sheet{options: e.Options, sight: e.Sight, table: true}}
	if t.Delimiter != ',' {
		p.usual = number.Either
	}
	for i := range t.Width {
		c := &column{}
		if i < len(h.names) {
			c.name = h.names[i]
		}
		if len(h.raw) == len(h.names) && i < len(h.raw) {
			c.heading = h.raw[i]
		}
		if i < len(h.units) {
			c.unit = h.units[i]
		}
		p.columns = append(p.columns, c)
	}
	if t.Prefixed {
		p.columns = append(p.columns, leadingColumns()...)
	}
	for i, l := range slices.Concat(e.Lines[h.end:], e.Later) {
		cells, lead := t.Split(nil, l.Text)
		if fitting, clashing := s.compare(cells); !t.Holds(cells) || fitting == 0 || clashing > fitting || scan.IsComment(l.Text) || IsSummary(cells) || t.misplaces(cells, s) {
			continue
		}
		for j, cell := range t.Pad(cells, lead) {
			p.columns[j].cells = append(p.columns[j].cells, cell)
		}
		if lead.Title != "" {
			p.columns[t.Width].name = lead.Title
		}
		if p.rows++; i < len(e.Lines)-h.end {
			p.arrivals = append(p.arrivals, l.Arrival)
		}
	}
	return p
}

// recurringNames lists the channels of each sender that the sample shows twice.
func (e tableFinder) recurringNames(found *Finding) []string {
	t, p := found.Table, &found.Plan
	if len(p.Senders) == 0 {
		return nil
	}
	var tally tally
	rows := 0
	for _, l := range slices.Concat(e.Lines[found.Start:], e.Later) {
		if !found.Accepts(l, e.Options.Zone) {
			continue
		}
		cells := t.Pad(t.Split(nil, l.Text))
		if rows++; t.Delimiter == ' ' && p.Senders[0] == 0 && syntax.IsFraction(cells[0]) {
			continue
		}
		prefix := p.Prefix(nil, cells)
		for i, role := range p.Roles {
			if role == rules.ValueRole && p.Units[i].Reread(number.Read(cells[i], p.Styles[i]), cells[i]).Kind.HasValue() {
				tally.add(p.ChannelName(prefix, []byte(p.Names[i]), true))
			}
		}
	}
	return tally.seen(min(2, rows))
}
