package detect

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// isRule reports whether a cell is one sign, repeated.
func isRule(cell string) bool {
	first, size := utf8.DecodeRuneInString(cell)
	return len(cell) >= 3*size && !unicode.IsLetter(first) && !unicode.IsDigit(first) && strings.Trim(cell, cell[:size]) == ""
}

// rivalHeader returns the names on the line above a header if they are as good, and
// whether they are surely the names, with units or the like below them.
func (t *draft) rivalHeader(above []byte, lower [][]byte, s shape) (names [][]byte, sure bool) {
	names, penalty := t.headerCells(above, s, false)
	sorted := slices.Sorted(slices.Values(texts(names)))
	if penalty > 0.05 || len(names) < 2 || syntax.FilledWidth(names) != syntax.FilledWidth(lower) || len(slices.Compact(sorted)) < syntax.FilledWidth(names) || syntax.IsKey(names[0]) ||
		slices.ContainsFunc(names[1:syntax.FilledWidth(names)], func(name []byte) bool { return !syntax.IsText(name) || syntax.HoldsSetting(name) }) || slices.EqualFunc(names, lower, bytes.Equal) {
		return nil, false
	}
	timed := func(cells [][]byte) bool { return slices.ContainsFunc(cells, namesClock) }
	if timed(lower) && !timed(names) || scoreHeader(names, s) < 0.8 || (t.Delimiter == ' ' || penalty > 0) && !timed(names) {
		return nil, false
	}
	return names, timed(names) && !timed(lower) && t.Delimiter != ' ' && penalty == 0 || slices.ContainsFunc(lower, looksLikeUnit)
}

// isUpperTier reports whether a line names the clock, over a gap in the header below it, and then groups of its columns.
func (t *draft) isUpperTier(above []byte, lower [][]byte, s shape) bool {
	upper, _ := t.Split(nil, above)
	first := slices.IndexFunc(lower, func(cell []byte) bool { return len(cell) > 0 })
	if first < 1 || first >= len(upper) || len(upper[first]) == 0 || !slices.ContainsFunc(upper[:first], namesClock) || !t.namesItsClock(upper, s) {
		return false
	}
	names := append(texts(upper), make([]string, max(0, t.Width-len(upper)))...)
	joinTiers(names, texts(lower), s)
	groups := len(slices.DeleteFunc(upper[first:], func(cell []byte) bool { return len(cell) == 0 })) // one could be a setting's value
	return (groups > 1 || first > 1) && groups < t.Width-first && !slices.Contains(names[first:t.Width], "")
}

// describesColumns reports whether a first row gives a count, a size or a number for each column. It has whole
// numbers alone, and counts 1, 2, 3, or has no part in the even rise of the first column below it.
func (t *draft) describesColumns(row [][]byte, below []scan.Line) bool {
	if len(below) < SampleLines/4 || len(row) < 2 || slices.ContainsFunc(row, func(cell []byte) bool { return bytes.ContainsAny(cell, ".,") }) {
		return false
	}
	counts := func(cells [][]byte) bool {
		for i, cell := range cells[:syntax.FilledWidth(cells)] {
			if string(cell) != strconv.Itoa(i+1) {
				return false
			}
		}
		return syntax.FilledWidth(cells) > 2
	}
	var firsts []float64
	for _, l := range below[:SampleLines/4] {
		cells, _ := t.Split(nil, l.Text)
		if counts(cells) || len(cells) == 0 || len(cells[0]) == 0 {
			return false
		}
		firsts = append(firsts, number.Read(cells[0], number.Either).Value)
	}
	run, own := CourseOf(firsts), number.Read(row[0], number.Either).Value
	return counts(row) || run.rising() && (len(row[0]) == 0 || stamp.EpochUnit(run.low) > 0 && own < 1e4)
}

func namesClock(cell []byte) bool {
	return vocab.TitleOf(string(cell)).NamesClock() && !looksLikeUnit(cell)
}

