package detect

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
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// datePattern knows a name that spells out its digits, in English, French, Spanish or German.
var datePattern = regexp.MustCompile(`(?i)^(yyyy|aaaa|jjjj)mm`)

// scaledUnit finds the factor in "Time (x10 ms)" and "t [1/100 s]".
var scaledUnit = regexp.MustCompile(`[(\[] *[x*×]? *\d[\d./eE^-]* *[a-zµ]*s`)

// numericClock reads a column of numbers as a clock, if its name or its
// spelling says that it is one.
func (p clockReader) numericClock(i int, named bool) *candidate {
	column := p.columns[i]
	t, run := column.title, column.run
	if c := cmp.Or(p.shortDate(i), p.shortStamp(i)); c != nil {
		return c
	}
	unit := t.Unit()
	if given := vocab.TitleOf(column.unit).Unit(); given > 0 && len(vocab.TitleOf(column.unit)) == 1 {
		unit = given
	} else if suffix := number.Read(column.first(), column.style).Unit; vocab.SecondsIn(string(suffix)) > 0 {
		unit = vocab.SecondsIn(string(suffix))
	} else if unit == 0 && t.Has(vocab.TimeWords) && (strings.HasSuffix(strings.TrimRight(column.name, ")]"), "ps") && t.EndsIn(" ps ") || column.unit == "ps") { // elsewhere it is a pressure
		unit = 1e-12
	}
	foremost := p.table && !slices.ContainsFunc(p.columns[:i], holdsNumbers) // only labels stand before it
	leading := p.table && !slices.ContainsFunc(p.columns[:i], isUsed) || column.prefix == layout.Stamp && unit > 0
	steady := run.rising() && (run.restless() || p.risesBySender(column))
	dated := p.packed(column) || stamp.EpochUnit(run.middle) > 0 && run.high-run.low < run.middle/2
	c := &candidate{Clock: rules.Clock{Kind: sample.Elapsed, Parts: []rules.Part{{Column: i, Kind: rules.CountPart, Style: column.style}}}}
	switch {
	case named:
	case t.Is(" ts ") && unit == 0 && vocab.TitleOf(column.unit).Is(" c k f degc degf "): // a sample's temperature, however evenly it is raised
		return nil
	case leading && !steady && run.Falls == 0 && run.Rises >= 8 && run.even > 0.8 && (t.Is(" tempo ") || unit > 0 && !t.NamesClock() && len(t) > 0 && vocab.Among(t[0], vocab.TimeWords+"x ")):
		c.weak = true // coarser than its rows
	case t.NamesClock() && (dated || !t.Is(" epoch ")): // in training, an epoch is a row
		// In ping's output, time=23.4 is a reading.
		if !dated && !leading && !run.oneWay() && (run.n > 2 && run.Moves() > 0 || p.sight != Glimpse) && !p.risesBySender(column) {
			return nil
		}
		if !dated && !leading && p.sight == Glimpse && run.Moves() > 1 && run.n < 8 && column.dressed > 0 && run.even < 0.9 {
			return nil
		}
		if t.Is(" ts tempo ") && !dated && !steady && run.n > 1 { // also a temperature, and a beat
			return nil
		}
	case dated && (unit > 0 || datePattern.MatchString(column.name) || vocab.TitleOf(column.name).Has(vocab.TimeWords+"at created updated received dt t bt tst when day index ") || (column.name == "" || !p.table && stem(column.name) == "col") && (run.oneWay() || run.n < 3 || p.packed(column) && i+1 < len(p.columns) && countsSixties(p.columns[i+1]))):
	case t.Is(" year yr jahr decimalyear decyear ") && run.within(1000, 2200) && run.oneWay() && run.restless():
		c.Kind, c.Parts[0] = sample.Calendar, yearPart(i, column)
		return c
	case t.Is(" jd mjd juliandate modifiedjuliandate ") && run.oneWay() && (run.within(15000, 80000) || run.within(2.4e6, 2.5e6)):
		const unixEpoch, modified = 40587, 2400000.5
		if c.Kind, c.Parts[0].Unit, c.Offset = sample.Calendar, 86400, -unixEpoch*86400; run.low > modified {
			c.Offset -= modified * 86400
		}
		return c
	case t.Has(" datenum ") && run.oneWay() && run.within(693962, 803535): // MATLAB's days, from 1900 to 2200
		c.Kind, c.Parts[0].Unit, c.Offset = sample.Calendar, 86400, -719529*86400
		c.weak = true // it is often rounded
		return c
	case leading && unit == 1 && len(t) == 1 && run.Falls == 0 && run.Rises >= 8 && run.step == 1 && run.even > 0.9: // the next column may be finer
	case !steady || run.n < 3:
		return nil
	case vocab.Leaf(column.name) == "t" && (run.whole || run.low < 1 || run.n >= 16), t.Is(" t ") && leading && run.even > 0.9 && run.n >= 16:
	case unit > 0 && ((leading || foremost && strings.ContainsAny(column.name, "([") && !strings.Contains(column.name, "/") || len(t) == 2 && vocab.Among(t[0], " x tick ticks ")) && run.even > 0.5 || (len(t) == 1 || t.Is(" millisec microsec ")) && (unit <= 1 || run.even > 0.8)):
	case t.Has(vocab.TimeWords) && !t.Is(" epoch ") && run.n >= 8,
		leading && run.n >= 16 && run.even > 0.9 && vocab.TitleOf(stem(column.name)).Is(" time timestamp "):
		c.weak = true
	default:
		return nil
	}
	p.chooseUnit(c, column, run, unit)
	return c
}

