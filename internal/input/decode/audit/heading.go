package audit

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

var (
	// spokenRate finds a frequency, and spokenStep a short time, or a number under a key for either.
	spokenRate = regexp.MustCompile(`(?i)\b\d[\d.,]* ?(k?hz|k?[sf]ps|k?sa?/s|samples? ?(/|per) ?\w+)\b`)
	spokenStep = regexp.MustCompile(`(?i)\b\d[\d.,]* ?([mµun]s(ec)?|(milli|micro)?sec(ond)?s?|min(ute)?s?)\b|` +
		`(\w*(rate|freq|interval|period|sampl[ei]n|abtast|takt)\w*|\w*step|\b(delta\w*|dt|ts|fs|sr|fps|sps|hz|odr|incr\w*|time ?base|every|per sec\w*))\b\D{0,24}\b\d[\d.]*`)
	// spokenUnit finds a unit of time other than seconds.
	spokenUnit = regexp.MustCompile(`(?i)(?:^|[^\d\s.])\s*\b([mµun]s(ec)?|(milli|micro|nano)se\w+|minutes|min|hours|days|ticks)\b`)
)

// unusedStep tells of a rate or a period in the heading of rows that have no clock.
func (a *audit) unusedStep() string {
	lines := a.Heading
	if a.Layout.Syntax == "json" && len(a.Records) > 0 {
		lines = append(slices.Clip(lines), a.Records[0].Line)
	}
	for _, l := range lines {
		if !a.clockless || a.Timed {
			break
		}
		said := spokenRate.Find(scan.Clip(l.Text, 4096))
		if said == nil && l.Number != a.Header {
			said = spokenStep.Find(scan.Clip(l.Text, 4096))
		}
		if said != nil {
			return fmt.Sprintf("lags are in rows, though line %d speaks of %s; if that is the rate of the rows, give --rate", l.Number, quote(said))
		}
	}
	return ""
}

// doubtfulUnit tells of a heading that speaks of another unit than the clock was assumed to have.
func (a *audit) doubtfulUnit() string {
	for _, l := range a.Heading {
		if said := spokenUnit.FindSubmatch(scan.Clip(l.Text, 4096)); said != nil && a.Assumed && l.Number != a.Header {
			return fmt.Sprintf("the clock names no unit and is read as seconds, though line %d speaks of %s; if that is its unit, give --time-unit", l.Number, quote(said[1]))
		}
	}
	return ""
}

// lostNames tells of words in the heading that named nothing, while the channels have no names to speak of.
func (a *audit) lostNames() string {
	var poor []string
	for _, c := range a.Layout.Columns {
		if c.Role == layout.Channel && len(c.Name) > 1 && (vocab.NamesNothing(c.Name, a.Layout.Header) || strings.HasSuffix(c.Name, " (2)")) {
			poor = append(poor, c.Name)
		}
	}
	if a.Named || a.Layout.Separator == "" || len(poor)*2 < a.Layout.Count(layout.Channel) || len(poor) == 0 || a.Layout.Naming == layout.ByKey || a.Layout.Notes != nil {
		return ""
	}
	var spare []scan.Line
	words := 0
	for _, l := range a.Heading {
		// What a live board prints as it starts is no heading, unless it has a name for each column.
		if n := len(bytes.FieldsFunc(l.Text, func(r rune) bool { return !unicode.IsLetter(r) })); n > 0 && l.Number != a.Header && (math.IsNaN(l.Arrival) || n >= len(a.Layout.Columns) && bytes.Count(l.Text, []byte(",")) > 0) {
			spare, words = append(spare, l), words+n
		}
	}
	if words < 2 || words < len(poor) && !bytes.Contains(spare[len(spare)-1].Text, []byte(a.Layout.Separator)) || len(poor) == 1 && vocab.TitleOf(poor[0]).Is(vocab.ValueWords) && a.Layout.Header != nil {
		return ""
	}
	return fmt.Sprintf("the channels have names such as %s, and the heading that begins at line %d (%s) named nothing; if their names are there, give --names",
		quote(poor[0]), spare[0].Number, quote(spare[0].Text))
}

// shiftedNames tells of a header whose name for the time stands over readings, and not over the clock.
func (a *audit) shiftedNames() string {
	timely := func(c layout.Column) bool {
		return vocab.TitleOf(c.Name).Has(vocab.TimeWords) && !vocab.TitleOf(c.Name).Is(" ts tempo epoch ")
	}
	columns := a.Layout.Columns
	clock := slices.IndexFunc(columns, func(c layout.Column) bool { return c.Role == layout.Time && c.Prefix == "" })
	at := slices.IndexFunc(columns, func(c layout.Column) bool { return c.Role == layout.Channel && timely(c) })
	if clock < 0 || at < 0 || a.Named || !slices.Contains(a.Layout.Header, columns[clock].Name) || timely(columns[clock]) || !vocab.TitleOf(columns[at].Name).NamesClock() {
		return ""
	}
	return fmt.Sprintf("%s stands over readings, and %s over the time, so the names may be shifted; if so, give --names", quote(columns[at].Name), quote(columns[clock].Name))
}
