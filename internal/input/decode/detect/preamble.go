package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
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
func (t *draft) statedClock(above []scan.Line, decimalComma bool) (c rules.Clock, doubt string) {
	firm := false // a bare "period" or "rate" yields to a key that speaks of samples
	note := func(key string, value, beside []byte) {
		words, cell := vocab.TitleOf(key), number.Read(bytes.Trim(value, " \t,;\""), number.Either)
		ambiguous := false // as 1,000 is
		if grouped := number.Read(bytes.Trim(value, " \t,;\""), number.Point); grouped.Kind.IsNumber() && grouped.Value != cell.Value {
			if ambiguous = true; t.Delimiter != ';' && !decimalComma {
				cell = grouped
			}
		}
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
		hertz, _ := number.Convert(cmp.Or(strings.NewReplacer("hz", "Hz", "sps", "Hz", "SPS", "Hz").Replace(unit), "Hz"), "Hz")
		if n := len(words); n > 2 && vocab.Among(words[n-2], " sample sampling ") && !firm { // whatever is sampled
			words = words[n-2:]
		}
		switch sampling := words.Only(" sample sampling scan acquisition log logging record recording frame data update output rate frequency freq interval period ") && len(words) > 1; {
		case !cell.Kind.IsNumber():
		case words.Is(vocab.StepWords) || sampling && (seconds > 0 || words.EndsIn(" interval period ")) || !firm && seconds > 0 && words.Is(" period step ts "):
			if c.Step, firm, doubt = cell.Value*cmp.Or(seconds, 1), !words.Is(" period step ts "), ""; seconds == 0 && cell.Value >= 1 {
				doubt = fmt.Sprintf("the heading's %q names no unit, and is read as %v seconds between rows; if that is wrong, give --rate", key, cell.Value)
			}
		case words.Is(vocab.RateWords) || sampling && words.EndsIn(" rate frequency freq ") && (unit != "" || words.Has(" sample sampling ")) || !firm && unit != "" && hertz > 0 && words.Is(" rate "):
			// Slow loggers give their period as a rate.
			if c.Step, firm, doubt = 1/cell.Value/hertz, len(words) > 1 || words[0] != "rate", ""; unit == "" && cell.Value <= 60 && !words.Has(" fs frequency freq frame ") {
				doubt = fmt.Sprintf("the heading's %q names no unit, and is read as %v rows a second; if that is wrong, give --rate", key, cell.Value)
			}
		case words.Is(" x0 t0 start xorigin xzero "):
			c.Offset = cell.Value * cmp.Or(seconds, 1)
		case words.Is(" frequency freq amplitude ") && !firm: // then the period is a signal's
			c.Step, firm = 0, true
		}
		if before > 0 && math.Abs(c.Step/before-1) > 0.01 {
			doubt = fmt.Sprintf("the heading gives several rates, and that of %q is used; if that is wrong, give --rate", key)
		} else if ambiguous && c.Step != before {
			doubt = fmt.Sprintf("the heading's %q is read as %v; if its comma means otherwise, give --rate", scan.Trim(value), cell.Value)
		}
	}
	if n := len(above); n >= 2 {
		if start, rate := t.repeatedNumber(above[n-2]), t.repeatedNumber(above[n-1]); stamp.EpochUnit(start) == 1 && rate > 0 {
			return rules.Clock{Kind: sample.Calendar, Offset: start, Step: 1 / rate}, ""
		}
	}
	for i, l := range above {
		text := bytes.TrimLeft(l.Text, "#/%; ")
		if bytes.Count(text, []byte(`"`)) == 2 && text[0] == '"' && text[len(text)-1] == '"' {
			text = text[1 : len(text)-1]
		}
		cells, _ := t.Split(nil, text)
		if syntax.FilledWidth(cells) > 1 {
			note(string(cells[0]), cells[1], append(cells, nil)[2])
		} else if len(cells) > 0 && syntax.IsKey(cells[0]) && i+1 < len(above) { // the value has the next line
			note(string(cells[0]), above[i+1].Text, nil)
		}
		if len(cells) < 2 || t.Delimiter == ' ' {
			cells = nil
		}
		for _, setting := range append(cells, text) {
			if at := bytes.IndexAny(setting, ":="); at > 0 {
				note(string(setting[:at]), setting[at+1:], nil)
			}
		}
	}
	if !(c.Step > 1e-15 && c.Step < 1e9) {
		return rules.Clock{}, ""
	}
	c.Kind = sample.Elapsed
	return c, doubt
}