// yearPart reads 1970.25 as a year and its fraction, and 1970.12 as a December if no fraction is larger.
func yearPart(i int, c *column) rules.Part {
	if c.countsHundredths(1, 12) {
		return rules.PartOf(layout.Column{Format: "%Y.%m"}, i, 0)
	}
	return rules.Part{Column: i, Kind: rules.FractionYear, Style: c.style}
}

// isUsed is false of a spreadsheet's margin.
func isUsed(c *column) bool { return c.name != "" || c.filled() > 0 }

func holdsNumbers(c *column) bool { return c.numeric() || c.stamped() }

// shortDate reads six digits as a date with a short year, if the next six are a time of day.
func (p clockReader) shortDate(i int) (best *candidate) {
	if i+1 == len(p.columns) || len(p.columns[i].first()) != 6 || p.columns[i].marks.Whole < p.rows || len(p.columns[i+1].first()) < 6 || p.rows < 8 {
		return nil
	}
	given, isGiven := p.options.order()
	for _, order := range [...]stamp.Order{stamp.YearFirst, stamp.DayFirst, stamp.MonthFirst} {
		date := rules.PartOf(layout.Column{Format: [...]string{"%d%m%y", "%m%d%y", "%y%m%d"}[order]}, i, 0)
		switch c := p.try(&candidate{Clock: rules.Clock{Kind: sample.Calendar, Parts: []rules.Part{date, {Column: i + 1, Kind: rules.TimePart}}}}); {
		case c.course.n < p.rows*99/100 || !c.course.oneWay() || c.course.even < 0.5 || isGiven && order != given:
		case best == nil || c.course.path < best.course.path:
			best = c
		case c.course.path == best.course.path:
			best.doubt = fmt.Sprintf("dates such as %q are read as %s; if that is wrong, give --date-order", p.columns[i].first(), best.Parts[0].Spelling)
		}
	}
	return best
}

// shortStamp reads ten or twelve digits as a time with a short year, if that steps more evenly than they count.
func (p clockReader) shortStamp(i int) *candidate {
	column := p.columns[i]
	format := map[int]string{10: "%y%m%d%H%M", 12: "%y%m%d%H%M%S"}[len(column.first())]
	if format == "" || column.marks.Whole < p.rows || p.packed(column) {
		return nil
	}
	c := p.try(&candidate{Clock: rules.Clock{Kind: sample.Calendar, Parts: []rules.Part{rules.PartOf(layout.Column{Format: format}, i, 0)}}})
	if c.course.n < p.rows || !c.course.oneWay() || c.course.even <= column.run.even+1e-9 && !strings.Contains(strings.ToLower(column.name), "yymmdd") {
		return nil
	}
	return c
}

