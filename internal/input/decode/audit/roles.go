package audit

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// inList finds the place in a name such as "probes.1.where".
var inList = regexp.MustCompile(`\.\d+\.\pL`)

// guessedRoles tells of numbers that are read as a key or as a part of the time, which their name does not ask for.
func (a seriesChecks) guessedRoles() string {
	for i, c := range a.Layout.Columns {
		t, first := vocab.TitleOf(vocab.Leaf(c.Name)), a.firstCell(c.Name)
		switch {
		case a.Profiled || c.Prefix != "" || len(first) == 0 || slices.ContainsFunc(a.Layout.Doubts, func(doubt string) bool { return strings.HasPrefix(doubt, quote(c.Name)) }):
		case c.Role == layout.Key && a.Layout.Usual == "" && (bytes.HasSuffix(first, []byte(",+")) || bytes.HasSuffix(first, []byte(",-"))) && a.Layout.Separator == " ":
			return fmt.Sprintf("words such as %s are taken to name senders, so a sign at their end parts a series and is not applied; if it is the number's, give captures with --layout", quote(first))
		case c.Role == layout.Key && a.Layout.Usual == "" && a.Layout.Syntax == "json" && a.keysOneObject(c.Name):
			return fmt.Sprintf("%s is put into the names of all that shares its line, as in %s; if it is only its own object's, ignore it with --layout", quote(c.Name), a.firstNames())
		case c.Role == layout.Key && a.Layout.Usual == "" && inList.MatchString(c.Name):
			return fmt.Sprintf("%s changes, so the list's order may too, and its channels are known by their places; give captures with --layout", quote(c.Name))
		case c.Role == layout.Key && a.Layout.Usual == "" && (scan.IsDigit(first[0]) || bytes.ContainsAny([]byte(c.Name), "/")) && !t.Has(vocab.SenderWords+vocab.NameWords+vocab.OwnerWords+"index gpu pid code ") && !t.Is(vocab.SenderWords) && !strings.HasSuffix(strings.ToLower(c.Name), "id"):
			return fmt.Sprintf("%s is taken to name the senders, which gives the channels %s; if it does not, change its role with --layout", quote(c.Name), a.firstNames())
		case c.Role == layout.Time && c.Holds == layout.Count && a.Layout.ClockParts() > 1 && !a.inDate(i) && !t.Has(vocab.TimeWords+vocab.TimeQualifiers+vocab.PartWords) && t.Unit() == 0:
			return fmt.Sprintf("%s is taken for a part of the time, in %s; if it is a reading, change its role with --layout", quote(c.Name), c.Unit)
		case c.Role == layout.Time && c.Holds == "year" && a.Layout.Header == nil && (i+2 >= len(a.Layout.Columns) || a.Layout.Columns[i+2].Holds != "day"):
			return fmt.Sprintf("the columns have no names, and %d are taken for the parts of a time, with the year in %s; if that is wrong, change them with --layout", a.Layout.ClockParts(), quote(c.Name))
		}
	}
	return ""
}

// keysOneObject reports whether a key stands in an object that has readings, while others have some too.
func (a *audit) keysOneObject(key string) bool {
	at := strings.LastIndexByte(key, '.')
	own := share(a.Channels, func(name string) bool { return strings.Contains(name, key[:at+1]) })
	return at > 0 && own > 0 && own < 1 && !inList.MatchString(key)
}

// inDate reports whether a column goes on from a year, a month and a day, with nothing between.
func (a *audit) inDate(i int) bool {
	for i > 0 && a.Layout.Columns[i].Holds == layout.Count && a.Layout.Header == nil {
		i--
	}
	return a.Layout.Columns[i].Holds == "day" || a.Layout.Columns[i].Holds == "year"
}

// splitSeries tells of two channels of one last name, where each takes up in time and
// in value just where the other left off.
func (a seriesChecks) splitSeries() string {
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

// countingLabels tells of labels that differ only in a number, and each end before the next begins.
func (a seriesChecks) countingLabels() string {
	last, runs := map[string]*series{}, map[string]int{}
	for _, c := range a.channels {
		stem := strings.Map(dropDigit, c.name)
		if before := last[stem]; before != nil && before.records[len(before.records)-1] < c.records[0] && a.Prose {
			if runs[stem]++; runs[stem] > 1 {
				return fmt.Sprintf("channels such as %s and %s follow one another, so their names may hold a count or a time; leave them out with --ignore, or give captures with --layout", quote(before.name), quote(c.name))
			}
		}
		last[stem] = c
	}
	return ""
}

// spells tells of a key whose values come in a few long runs, and never cover the same
// times. Senders that do so have no lag to show, so it is more likely a state.
func (a seriesChecks) spells() string {
	for place := range 4 {
		if doubt := a.spellsOf(place); doubt != "" {
			return doubt
		}
	}
	return ""
}

// spellsOf follows one of the records' keys.
func (a seriesChecks) spellsOf(place int) string {
	var last *Record
	var key Cell
	var rows, switches int
	var rose, fell bool
	for i := range a.Records {
		r := &a.Records[i]
		if len(r.Values) == 0 {
			continue
		} else if rows++; last != nil {
			step := r.Time - last.Time
			rose, fell = rose || step > 0, fell || step < 0 && !stamp.PassesMidnight(a.Records[0].Time, last.Time, r.Time)
			if c := r.key(place); len(c.Text) > 0 && !bytes.Equal(c.Text, last.key(place).Text) {
				key, switches = c, switches+1
			}
		}
		last = r
	}
	t := vocab.TitleOf(vocab.Leaf(key.Name))
	undeclared := a.clockless && slices.Contains(a.Layout.Header, key.Name) && !t.Has(vocab.SenderWords+vocab.NameWords+vocab.OwnerWords)
	if switches == 0 || (switches+1)*least > rows || rose == fell && !undeclared || a.Profiled {
		return ""
	}
	return fmt.Sprintf("words such as %s come in long runs, one after another, and are taken to name senders, which gives the channels %s; if they are states of one series, ignore their column with --layout", quote(key.Text), a.firstNames())
}

// key returns one of a record's keys, by its place among them.
func (r *Record) key(place int) Cell {
	for _, c := range r.Cells {
		if c.Role == layout.Key {
			if place--; place < 0 {
				return c
			}
		}
	}
	return Cell{}
}
