package audit

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/codes"
	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// unusedSigns tells of a sign, a hemisphere or a unit that changes among a channel's rows.
func (a textChecks) unusedSigns() string {
	for _, l := range a.leftovers {
		if slices.ContainsFunc(a.Layout.Columns, func(c layout.Column) bool { return c.UnitBeside }) || len(distinct(l.present)) > 8 {
			continue
		}
		for _, c := range a.channels[:min(len(a.channels), 16)] {
			var words []string
			for _, i := range c.records {
				words = append(words, l.texts[i])
			}
			bears := l.name == "" && c.turnsWith(words)
			words = slices.DeleteFunc(distinct(words), func(word string) bool { return word == "" })
			joined := strings.ToLower(strings.Join(words, ""))
			units := share(words, func(word string) bool { return number.IsUnit([]byte(word)) }) == 1 && share(words, func(word string) bool { return number.Pole(word) != "" }) < 1 &&
				(len(joined) > len(words) || vocab.TitleOf(l.name).Has(" unit units uom "))
			if bears && len(words) == 1 {
				words = append(words, "")
			}
			if bears || len(words) > 1 && (units || vocab.Among(joined, " +- ns ew crdr negpos northsouth eastwest ")) {
				return fmt.Sprintf("%v changes among %q, which is not applied to %s; if it is a sign or a unit, set unit_beside or pole with --layout, or join it to the numbers", l, words, quote(c.name))
			}
		}
	}
	return ""
}

// turnsWith reports whether the values fold at zero whenever their words change, as they do
// under a word for their sign, or leap a hundredfold, as under another unit.
func (c *series) turnsWith(words []string) bool {
	var sizes, ratios []float64
	highest := map[string]float64{}
	for i, v := range c.values {
		if highest[words[i]] = max(highest[words[i]], v); i > 0 && words[i] != words[i-1] && c.stretches[i] == c.stretches[i-1] {
			low, high := min(v, c.values[i-1]), max(v, c.values[i-1])
			sizes, ratios = append(sizes, high), append(ratios, high/low)
		}
	}
	usual := median(c.values)
	folds := len(highest) == 2 && slices.Min(slices.Collect(maps.Values(highest))) > usual && median(sizes) < usual*0.6
	return len(sizes) >= least/4 && slices.Min(c.values) >= 0 && (folds || share(ratios, func(r float64) bool { return r > 100 && r < 1e7 }) > 0.9)
}

// columns gathers the cells that were read as values.
func (a *audit) columns() (names []string, cells map[string][][]byte) {
	cells = map[string][][]byte{}
	for _, r := range a.Records {
		for _, c := range r.Cells[:min(len(r.Cells), 64)] {
			if c.Role != layout.Channel || len(c.Text) == 0 {
				continue
			} else if cells[c.Name] == nil {
				names = append(names, c.Name)
			}
			cells[c.Name] = append(cells[c.Name], c.Text)
		}
	}
	return names, cells
}

// mixedUnits tells of numbers whose suffixes change in a way that is not converted.
func (a textChecks) mixedUnits() string {
	for i, c := range a.channels {
		base, unit, _ := strings.Cut(strings.TrimSuffix(c.name, ")"), " (")
		if slices.ContainsFunc(a.channels[:i], func(first *series) bool { return first.name == base && !first.alternatesWith(c) }) && !slices.Contains(a.Layout.Header, c.name) && number.IsUnit([]byte(unit)) {
			return fmt.Sprintf("%s changes to an unrelated unit, and those values are the channel %s; give --derive to convert one", quote(base), quote(c.name))
		}
	}
	names, cells := a.columns()
	for _, name := range names {
		prefixed := func(cell []byte) bool {
			return len(number.Read(cell, number.Either).Unit) == 1 && scan.IsLetter(cell[len(cell)-1]) && scan.IsDigit(cell[len(cell)-2])
		}
		at := slices.IndexFunc(cells[name], prefixed)
		bare := func(cell []byte) bool {
			read := number.Read(cell, number.Either)
			return read.Unit == nil && (read.Value > 0 || len(cell) == 2 && cell[0] == '0')
		}
		// A true multiplier takes over where the bare numbers end.
		multiplied := func(cell []byte) bool {
			return bytes.ContainsAny(cell[len(cell)-1:], "kM") && syntax.IsNumber(cell) && number.Read(cell, number.Either).Unit == nil
		}
		if flagged := slices.IndexFunc(cells[name], multiplied); flagged >= 0 && (share(cells[name], multiplied) < 0.1 || share(cells[name], func(cell []byte) bool { return cell[len(cell)-1] == 'M' }) == 1) && !slices.ContainsFunc(cells[name], func(cell []byte) bool {
			return !multiplied(cell) && math.Abs(number.Read(cell, number.Either).Value)*100 > math.Abs(number.Read(cells[name][flagged], number.Either).Value)
		}) {
			return fmt.Sprintf("numbers under %s, such as %s, are read in thousands or millions; if the letter is a flag or a unit, give captures with --layout", quote(name), quote(cells[name][flagged]))
		}
		if at >= 0 && share(cells[name], bare) > 0.02 && (a.Layout.Count(layout.Key) == 0 || a.Layout.Usual != "") && !slices.ContainsFunc(a.Layout.Columns, func(c layout.Column) bool { return c.Name == name && (c.Scaled || c.Hex) }) {
			return fmt.Sprintf("only some numbers under %s have a suffix, as in %s, and it is not applied; if it multiplies, set scaled with --layout, and if they are codes, give --ignore", quote(name), quote(cells[name][at]))
		}
	}
	return ""
}