// risesBySender reports whether the column rises once rows are parted by some
// other column, as the uptimes of several devices do.
func (p *sheet) risesBySender(c *column) bool {
	return slices.ContainsFunc(p.columns, func(sender *column) bool {
		if !sender.title.Is(vocab.SenderWords + vocab.NameWords) {
			return false
		}
		last, rises := map[string]float64{}, 0
		for row, cell := range sender.cells {
			if before, ok := last[string(cell)]; ok && c.values[row] > before {
				rises++
			}
			last[string(cell)] = c.values[row]
		}
		return rises > len(last) && rises*10 >= (p.rows-len(last))*8
	})
}

func (p clockReader) packed(c *column) bool {
	n, width := 0, len(c.first())
	for _, cell := range c.cells {
		if _, ok := stamp.Packed(cell); ok && len(cell) == width {
			n++
		}
	}
	// Six digits are too easily something else, and ten a Unix time.
	switch {
	case datePattern.MatchString(c.name):
	case width == 6 && !c.title.Has(vocab.DateWords+"month yyyymm "), width == 10 && (c.numbers < 100 && !c.title.Has(vocab.DateWords) || c.first()[0] == '1' && c.first()[1] < '9'):
		return false
	case width == 8 && !c.title.Has(vocab.DateWords+"day ") && c.distinct() < 32 && c.name != "":
		return false
	}
	return n > 0 && n >= c.numbers-c.numbers/100
}

func (p clockReader) chooseUnit(c *candidate, column *column, run course, unit float64) {
	first := &c.Parts[0]
	if given := vocab.SecondsIn(p.options.TimeUnit); given > 0 {
		unit = given
	}
	spreadsheet := run.middle > 20000 && run.middle < 80000
	switch {
	case unit > 0:
		first.Unit = unit
	case p.packed(column):
		c.Kind, first.Kind = sample.Calendar, rules.PackedPart
	case column.title.Has(" hhmm ") && run.whole && run.within(0, 2400):
		c.Kind, first.Kind = sample.TimeOfDay, rules.HhmmPart
	case countsSixties(column):
		c.Kind, first.Kind = sample.TimeOfDay, rules.TimePart
	case stamp.EpochUnit(run.middle) > 0:
		first.Unit = stamp.EpochUnit(run.middle)
	case spreadsheet && (column.title.Has(vocab.DateWords) || inWholeSeconds(column)):
		c.Kind, first.Kind = sample.Calendar, rules.SerialPart
	case column.title.Has(vocab.DateWords) && run.within(1000, 2200):
		c.Kind, *first = sample.Calendar, yearPart(first.Column, column)
	case run.middle > 1e8 && run.middle < 1e9 && column.title.Has(vocab.DateWords), stamp.KnownEpochUnit(run.middle) > 0 && column.title.Has(" epoch unix unixtime ") && p.measureUnit(column) == 0:
		if c.Kind, first.Unit = sample.Calendar, stamp.KnownEpochUnit(run.middle); first.Unit == 1e-3 || first.Unit == 1e-6 { // or an uptime in ns
			c.doubt = fmt.Sprintf("%q is read as a date before 2001; if that is wrong, give --time-unit", column.first())
		}
	default:
		if first.Unit = p.measureUnit(column); first.Unit > 0 {
			break
		}
		// The unit scales every lag, and no step rules out minutes or milliseconds.
		first.Unit, c.assumed = likelyUnit(run), true
		word := map[float64]string{1: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}[first.Unit]
		c.doubt = fmt.Sprintf("%q is read as %s, as it names no unit that lagtop knows, so its steps are %s; give --time-unit to say so, or to correct it", column.name, word, text.Seconds(run.step*first.Unit))
	}
	if scaledUnit.MatchString(column.name+" ("+column.unit) && p.options.TimeUnit == "" && first.Kind == rules.CountPart {
		c.doubt = fmt.Sprintf("%q seems to scale its unit, and the scale is not applied; give --rate", column.name)
	}
	if first.Kind == rules.CountPart && stamp.EpochUnit(run.middle*first.Unit) == 1 && (first.Unit <= 1 || column.title.Has(" epoch unix 1970 ")) { // days count from many a year
		if c.Kind = sample.Calendar; column.title.Has(" gps ") && !column.title.Has(" unix utc epoch ") {
			c.doubt = fmt.Sprintf("%q is read as Unix time; if it counts from 1980, as GPS time does, add 315964782 to the offset with --layout", column.name)
		}
	}
}

