package detect

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// announcement begins a line that says that it lists the columns.
var announcement = regexp.MustCompile(`(?i)^\W*(data ?)?(fields|columns?|headers?|names|labels|variables|format|order)( ?names)?\s*[:=,;\t]`)

// headerCells parts a line into one name a column, if any way of doing so
// gives the right number. The penalty is for the liberties taken. Near the rows,
// words may be parted by the columns that they stand over.
func (t *draft) headerCells(text []byte, s shape, near bool) (names [][]byte, penalty float64) {
	whole := text
	if scan.IsComment(text) && !scan.HasPrefix(scan.TrimLeft(scan.TrimLeft(text)[1:]), string(t.Delimiter)) && !scan.HasPrefix(text, "#\t") || scan.HasPrefix(text, "#\t") && t.Delimiter != '\t' {
		if bare := scan.TrimLeft(bytes.TrimLeft(text, " #/%")); !scan.HasPrefix(text, "# ") || t.Delimiter != ' ' || len(syntax.SplitSpaces(nil, text)) != t.Width {
			text, penalty = bare, 0.05
		} else if !t.numbered { // the sign would name a column that numbers nothing
			penalty = 0.3
		}
	}
	own, _ := t.Split(nil, text)
	if t.Prefixed {
		_, text = syntax.CutPrefixes(text)
	}
	if m := announcement.FindIndex(text); m != nil && t.Width > 1 {
		if names, cost := t.headerCells(text[m[1]:], s, false); syntax.FilledWidth(names) == t.Width && cost < 0.1 && !bytes.Contains(text[m[1]:], []byte("=")) {
			return names, -0.5
		}
	}
	ways := [][][]byte{own}
	if t.Delimiter == ' ' || len(own) == 1 && t.Width > 1 {
		ways = nil
		for _, d := range rules.Delimiters[:3] {
			cells, _ := syntax.Dialect{Delimiter: d.Char}.Split(nil, scan.Trim(text))
			if !slices.ContainsFunc(cells, func(cell []byte) bool { return bytes.Contains(cell, []byte("   ")) }) { // or the mark is within a name
				ways = append(ways, cells)
			}
		}
		if t.Delimiter == ' ' {
			ways = append(ways, splitWide(text), attachUnits(own), own)
		} else if penalty > 0 {
			ways = append(ways, syntax.SplitSpaces(nil, text))
		} else if t.Width > 2 { // names lined up with spaces
			ways = append(ways, splitWide(text))
		}
	}
	for _, cells := range ways {
		if n := syntax.FilledWidth(cells); n == t.Width || t.Delimiter != ' ' && len(cells) >= t.Width && n <= t.Width {
			return cells, penalty
		}
	}
	if names := t.linedUp(whole); near && len(names) > 2 && !slices.ContainsFunc(names[len(names)/2:], func(name []byte) bool { return name == nil }) {
		return names, penalty + 0.1
	}
	for _, cells := range ways {
		switch n := syntax.FilledWidth(cells); {
		case n == t.Width+1 && t.Prefixed && vocab.TitleOf(string(cells[0])).Has(vocab.TimeWords):
			return cells[1:], penalty
		case n == t.Width+1 && n > 2 && len(cells[0]) > 1 && bytes.ContainsAny(cells[0][:1], "~$@") && scan.IsLetter(cells[0][1]) && !namesClock(cells[0]): // it says what the line is
			return cells[1:], penalty + 0.05
		case n == t.Width+8 && t.Prefixed && vocab.TitleOf(string(cells[0])).Is(" year "): // the parts of a tuple
			return cells[8:], penalty
		case n == t.Width+2 && t.Prefixed && vocab.TitleOf(string(cells[0])).NamesClock() && vocab.TitleOf(string(cells[1])).NamesClock():
			return cells[2:], penalty
		case n > 1 && n < t.Width && (n == t.Width-1 || t.points) && t.beginsWith(vocab.TitleOf(string(cells[0])), s):
			return cells, penalty + 0.2
		case n == t.Width-1 && n > 1 && s[n] == syntax.BlankClass: // for the odd remark
			return cells, penalty + 0.1
		case n == t.Width-1 && n > 0 && (t.numbered || t.rising[0] && n > 2 && t.Delimiter != ' ' && t.points || s[0] != syntax.NumberClass && (n > 1 || s[0] == syntax.StampClass && len(cells[0]) < 16)):
			return append([][]byte{nil}, cells...), penalty + 0.1 // R leaves out the row names' name
		}
	}
	if names := spreadOver(s, own); t.Delimiter == '\t' && names != nil {
		return names, penalty + 0.1
	}
	switch n := syntax.FilledWidth(own); {
	case n == t.Width+1 && vocab.TitleOf(string(own[n-1])).Is(vocab.CommentWords):
		return own, penalty
	case n > t.Width && t.Delimiter != ' ' && t.Width > 1:
		return own, penalty + 0.2
	case n > 1 && n < t.Width && !slices.Contains(s[n:], syntax.NumberClass):
		return own, penalty + 0.2
	}
	return nil, 0
}