func looksLikeUnit(cell []byte) bool {
	word := strings.ToLower(string(cell))
	return len(cell) > 1 && (number.IsUnit(cell) || word == "utc" || cell[0] == '(' || cell[0] == '[' || strings.HasPrefix(word, "deg") ||
		strings.HasPrefix(word, "°") || strings.Contains(word, "yyyy") || strings.HasPrefix(word, "hh:mm"))
}

// beginsWith reports whether a short header's first name is plainly that of the first
// column, so that the cells without a name are the last.
func (t *draft) beginsWith(first vocab.Title, s shape) bool {
	switch {
	case first.Has(vocab.TimeWords) || first.Is(" t "):
		return (s[0] == syntax.StampClass || t.rising[0]) && s[1] != syntax.StampClass && (!t.rising[1] || !t.numbered)
	case first.Is(" year "):
		return s[0] == syntax.NumberClass && !t.numbered
	case first.Is(vocab.CounterWords):
		return t.numbered && !t.rising[1] && !first.Is(" n i count cnt ")
	}
	return s[0] == syntax.TextClass && s[1] != syntax.TextClass && first.Is(vocab.SenderWords+vocab.NameWords)
}

// doubtWidth speaks up when the header and the rows do not have the same number of cells.
func (e tableFinder) doubtWidth(p *planner, t *draft, h heading, s shape, cells int) {
	if len(e.Options.Names) > 0 || p.columns[t.Width-1].given != nil {
		return
	}
	named := syntax.FilledWidth(rules.ToCells(h.names))
	unnamed := slices.ContainsFunc(p.columns[min(len(h.names), t.Width):t.Width], (*column).numeric)
	switch {
	case h.names == nil:
	case t.Grouped > 0:
		p.doubt("some rows have more cells than the header, and their commas before three digits are read as thousands marks; if that is wrong, say so with --layout")
	case unnamed:
		p.doubt("the header has %d names but the rows have %d cells, so the last are numbered; check for commas within numbers, or give --names", named, t.Width)
	case h.shifted && (s[0] == syntax.NumberClass && (!t.numbered || p.columns[t.Width-1].distinct() == 1 && p.rows >= 8) || s[0] != syntax.NumberClass && s[1] != syntax.StampClass && e.Lines[h.at].Text[0] != '"' && t.Delimiter != ' '):
		p.doubt("the header is one name short, and the first column is taken to be the one without; if that is wrong, give --names")
	case named > cells && named == t.Width && t.Least == cells && p.columns[named-1].filled() == 0 && !p.columns[named-1].title.Is(vocab.CommentWords) && p.rows >= 8:
		p.doubt("the header has %d names but the rows have %d cells, and the last names are taken to be the ones without; if that is wrong, give --layout", named, cells)
	}
	if t.Least < t.Width && t.Least > 0 && p.shortRowsShift(t.Least-1, t.Width-1) {
		p.doubt("rows have from %d to %d cells, and the short ones seem to lack another than their last; to skip them, set least_cells with --layout", t.Least, t.Width)
	} else if t.Delimiter == ' ' && t.Least < t.Width && s[0] != syntax.TextClass && slices.Contains(s[t.Least-1:], syntax.NumberClass) && !p.columns[t.Width-1].stamped() && p.columns[t.Width-1].numeric() {
		p.doubt("rows have from %d to %d cells between spaces, and a short one is taken to lack its last; if it lacks another, export with commas, or set least_cells with --layout", t.Least, t.Width)
	}
}

// shortRowsShift reports whether the cell that ends the short rows is much more like
// the last column's numbers than like its own.
func (p *planner) shortRowsShift(end, last int) bool {
	var short, long []float64
	for row, v := range p.columns[end].values {
		if len(p.columns[last].cells[row]) == 0 {
			short = append(short, v)
		} else {
			long = append(long, v)
		}
	}
	stray, own, other := CourseOf(short), CourseOf(long), p.columns[last].run
	return min(stray.n, own.n, other.n) >= 3 && math.Abs(stray.middle-other.middle)*3 < math.Abs(stray.middle-own.middle)
}