// likelyUnit is seconds, unless a count runs as a board's does: in whole numbers, by a delay such as 50
// or 2000 and a little more, and off the grid that a simulation keeps. Such a delay is then under 100 s.
func likelyUnit(run course) float64 {
	round := math.Pow10(int(math.Log10(max(run.step, 1) / 0.99)))
	delayed := slices.ContainsFunc([]float64{1, 2, 2.5, 5}, func(times float64) bool { return run.step < 1.07*times*round && run.step >= 0.99*times*round })
	oddStart := math.Mod(run.low, run.step) > 1 && (math.Mod(run.step, round/2) != 0 || round > 100)
	offGrid := math.Mod(run.step, 60) != 0 && (oddStart || math.Mod(run.high-run.low, run.step) != 0)
	switch {
	case !run.whole || run.n < 16 || run.even <= 0.8 || run.step < 50 || !delayed || !offGrid:
		return 1
	case round < 1e5:
		return 1e-3
	case round < 1e7:
		return 1e-6
	}
	return 1e-9
}

// countsSixties reports whether six digits are a time of day, as 194159 and then
// 194200 show: no count would leave out 60 to 99 every time.
func countsSixties(c *column) bool {
	minutes := map[string]bool{}
	for _, cell := range c.cells {
		if s, ok := stamp.ParseTime(cell); !ok || s.Seconds > 86401 || len(cell) < 6 {
			return false
		}
		minutes[string(cell[:4])] = true
	}
	return len(minutes) > 2 && c.distinct() > 4*len(minutes) || len(minutes) > 100 && c.distinct() > len(minutes) || len(minutes) == 2 && c.distinct() > 32
}

// inWholeSeconds reports whether long fractions, read as days, all fall on a
// second, as a spreadsheet's dates do.
func inWholeSeconds(c *column) bool {
	long := false
	for row, v := range c.values {
		if math.Abs(v*86400-math.Round(v*86400)) > 0.05 {
			return false
		}
		long = long || len(bytes.TrimRight(c.cells[row], "0")) >= len("45720.03125")
	}
	return long
}

// measureUnit compares a counter with the logger's stamps or the times of
// arrival, and returns 0 if they do not tell.
func (p clockReader) measureUnit(c *column) float64 {
	if p.statedStep > 0 && math.Abs(c.run.step/p.statedStep-1) < 0.01 { // however short the run
		return 1
	}
	references := [][]float64{p.arrivals, make([]float64, len(p.arrivals))}
	for row := range p.arrivals {
		references[1][row] = float64(row) * p.statedStep
	}
	for i, other := range p.columns {
		if other.stamped() {
			references = append(references, p.textClock(i).times)
		}
	}
	for _, times := range references {
		first, last := -1, -1
		for row, t := range times {
			if math.IsNaN(t) || math.IsNaN(c.values[row]) {
				continue
			}
			if first >= 0 && c.values[row] < c.values[last] {
				break
			}
			if last = row; first < 0 {
				first = row
			}
		}
		if first < 0 || times[last]-times[first] < 0.5 {
			continue
		}
		measured := (times[last] - times[first]) / (c.values[last] - c.values[first])
		for _, unit := range [...]float64{1, 1e-3, 1e-6, 1e-9} {
			if measured > unit/2 && measured < unit*2 {
				return unit
			}
		}
	}
	return 0
}