var spacedDigits, dottedThousands = regexp.MustCompile(`^\d+ \d+$`), regexp.MustCompile(`^(0|-?[1-9]\d{0,2}(\.\d{3})?)$`)

// splitNumbers tells of two numbers that may have been joined, or of a column of padded digits, as random as the decimals of the one before would be.
func (a textChecks) splitNumbers() string {
	names, cells := a.columns()
	all := slices.Concat(slices.Collect(maps.Values(cells))...)
	if a.Layout.Separator == ";" && a.Layout.Decimal == layout.Either && slices.ContainsFunc(all, syntax.IsFraction) && share(all, dottedThousands.Match) == 1 {
		return "every point stands before three digits, and is read as a decimal mark; if it parts thousands, set decimal with --layout"
	}
	for _, name := range names {
		if cell := cells[name][0]; a.Layout.Header == nil && spacedDigits.Match(cell) {
			return fmt.Sprintf("%s is read as one number; if it is two, give --input-format spaces", quote(cell))
		}
	}
	for i := 1; i < len(a.channels) && a.Layout.Header == nil; i++ {
		c, before := a.channels[i], a.channels[i-1]
		padded := share(cells[c.name], func(cell []byte) bool { return len(cell) > 1 && cell[0] == '0' && scan.IsDigit(cell[1]) })
		if padded > 0.03 && padded < 0.2 && before.whole() && slices.Min(c.values) < slices.Max(c.values)/20 && c.travel(1) > slices.Max(c.values)/20 {
			return fmt.Sprintf("%s looks like the last digits of %s; if a mark within numbers has parted them, set the separator or captures with --layout", quote(c.name), quote(before.name))
		}
	}
	return ""
}

// farMarkers tells of one number that recurs now and then, far beyond all of a channel's other values.
func (a textChecks) farMarkers() string {
	var told, markers []string
	for _, c := range a.channels {
		for _, end := range [...]float64{slices.Min(c.values), slices.Max(c.values)} {
			rest := slices.DeleteFunc(slices.Clone(c.values), func(v float64) bool { return v == end })
			// Package codes tells of zeros, and of a -1 far below the rest.
			if len(rest)+1 >= len(c.values) || end == 0 || end == -1 && !slices.ContainsFunc(rest, func(v float64) bool { return v < 10 }) || slices.Contains(a.Missing, end) || codes.Known(end) {
				continue
			}
			if len(distinct(rest)) >= least/2 && math.Abs(end-median(rest)) > spansAway(end, rest, len(c.values))*(slices.Max(rest)-slices.Min(rest)) {
				if marker := fmt.Sprint(end); len(markers) < 4 && !slices.Contains(markers, marker) {
					told, markers = append(told, marker+" recurs far from the other values of "+quote(c.name)), append(markers, marker)
				}
			}
		}
	}
	if told == nil {
		return ""
	}
	return strings.Join(told, ", and ") + ", and is read as a reading; if it means none, give --missing=" + strings.Join(markers, ",")
}

// spansAway is how many times the range of the other values one must lie from them to be
// doubted. The more it looks like a marker, the nearer it may be.
func spansAway(v float64, rest []float64, all int) float64 {
	whole := func(v float64) bool { return v == math.Trunc(v) }
	register := v >= 127 && whole(math.Log2(v+1)) && len(rest)*5 >= all*4
	amongFractions := v < 0 && whole(v) && share(rest, whole) < 0.5 && len(rest)*10 >= all*9
	switch {
	case register || amongFractions:
		return 1.5
	case v <= -100 && v == -math.Pow10(int(math.Round(math.Log10(-v)))) && slices.Min(rest) > 0: // round, and alone in being negative
		return 0
	}
	return 5
}
