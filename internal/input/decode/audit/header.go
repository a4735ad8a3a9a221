package audit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

var (
	plainName = regexp.MustCompile(`^(\(\d+\))?\pL[^:=]+$`)
	lowerHalf = regexp.MustCompile(`^\p{Lu}\p{Ll}{2}[\pL .]*$`)
	unitLike  = regexp.MustCompile(`(?i)^([(\[]|deg|°|utc$|units?\b|einheit|smp$|avg$|float|double|real\d*$|hh:mm|.*yyyy)`)
)

func (a *audit) cellsOf(l scan.Line) [][]byte {
	cells, _ := syntax.Dialect{Delimiter: a.Layout.Separator[0], Prefixed: a.Layout.Prefixed}.Split(nil, bytes.TrimLeft(l.Text, "#/%"))
	return cells[:syntax.FilledWidth(cells)]
}

// header returns the place in the heading of the line that names the channels, or -1 if no one line does.
func (a *audit) header() int {
	names := slices.DeleteFunc(slices.Clone(a.Layout.Header), func(name string) bool { return name == "" })
	return slices.IndexFunc(a.Heading, func(l scan.Line) bool {
		return l.Number == a.Header && !a.Named && !a.Listed && names != nil && share(names, func(name string) bool { return bytes.Contains(l.Text, []byte(name)) }) > 0.6
	})
}

