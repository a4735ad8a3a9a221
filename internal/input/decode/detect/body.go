package detect

import (
	"bytes"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// runLines is how many rows in a row mark the body of a table.
const runLines = 6

// measure sets the range of widths that rows have, and returns those within it.
func (t *draft) measure(rows [][][]byte) [][][]byte {
	counts, lengths := map[int]int{}, map[int]int{}
	commonest := 0
	for _, cells := range rows {
		n := syntax.FilledWidth(cells)
		if counts[n]++; counts[n] >= counts[commonest] {
			commonest = n
		}
		lengths[len(cells)]++
	}
	t.Width = commonest
	usual := func(count int) bool { return count >= 3 && count*10 >= len(rows) || count*2 >= len(rows) }
	for n, count := range counts {
		if usual(count) && count > 1 {
			t.Width = max(t.Width, n)
		}
	}
	// A row that has its delimiters is whole, however many cells are empty.
	for _, cells := range rows {
		if n := syntax.FilledWidth(cells); lengths[len(cells)]*2 > len(rows) {
			t.Width = max(t.Width, n)
		}
	}
	// A short row is torn, unless this writer often leaves empty cells out.
	t.Least = t.Width
	for n, count := range lengths {
		if usual(count) {
			t.Least = min(t.Least, n)
		}
	}
	rows = slices.DeleteFunc(rows, func(cells [][]byte) bool { return !t.Holds(cells) })
	t.points = slices.ContainsFunc(rows, func(cells [][]byte) bool { return slices.ContainsFunc(cells[1:], syntax.IsFraction) })
	numbers := make([]float64, len(rows))
	var run course
	for column := min(t.Least, len(t.rising)) - 1; column >= 0; column-- {
		for i, cells := range rows {
			numbers[i] = number.Read(cells[column], number.Point).Value
		}
		run = CourseOf(numbers)
		t.rising[column] = run.rising()
	}
	t.numbered = run.whole && run.rising() && run.restless() && (run.low == 1 || run.step == 1 && (t.Width > 2 || run.low == 0)) || len(rows) == 1 && numbers[0] == 1
	return rows
}

func (t *draft) fits(cells [][]byte, s shape) bool {
	fitting, clashing := s.compare(cells)
	return t.Holds(cells) && fitting > 0 && clashing == 0
}

// findBody returns the line that begins the first long run of rows, else the
// longest, or -1.
func (t *draft) findBody(lines []scan.Line, s shape) int {
	best, longest, run := -1, 0, 0
	for i, l := range lines {
		if !t.isRow(l, s) {
			run = 0
			continue
		}
		if run++; run > longest {
			best, longest = i+1-run, run
		}
		if run == runLines {
			break
		}
	}
	return best
}

// misplaces reports whether a fraction stands where a name belongs, as in the
// lines of another table that a tool prints in turn with this one.
func (t *draft) misplaces(cells [][]byte, s shape) bool {
	return t.Delimiter == ' ' && s[0] == syntax.TextClass && syntax.IsFraction(cells[0])
}

// isHexDump reports whether the lines are hexadecimal, in which many cells
// would pass for decimal.
func (e tableFinder) isHexDump(d syntax.Dialect) bool {
	if !bytes.ContainsAny(e.Lines[0].Text, "0123456789") {
		return false // under a header, such a column is one of codes
	}
	bare, lettered := 0, 0
	for _, l := range e.Lines {
		if len(bytes.Trim(l.Text, "0123456789abcdefABCDEF \t"+string(d.Delimiter))) > 0 {
			continue
		}
		cells, _ := d.Split(nil, l.Text)
		if bare++; slices.ContainsFunc(cells, func(cell []byte) bool { return syntax.IsText(cell) && bytes.ContainsAny(cell, "0123456789") }) {
			lettered++
		}
	}
	return bare*10 >= len(e.Lines)*9 && lettered >= runLines && lettered*5 >= bare
}

// tooSoon reports whether the rows may yet prove to be something else.
func (e tableFinder) tooSoon(p *planner, t *draft) bool {
	varied, unique, stamps := false, false, false
	for _, c := range p.columns[:t.Width] {
		class := syntax.ClassOf(c.first())
		if class == syntax.TextClass || vocab.TitleOf(c.name).Is(vocab.SenderWords) {
			varied = varied || c.distinct() > 1
		}
		unique, stamps = unique || class == syntax.TextClass && c.distinct()*3 > p.rows*2, stamps || class == syntax.StampClass
	}
	if e.Sight == Glimpse && e.Least > 1 && varied && p.rows < runLines {
		return true // senders have to come round again to be known
	}
	// A different word on each line is a list of settings, or boot text.
	if !unique || stamps || e.Options.Forced() || t.Header != nil && (t.Width > 2 || e.Ended) {
		return false
	}
	return !e.Ended && len(e.Lines) < MaxHeld || t.Header == nil && (t.Delimiter == ' ' && p.rows < 16 || p.rows < 3)
}

// rowsOf returns the cells of the lines that have numbers. It drops those of name and
// value that stand above the rows of a table, which begin with a number or a time.
func (t *draft) rowsOf(lines []scan.Line) (rows [][][]byte) {
	for _, l := range lines {
		if cells, _ := t.Split(nil, l.Text); syntax.Explain(cells) > 0 && !scan.IsComment(l.Text) {
			rows = append(rows, cells)
		}
	}
	isSetting := func(cells [][]byte) bool { return syntax.ClassOf(cells[0]) == syntax.TextClass }
	first := slices.IndexFunc(rows, func(cells [][]byte) bool { return !isSetting(cells) })
	kept := slices.DeleteFunc(slices.Clone(rows), isSetting)
	if first < 0 || first*5 < (len(rows)-len(kept))*4 {
		return rows
	}
	return kept
}

// lineUp finds the edges of columns that spaces line up, and reports whether some rows have gaps.
func (t *draft) lineUp(lines []scan.Line) (gaps bool) {
	from, to := slices.Repeat([]int{math.MaxInt}, t.Width), make([]int, t.Width)
	var short []scan.Line
	for _, l := range lines {
		cells, lead := t.Split(nil, l.Text)
		if syntax.Explain(cells) == 0 || scan.IsComment(l.Text) || len(cells) > t.Width || to[0] == 0 && syntax.IsHeaderLike(cells) {
			continue
		} else if len(cells) < t.Width {
			short = append(short, l)
			continue
		}
		for i, cell := range cells {
			at := scan.Offset(l.Text, cell)
			from[i], to[i] = min(from[i], at), max(to[i], at+len(cell))
		}
		t.margin = scan.Offset(l.Text, lead.Stamp) + len(lead.Stamp)
	}
	for i := 1; i < t.Width; i++ {
		if from[i] < to[i-1] || from[i-1] < 0 || to[i] == 0 {
			return false
		}
		to[i-1] = (to[i-1] + from[i]) / 2
	}
	t.edges = to
	return len(slices.DeleteFunc(short, func(l scan.Line) bool {
		words, _ := t.Split(nil, l.Text)
		cells, joined := syntax.Place(words, l.Text, to)
		return joined || syntax.FilledWidth(cells) == len(words) || slices.ContainsFunc(words, func(word []byte) bool { return scan.Offset(l.Text, word)+len(word) > to[t.Width-1]+2 }) ||
			!t.Prefixed && syntax.IsText(words[0]) && bytes.ContainsAny(l.Text, ":=")
	})) >= 3
}

// linedUp parts a line of the heading by the columns that its words stand over, or returns nil.
func (t *draft) linedUp(text []byte) [][]byte {
	if t.edges == nil || !bytes.Contains(text, []byte("  ")) {
		return nil
	}
	cells, _ := syntax.Place(slices.DeleteFunc(syntax.SplitSpaces(nil, text), func(word []byte) bool {
		return scan.Offset(text, word)+len(word)/2 <= t.margin || len(bytes.Trim(word, "#%")) == 0 && scan.Offset(text, word) == 0
	}), text, t.edges)
	return cells
}
