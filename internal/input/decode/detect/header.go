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
	listed       bool     // the names are from a profile's list
	doubts       []string
}

// findHeading chooses the header, and finds the first row.
func (t *draft) findHeading(lines []scan.Line, body int, s shape) heading {
	var h heading
	best, cells, bestScore := t.chooseHeader(lines, body, s)
	for at, row := best-1, body; at >= 0; at-- { // a board prints its header at each start
		if bytes.Equal(lines[at].Text, lines[best].Text) {
			best, body = at, row
		} else if row = at; !t.isRow(lines[at], s) {
			break
		}
	}
	// The rows begin with the first line that is one, however patchy the next.
	for h.end = best + 1; h.end < body; h.end++ {
		row, _ := t.Split(nil, lines[h.end].Text)
		at := slices.Index(s, syntax.StampClass)
		untimed := at >= 0 && at < len(row) && syntax.ClassOf(row[at]) == syntax.TextClass
		// A first row may have more than the rest, such as a serial number.
		whole := t.Holds(row) || syntax.FilledWidth(row) > t.Width && syntax.FilledWidth(row) <= syntax.FilledWidth(cells)
		setting := len(row) > 0 && (s[0] != syntax.TextClass && syntax.IsKey(row[0]) || t.rising[0] && syntax.IsText(row[0]) && !slices.ContainsFunc(row[0], scan.IsDigit) || s[0] == syntax.BlankClass && len(s) > 1 && s[1] != syntax.BlankClass && syntax.IsText(row[0]))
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
	if best > 0 && t.isUpperTier(lines[best-1].Text, cells, s) {
		best--
		cells, _ = t.Split(nil, lines[best].Text)
		cells = append(cells, make([][]byte, max(0, t.Width-len(cells)))...)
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
	most := -1
	for _, l := range lines[best+1 : min(h.end, best+4)] { // the units are on the line that has the most
		units, _ := t.Split(nil, l.Text)
		if placed := t.linedUp(l.Text); placed != nil && len(units) != t.Width {
			units = placed
		}
		n := len(slices.DeleteFunc(slices.Clone(units), func(cell []byte) bool { return !looksLikeUnit(cell) }))
		minima := len(units) > 1 && bytes.EqualFold(units[0], []byte("min")) && !slices.ContainsFunc(units[1:], syntax.IsText)
		if n > most && !minima {
			h.units, most = texts(units), n
		}
	}
	joinTiers(h.names, h.units, s)
	if best > 0 {
		groups, _ := t.Split(nil, lines[best-1].Text)
		if placed := t.linedUp(lines[best-1].Text); placed != nil && len(groups) != len(h.names) && len(splitWide(lines[best-1].Text)) > 2 && beginsEachName(texts(placed)) { // a title has no such gaps
			groups = placed
		}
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
		if s[0] >= syntax.NumberClass && (syntax.ClassOf(cells[0]) == syntax.TextClass && (s[0] == syntax.StampClass && len(bytes.Trim(cells[0], "0123456789/-:. ")) > 0 || vocab.TitleOf(names[0]).NamesClock()) || names[0] == "" && (counts(1) || s[0] == syntax.StampClass && hasUnit(cells[1]) && !hasUnit(next[1]))) ||
			counts(0) && (bytes.IndexByte(next[0], '.') >= 0 || t.Width > 3 && !t.numbered && string(next[1]) != "1") {
			return heading{names: names, raw: slices.Clone(names), at: at, end: at + 1}
		}
	}
	return heading{end: first}
}

func hasUnit(cell []byte) bool { return number.Read(cell, number.Either).Unit != nil }
