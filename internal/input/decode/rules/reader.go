// Package rules makes a layout into the form that reads lines quickly. It guesses nothing.
package rules

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
)

// Reader is a layout in the form that reads lines quickly.
type Reader struct {
	Layout *layout.Layout
	Given  bool // by the user
	Format string
	Plan   Plan
	Habits syntax.Habits
	Table  *Table // nil for a format that names its values

	Notes   []*regexp.Regexp
	Keys    map[string]int // the columns of Plan.Names
	Printed string         // Layout, once asked for
}

// marks, kinds and roles are in the order of the readers' codes.
var (
	Marks = [...]layout.Mark{number.Point: layout.Point, number.Comma: layout.Comma, number.Either: layout.Either}
	Kinds = [...]layout.Kind{sample.Calendar: layout.Calendar, sample.TimeOfDay: layout.TimeOfDay, sample.Elapsed: layout.Elapsed}
	Roles = [...]layout.Role{ValueRole: layout.Channel, DormantRole: layout.Ignore, ClockRole: layout.Time, SenderRole: layout.Key, IgnoredRole: layout.Ignore}
)

// Compile returns the reader of a layout that is valid.
func Compile(l *layout.Layout) *Reader {
	r := &Reader{Layout: l, Format: l.Syntax, Habits: syntax.HabitsOf(l.Habits), Notes: syntax.CompilePatterns(l.Notes), Keys: map[string]int{}}
	leads := []layout.Column{{Prefix: layout.Stamp, Role: layout.Ignore}, {Prefix: layout.Tag, Role: layout.Ignore}}
	var columns []layout.Column
	keyed := false
	for _, c := range l.Columns {
		if i := slices.IndexFunc(leads, func(lead layout.Column) bool { return lead.Prefix == c.Prefix }); i >= 0 {
			leads[i] = c
		} else {
			columns, keyed = append(columns, c), keyed || c.Role == layout.Key
		}
	}
	if l.Syntax != layout.Table {
		columns = append(leads, columns...)
	} else if r.setTable(len(columns)); l.Prefixed {
		columns = append(columns, leads...)
	}
	r.Plan = Plan{Usual: l.Usual, Held: l.Held, Long: l.Naming == layout.ByKey || l.Naming == "" && keyed && l.Count(layout.Channel) == 1}
	for _, c := range columns {
		r.addColumn(c)
	}
	if p := &r.Plan; l.Clock.Traces {
		p.Traces = tracesOf(p.Roles, p.Clock.Parts)
		p.Clock.Parts, r.Table.Least = p.Traces[0].Parts, min(r.Table.Least, p.Traces[0].To) // the others may end sooner
	}
	r.Plan.Clock = ClockOf(l.Clock, r.Plan.Clock.Parts)
	return r
}

func (r *Reader) setTable(width int) {
	l := r.Layout
	r.Table = &Table{
		Dialect: syntax.Dialect{Delimiter: l.Separator[0], Prefixed: l.Prefixed, Signs: l.Signs},
		Least:   min(cmp.Or(l.Least, width), width), Width: width, Header: l.Header, Heading: l.Heading, Flow: l.Flow, Edges: l.Edges,
		Noted: slices.ContainsFunc(r.Notes, func(note *regexp.Regexp) bool { return note.SubexpIndex("block") > 0 }),
	}
	if r.Format = r.Table.format(); l.Grouped {
		r.Table.Grouped = width
	}
}

func (r *Reader) addColumn(c layout.Column) {
	p := &r.Plan
	i, name := len(p.Names), c.Name
	if r.Table == nil && c.Prefix == "" {
		if name = cmp.Or(c.From, name); name != c.Name {
			p.Renamed = With(p.Renamed, name, c.Name)
		}
		r.Keys[name] = i
	}
	style := number.Style(max(0, slices.Index(Marks[:], cmp.Or(c.Decimal, r.Layout.Decimal))))
	p.Names, p.Styles, p.Roles = append(p.Names, name), append(p.Styles, style), append(p.Roles, RoleIn(c))
	if unit := (ColumnUnit{c.UnitBeside, c.Pole, c.Scaled, c.Hex}); unit != (ColumnUnit{}) {
		p.Units = With(p.Units, i, unit)
	}
	switch c.Role {
	case layout.Key:
		p.Senders = append(p.Senders, i)
	case layout.Time:
		p.Clock.Parts = append(p.Clock.Parts, PartOf(c, i, style))
	default:
	}
}

func With[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

func RoleIn(c layout.Column) Role {
	if c.Role == layout.Ignore && (!c.Later || c.Prefix != "") {
		return IgnoredRole
	}
	return Role(slices.Index(Roles[:], c.Role))
}

// orderParts puts the date first, as it replaces all that came before it, and a time of day all but the date.
func orderParts(parts []Part) {
	rank := func(p Part) int {
		return map[partKind]int{MonthPart: 1, MonthNamePart: 1, QuarterPart: 1, DayPart: 1, TimePart: 2, CountPart: 3, HhmmPart: 3, MeridiemPart: 4, ZonePart: 4}[p.Kind]
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Unit, a.Unit)) })
}

func ClockOf(c layout.Clock, parts []Part) Clock {
	orderParts(parts)
	out := Clock{
		Kind: sample.Elapsed, Parts: parts, Offset: c.Offset, Step: c.Step, Minutes: c.Minutes, Decimals: c.Decimals, Zoned: c.Zoned,
		Guessed: c.Guessed && parts != nil, Sparse: c.Sparse && parts != nil, SinceLast: c.SinceLast && parts != nil,
	}
	if out.Order, _ = OrderNamed(c.DateOrder); c.Kind != "" {
		out.Kind = sample.Clock(slices.Index(Kinds[:], c.Kind))
	}
	return out
}

func OrderNamed(name string) (stamp.Order, bool) {
	for order := stamp.DayFirst; order <= stamp.YearFirst; order++ {
		if strings.EqualFold(name, order.String()) {
			return order, true
		}
	}
	return 0, false
}

func (r *Reader) Save() *layout.Reading {
	if r == nil {
		return nil
	}
	c := &r.Plan.Clock
	out := &layout.Reading{Layout: *r.Layout, Given: r.Given, Clock: r.Layout.Clock, Rows: c.Rows, LastDate: c.LastDate, LastCell: bytes.Join(c.lastCells, []byte{0})}
	out.Clock.Kind, out.Clock.Offset, out.Clock.Step, out.Clock.DateOrder, out.Clock.Guessed = Kinds[c.Kind], c.Offset, c.Step, c.Order.String(), c.Guessed
	if r.Table != nil {
		out.Channels, out.Block = r.Table.Channels, r.Table.Block
	}
	return out
}

func Restore(saved *layout.Reading) *Reader {
	if saved == nil {
		return nil
	}
	r := Compile(&saved.Layout)
	c := &r.Plan.Clock
	r.Given, *c = saved.Given, ClockOf(saved.Clock, c.Parts)
	if c.Rows, c.LastDate, c.lastCells = saved.Rows, saved.LastDate, bytes.Split(saved.LastCell, []byte{0}); r.Table != nil {
		r.Table.Channels, r.Table.Block = saved.Channels, saved.Block
	}
	for i, channel := range saved.Channels {
		if channel >= 0 { // it may have been empty at first
			r.Plan.Roles[i] = ValueRole
		}
	}
	return r
}
