package detect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// LosesData reports whether a line of a table's heading might have been a row.
func (l *Finding) LosesData(above scan.Line) bool {
	cells, lead := l.Table.Split(nil, above.Text)
	if at, _ := l.Plan.Clock.Read(l.Table.Pad(slices.Clone(cells), lead), nil); (!math.IsNaN(at) || l.Habits.Dated) && above.Number != l.Header && l.Accepts(above, nil) {
		return true
	}
	numbers, words := false, false
	for i, cell := range cells[:min(len(cells), l.Table.Width)] {
		_, plain := number.Parse(cell)
		numbers, words = numbers || plain && l.Plan.Roles[i] == rules.ValueRole, words || syntax.ClassOf(cell) == syntax.TextClass
	}
	return numbers && (above.Number > l.Header || above.Number < l.Header && !words)
}

// IsSummary reports whether a row is a spreadsheet's or sar's closing line.
func IsSummary(cells [][]byte) bool {
	for _, cell := range cells {
		if len(cell) > 0 {
			return len(cell) < 12 && scan.IsLetter(cell[0]) && vocab.Among(strings.TrimSuffix(strings.ToLower(string(cell)), ":"), " total totals sum summe gesamt average mittelwert ")
		}
	}
	return false
}

func NamesNumbers(cells [][]byte) bool {
	return scoreHeader(cells, slices.Repeat(shape{syntax.NumberClass}, syntax.FilledWidth(cells))) >= 0.8
}

// Heads reports whether a line, parted into cells, is the header of another table than this.
// With no name in common it could be a message, unless something else suggests a change.
func Heads(r *rules.Reader, l scan.Line, cells [][]byte, changed bool) bool {
	n, known := r.Table.OtherNames(l, cells)
	if n == 0 || r.IsNote(l.Text) || IsSummary(cells) && syntax.IsKey(cells[0]) {
		return false
	}
	return known*2 >= n || r.Table.Delimiter != ' ' && n == r.Table.Width && NamesNumbers(cells) && (known > 0 || changed || n > 3)
}

// Extent returns how many of the lines that it was found in belong to a layout:
// all, unless the header of another table follows its first rows.
func (l *Finding) Extent(lines []scan.Line) int {
	for i := l.Start + 1; l.Table != nil && i < len(lines)-1; i++ {
		if !l.Table.Prefixed && scan.IsDigit(lines[i].Text[0]) {
			continue
		}
		cells, _ := l.Table.Split(nil, lines[i].Text)
		if n, _ := l.Table.OtherNames(lines[i], cells); n > 0 && !l.IsNote(lines[i].Text) {
			before, _ := l.Table.Split(nil, lines[i-1].Text)
			after, _ := l.Table.Split(nil, lines[i+1].Text)
			resized := l.Table.Delimiter != ' ' && len(after) == n && len(before) != n && syntax.Explain(after) > 0 && syntax.Explain(before) > 0
			if resized || Heads(l.Reader, lines[i], cells, false) {
				return i
			}
		}
	}
	return len(lines)
}

// LateColumn judges a key that the sample did not show. If it holds a Unix time or
// an identifier, it gets a column in the layout that leaves it out.
func LateColumn(r *rules.Reader, name []byte, value float64) (warnings []string) {
	if _, known := r.Column(name); known || r.Given || syntax.Named(r.Format).Literal || len(r.Keys) >= 4*syntax.MaxKeys {
		return nil
	} else if t := vocab.TitleOf(vocab.Leaf(string(name))); !t.NamesIdentifier() && (!t.Has(vocab.TimeWords) || stamp.EpochUnit(value) == 0) {
		return nil
	}
	const why = "named as a time or a code"
	r.Append(layout.Column{Name: string(name), From: string(name), Role: layout.Ignore, Why: why})
	return NotChannels([]string{fmt.Sprintf("%q (%s)", scan.Clip(name, 40), why)})
}