// spreadOver gives one name to each column that is in use, where tabs are
// doubled to line columns up. It returns nil if the numbers differ.
func spreadOver(s shape, cells [][]byte) [][]byte {
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell []byte) bool { return len(cell) == 0 })
	names := make([][]byte, len(s))
	for i, class := range s {
		if class != syntax.BlankClass && len(cells) == 0 {
			return nil
		} else if class != syntax.BlankClass {
			names[i], cells = cells[0], cells[1:]
		}
	}
	if len(cells) > 0 {
		return nil
	}
	return names
}

// splitWide parts a line at runs of two spaces or more.
func splitWide(text []byte) (cells [][]byte) {
	for cell := range bytes.SplitSeq(text, []byte("  ")) {
		if cell = scan.Trim(cell); len(cell) > 0 {
			cells = append(cells, cell)
		}
	}
	return cells
}

// attachUnits joins "(s)" to the name before it.
func attachUnits(words [][]byte) (cells [][]byte) {
	for _, word := range words {
		if n := len(cells); n > 0 && (scan.HasPrefix(word, "(") || scan.HasPrefix(word, "[")) {
			cells[n-1] = slices.Concat(cells[n-1], []byte(" "), word)
		} else {
			cells = append(cells, word)
		}
	}
	return cells
}

// scoreHeader is about the share of columns to which cells give a name of
// their own.
func scoreHeader(cells [][]byte, s shape) float64 {
	score, named, numbers := 0.0, 0, 0
	seen, timed := map[string]bool{}, false
	for i, cell := range cells[:min(len(cells), len(s))] {
		class, name := syntax.ClassOf(cell), string(cell)
		switch {
		case len(cell) == 0, isRule(name):
			continue
		case class == syntax.NumberClass, class == syntax.StateClass && s[i] == syntax.StateClass, syntax.HoldsSetting(cell), len(name) > 2 && name[:2] == "±" && scan.IsDigit(name[2]) && !strings.Contains(name, " "):
			numbers++
			continue
		case class == syntax.StampClass:
			continue
		case strings.Contains(name+" ", "... ") || strings.HasSuffix(name, "!") || strings.HasPrefix(name, "***"):
			return 0
		case seen[name], class == syntax.BlankClass, name[0] == '-' && name[len(name)-1] == '-':
			score += 0.3
		case len(name) == 1 && number.IsUnit(cell), name == "MM", name == "mm":
			score += 0.9
		case number.IsUnit(cell) || (cell[0] == '(' || cell[0] == '[') && !scan.IsDigit(cell[len(cell)-1]) || vocab.Among(strings.ToLower(name), " avg smp max tot ts rn float double int "):
			score += 0.5
		default:
			score++
		}
		if !timed && vocab.TitleOf(name).NamesClock() && name != "TS" {
			score, timed = score+0.5, true
		}
		if seen[name] = true; s[i] >= syntax.NumberClass && class != syntax.BlankClass {
			named++
		}
	}
	if named == 0 || numbers > named {
		return 0
	}
	return score / float64(len(s))
}

// shape is the class of each column of a table's rows.
type shape []syntax.CellClass

func shapeOf(rows [][][]byte, width int) shape {
	counts := make([][syntax.StampClass + 1]int, width)
	for _, cells := range rows {
		for i, cell := range cells[:min(width, len(cells))] {
			counts[i][syntax.ClassOf(cell)]++
		}
	}
	s := make(shape, width)
	for i, count := range counts {
		count[syntax.BlankClass] /= 8
		s[i] = syntax.CellClass(slices.Index(count[:], slices.Max(count[:])))
	}
	return s
}

// compare counts the cells that are what their column holds, and those that are
// text where numbers or times belong.
func (s shape) compare(cells [][]byte) (fitting, clashing int) {
	for i, cell := range cells[:min(len(s), len(cells))] {
		switch class := syntax.ClassOf(cell); {
		case class == syntax.BlankClass, class == syntax.StateClass && s[i] == syntax.NumberClass && fitting > 0: // a valve may be closed at first
		case s[i] >= syntax.NumberClass && class == s[i]:
			fitting++
		case s[i] >= syntax.NumberClass, i == 0 && s[i] == syntax.BlankClass && class == syntax.TextClass:
			clashing++
		}
	}
	return fitting, clashing
}
