package audit

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/text"
)

var (
	// spokenRate finds a frequency, and spokenStep a short time, or a number under a key for either.
	spokenRate = regexp.MustCompile(`(?i)\b\d[\d.,]* ?(k?hz|k?[sf]ps|k?sa?/s|samples? ?(/|per) ?\w+)\b`)
	spokenStep = regexp.MustCompile(`(?i)\b\d[\d.,]* ?([mµun]s(ec)?|(milli|micro)?sec(ond)?s?|min(ute)?s?)\b|` +
		`(\w*(rate|freq|interval|period|sampl[ei]n|abtast|takt)\w*|\w*step|\b(delta\w*|dt|ts|fs|sr|fps|sps|hz|odr|incr\w*|time ?base|every|per sec\w*))\b\D{0,24}\b\d[\d.]*`)
)

// unusedStep tells of a rate or a period in the heading of rows that have no clock.
func (a clockChecks) unusedStep() string {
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

var thinning = regexp.MustCompile(`(?i)decim(at|ier)|down-?sampl|re-?sampl|rate divi|averag.*\d|epoch length|every \d`)

var firstNumber = regexp.MustCompile(`\d[\d.,]*\d|\d`)

// otherRates tells that the heading's step is not all that it says of the rate.
func (a clockChecks) otherRates() string {
	step := a.Layout.Clock.Step
	if step == 0 || a.Timed || a.Profiled || slices.ContainsFunc(a.Layout.Doubts, func(doubt string) bool { return strings.Contains(doubt, "--rate") }) {
		return ""
	}
	var said [][]byte
	for _, l := range a.Heading {
		if line := scan.Trim(scan.Clip(l.Text, 4096)); l.Number != a.Header && (spokenRate.Match(line) || spokenStep.Match(line) || thinning.Match(line)) {
			said = append(said, line)
		}
	}
	// In whatever unit, a line agrees if its number is the step or the rate.
	differs := func(line []byte) bool {
		n := number.Read(firstNumber.Find(line), number.Either).Value
		return !(math.Abs(math.Remainder(math.Log10(n*step), 3)) < 0.01 || math.Abs(math.Remainder(math.Log10(n/step), 3)) < 0.01) || thinning.Match(line)
	}
	if len(said) < 2 || !slices.ContainsFunc(said, differs) {
		return ""
	}
	return fmt.Sprintf("the rows are taken to be %s apart, though the heading says both %s and %s; if that is wrong, give --rate", text.Seconds(step), quote(said[0]), quote(said[1]))
}

// packedCount tells of a count in which some pair of digits leaves out 60 to 99 every time, as minutes or hours do.
func (a clockChecks) packedCount() string {
	for _, c := range a.Layout.Columns {
		if c.Holds != layout.Count || a.Layout.ClockParts() > 1 || len(a.channels) == 0 || a.Layout.Clock.SinceLast {
			continue
		}
		unit := layout.Seconds()[max(0, slices.Index(layout.Units(), c.Unit))]
		for place := 0.01; place <= 1e6; place *= 100 {
			var pairs, above []float64
			for _, t := range a.channels[0].times {
				digits := math.Floor(t/unit/place + 1e-6)
				pairs, above = append(pairs, math.Mod(digits, 100)), append(above, math.Floor(digits/100))
			}
			if slices.Max(pairs) <= 60 && slices.Min(pairs) >= 0 && len(distinct(pairs)) >= 12 && len(distinct(above)) > 3 && len(distinct(above)) < len(pairs)/4 && len(distinct(pairs)) <= len(distinct(a.channels[0].times))/2 {
				return fmt.Sprintf("%s is read as a count, though it leaps as hours and minutes run together do; if it is such a time, give its format with --layout", quote(c.Name))
			}
		}
	}
	return ""
}

// numbered finds the words that hold a digit.
var numbered = regexp.MustCompile(`\pL*\d[\pL\d]*`)

// numbersAside tells that rows have no clock, unless the file is plain. A rate has too many
// spellings to know, but each needs a digit that is in no row and in no name of a row's cell.
func (a clockChecks) numbersAside() string {
	if !a.clockless || a.Timed || len(a.Channels) == 0 || slices.ContainsFunc(a.Layout.Doubts, func(doubt string) bool { return strings.Contains(doubt, "--rate") }) {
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
	lines := a.Heading
	if len(a.channels) > 0 { // among a few rows, another line is more likely torn
		lines = slices.Concat(lines, a.Asides)
	}
	for _, l := range lines {
		unknown := func(word []byte) bool { // "ch4" may name an empty or a renamed column
			return !known[string(word)] && (scan.IsDigit(word[0]) || l.Number != a.Header && !a.Named)
		}
		if math.IsNaN(l.Arrival) && slices.ContainsFunc(numbered.FindAll(scan.Clip(l.Text, 4096), -1), unknown) { // live rows are timed as they come
			return fmt.Sprintf("no clock was found, so lags are in rows; if a line such as %s times them, give --rate, or name a clock with --time", quote(scan.Trim(l.Text)))
		}
	}
	return ""
}
