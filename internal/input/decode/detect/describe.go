package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/text"
)

// describe returns what the planner has judged, with its reasons.
func (p *planner) describe(judged rules.Plan, syntax string) *layout.Layout {
	l := &layout.Layout{Syntax: syntax, Encoding: p.options.Encoding, Usual: judged.Usual, Held: judged.Held}
	var styles [len(rules.Marks)]int
	for i, c := range p.columns {
		if c.numeric() {
			styles[judged.Styles[i]]++
		}
	}
	l.Decimal = rules.Marks[slices.Index(styles[:], slices.Max(styles[:]))]
	var unused []string
	for i, c := range p.columns {
		column, role := describeColumn(&judged, i), judged.Roles[i]
		if column.Why = c.why; column.Decimal == l.Decimal {
			column.Decimal = ""
		}
		switch {
		case c.prefix != "" && role == rules.IgnoredRole, c.prefix == "" && !p.table && c.name == "":
			continue
		case c.prefix == layout.Tag:
			column.Name, column.Prefix, column.Decimal = "tag", c.prefix, ""
		case c.prefix != "":
			column.Prefix = c.prefix
		case !p.table:
			column.From = column.Name
		}
		// A key's numbers are in the channels' names, unless there is only one.
		if (role == rules.IgnoredRole || role == rules.SenderRole && judged.Usual != "") && c.run.n > 0 && c.run.n*5 >= c.filled() && !c.extra && (c.given == nil || !p.timely[i] && c.varies() && c.numbers*2 > p.rows) {
			unused = append(unused, fmt.Sprintf("%q (%s)", scan.Clip([]byte(column.Name), 40), c.why))
		}
		l.Columns = append(l.Columns, column)
	}
	if p.table && len(l.Columns) > 0 { // the file's order
		slices.SortStableFunc(l.Columns, func(a, b layout.Column) int { return min(len(b.Prefix), 1) - min(len(a.Prefix), 1) })
	}
	if slices.ContainsFunc(l.Columns, func(c layout.Column) bool { return c.Role == layout.Key && c.Prefix == "" }) || judged.Long {
		if l.Naming = layout.ByColumn; judged.Long {
			l.Naming = layout.ByKey
		}
	}
	l.Clock, l.Doubts = p.describeClock(&judged.Clock), slices.Concat(p.warnings, NotChannels(unused))
	l.Clock.Traces = judged.Traces != nil
	l.Sort = l.Clock.Traces
	if l.Explain("date_order", p.orderWhy); l.Clock.Stated {
		l.Explain("stated", "the heading gives the step, here "+text.Seconds(l.Clock.Step)+", and the start; set step to overrule it")
	}
	return l
}

func describeColumn(p *rules.Plan, i int) layout.Column {
	unit := p.Units[i]
	c := layout.Column{
		Name: p.Names[i], Role: rules.Roles[p.Roles[i]], Later: p.Roles[i] == rules.DormantRole, Decimal: rules.Marks[p.Styles[i]],
		UnitBeside: unit.Beside, Pole: unit.Pole, Scaled: unit.Scaled, Hex: unit.Hex,
	}
	for _, part := range p.Clock.Parts {
		if part.Column != i {
			continue
		}
		if c.Holds, c.Format = layout.Parts()[part.Kind], part.Spelling; part.Kind == rules.CountPart {
			c.Unit = layout.Units()[slices.Index(layout.Seconds(), part.Unit)]
		}
	}
	return c
}

func (p *planner) describeClock(c *rules.Clock) layout.Clock {
	out := layout.Clock{
		Kind: rules.Kinds[c.Kind], Guessed: c.Guessed, Offset: c.Offset, Zoned: c.Zoned, Minutes: c.Minutes, Decimals: c.Decimals, Sparse: c.Sparse,
		SinceLast: c.SinceLast, Step: c.Step, Stated: c.Step > 0,
	}
	if p.orderWhy != "" {
		out.DateOrder = c.Order.String()
	}
	if p.options.Zone != nil {
		out.Zone = p.options.Zone.String()
	}
	return out
}

// UnusedNumbers begins the warning that lists the numeric columns left out.
const UnusedNumbers = "these numbers are not channels: "

func NotChannels(columns []string) []string {
	const most = 6
	if len(columns) == 0 {
		return nil
	} else if len(columns) > most {
		columns = append(columns[:most], fmt.Sprintf("and %d more", len(columns)-most))
	}
	return []string{UnusedNumbers + strings.Join(columns, ", ") + "; to use one, change its role with --layout"}
}

// describeValues says what a column holds.
func (c *column) describeValues() string {
	if run := c.run; run.n > 0 && run.low == run.high {
		return fmt.Sprintf("%.6g in every sampled row", run.low)
	} else if run.n > 0 {
		return fmt.Sprintf("numbers from %.6g to %.6g in %d of %d sampled rows", run.low, run.high, run.n, len(c.cells))
	} else if c.states > 0 {
		return fmt.Sprintf("two-way states such as %q", c.first())
	} else if number.Read(c.first(), c.style).Kind != number.Text {
		return "empty so far"
	}
	return fmt.Sprintf("text such as %q", scan.Clip(c.first(), 24))
}