// missingMarker finds the number in "nodata = -999" or "Missing data: -1.00e+00". One that is not negative may be a count.
var missingMarker = regexp.MustCompile(`(?i)\b(?:missing(?:[ _](?:data|values?))?|no[ _]?data(?:[ _]value)?|_?fill_?value|bad[ _](?:flag|value))["\s]*[:=,;\t]["\s]*(-\d[\d.]*(?:e[-+]?\d+)?)["\s,;]*$`)

// markerList finds a line such as "Missing values: Speed = -9999.9, Temp = -1e5", and listedMarker each of its numbers.
var (
	markerList   = regexp.MustCompile(`(?i)\bmissing(?: data)? values?:(.*=.*)`)
	listedMarker = regexp.MustCompile(`= *(-\d{3}[\d.]*|-99[\d.]*|-\d[\d.]*[eE]\+?\d+)\b`) // a small one may be another column's reading
)

// noteMissing adds to a layout the numbers that its heading declares to mean no reading.
func (e tableFinder) noteMissing(l *layout.Layout, above []scan.Line) {
	for _, line := range above {
		text := scan.Clip(line.Text, scan.KeptBytes)
		found := missingMarker.FindAllSubmatch(text, 1)
		if list := markerList.FindSubmatch(text); list != nil {
			found = listedMarker.FindAllSubmatch(list[1], 8)
		}
		for _, m := range found {
			if !slices.ContainsFunc(l.Missing, func(marker string) bool { return strings.EqualFold(marker, "none") || marker == string(m[1]) }) {
				l.Missing = append(slices.Clip(l.Missing), string(m[1]))
				l.Explain("missing", fmt.Sprintf("these mean no reading, as line %d says", line.Number))
			}
		}
	}
}

// settingsAmong counts the lines with values, up to the first row. They
// belong above a header, so what stands above them is less likely to be one.
func (t *draft) settingsAmong(lines []scan.Line, s shape) (n int) {
	for _, l := range lines {
		cells, _ := t.Split(nil, l.Text)
		if len(cells) < 2 || scan.IsComment(l.Text) {
			continue
		} else if fitting, clashing := s.compare(cells); t.fits(cells, s) || t.Holds(cells) && fitting > 3*clashing {
			break
		}
		untimed := s[0] == syntax.StampClass && t.Holds(cells) && len(cells[0]) > 0 && scan.IsDigit(cells[0][0]) // a row from before the clock was set
		if !untimed && !syntax.IsKey(cells[0]) && slices.ContainsFunc(cells[:min(len(cells), len(s))], func(cell []byte) bool { return syntax.IsNumber(cell) || syntax.HoldsSetting(cell) }) {
			n++
		}
	}
	return max(0, n-1) // one may be a row that begins badly
}

// sentencesAmong counts the lines of several words that are not units.
func sentencesAmong(lines []scan.Line) (n int) {
	for _, l := range lines {
		if words := bytes.Fields(bytes.TrimLeft(l.Text, "#%/ ")); len(words) > 1 && slices.ContainsFunc(words, syntax.IsText) && !slices.ContainsFunc(words, looksLikeUnit) {
			n++
		}
	}
	return n
}

// isRemark reports whether a line's words would fit the columns only by chance.
// A header in a comment stands close above the first row.
func (t *draft) isRemark(text []byte, cells [][]byte, below []scan.Line, s shape) bool {
	if len(cells) == 1 && syntax.IsKey(cells[0]) && len(below) > 1 && !t.isRow(below[1], s) { // its value has the next line
		return true
	}
	if key, _ := vocab.CutKey(nil, text); vocab.Among(string(key), vocab.PlaceWords) || scan.HasPrefix(text, "@ ") || slices.ContainsFunc(cells, func(cell []byte) bool { return string(cell) == "=" }) {
		return true
	}
	if !scan.IsComment(text) && !scan.HasPrefix(text, "* ") {
		return false
	}
	rowWithin := func(lines int) bool {
		return slices.ContainsFunc(below[:min(lines, len(below))], func(l scan.Line) bool { return t.isRow(l, s) })
	}
	return !rowWithin(8) || slices.ContainsFunc(cells, syntax.HoldsSetting) || slices.ContainsFunc(cells, isTimeOfDay) || !rowWithin(3) && slices.ContainsFunc(cells, syntax.IsNumber)
}

func isTimeOfDay(cell []byte) bool {
	s, ok := stamp.Parse(cell)
	return ok && s.HasTime && !s.HasDate && !s.Short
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
