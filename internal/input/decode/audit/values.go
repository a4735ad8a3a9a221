package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

var failure = regexp.MustCompile(`(?i)(^|[^a-z])(err|bad|fail|invalid|fault|timeout)`)

// voidedValues tells of a flag, in words or numbers, at whose rarer values a channel leaps.
func (a valueChecks) voidedValues() string {
	const flagWords = " quality qualifier valid validity err error qc qa flag ok "
	var flags []*leftover
	for _, l := range a.leftovers {
		if vocab.TitleOf(l.name).Has(flagWords) || slices.ContainsFunc(distinct(l.present), failure.MatchString) {
			flags = append(flags, l)
		}
	}
	for _, c := range a.channels {
		if c.title.Has(flagWords) && len(flags) < 16 {
			l := &leftover{name: c.name, texts: make([]string, len(a.Records))}
			for i, record := range c.records {
				l.texts[record] = strconv.FormatFloat(c.values[i], 'g', -1, 64)
			}
			flags = append(flags, l)
		}
	}
	for _, l := range flags {
		for _, c := range a.channels[:min(len(a.channels), 16)] {
			if flag, leaps := c.leapsAt(l.texts); leaps && !c.title.Has(flagWords) {
				return fmt.Sprintf("%s leaps where %s is %s, and is read all the same; if that voids it, give --missing, or --derive a channel without those values", quote(c.name), quote(cmp.Or(l.name, "the text")), quote(flag))
			}
		}
	}
	return ""
}

// leapsAt returns a flag whose coming moves the values far more than they move under the usual one.
func (c *series) leapsAt(flags []string) (flag string, leaps bool) {
	usual, counts := "", map[string]int{}
	for _, record := range c.records {
		if counts[flags[record]]++; counts[flags[record]] > counts[usual] {
			usual = flags[record]
		}
	}
	var steady, flagged []float64
	for i := 1; i < len(c.values); i++ {
		if move, now := math.Abs(c.values[i]-c.values[i-1]), flags[c.records[i]]; flags[c.records[i-1]] != usual || c.stretches[i] != c.stretches[i-1] {
			continue
		} else if now == usual {
			steady = append(steady, move)
		} else {
			flagged, flag = append(flagged, move), now
		}
	}
	slices.Sort(steady)
	return flag, len(flagged) >= 2 && len(steady) >= least && median(steady) > 0 && median(flagged) > 3*steady[len(steady)*19/20]
}

// unsignedValues tells of whole numbers that keep to both ends of a register, as negative ones do when printed without a sign.
func (a valueChecks) unsignedValues() string {
	for _, c := range a.channels {
		for _, full := range [...]float64{1 << 16, 1 << 24, 1 << 32} {
			steps := c.steps(c.values, 1)
			if slices.Min(c.values) >= 0 && slices.Max(c.values) < full && c.whole() && len(distinct(c.values)) > least &&
				slices.ContainsFunc(c.values, func(v float64) bool { return v > full*0.75 && v < full-1 }) &&
				slices.ContainsFunc(steps, func(step float64) bool { return step > full*0.75 }) &&
				!slices.ContainsFunc(c.values, func(v float64) bool { return math.Abs(v-full/2) < full/8 }) {
				return fmt.Sprintf("%s leaps between about 0 and %.0f; if the high values are negative, give --derive 'signed = x > %.0f ? x - %.0[2]f : x' with its name for x", quote(c.name), full, full/2)
			}
		}
	}
	return ""
}

// unevenLists tells of a list that is not always as long, so that a place in it may not be one sensor's.
func (a valueChecks) unevenLists() string {
	lengths := map[string]int{}
	for _, r := range a.Records {
		own := map[string]int{}
		for _, c := range r.Cells {
			if at := strings.LastIndexByte(c.Name, '.'); at > 0 && c.Role == layout.Channel && a.Layout.Separator == "" && c.Name[at+1:] == strconv.Itoa(own[c.Name[:at]]) {
				own[c.Name[:at]]++
			}
		}
		for _, list := range slices.Sorted(maps.Keys(own)) {
			if n, known := lengths[list]; known && n != own[list] && r.key(0).Text == nil {
				return fmt.Sprintf("the list %s has %d values and then %d, and they are named by their places; if any but the last comes or goes, give patterns with --layout", quote(list), n, own[list])
			}
			lengths[list] = own[list]
		}
	}
	return ""
}

// variedLabels tells of a label that now and then stands in for another, with more words.
func (a valueChecks) variedLabels() string {
	if a.Layout.Syntax != "labelled" || len(a.Channels) > 64 {
		return ""
	}
	records, values := make([][]int, len(a.Channels)), make([][]float64, len(a.Channels))
	for i, r := range a.Records {
		for j, channel := range r.Channels {
			records[channel], values[channel] = append(records[channel], i), append(values[channel], r.Values[j])
		}
	}
	for i, plain := range a.Channels {
		for j, longer := range a.Channels {
			words, more := vocab.TitleOf(plain), vocab.TitleOf(longer)
			within := len(words) > 0 && len(more) > len(words) && (slices.Equal(more[:len(words)], words) || slices.Equal(more[len(more)-len(words):], words))
			together := slices.ContainsFunc(records[j], func(record int) bool { _, both := slices.BinarySearch(records[i], record); return both })
			if n, m := len(records[i]), len(records[j]); within && !together && adjoin(values[i], values[j]) && min(n, m) >= 3 && min(n, m)*10 < max(n, m)*9 {
				return fmt.Sprintf("%s may only be %s with another word now and then; if so, give both one name with --layout", quote(longer), quote(plain))
			}
		}
	}
	return ""
}

// adjoin reports whether some values could be of the same series as others.
func adjoin(values, others []float64) bool {
	return len(values) > 0 && math.Abs(median(others)-median(values)) <= slices.Max(values)-slices.Min(values)
}

var spokenScale = regexp.MustCompile(`(?i)(?:(?:^\W*scale|scal(?:e|ing) ?factors?|scaling|multipl(?:ier|y by|ied by)|divi(?:sor|de by|ded by)|conversion factor|faktor|counts per [\pL ]+|\w+ per (?:count|bit|digit))[^\pL\d]{1,8}(\d[\d.,]*(?:e-?\d+)?)((?:[\t;]\d[\d.,]*)*)|\bin (?:tenths|hundredths|0[.,]0*1)\b)`)

// unusedScale tells of a factor in the heading of whole numbers, which may be counts.
func (a valueChecks) unusedScale() string {
	if !slices.ContainsFunc(a.channels, func(c *series) bool { return c.whole() && len(distinct(c.values)) > least }) {
		return ""
	}
	for _, l := range a.Heading {
		if m := spokenScale.FindSubmatch(scan.Clip(l.Text, 4096)); m != nil && l.Number != a.Header && (number.Read(m[1], number.Either).Value != 1 || len(bytes.Trim(m[2], "1\t;")) > 0) {
			return fmt.Sprintf("line %d speaks of %s, and the numbers are read as written; that moves no lag, but for true units give --derive", l.Number, quote(m[0]))
		}
	}
	return ""
}
