package audit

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
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// A plain reading needs no word: a header right above the rows with a name for each
// cell, or a label for each value; a clock and keys that their names or spellings
// declare; a number to a cell. These checks say what was assumed beyond that.

func (a *audit) firstNames() string { return list(a.Channels) }

func list(names []string) string { return fmt.Sprintf("%.24q", names[:min(len(names), 4)]) }

func (a *audit) cellsOf(l scan.Line) [][]byte {
	cells, _ := syntax.Dialect{Delimiter: a.Layout.Separator[0], Prefixed: a.Layout.Prefixed}.Split(nil, bytes.TrimLeft(l.Text, "#/%"))
	return cells[:syntax.FilledWidth(cells)]
}

// header returns the place in the heading of the line that names the channels, or -1 if no one line does.
func (a *audit) header() int {
	names := slices.DeleteFunc(slices.Clone(a.Layout.Header), func(name string) bool { return name == "" })
	return slices.IndexFunc(a.Heading, func(l scan.Line) bool {
		return l.Number == a.Header && !a.Named && !a.Profiled && names != nil && share(names, func(name string) bool { return bytes.Contains(l.Text, []byte(name)) }) > 0.6
	})
}

// fittedHeader tells of a header that is not plainly one: a name for each cell, with
// nothing but units between it and the rows.
func (a departureChecks) fittedHeader() string {
	at := a.header()
	if at < 0 {
		return ""
	}
	header, spaced := a.cellsOf(a.Heading[at]), a.Layout.Separator == " "
	why := ""
	if len(header) == 1 && len(a.Layout.Columns) > 2 && !spaced && len(bytes.Fields(header[0])) != len(a.Layout.Columns) {
		why = "it has another separator than the rows"
	} else if slices.ContainsFunc(header, syntax.IsFraction) && slices.ContainsFunc(header[1:], syntax.IsText) || len(a.Records) > 0 && len(a.Records[0].Cells) > 1 && len(header) > 1 && len(header[1]) > 0 && bytes.Equal(header[1], a.Records[0].Cells[1].Text) && syntax.IsStamp(header[0]) {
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

func isUnit(cell []byte) bool { return unitLike.Match(cell) || number.IsUnit(cell) }

// namesClock reports whether the header calls the clock a time, which a line that only happens to fit would not.
func (a *audit) namesClock() bool {
	return slices.ContainsFunc(a.Layout.Columns, func(c layout.Column) bool {
		t := vocab.TitleOf(c.Name)
		return c.Role == layout.Time && (c.Prefix == "" || vocab.TitleOf(strings.Join(a.Layout.Header, " ")).Has(vocab.TimeWords)) && (t.Has(vocab.TimeWords+"t year ") || t.Unit() > 0) &&
			(c.Prefix != "" || slices.Contains(a.Layout.Header, c.Name))
	})
}

// guessedNames tells of names that are made from the words round the numbers, and not all alike.
func (a departureChecks) guessedNames() string {
	numbered := share(a.Channels, func(name string) bool {
		return vocab.NamesNothing(name[strings.LastIndexByte(name, '/')+1:], nil) || strings.HasSuffix(name, " (2)")
	})
	units := share(a.Channels, func(name string) bool { return len(name) > 1 && number.IsUnit([]byte(name)) })
	mixed := a.Layout.Syntax == syntax.PatternFormat && numbered < 1 || (numbered > 0 && numbered < 1 || units > 0) && a.Layout.Separator != "" && a.Layout.Header == nil && a.Layout.Count(layout.Key) == 0
	names, cells := a.columns()
	for _, name := range names { // words after the numbers of a list are more likely their names than their units, and so is a line that recurs above it
		if next := cells[strings.TrimSuffix(name, "0")+"1"]; a.Layout.Syntax == "labelled" && strings.HasSuffix(name, ".0") && next != nil {
			mixed = mixed || share(a.Records, func(r Record) bool { return r.Cells == nil }) > 0.1 || !bytes.Equal(number.Read(cells[name][0], number.Either).Unit, number.Read(next[0], number.Either).Unit)
		}
	}
	if !mixed || a.Named || a.Profiled {
		return ""
	}
	return fmt.Sprintf("the names %s are guessed from the words beside the numbers; if they are wrong, give --names for a table, or captures with --layout", a.firstNames())
}

// index finds the number that tells a channel from its like, as in "CH1" or "probes.1.value".
var index = regexp.MustCompile(`^(\pL*[ _]?|.*\.)(\d+)(?:$|\.| ?[(\[])`)

// numberedNames tells of channels that are known by their numbers, while other words go with the
// same numbers: in a line of the heading for each, or in text at the same place in a list.
func (a departureChecks) numberedNames() string {
	var words []string
	for _, name := range a.Channels[:min(len(a.Channels), 16)] {
		m := index.FindStringSubmatch(name)
		if m == nil || a.Named || a.Profiled || len(a.Records) == 0 {
			continue
		}
		entry := regexp.MustCompile(`^\W*(?:\pL+[ _]?)?0*` + m[2] + `\b\W+(\pL\D*)`)
		said := ""
		for _, l := range a.Heading {
			if found := entry.FindSubmatch(l.Text); found != nil && l.Number != a.Header && a.Layout.Header != nil {
				said += strings.Join(slices.DeleteFunc(vocab.TitleOf(string(found[1])), func(word string) bool { return number.IsUnit([]byte(word)) }), " ")
			}
		}
		for _, c := range a.Records[0].Cells {
			if c.Role == layout.Ignore && strings.Contains(c.Name+".", "."+m[2]+".") && plainName.Match(c.Text) && !number.IsUnit(c.Text) {
				said = cmp.Or(said, string(c.Text))
			}
		}
		if said != "" {
			words = append(words, said)
		}
	}
	if len(distinct(words)) < 2 {
		return ""
	}
	return fmt.Sprintf("the names %s are only numbers, though words such as %s go with them; to use those, give --names for a table, or else --rename", a.firstNames(), quote(words[0]))
}

// guessedRoles tells of numbers that are read as a key or as a part of the time, which their name does not ask for.
func (a departureChecks) guessedRoles() string {
	for i, c := range a.Layout.Columns {
		t, first := vocab.TitleOf(vocab.Leaf(c.Name)), a.firstCell(c.Name)
		switch {
		case a.Profiled || c.Prefix != "" || len(first) == 0 || slices.ContainsFunc(a.Layout.Doubts, func(doubt string) bool { return strings.HasPrefix(doubt, quote(c.Name)) }):
		case c.Role == layout.Key && a.Layout.Usual == "" && scan.IsDigit(first[0]) && !t.Has(vocab.SenderWords+vocab.NameWords+vocab.OwnerWords+"index gpu pid code ") && !t.Is(vocab.SenderWords) && !strings.HasSuffix(c.Name, "id"):
			return fmt.Sprintf("%s is taken to name the senders, which gives the channels %s; if it does not, change its role with --layout", quote(c.Name), a.firstNames())
		case c.Role == layout.Time && c.Holds == layout.Count && a.Layout.Count(layout.Time) > 1 && slices.Contains(a.Layout.Header, c.Name) && !t.Has(vocab.TimeWords+vocab.TimeQualifiers+vocab.PartWords) && t.Unit() == 0:
			return fmt.Sprintf("%s is taken for a part of the time, in %s; if it is a reading, change its role with --layout", quote(c.Name), c.Unit)
		case c.Role == layout.Time && c.Holds == "year" && a.Layout.Header == nil && (i+2 >= len(a.Layout.Columns) || a.Layout.Columns[i+2].Holds != "day"):
			return fmt.Sprintf("the columns have no names, and %d are taken for the parts of a time, with the year in %s; if that is wrong, change them with --layout", a.Layout.Count(layout.Time), quote(c.Name))
		}
	}
	return ""
}

// splitSeries tells of two channels of one last name, where each takes up in time and
// in value just where the other left off.
func (a departureChecks) splitSeries() string {
	lastName := func(c *series) string { return c.name[strings.LastIndexAny(c.name, "/ ")+1:] }
	for i, c := range a.channels[:min(len(a.channels), 16)] {
		for _, d := range a.channels[:i] {
			if lastName(c) != lastName(d) || !(c.travel(1) < 0.6*c.spread()) {
				continue
			}
			jumps, sum, way := 0, 0.0, c.way()
			for at, record := range d.records {
				next, shared := slices.BinarySearch(c.records, record)
				if shared || next < len(c.records) && c.records[next] == record+1 && way*c.times[next] <= way*d.times[at] {
					sum = math.Inf(1)
					break
				} else if next < len(c.records) && c.records[next] == record+1 && c.stretches[next] == d.stretches[at] {
					jumps, sum = jumps+1, sum+math.Abs(c.values[next]-d.values[at])
				}
			}
			if jumps >= 3 && sum < 1.5*c.travel(1)*float64(jumps) && sum < 0.6*c.spread()*float64(jumps) {
				return fmt.Sprintf("%s and %s carry on from one another; if they are one series, ignore what parts them, or give captures, with --layout", quote(d.name), quote(c.name))
			}
		}
	}
	return ""
}

func (a *audit) firstCell(name string) []byte {
	for _, r := range a.Records[:min(len(a.Records), 8)] {
		if at := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Name == name }); at >= 0 {
			return r.Cells[at].Text
		}
	}
	return nil
}

// strayNumbers tells of channels that are all but empty, as notes beside a spreadsheet's table are.
func (a departureChecks) strayNumbers() string {
	counts := make([]int, len(a.Channels))
	for _, r := range a.Records {
		for i, channel := range r.Channels {
			if !math.IsNaN(r.Values[i]) {
				counts[channel]++
			}
		}
	}
	var stray []string
	for channel, n := range counts {
		if n > 0 && n < least && n*20 < slices.Max(counts) && a.Layout.Syntax != syntax.TablesFormat {
			stray = append(stray, a.Channels[channel])
		}
	}
	if stray == nil {
		return ""
	}
	return fmt.Sprintf("there are hardly any numbers under %s; if they are notes or settings and no readings, give --ignore", list(stray))
}
