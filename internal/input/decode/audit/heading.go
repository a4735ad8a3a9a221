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
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

var (
	// spokenRate finds a frequency, and spokenStep a short time, or a number under a key for either.
	spokenRate = regexp.MustCompile(`(?i)\b\d[\d.,]* ?(k?hz|k?[sf]ps|k?sa?/s|samples? ?(/|per) ?\w+)\b`)
	spokenStep = regexp.MustCompile(`(?i)\b\d[\d.,]* ?([mµun]s(ec)?|(milli|micro)?sec(ond)?s?|min(ute)?s?)\b|` +
		`(\w*(rate|freq|interval|period|sampl[ei]n|abtast|takt)\w*|\w*step|\b(delta\w*|dt|ts|fs|sr|fps|sps|hz|odr|incr\w*|time ?base|every|per sec\w*))\b\D{0,24}\b\d[\d.]*`)
	plainName = regexp.MustCompile(`^\pL[^:=]+$`)
	unitLike  = regexp.MustCompile(`(?i)^([(\[]|deg|°|utc$|units?\b|einheit|smp$|avg$|float|double|real\d*$|hh:mm|.*yyyy)`)
	// spokenSeconds finds seconds as a unit, and spokenUnit any other unit of time.
	spokenSeconds = regexp.MustCompile(`(?i)(?:^|[^\d\s./])\s*\b(s|secs?|seconds?)\b`)
	spokenUnit    = regexp.MustCompile(`(?i)(?:^|[^\d\s.])\s*\b([mµun]s(ec)?|(milli|micro|nano)se\w+|minutes|min|hours|days|ticks)\b`)
)

// unusedStep tells of a rate or a period in the heading of rows that have no clock.
func (a headingChecks) unusedStep() string {
	if !a.clockless || a.Timed {
		return ""
	} else if at := slices.IndexFunc(a.Channels, func(name string) bool {
		return vocab.TitleOf(vocab.Leaf(name)).Is(vocab.StepWords + vocab.RateWords + "dtms dtus dts ")
	}); at >= 0 {
		return fmt.Sprintf("lags are in rows, though there is a channel %s; if it times the rows, give --rate, or name it with --time", quote(a.Channels[at]))
	}
	lines := slices.Clone(a.Heading)
	for i, r := range a.Records { // a first object may hold settings, and so may a last line
		if i == 0 && a.Layout.Syntax == "json" || r.Cells == nil && i >= len(a.Records)-8 && a.Whole {
			lines = append(lines, r.Line)
		}
	}
	for _, l := range lines {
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

// doubtfulUnit tells that a clock which names no unit is read as seconds, unless the file is plain: a
// bare header, a bare name, and a step that would be no rounder in minutes, hours or days.
func (a headingChecks) doubtfulUnit() string {
	at := slices.IndexFunc(a.Layout.Columns, func(c layout.Column) bool { return c.Role == layout.Time })
	if !a.Assumed || at < 0 || len(a.channels) == 0 {
		return ""
	}
	name, sign := a.Layout.Columns[at].Name, ""
	times := a.channels[0].steps(a.channels[0].times, least-1)
	step, words := math.Abs(median(times))/(least-1), vocab.TitleOf(vocab.Leaf(name))
	if len(words) > 1 && !words[len(words)-1:].Has(vocab.TimeWords+vocab.TimeQualifiers+"step ") && words[:1].Has(vocab.TimeWords) {
		sign = "its name goes on"
	} else if !isRound(step) && slices.ContainsFunc([]float64{60, 3600, 24, 1440, 86400}, func(parts float64) bool { return isRound(step * parts) }) {
		sign = "it steps as minutes, hours or days would"
	}
	inSeconds := slices.ContainsFunc(a.Heading, func(l scan.Line) bool { return spokenSeconds.Match(scan.Clip(l.Text, 4096)) })
	for _, l := range a.Heading {
		if said := spokenUnit.FindSubmatch(scan.Clip(l.Text, 4096)); said != nil && l.Number != a.Header {
			sign = fmt.Sprintf("line %d speaks of %s", l.Number, quote(said[1]))
		} else if sign == "" && l.Number != a.Header && math.IsNaN(l.Arrival) && !a.Profiled && !inSeconds && slices.ContainsFunc(l.Text, scan.IsLetter) {
			sign = "the heading may imply another"
		}
	}
	if sign == "" {
		return ""
	}
	return fmt.Sprintf("%s names no unit that lagtop knows and is read as seconds, though %s; if that is wrong, give --time-unit or --rate", quote(name), sign)
}

// isRound reports whether a step is one that a person would choose.
func isRound(step float64) bool {
	step /= math.Pow(10, math.Floor(math.Log10(step)+0.01))
	return slices.ContainsFunc([]float64{1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8}, func(round float64) bool { return math.Abs(step/round-1) < 0.002 })
}

// lostNames tells of words in the heading that named nothing, while the channels have no names to speak of.
func (a headingChecks) lostNames() string {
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

// spareNames tells of another line than the header that has a name for each channel, and no units.
func (a headingChecks) spareNames() string {
	header := a.header()
	for at, l := range a.Heading {
		if header < 0 || l.Number == a.Header || a.Layout.Separator == " " && len(a.cellsOf(l)) != len(a.Layout.Columns) {
			continue
		} else if l.Number < a.Header && at+1 < len(a.Heading) && slices.ContainsFunc(a.cellsOf(a.Heading[at+1]), func(cell []byte) bool { return syntax.ClassOf(cell) >= syntax.NumberClass }) { // it heads a table of settings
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
		if rival && len(cells) <= len(a.Layout.Header) && !slices.ContainsFunc(a.Layout.Doubts, func(d string) bool { return strings.Contains(d, "--names") }) {
			return fmt.Sprintf("the names %s are taken from line %d, though line %d has others, such as %s; to use those, give --names", a.firstNames(), a.Header, l.Number, quote(names[0]))
		}
	}
	return ""
}

// shiftedNames tells of a header whose names do not suit the cells below them: the time has
// a name that is no time's, while a channel or the date before it has one.
func (a headingChecks) shiftedNames() string {
	for i, clock := range a.Layout.Columns {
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
