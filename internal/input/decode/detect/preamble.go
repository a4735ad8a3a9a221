package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// statedClock looks above a table for the time between its rows, which
// oscilloscopes and LabVIEW give there in place of a column.
func (t *draft) statedClock(above []scan.Line) (c rules.Clock, doubt string) {
	firm := false // a bare "period" or "rate" yields to a key that speaks of samples
	note := func(key string, value, beside []byte) {
		words, cell := vocab.TitleOf(key), number.Read(bytes.Trim(value, " \t,;\""), number.Either)
		if s, ok := stamp.Parse(scan.Trim(value)); ok && !s.HasDate && !s.Short && words.Has(" interval period ") {
			cell = number.Cell{Value: s.Seconds, Unit: []byte("s"), Kind: number.Dressed}
		}
		unit, before := string(cell.Unit), c.Step
		if n := len(words); n > 1 && (vocab.SecondsIn(words[n-1]) > 0 || vocab.Among(words[n-1], " hz khz mhz ")) {
			words, unit = words[:n-1], cmp.Or(unit, string(syntax.LastWord([]byte(key))))
		} else if unit == "" && number.IsUnit(beside) {
			unit = string(beside)
		}
		seconds := vocab.SecondsIn(strings.ToLower(unit))
		hertz, _ := number.Convert(cmp.Or(strings.Replace(unit, "hz", "Hz", 1), "Hz"), "Hz")
		switch sampling := words.Only(" sample sampling scan acquisition log logging frame data update output rate frequency freq interval period ") && len(words) > 1; {
		case !cell.Kind.IsNumber():
		case words.Is(vocab.StepWords) || sampling && (seconds > 0 || words.EndsIn(" interval period ")) || !firm && seconds > 0 && words.Is(" period step ts "):
			if c.Step, firm, doubt = cell.Value*cmp.Or(seconds, 1), !words.Is(" period step ts "), ""; seconds == 0 && cell.Value > 1 {
				doubt = fmt.Sprintf("the heading's %q names no unit, and is read as %v seconds between rows; if that is wrong, give --rate", key, cell.Value)
			}
		case words.Is(vocab.RateWords) || sampling && words.EndsIn(" rate frequency freq ") && (unit != "" || words.Has(" sample sampling ")) || !firm && unit != "" && hertz > 0 && words.Is(" rate "):
			c.Step, firm, doubt = 1/cell.Value/hertz, len(words) > 1 || words[0] != "rate", ""
		case words.Is(" x0 t0 start xorigin xzero "):
			c.Offset = cell.Value * cmp.Or(seconds, 1)
		case words.Is(" frequency freq amplitude ") && !firm: // then the period is a signal's
			c.Step, firm = 0, true
		}
		if before > 0 && math.Abs(c.Step/before-1) > 0.01 {
			doubt = fmt.Sprintf("the heading gives several rates, and that of %q is used; if that is wrong, give --rate", key)
		}
	}
	if n := len(above); n >= 2 {
		if start, rate := t.repeatedNumber(above[n-2]), t.repeatedNumber(above[n-1]); stamp.EpochUnit(start) == 1 && rate > 0 {
			return rules.Clock{Kind: sample.Calendar, Offset: start, Step: 1 / rate}, ""
		}
	}
	for _, l := range above {
		text := bytes.TrimLeft(l.Text, "#/% ")
		if cells, _ := t.Split(nil, text); syntax.FilledWidth(cells) > 1 {
			note(string(cells[0]), cells[1], append(cells, nil)[2])
		}
		if at := bytes.IndexAny(text, ":="); at > 0 {
			note(string(text[:at]), text[at+1:], nil)
		}
	}
	if !(c.Step > 1e-15 && c.Step < 1e9) {
		return rules.Clock{}, ""
	}
	c.Kind = sample.Elapsed
	return c, doubt
}

// settingsAmong counts the lines with values, up to the first row. They
// belong above a header, so what stands above them is less likely to be one.
func (t *draft) settingsAmong(lines []scan.Line, s shape) (n int) {
	for _, l := range lines {
		cells, _ := t.Split(nil, l.Text)
		if len(cells) < 2 || scan.IsComment(l.Text) {
			continue
		} else if t.fits(cells, s) {
			break
		}
		if !syntax.IsKey(cells[0]) && slices.ContainsFunc(cells[:min(len(cells), len(s))], func(cell []byte) bool { return syntax.IsNumber(cell) || syntax.HoldsSetting(cell) }) {
			n++
		}
	}
	return max(0, n-1) // one may be a row that begins badly
}

// isRemark reports whether a line's words would fit the columns only by chance.
// A header in a comment stands close above the first row.
func (t *draft) isRemark(text []byte, cells [][]byte, below []scan.Line, s shape) bool {
	if key, _ := vocab.CutKey(nil, text); vocab.Among(string(key), vocab.PlaceWords) || scan.HasPrefix(text, "@ ") || slices.ContainsFunc(cells, func(cell []byte) bool { return string(cell) == "=" }) {
		return true
	}
	if !scan.IsComment(text) && !scan.HasPrefix(text, "* ") {
		return false
	}
	rowWithin := func(lines int) bool {
		return slices.ContainsFunc(below[:min(lines, len(below))], func(l scan.Line) bool {
			row, _ := t.Split(nil, l.Text)
			return t.fits(row, s) && !scan.IsComment(l.Text)
		})
	}
	return !rowWithin(8) || slices.ContainsFunc(cells, syntax.HoldsSetting) || !rowWithin(3) && slices.ContainsFunc(cells, syntax.IsNumber)
}

// repeatedNumber returns the number that fills a row, or 0.
func (t *draft) repeatedNumber(l scan.Line) float64 {
	cells, _ := t.Split(nil, l.Text)
	if len(cells) == 0 || slices.ContainsFunc(cells, func(cell []byte) bool { return !bytes.Equal(cell, cells[0]) }) {
		return 0
	}
	value, _ := number.Parse(cells[0])
	return value
}

// passStartAndRate gives the heading two rows that would pass for readings: a Unix
// time in every column, and then a rate.
func (e tableFinder) passStartAndRate(t *draft, h *heading) {
	rows := e.Lines[h.end:]
	if len(rows) < 3 || stamp.EpochUnit(t.repeatedNumber(rows[0])) != 1 {
		return
	}
	if rate := t.repeatedNumber(rows[1]); rate > 0 && rate < 1e6 && rate*4 == math.Trunc(rate*4) && stamp.EpochUnit(t.repeatedNumber(rows[2])) == 0 {
		h.end += 2
		h.doubts = append(h.doubts, fmt.Sprintf("line %d is read as the start, and line %d as a rate of %v Hz; if that is wrong, give --rate or --layout", rows[0].Number, rows[1].Number, rate))
	}
}