// fittedHeader tells of a header that is not plainly one: a name for each cell, with
// nothing but units between it and the rows.
func (a nameChecks) fittedHeader() string {
	at := a.header()
	if at < 0 {
		return ""
	}
	header, spaced := a.cellsOf(a.Heading[at]), a.Layout.Separator == " "
	why := ""
	if len(header) == 1 && len(a.Layout.Columns) > 2 && !spaced && len(bytes.Fields(header[0])) != len(a.Layout.Columns) {
		why = "it has another separator than the rows"
	} else if slices.ContainsFunc(header, syntax.IsFraction) && slices.ContainsFunc(header[1:], syntax.IsText) || !spaced && len(header) > 1 && syntax.IsStamp(header[0]) {
		why = "it could be a row"
	}
	below := slices.Clone(a.Heading[at+1:])
	for _, r := range a.Records[:min(len(a.Records), 4)] { // the first row may have been a setting
		if r.Cells == nil && !spaced {
			below = append(below, r.Line)
		}
	}
	for _, l := range below {
		cells := a.cellsOf(l)
		words := slices.DeleteFunc(slices.Clone(cells), func(cell []byte) bool { return !slices.ContainsFunc(cell, scan.IsLetter) })
		units := share(words, isUnit)
		if spaced && units < 0.5 && (len(words) > 1 || !a.namesClock()) || len(words) > 1 && units < 0.3 && !a.namesClock() && !syntax.IsKey(cells[0]) ||
			len(cells) == 1 && !spaced && len(bytes.Fields(l.Text)) >= max(2, len(header)) {
			why = fmt.Sprintf("line %d stands between it and the rows", l.Number)
		}
	}
	if spaced && (len(a.Heading) > 1 || len(header) > 1 && a.Layout.Count(layout.Ignore) > 1) && !a.namesClock() && isProse(a.Heading[at]) {
		why = "it may only be a sentence with as many words"
	}
	lead, _ := syntax.CutPrefixes(a.Heading[at].Text)
	if key := slices.IndexFunc(a.Layout.Columns, isKey); key >= 0 && spaced && lead.Stamp != nil && !vocab.TitleOf(a.Layout.Columns[key].Name).Has(vocab.SenderWords+vocab.NameWords+"tty intr ") {
		why = "it is stamped as the rows are, and could be a message"
	}
	for _, c := range a.Layout.Columns {
		name := []byte(c.Name)
		if c.Role == layout.Channel && slices.Contains(a.Layout.Header, c.Name) && (syntax.IsKey(name) && len(a.Heading) > 1 || syntax.IsNumber(name) && len(a.Heading) > 1 && !a.namesClock() && share(a.Channels, func(name string) bool { return syntax.IsText([]byte(name)) }) > 0 ||
			spaced && (!slices.ContainsFunc(name, scan.IsLetter) && !syntax.IsNumber(name) || name[0] == '=' || vocab.Among(c.Name, " of the and per for ") || bytes.Count(name, []byte("(")) != bytes.Count(name, []byte(")")))) {
			why = "not all of its words are names"
		}
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("the names %s are taken from line %d, though %s; if they are wrong, give --names", a.firstNames(), a.Header, why)
}

// isProse reports whether a line has only words and single spaces.
func isProse(l scan.Line) bool {
	text := scan.Trim(l.Text)
	return !bytes.Contains(text, []byte("  ")) && !bytes.ContainsAny(text, "\t_")
}

func isKey(c layout.Column) bool { return c.Role == layout.Key && c.Prefix == "" }

func isUnit(cell []byte) bool { return unitLike.Match(cell) || number.IsUnit(cell) }

func (a *audit) headerIsUnits() bool {
	unit := func(name string) bool { return number.IsUnit([]byte(strings.Trim(name, "[]()"))) }
	return share(a.Layout.Header, unit) > 0.6 && slices.ContainsFunc(a.Layout.Header[1:], func(name string) bool { return len(name) > 1 && unit(name) })
}

// namesClock reports whether the header calls the clock a time, which a line that only happens to fit would not.
func (a *audit) namesClock() bool {
	return slices.ContainsFunc(a.Layout.Columns, func(c layout.Column) bool {
		t := vocab.TitleOf(c.Name)
		return c.Role == layout.Time && (c.Prefix == "" || vocab.TitleOf(strings.Join(a.Layout.Header, " ")).Has(vocab.TimeWords)) && (t.Has(vocab.TimeWords+"t year ") || t.Unit() > 0 && !a.headerIsUnits()) &&
			(c.Prefix != "" || slices.Contains(a.Layout.Header, c.Name))
	})
}

// spareNames tells of another line than the header that has a name for each channel, and no units.
func (a nameChecks) spareNames() string {
	header := a.header()
	for at, l := range a.Heading {
		if header < 0 || l.Number == a.Header || a.Layout.Separator == " " && len(a.cellsOf(l)) != len(a.Layout.Columns) {
			continue
		} else if l.Number < a.Header && (a.namesClock() || len(a.cellsOf(l)) != len(a.Layout.Header)) && at+1 < len(a.Heading) && slices.ContainsFunc(a.cellsOf(a.Heading[at+1]), func(cell []byte) bool { return syntax.ClassOf(cell) >= syntax.NumberClass }) { // it heads a table of settings
			continue
		}
		cells := a.cellsOf(l)
		var names, stems []string
		for i, c := range a.Layout.Columns[:min(len(cells), len(a.Layout.Columns))] {
			if name := string(cells[i]); c.Role == layout.Channel && plainName.MatchString(name) && !strings.Contains(c.Name, name) {
				names, stems = append(names, name), append(stems, strings.TrimRight(name, "0123456789"))
			}
		}
		units, n, channels := share(cells, isUnit), len(distinct(names)), a.Layout.Count(layout.Channel)
		rival := len(distinct(stems)) > 1 && n == channels && (units == 0 || at < header && units < 0.4 && !unitLike.Match(cells[0]))
		// A header that names no clock has less to show that it is one.
		rival = rival || !a.namesClock() && n > 1 && n*2 >= channels && units < 0.4 && a.Layout.Separator != " " && a.Header-l.Number <= 4+int64(2*(n-2))
		// Words with none over the clock are the upper half of each name.
		rival = rival || at == header-1 && n > 1 && n*2 >= channels && units < 0.4 && len(cells[0]) == 0
		// Words right below the names, which are no units, may be their lower half.
		worded := share(names, func(name string) bool { return !isUnit([]byte(name)) && lowerHalf.MatchString(name) }) * float64(len(names))
		rival = rival || at == header+1 && n > 1 && worded*2 > float64(channels) && units < 0.3
		if rival && len(cells) <= len(a.Layout.Header) && !slices.ContainsFunc(a.Layout.Doubts, func(d string) bool { return strings.Contains(d, "--names") }) {
			return fmt.Sprintf("the names %s are taken from line %d, though line %d has others, such as %s; to use those, give --names", a.firstNames(), a.Header, l.Number, quote(names[0]))
		}
	}
	return ""
}

// shiftedNames tells of a header whose names do not suit the cells below them: the time has
// a name that is no time's, while a channel or the date before it has one.
func (a nameChecks) shiftedNames() string {
	for i, clock := range a.Layout.Columns {
		if first := a.firstCell(clock.Name); !a.Named && a.Layout.Prefixed && slices.Contains(a.Layout.Header, clock.Name) && syntax.IsStamp(first) && !vocab.TitleOf(clock.Name).Has(vocab.TimeWords) {
			return fmt.Sprintf("%s stands over times such as %s, so the header may be shifted; if so, give --names", quote(clock.Name), quote(first))
		}
		if t := vocab.TitleOf(clock.Name); a.Named || clock.Role != layout.Time || !slices.Contains(a.Layout.Header, clock.Name) || t.Has(vocab.TimeWords) || t.Unit() > 0 {
			continue
		}
		for j, c := range a.Layout.Columns {
			t := vocab.TitleOf(c.Name)
			if c.Role == layout.Channel && (t.NamesClock() && !t.Is(" ts tempo epoch ") || t.Is(vocab.CommentWords)) || j == i-1 && clock.Holds == "time of day" && t.Has(" time timestamp datetime ") {
				return fmt.Sprintf("%s stands over the time, and %s does not suit its cells, so the header may be shifted; if so, give --names", quote(clock.Name), quote(c.Name))
			}
		}
	}
	return ""
}
