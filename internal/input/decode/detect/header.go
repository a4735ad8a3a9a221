package detect

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// heading is what the lines above a table's rows say.
type heading struct {
	names, units []string
	raw          []string // the header's cells, to know it again
	at           int      // the header's line
	end          int      // the first line that is not part of it
	shifted      bool     // the first column has no cell in the header
	doubts       []string
}

// chooseHeader returns the line that names the columns best among those before the
// first long run of rows, which begins at line body, or -1.
func (t *draft) chooseHeader(lines []scan.Line, body int, s shape) (best int, cells [][]byte, bestScore float64) {
	best, rows := -1, 0
	for i, l := range lines[:body] {
		if t.isEarlyRow(lines[i:body], s) {
			if rows++; best >= 0 {
				bestScore += 0.02 // a header that rows follow is hard to beat
				continue
			}
		}
		names, penalty := t.headerCells(l.Text, s, body-i <= 2)
		if t.isRemark(l.Text, names, lines[i+1:], s) {
			continue
		}
		between := lines[i+1 : body]
		if first := slices.IndexFunc(between, func(l scan.Line) bool { return t.isRow(l, s) }); first >= 0 && t.Delimiter == ' ' {
			between = between[:first]
		}
		penalty += 0.02*float64(min(max(0, body-i-4), 5)) + 0.25*float64(t.settingsAmong(lines[i+1:min(body, i+8)], s))
		if t.Delimiter == ' ' && penalty >= 0 && !t.namesItsClock(names, s) { // any sentence has a word for each of a few columns
			if penalty += 0.45 * float64(sentencesAmong(between)); rows > 0 && t.Width < 4 {
				continue
			}
		} else if t.namesItsClock(names, s) && !slices.ContainsFunc(names, namesClock) {
			penalty -= 0.2
		}
		if len(names) > 1 && s[0] == syntax.BlankClass && vocab.TitleOf(string(names[0])).Has(" name title ") {
			penalty = -0.5 // each line of this heading says what it holds
		}
		if t.headsSettings(lines[i:body], s) {
			continue
		}
		if score := scoreHeader(names, s) - penalty; score > 0 && score >= bestScore {
			best, bestScore, cells = i, score, names
		}
	}
	return best, cells, bestScore
}

func (t *draft) isRow(l scan.Line, s shape) bool {
	cells, _ := t.Split(nil, l.Text)
	return t.fits(cells, s) && !scan.IsComment(l.Text)
}

// isEarlyRow reports whether the first of some lines is a row, and not a setting above more of the heading.
func (t *draft) isEarlyRow(lines []scan.Line, s shape) bool {
	return t.isRow(lines[0], s) && !t.headingGoesOn(lines[1:], s)
}

// headingGoesOn reports whether one of the next lines has words over most columns of numbers. Between spaces, a message may.
func (t *draft) headingGoesOn(lines []scan.Line, s shape) bool {
	return t.Delimiter != ' ' && t.Width > 1 && slices.ContainsFunc(lines[:min(len(lines), 4)], func(l scan.Line) bool {
		cells, _ := t.Split(nil, l.Text)
		fitting, clashing := s.compare(cells)
		return fitting == 0 && clashing > 1 && clashing*2 > t.Width && syntax.Explain(cells) == 0 && !scan.IsComment(l.Text)
	})
}

