package detect

import (
	"bytes"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

// bestDialect returns the dialect under which the most bytes make sense.
func (e tableFinder) bestDialect() (best syntax.Dialect, score int) {
	prefixed := slices.ContainsFunc(e.Lines, func(l scan.Line) bool {
		_, rest := syntax.CutPrefixes(l.Text)
		return len(rest) < len(scan.TrimLeft(l.Text))
	})
	for _, cut := range slices.Compact([]bool{false, prefixed}) {
		for _, d := range rules.Delimiters {
			if e.Options.allows(d.Format) || e.Options.Format == "table" {
				if s := e.scoreDialect(syntax.Dialect{Delimiter: d.Char, Prefixed: cut}); s > score {
					best, score = syntax.Dialect{Delimiter: d.Char, Prefixed: cut}, s
				}
			}
		}
	}
	// A mark that parts a header and its rows alike is meant, though spaces or a prefix part more.
	for _, mark := range []byte("\t|;") {
		if d := (syntax.Dialect{Delimiter: mark}); (best.Delimiter == ' ' || best.Delimiter == mark && best.Prefixed) && !e.Options.Forced() && e.scoreDialect(d)*2 > score {
			for from := range min(len(e.Lines)/4, 64) {
				if headed(d, e.Lines[from:]) {
					return d, score
				}
			}
		}
	}
	best.Signs = best.Delimiter == ' ' && e.detachesSigns(best)
	return best, score
}

func (e tableFinder) scoreDialect(d syntax.Dialect) int {
	var cells [][]byte
	rows, sizes := map[int]int{}, map[int]int{}
	total, decimals, zero := 0, 0, false
	var above []byte // the line before the first row
	listing := false // the items of a YAML list are no rows
	for _, l := range e.Lines {
		if listing && scan.HasPrefix(scan.TrimLeft(l.Text), "- ") {
			continue
		}
		listing = bytes.HasSuffix(l.Text, []byte(":"))
		cells, _ = d.Split(cells[:0], l.Text)
		size := syntax.Explain(cells)
		if size == 0 && total == 0 {
			above = l.Text
		}
		// Alone on a line, "512 300" is two readings.
		if size == 0 || scan.IsComment(l.Text) || scan.IsObject(l.Text) || len(cells) == 1 && hasSpacedDigits(cells[0]) {
			continue
		}
		if above == nil && d.Delimiter == '\t' && slices.ContainsFunc(cells, func(cell []byte) bool {
			return hasSpacedDigits(cell) && syntax.IsNumber(cell) && !bytes.ContainsAny(cell, ".,")
		}) {
			size /= 2
		}
		if _, fraction, ok := bytes.Cut(cells[0], []byte(",")); ok && len(cells) == 1 {
			decimals = max(decimals, len(fraction))
			zero = zero || len(fraction) > 1 && fraction[0] == '0' && scan.IsDigit(fraction[1])
		}
		if d.Prefixed {
			_, rest := syntax.CutPrefixes(l.Text)
			size += unpaddedSize(l.Text[:len(l.Text)-len(rest)])
		}
		rows[len(cells)]++
		sizes[len(cells)] += size
		total++
	}
	score, agreeing := 0, 0
	for width, n := range rows {
		if n*10 >= total && n >= min(e.Least, 2) {
			score, agreeing = score+sizes[width], agreeing+n
		}
	}
	switch {
	case agreeing < e.Least:
		return 0
	case decimals > 0 && rows[1]*2 > total && bytes.IndexByte(above, ',') >= 0:
		return score / 2
	// "21,5" is two readings too, unless a zero as in "21,05" or a file's header says not.
	case zero, above != nil && math.IsNaN(e.Lines[0].Arrival) && (decimals == 1 || decimals == 2 && total < 30):
		return score + 1
	case d.Delimiter == ' ': // it also parts what tabs do, but loses empty cells
		return score - score/32
	}
	return score
}

// unpaddedSize counts each word of a text with one delimiter, as explain does.
func unpaddedSize(text []byte) (size int) {
	for word := range bytes.FieldsSeq(text) {
		size += len(word) + 1
	}
	return size
}

func hasSpacedDigits(cell []byte) bool {
	at := bytes.IndexByte(cell, ' ')
	return at > 0 && scan.IsDigit(cell[at-1]) && scan.IsDigit(cell[at+1])
}

// detachesSigns tells such signs from the dash that marks a missing cell: either
// some are plus signs, or the rows with one are a cell wider than the others.
func (e tableFinder) detachesSigns(d syntax.Dialect) bool {
	var signed, unsigned [64]int // rows, by their width without signs
	plus := 0
	for _, l := range e.Lines {
		cells, _ := d.Split(nil, l.Text)
		signs := 0
		for i := range cells {
			if syntax.IsDetachedSign(cells, i) {
				if signs++; cells[i][0] == '+' {
					plus++
				}
			}
		}
		if width := len(cells) - signs; width < len(signed) && signs > 0 {
			signed[width]++
		} else if width < len(signed) && syntax.Explain(cells) > 0 {
			unsigned[width]++
		}
	}
	usual := slices.Index(signed[:], slices.Max(signed[:]))
	return plus >= 3 || signed[usual] > 0 && unsigned[usual] >= 3 && unsigned[usual] == slices.Max(unsigned[:])
}

// groupedWidth returns the width of a header if bare thousands marks explain the
// rows that are wider, and otherwise 0. Rows that all have one width need a group
// such as 012 to prove it.
func (e tableFinder) groupedWidth(d syntax.Dialect) int {
	width, exact, wider, joined, padded := 0, 0, 0, 0, false
	for _, l := range slices.Concat(e.Lines, e.Later) {
		if d.Delimiter != ',' {
			break
		}
		switch cells, _ := d.Split(nil, l.Text); {
		case exact+wider == 0 && syntax.IsHeaderLike(cells):
			width = len(cells)
		case width == 0 || syntax.Explain(cells) == 0:
		case syntax.FilledWidth(cells) <= width:
			exact++
		default:
			for i := 1; i < len(cells); i++ {
				padded = padded || syntax.ContinuesNumber(cells, i) && cells[i][0] == '0'
			}
			if wider++; len(syntax.Regroup(cells, width)) == width {
				joined++
			}
		}
	}
	if joined < 3 || joined*10 < wider*9 || exact == 0 && !padded {
		return 0
	}
	return width
}

// headed reports whether the first line is a header that nearly all the others
// fit. They are then a table, even if some cells look like labels.
func headed(d syntax.Dialect, lines []scan.Line) bool {
	header, _ := d.Split(nil, lines[0].Text)
	if d.Delimiter == ' ' || len(header) < 2 || syntax.Explain(header) > 0 || syntax.IndexJoint(lines[0].Text) >= 0 {
		return false
	}
	fitting := 0
	for _, l := range lines[1:] {
		if cells, _ := d.Split(nil, l.Text); len(cells) == len(header) && syntax.Explain(cells) > 0 {
			fitting++
		}
	}
	return fitting*10 >= (len(lines)-1)*9
}
