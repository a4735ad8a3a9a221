package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

func (l *Reader) Column(name []byte) (int, bool) {
	i, ok := l.Keys[string(name)]
	return i, ok
}

// RoleOf treats a key that the sample did not show as a value.
func (l *Reader) RoleOf(name []byte) (Role, number.Style) {
	if i, ok := l.Column(name); ok {
		return l.Plan.Roles[i], l.Plan.Styles[i]
	}
	return ValueRole, number.Either
}

func (l *Reader) IsValue(name []byte) bool {
	if !l.Plan.Long {
		return false
	}
	_, known := l.Column(name)
	return known
}

// Gather puts a record's clock and senders where the plan expects them.
func (l *Reader) Gather(cells [][]byte, p syntax.Lead, fields []syntax.Field) [][]byte {
	cells = slices.Grow(cells[:0], len(l.Plan.Names))[:len(l.Plan.Names)]
	find := func(i int) {
		cells[i] = nil
		for j := range fields {
			if i >= syntax.LeadColumns && string(fields[j].Name) == l.Plan.Names[i] {
				cells[i] = fields[j].Text
			}
		}
	}
	for _, part := range l.Plan.Clock.Parts {
		find(part.Column)
	}
	for _, i := range l.Plan.Senders {
		find(i)
	}
	cells[syntax.StampColumn], cells[syntax.TagColumn] = p.Stamp, p.Tag
	return cells
}

// Intern returns a key as a string, without a copy if the sample showed it.
func (l *Reader) Intern(key []byte) string {
	if i, ok := l.Column(key); ok {
		return l.Plan.Names[i]
	}
	return string(key)
}

// Append adds a column to the layout of records that is in force.
func (r *Reader) Append(c layout.Column) {
	l := *r.Layout
	l.Columns = append(slices.Clip(l.Columns), c)
	r.Layout, r.Printed = &l, ""
	r.addColumn(c)
}

// Like reports whether two layouts agree on the format and on the roles that
// shape names and times.
func (a *Reader) Like(b *Reader) bool {
	special := func(p *Plan) (names []string) {
		for i, r := range p.Roles {
			if r == ClockRole || r == SenderRole || r == IgnoredRole && a.Table != nil {
				names = append(names, fmt.Sprint(r, p.Names[i]))
			}
		}
		return names
	}
	return a.Format == b.Format && len(a.Habits.Patterns) >= len(b.Habits.Patterns) && a.Plan.Clock.SinceLast == b.Plan.Clock.SinceLast && (a.Table == nil || b.Table != nil && a.Table.Covers(b.Table)) && slices.Equal(special(&a.Plan), special(&b.Plan))
}

// Refine takes the decimal marks and the width that more rows of a table have
// shown. Those rows may all lack the last columns.
func (r *Reader) Refine(better *Reader) {
	copy(r.Plan.Styles[:r.Table.Width], better.Plan.Styles[:better.Table.Width])
	l := *r.Layout
	if r.Table.Least = min(r.Table.Least, better.Table.Least); r.Table.Least < r.Table.Width {
		l.Least = r.Table.Least
	}
	l.Columns = slices.Clone(l.Columns)
	for i := range l.Columns[len(l.Columns)-r.Table.Width:] {
		if c, mark := &l.Columns[len(l.Columns)-r.Table.Width+i], Marks[r.Plan.Styles[i]]; mark != cmp.Or(c.Decimal, l.Decimal) {
			c.Decimal = mark
		}
	}
	r.Layout, r.Printed = &l, ""
}
