package detect

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// chooseHeader returns the line that names the columns best among those before the
// first long run of rows, which begins at line body, or -1.
func (t *draft) chooseHeader(lines []scan.Line, body int, s shape) (best int, cells [][]byte, bestScore float64) {
	best, rows := -1, 0
	last, _ := t.Split(nil, lines[max(0, body-1)].Text)
	endsInSettings := scoreHeader(last, s) < 0.8
	for i, l := range lines[:body] {
		if t.isEarlyRow(lines[i:body], s) {
			if rows++; best >= 0 {
				bestScore += 0.02 // a header that rows follow is hard to beat
				continue
			}
		}
		names, penalty := t.headerCells(l.Text, s, body-i <= 2)
		if syntax.IsBootText(l.Text) || t.isRemark(l.Text, names, lines[i+1:], s) || len(names) > 0 && syntax.IsStamp(names[0]) && t.labelsItself(lines[body:], s) {
			continue
		}
		paired := t.Width == 2 || rows > 0 && t.Delimiter != ' ' && !slices.Contains(s[min(2, len(s)):], syntax.NumberClass)
		if paired && s[0] == syntax.TextClass && len(names) == t.Width && t.Width > 1 && !vocab.TitleOf(string(names[1])).Is(vocab.ValueWords) && recurs(lines[i:]) || t.sharesTopic(names, lines[body], s) { // a name whose value is a word
			continue
		}
		between := lines[i+1 : body]
		if first := slices.IndexFunc(between, func(l scan.Line) bool { return t.isRow(l, s) }); first >= 0 && t.Delimiter == ' ' {
			between = between[:first]
		}
		penalty += 0.02*float64(min(max(0, body-i-4), 5)) + 0.25*float64(t.settingsAmong(lines[i+1:min(body, i+8)], s))
		if t.Delimiter == ' ' && penalty >= 0 && !t.namesItsClock(names, s) { // any sentence has a word for each of a few columns
			if penalty += 0.45 * float64(sentencesAmong(between)); rows > 0 && t.Width < 4 || t.labelsItself(lines[body:], s) {
				continue
			}
		} else if t.namesItsClock(names, s) && !slices.ContainsFunc(names, namesClock) {
			penalty -= 0.2
		}
		if len(names) > 1 && (s[0] == syntax.BlankClass && vocab.TitleOf(string(names[0])).Has(" name title ") || t.rising[0] && len(names) >= t.Width && endsInSettings && vocab.TitleOf(string(names[0])).Is(" name names ")) {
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

// sharesTopic reports whether one of some cells is a broker's topic that begins as the one below it in a row does.
func (t *draft) sharesTopic(cells [][]byte, row scan.Line, s shape) bool {
	below, _ := t.Split(nil, row.Text)
	for i, cell := range cells[:min(len(cells), len(below), len(s))] {
		if at := bytes.IndexByte(cell, '/'); at > 0 && s[i] == syntax.TextClass && !number.IsUnit(cell) && bytes.HasPrefix(below[i], cell[:at+1]) {
			return true
		}
	}
	return false
}

// recurs reports whether the first of some lines comes as often as a reading would.
func recurs(lines []scan.Line) bool {
	_, first := syntax.CutPrefixes(lines[0].Text)
	return len(slices.DeleteFunc(slices.Clone(lines), func(l scan.Line) bool { return !bytes.HasSuffix(l.Text, first) })) >= ChangeLines
}

// labelsItself reports whether a word that never changes stands before each number of the rows, as in "ax 1 ay 2".
func (t *draft) labelsItself(rows []scan.Line, s shape) bool {
	first, _ := t.Split(nil, rows[0].Text)
	later, _ := t.Split(nil, rows[min(len(rows), runLines)-1].Text)
	labels := 0
	for i := 1; i < min(len(s), len(first), len(later)); i++ {
		if s[i] != syntax.NumberClass {
			continue
		}
		at := i - 1
		if at > 0 && s[at] == syntax.TextClass && s[at-1] == syntax.TextClass && !slices.ContainsFunc(first[at], scan.IsLetter) { // an arrow
			at--
		}
		if labels++; s[at] != syntax.TextClass || !bytes.Equal(first[at], later[at]) || !slices.ContainsFunc(first[at], scan.IsLetter) {
			return false
		}
	}
	return labels > 1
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

// headsSettings reports whether the first of some lines names the values in the next, which
// sum up the run, while the rows have a header of their own further on.
func (t *draft) headsSettings(lines []scan.Line, s shape) bool {
	if len(lines) < 3 || t.Delimiter == ' ' {
		return false
	}
	values, _ := t.Split(nil, lines[1].Text)
	return slices.ContainsFunc(values, func(cell []byte) bool { return syntax.ClassOf(cell) >= syntax.NumberClass }) && slices.ContainsFunc(lines[2:min(len(lines), 6)], func(l scan.Line) bool {
		names, _ := t.Split(nil, l.Text)
		return syntax.Explain(names) == 0 && t.namesItsClock(names, s) && slices.ContainsFunc(names, namesClock) && scoreHeader(names, s) >= 0.7
	})
}

// namesItsClock reports whether a word for time stands over a column that runs as a clock does.
func (t *draft) namesItsClock(names [][]byte, s shape) bool {
	for i, name := range names[:min(len(names), len(s))] {
		if (s[i] == syntax.StampClass || i < len(t.rising) && t.rising[i]) && syntax.IsText(name) && !syntax.IsKey(name) && vocab.TitleOf(string(name)).Has(vocab.TimeWords+"year ") {
			return true
		}
	}
	return false
}
