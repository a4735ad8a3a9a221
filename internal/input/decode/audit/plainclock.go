package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

var decimalMinutes = regexp.MustCompile(`\d[ T]\d\d?:\d\d\.[0-5]\d$`)

// guessedClock shows how the first row is timed, unless that is plain: each part of the clock is
// spelt or named as a time, a count's size suits its unit, and no other column has another time of day.
func (a clockChecks) guessedClock() string {
	at := a.firstTimed()
	if at < 0 || a.Timed || a.Profiled {
		return ""
	}
	first := a.Records[at]
	var parts []string
	why := ""
	for _, c := range a.Layout.Columns {
		cell := a.firstCell(c.Name)
		if c.Role == layout.Time {
			parts = append(parts, c.Name)
			if why = cmp.Or(why, a.doubtCount(c, cell)); why == "" && decimalMinutes.Match(cell) {
				why = fmt.Sprintf("the last digits of %s could be seconds", quote(cell))
			}
		}
	}
	why = cmp.Or(why, a.otherTime(at))
	told := func(doubt string) bool {
		return strings.Contains(doubt, "--time") || strings.Contains(doubt, "several columns")
	}
	if why == "" || slices.ContainsFunc(a.Layout.Doubts, told) {
		return ""
	}
	when := text.Seconds(first.Time)
	if a.Layout.Clock.Kind != layout.Elapsed {
		when = sample.WallTime(first.Time).UTC().Format(map[bool]string{true: time.DateTime, false: time.TimeOnly}[a.Layout.Clock.Kind == layout.Calendar])
	}
	return fmt.Sprintf("the clock is read from %s, which puts the first row at %s, though %s; if that is wrong, give --time, --time-unit or --layout", list(parts), when, why)
}

// doubtCount says what is not plain in a clock's column of numbers.
func (a clockChecks) doubtCount(c layout.Column, cell []byte) string {
	t, value, alone := vocab.TitleOf(vocab.Leaf(c.Name)), number.Read(cell, number.Either), a.Layout.ClockParts() == 1
	var steps []float64
	if len(a.channels) > 0 {
		steps = a.channels[0].steps(a.channels[0].times, 1)
	}
	step, unit := math.Abs(median(steps)), layout.Seconds()[max(0, slices.Index(layout.Units(), c.Unit))]
	switch {
	case c.Holds != layout.Count || c.Prefix != "" || value.Unit != nil:
	case alone && t.Unit() > 0 && !plainUnit(c.Name):
		return "its name says more of the unit"
	case alone && t.Unit() == 0 && a.Layout.Clock.Kind == layout.Calendar && step >= 900 && math.Abs(math.Remainder(step, 300)) > 0.005*step && near(steps, median(steps), 0.1) > 0.8:
		return "rows would be " + text.Seconds(step) + " apart, so it may be an uptime in a smaller unit"
	case !alone && t.Unit() > 0 && t.Unit() != unit && !t.Has(" of "):
		return fmt.Sprintf("%s is read in %s", quote(c.Name), c.Unit)
	case !alone && t.Is(" min mm m ss s h hr hours ") && step > 20*unit && near(steps, median(steps), 0.001) < 0.9 && a.wanders(c.Name):
		return fmt.Sprintf("%s makes the steps uneven, and could be a reading", quote(c.Name))
	case alone && len(t) == 1 && len(t[0]) == 1 && t[0] != "t" && t.Unit() > 0:
		return "one letter could name anything"
	case alone && c.Unit == "ms" && stamp.EpochUnit(value.Value) == 1 && t.Has(" timestamp epoch unix date "):
		return "its numbers look like Unix seconds"
	case !alone && c.Unit == "h" && value.Value != math.Trunc(value.Value):
		return "the decimals of its hours could be minutes"
	}
	return ""
}

// otherTime names a column of times that is not used, and differs from the clock by other than a zone.
func (a clockChecks) otherTime(row int) string {
	const zoneStep = 900
	for _, l := range a.leftovers {
		s, ok := stamp.Parse([]byte(l.texts[row]))
		if !ok || !s.HasTime || !vocab.TitleOf(l.name).NamesClock() || vocab.TitleOf(l.name).Has(" uptime elapsed ") || a.Layout.Clock.Kind == layout.Elapsed || s.Seconds == 0 && !s.HasDate {
			continue
		}
		if apart := math.Abs(math.Remainder(s.Seconds-a.Records[row].Time, zoneStep)); apart >= 60 && l.changes() {
			return fmt.Sprintf("%s has %s", quote(l.name), quote(l.texts[row]))
		}
	}
	return ""
}

// firstTimed returns the first record with values and a time, or -1.
func (a *audit) firstTimed() int {
	return slices.IndexFunc(a.Records, func(r Record) bool { return len(r.Values) > 0 && !math.IsNaN(r.Time) })
}

var bracketed = regexp.MustCompile(`[(\[]([^)\]]*)`)

// plainUnit reports whether the brackets that hold a name's unit of time hold nothing that could scale it.
func plainUnit(name string) bool {
	return !slices.ContainsFunc(bracketed.FindAllStringSubmatch(name, -1), func(m []string) bool {
		t := vocab.TitleOf(m[1])
		return t.Unit() > 0 && (strings.ContainsAny(m[1], "?\ufffd\\/") || len(t) > 1 && t.Has(" m u n mu tenth tenths hundredth hundredths thousandths centi deci half "))
	})
}

// wanders reports whether a column's numbers go up about as often as down.
func (a *audit) wanders(name string) bool {
	l := leftover{present: []string{""}}
	for _, r := range a.Records {
		if at := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Name == name }); at >= 0 {
			l.present = append(l.present, string(r.Cells[at].Text))
		}
	}
	return !l.ordered()
}

// cellInStamp tells of decimals after a comma in a table of commas, whose next cell has a name and never a number.
func (a clockChecks) cellInStamp() string {
	at, l := a.firstTimed(), a.Layout
	first := slices.IndexFunc(l.Columns, func(c layout.Column) bool { return c.Prefix == "" })
	if at < 0 || first < 0 || !l.Prefixed || l.Separator != "," || l.Header == nil || l.Columns[first].Role != layout.Ignore {
		return ""
	}
	lead, rest := syntax.CutPrefixes(a.Records[at].Line.Text)
	if comma := bytes.LastIndexByte(lead.Stamp, ','); comma < 0 || comma+1 == len(lead.Stamp) || !scan.IsDigit(lead.Stamp[comma+1]) || len(rest) == 0 {
		return ""
	}
	return fmt.Sprintf("the digits after the comma in %s are read as a part of the time; if they are the reading of %s, give captures with --layout", quote(lead.Stamp), quote(l.Columns[first].Name))
}
