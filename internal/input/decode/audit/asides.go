package audit

import (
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

// numbered finds the words that hold a digit.
var numbered = regexp.MustCompile(`\pL*\d[\pL\d]*`)

// numbersAside tells that rows have no clock, unless the file is plain. A rate has too many
// spellings to know, but each needs a digit that is in no row and in no name of a row's cell.
func (a headingChecks) numbersAside() string {
	if !a.clockless || a.Timed || len(a.channels) == 0 || slices.ContainsFunc(a.Layout.Doubts, func(doubt string) bool { return strings.Contains(doubt, "--rate") }) {
		return ""
	}
	names, known := map[string]bool{}, map[string]bool{}
	for _, r := range a.Records {
		for _, c := range r.Cells {
			names[c.Name] = names[c.Name] || len(c.Text) > 0
		}
	}
	for _, name := range a.Channels {
		names[name] = true
	}
	for name, filled := range names {
		for _, word := range numbered.FindAllString(name, -1) {
			known[word] = known[word] || filled
		}
	}
	for _, l := range slices.Concat(a.Heading, a.Asides) {
		unknown := func(word []byte) bool { // "ch4" may name an empty or a renamed column
			return !known[string(word)] && (scan.IsDigit(word[0]) || l.Number != a.Header && !a.Named)
		}
		if math.IsNaN(l.Arrival) && slices.ContainsFunc(numbered.FindAll(scan.Clip(l.Text, 4096), -1), unknown) { // live rows are timed as they come
			return fmt.Sprintf("no clock was found, so lags are in rows; if a line such as %s times them, give --rate, or name a clock with --time", quote(scan.Trim(l.Text)))
		}
	}
	return ""
}

// spells tells of a key whose values come in a few long runs, and never cover the same
// times. Senders that do so have no lag to show, so it is more likely a state.
func (a departureChecks) spells() string {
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
			if c, changed := changedKey(last, r); changed {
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

// changedKey returns a key of a record that the one before did not have.
func changedKey(before, r *Record) (Cell, bool) {
	for _, c := range r.Cells {
		if c.Role == layout.Key && len(c.Text) > 0 && !slices.ContainsFunc(before.Cells, func(b Cell) bool { return b.Role == layout.Key && string(b.Text) == string(c.Text) }) {
			return c, true
		}
	}
	return Cell{}, false
}

// summaryRows tells of a few rows that call themselves totals, and are read among the rest.
func (a departureChecks) summaryRows() string {
	var found [][]byte
	for _, r := range a.Records {
		if len(r.Values) > 0 && slices.ContainsFunc(r.Cells, func(c Cell) bool {
			return (c.Role == layout.Ignore || c.Role == layout.Channel) && len(c.Text) > 2 && len(c.Text) < 32 && scan.IsLetter(c.Text[0]) && !vocab.TitleOf(c.Name).Has(vocab.CommentWords) &&
				vocab.TitleOf(string(c.Text)).Has(" total totals subtotal sum average mean avg summe zwischensumme gesamt mittelwert moyenne ")
		}) {
			found = append(found, r.Line.Text)
		}
	}
	if found == nil || len(found)*5 > len(a.Records) {
		return ""
	}
	return fmt.Sprintf("rows such as %s are read as samples; if they sum up others, take them out, or make their label a key with --layout", quote(found[0]))
}
