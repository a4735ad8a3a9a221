package rules

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

// Table is the layout of delimited rows.
type Table struct {
	syntax.Dialect
	// A row has at least Least cells, and no number beyond the first Width.
	Least, Width int
	Header       []string // nil if there is none
	Heading      []string // the lines round it, which may come again with it
	Edges        []int    // where the columns end, if a row may have gaps
	Flow         bool     // each cell is the next sample
	Noted        bool     // notes name the blocks, and captions do not
	// Channels gives each column's channel, or -1, in a table without senders.
	Channels []int32
	Block    string // begins the names of those channels
}

func (t *Table) format() string {
	for _, d := range Delimiters {
		if d.Char == t.Delimiter {
			return d.Format
		}
	}
	return "table"
}

// Split is the dialect's, with an empty cell for each gap in a row.
func (t *Table) Split(cells [][]byte, text []byte) ([][]byte, syntax.Lead) {
	cells, lead := t.Dialect.Split(cells, text)
	if len(cells) < len(t.Edges) {
		if placed, joined := syntax.Place(cells, text, t.Edges); !joined {
			return placed, lead
		}
	}
	return cells, lead
}

// Covers reports whether another table is more of this one.
func (t *Table) Covers(other *Table) bool {
	if other.Header != nil {
		return t.Dialect == other.Dialect && (slices.Equal(t.Header, other.Header) || t.IsHeader(ToCells(other.Header)))
	}
	return t.Dialect == other.Dialect && other.Width <= t.Width && other.Least >= t.Least
}

// Holds reports whether a row has a width that the table allows.
func (t *Table) Holds(cells [][]byte) bool {
	for _, cell := range cells[min(t.Width, len(cells)):] {
		if number.Read(cell, number.Either).Kind.IsNumber() {
			return false
		}
	}
	return len(cells) >= t.Least
}

// Pad gives a row one cell for each column of the plan.
func (t *Table) Pad(cells [][]byte, p syntax.Lead) [][]byte {
	for len(cells) < t.Width {
		cells = append(cells, nil)
	}
	if cells = cells[:t.Width]; t.Prefixed {
		cells = append(cells, p.Stamp, p.Tag)
	}
	return cells
}

func (t *Table) IsHeader(cells [][]byte) bool {
	return t.SpellsHeader(cells) && slices.ContainsFunc(cells, syntax.IsText)
}

func (t *Table) SpellsHeader(cells [][]byte) bool {
	return t.Header != nil && slices.EqualFunc(t.Header, cells, func(name string, cell []byte) bool {
		return name == string(syntax.Unguard(cell)) || name != "" && scan.IsDigit(name[0]) && syntax.IsStamp(cell) && syntax.IsStamp([]byte(name))
	})
}

func (t *Table) IsHeading(text []byte) bool {
	return slices.ContainsFunc(t.Heading, func(known string) bool { return known == string(text) })
}

// OtherNames counts the names on a line that could be another header, and how
// many of them this table has. It gives 0 for any other line.
func (t *Table) OtherNames(l scan.Line, cells [][]byte) (n, known int) {
	n = syntax.FilledWidth(cells)
	named := !slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) > 0 && syntax.ClassOf(cell) != syntax.TextClass })
	if n < 2 || !named || t.IsHeader(cells) || t.IsHeading(l.Text) {
		return 0, 0
	}
	for _, cell := range cells[:min(n, 64)] {
		if len(cell) > 0 && slices.Contains(t.Header, string(cell)) {
			known++
		}
	}
	if scan.IsComment(l.Text) && (known < 2 || n < t.Width || !t.beginsAlike(cells)) { // a remark may well mention channels
		return 0, 0
	}
	return n, known
}

// beginsAlike reports whether cells have the header's first name first, apart from the sign of a comment.
func (t *Table) beginsAlike(cells [][]byte) bool {
	first := func(cells [][]byte) []byte {
		words := bytes.Fields(bytes.TrimLeft(bytes.Join(cells[:min(len(cells), 3)], []byte(" ")), "#/% "))
		return append(slices.DeleteFunc(words, syntax.IsKey), nil)[0]
	}
	return bytes.Equal(first(cells), first(ToCells(t.Header)))
}

// Accepts reports whether a line has the cells of a row, with a time and numbers in them.
func (l *Reader) Accepts(row scan.Line, zone *time.Location) bool {
	t, p := l.Table, &l.Plan
	cells, lead := t.Split(nil, row.Text)
	if scan.IsComment(row.Text) || t.IsHeader(cells) || t.IsHeading(row.Text) || l.IsNote(row.Text) {
		return false
	} else if t.Flow || !t.Holds(cells) {
		return t.Flow && l.Flows(cells)
	}
	cells = t.Pad(cells, lead)
	values, bad := 0, 0
	for i, role := range p.Roles[:t.Width] {
		if kind := p.Units[i].Reread(number.Read(cells[i], p.Styles[i]), cells[i]).Kind; role == ValueRole && kind == number.Text {
			bad++
		} else if role == ValueRole && kind != number.Blank || role == DormantRole && kind.IsNumber() {
			values++
		}
	}
	at, timed := p.Clock.Read(cells, zone)
	return timed && (values > 0 || bad == 0 && !math.IsNaN(at)) && (t.Delimiter != ' ' || bad < values || p.Clock.Parts != nil)
}

// Delimiters are in order of preference. A space stands for any run of spaces
// and tabs.
var Delimiters = [...]struct {
	Char   byte
	Format string
}{{',', "csv"}, {'\t', "tsv"}, {';', "semicolons"}, {'|', "bars"}, {' ', "spaces"}}

func (t *Table) InBlock(name []byte) []byte {
	if t.Block == "" {
		return name
	}
	return slices.Concat([]byte(t.Block+"/"), name)
}

func ToCells(names []string) (cells [][]byte) {
	for _, name := range names {
		cells = append(cells, []byte(name))
	}
	return cells
}