// findHeading chooses the header, and finds the first row.
func (t *draft) findHeading(lines []scan.Line, body int, s shape) heading {
	var h heading
	best, cells, bestScore := t.chooseHeader(lines, body, s)
	// The rows begin with the first line that is one, however patchy the next.
	for h.end = best + 1; h.end < body; h.end++ {
		row, _ := t.Split(nil, lines[h.end].Text)
		at := slices.Index(s, syntax.StampClass)
		untimed := at >= 0 && at < len(row) && syntax.ClassOf(row[at]) == syntax.TextClass
		// A first row may have more than the rest, such as a serial number.
		whole := t.Holds(row) || syntax.FilledWidth(row) > t.Width && syntax.FilledWidth(row) <= syntax.FilledWidth(cells)
		setting := len(row) > 0 && (s[0] != syntax.TextClass && syntax.IsKey(row[0]) || s[0] == syntax.BlankClass && len(s) > 1 && s[1] != syntax.BlankClass && syntax.IsText(row[0]))
		if fitting, clashing := s.compare(row); whole && fitting > 0 && fitting >= clashing && !untimed && !setting && !scan.IsComment(lines[h.end].Text) && !t.headingGoesOn(lines[h.end+1:body], s) {
			break
		}
	}
	if row, _ := t.Split(nil, lines[h.end].Text); t.describesColumns(row, lines[h.end+1:]) {
		h.end++
	}
	if names := legendNames(lines[:h.end], t.Width); names != nil && (best < 0 || bestScore < 0.9 || legendEntry.Match(lines[best].Text) || listedChannel.Match(lines[best].Text)) {
		return heading{names: names, raw: slices.Clone(names), at: h.end - 1, end: h.end}
	}
	if best < 0 {
		return t.numericHeader(lines, h.end, s)
	}
	if best > 0 && !slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) < 2 || !number.IsUnit(cell) }) {
		// Units alone, so the names are above them, even if they are numbers.
		if names, _ := t.Split(nil, lines[best-1].Text); len(names) == len(cells) && syntax.FilledWidth(names) == len(cells) && !slices.ContainsFunc(names, syntax.IsFraction) {
			best, cells = best-1, names
		}
	}
	for ; best > 0; best-- {
		upper, sure := t.rivalHeader(lines[best-1].Text, cells, s)
		if upper != nil && !sure {
			h.doubts = append(h.doubts, fmt.Sprintf("line %d is read as the header, though line %d could be; if that is wrong, give --names", lines[best].Number, lines[best-1].Number))
		}
		if !sure {
			break
		}
		cells = upper
	}
	h.at, h.names = best, texts(cells)
	if len(cells) > 1 && syntax.IsKey(cells[0]) && !syntax.IsKey(cells[1]) { // "ChannelTitle=" names the line, not a column
		h.names[0] = ""
	}
	raw, _ := t.Split(nil, lines[best].Text)
	h.raw, h.shifted = texts(raw), len(cells) > 1 && cells[0] == nil && len(raw) == len(cells)-1
	if best+1 < h.end {
		units, _ := t.Split(nil, lines[best+1].Text)
		if placed := t.linedUp(lines[best+1].Text); placed != nil && len(units) != t.Width {
			units = placed
		}
		h.units = texts(units)
	}
	if best > 0 {
		groups, _ := t.Split(nil, lines[best-1].Text)
		qualify(h.names, texts(groups))
	}
	for i := range h.names {
		if i < len(s) && s[i] == syntax.StampClass && syntax.IsStamp(cells[i]) { // sar stamps its header too
			h.names[i] = "time"
		}
	}
	return h
}

func texts(cells [][]byte) []string {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = string(syntax.Unguard(cell))
	}
	return out
}

// numericHeader finds a header whose names are numbers, such as depths or
// pandas' 0, 1, 2: its first cell gives it away.
func (t *draft) numericHeader(lines []scan.Line, first int, s shape) heading {
	for at := max(0, first-1); at <= first && at+1 < len(lines); at++ {
		cells, _ := t.Split(nil, lines[at].Text)
		next, _ := t.Split(nil, lines[at+1].Text)
		if len(cells) != t.Width || t.Width < 2 || len(next) != t.Width {
			continue
		}
		names := texts(cells)
		counts := func(from int) bool {
			for i, name := range names[from:] {
				if name != strconv.Itoa(i) {
					return false
				}
			}
			return true
		}
		if s[0] >= syntax.NumberClass && (syntax.ClassOf(cells[0]) == syntax.TextClass && (s[0] == syntax.StampClass || vocab.TitleOf(names[0]).NamesClock()) || names[0] == "" && counts(1)) ||
			counts(0) && bytes.IndexByte(lines[at+1].Text, '.') >= 0 && bytes.IndexByte(next[0], '.') >= 0 {
			return heading{names: names, raw: slices.Clone(names), at: at, end: at + 1}
		}
	}
	return heading{end: first}
}
