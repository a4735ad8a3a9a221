package v1

import (
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/state/sealed"
)

// reader is how a version 1 decoder read lines: a table of codes for each column.
type reader struct {
	Format string
	Plan   struct {
		Names         []string
		Roles, Styles []uint8
		Clock         clock
		Units         map[int]struct {
			Beside, Scaled bool
			Pole           string
		}
		Usual      string
		Long, Held bool
	}
	Habits struct {
		Document, Dated, DecimalComma bool
		Shared, Patterns              []string
		Sections                      struct{ Headings, Labels []string }
	}
	Table *struct {
		Dialect struct {
			Delimiter       byte
			Prefixed, Signs bool
		}
		Least, Width    int
		Header, Heading []string
		Channels        []int32
		Block           string
	}
}

type clock struct {
	Parts []struct {
		Column int
		Kind   uint8
		Unit   float64
	}
	Kind, Order                     uint8
	Offset, Step                    float64
	Minutes, Zoned, Guessed, Sparse bool
	Rows                            int64
	LastDate                        struct{ Date [3]int32 }
	LastCell                        []byte
}

// Readings returns the layout that a sealed decoder had in force, and the last
// with a header before that. Either may be nil.
func Readings(decoder []byte) (current, earlier *layout.Reading, err error) {
	old, err := sealed.Decode[struct{ Layout, Table *reader }](1, decoder)
	return old.Layout.reading(), old.Table.reading(), err
}

func (r *reader) reading() *layout.Reading {
	if r == nil {
		return nil
	}
	p, c, h := r.Plan, r.Plan.Clock, r.Habits
	out := &layout.Reading{Rows: c.Rows, LastDate: c.LastDate.Date, LastCell: c.LastCell}
	l, stampAt := &out.Layout, 0
	*l = layout.Layout{Syntax: r.Format, Usual: p.Usual, Held: p.Held, Naming: map[bool]layout.Naming{true: layout.ByKey, false: layout.ByColumn}[p.Long]}
	l.Clock = layout.Clock{
		Kind: at(c.Kind, "", layout.Calendar, layout.TimeOfDay, layout.Elapsed), DateOrder: at(c.Order, "dmy", "mdy", "ymd"),
		Guessed: c.Guessed, Offset: c.Offset, Zoned: c.Zoned, Minutes: c.Minutes, Sparse: c.Sparse, Step: c.Step,
	}
	out.Clock = l.Clock
	l.Habits = layout.Habits{
		Document: h.Document, Shared: h.Shared, Headings: h.Sections.Headings, Labels: h.Sections.Labels, Dated: h.Dated, DecimalComma: h.DecimalComma,
	}
	for _, text := range h.Patterns { // a NUL stood for each number
		l.Habits.Patterns = append(l.Habits.Patterns, strings.NewReplacer("{", "{{", "\x00", "{}").Replace(text))
	}
	if t := r.Table; t != nil {
		l.Syntax, l.Separator, l.Prefixed, l.Signs = layout.Table, string(rune(t.Dialect.Delimiter)), t.Dialect.Prefixed, t.Dialect.Signs
		l.Least, l.Header, l.Heading, out.Channels, out.Block, stampAt = t.Least, t.Header, t.Heading, t.Channels, t.Block, t.Width
	}
	for i := range min(len(p.Names), len(p.Roles), len(p.Styles)) {
		column := r.column(i)
		if i == stampAt {
			column.Prefix = layout.Stamp
		} else if i == stampAt+1 {
			column.Name, column.Prefix = "tag", layout.Tag
		} else if column.Name == "" {
			continue
		}
		if column.Prefix != "" {
			l.Columns = slices.Insert(l.Columns, i-stampAt, column)
		} else {
			l.Columns = append(l.Columns, column)
		}
	}
	return out
}

func (r *reader) column(i int) layout.Column {
	const dormant = 1
	p := &r.Plan
	c := layout.Column{
		Name: p.Names[i], Role: at(p.Roles[i], layout.Channel, layout.Ignore, layout.Time, layout.Key, layout.Ignore), Later: p.Roles[i] == dormant,
		Decimal: at(p.Styles[i], layout.Point, layout.Comma, layout.Either), UnitBeside: p.Units[i].Beside, Pole: p.Units[i].Pole, Scaled: p.Units[i].Scaled,
	}
	for _, part := range p.Clock.Parts {
		if part.Column != i {
			continue
		}
		c.Holds = at[layout.Part](part.Kind, "stamp", "packed date", "time of day", "count", "spreadsheet days", "decimal year", "year", "month", "month name", "day", "hhmm", "quarter")
		if unit := slices.Index(layout.Seconds(), part.Unit); unit >= 0 && c.Holds == layout.Count {
			c.Unit = layout.Units()[unit]
		}
	}
	return c
}

// at returns the word for a stored code.
func at[T ~string](code uint8, words ...T) T { return words[min(int(code), len(words)-1)] }
