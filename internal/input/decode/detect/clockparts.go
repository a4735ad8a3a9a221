package detect

import (
	"bytes"
	"maps"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// addDayCount joins times of day to the column before them, if it numbers the days of a run.
func (p clockReader) addDayCount(c *candidate) {
	i := c.Parts[0].Column - 1
	if i < 0 || p.timely[i] || !p.columns[i].title.Is(" day days ") || !p.columns[i].numeric() {
		return
	}
	// A day of the month or of the week would come round again.
	if run := p.columns[i].run; run.whole && p.columns[i].values[0] <= 1 && p.sight == Whole && (run.Falls == 0 || i > 0 && run.Falls < p.columns[0].distinct() && p.columns[0].title.NamesIdentifier()) {
		c.Kind, c.Parts = sample.Elapsed, append(c.Parts, rules.Part{Column: i, Kind: rules.CountPart, Unit: 86400, Style: p.columns[i].style})
	}
}

// addTimeOfDay joins a column of dates to the column that has their times.
func (p clockReader) addTimeOfDay(c *candidate) {
	date := c.Parts[0].Column
	if len(c.Parts) > 1 || c.Kind != sample.Calendar || slices.ContainsFunc(p.columns[date].cells, func(cell []byte) bool {
		s, ok := stamp.Parse(cell)
		return ok && s.Seconds != 0 || c.Parts[0].Kind == rules.PackedPart && len(cell) > 8
	}) {
		return
	}
	best := -1
	for i, column := range p.columns {
		named := column.title.Has(vocab.TimeWords+"hhmm hrmn ") && !column.title.Has(vocab.DateWords)
		if column.numeric() && (named || column.title.Has(" hour hr ")) && best < 0 && i != date && column.holdsHHMM() && len(column.first()) <= 4 && (column.title.Unit() == 0 || column.title.Unit() == 3600) {
			c.Parts = append(c.Parts, rules.Part{Column: i, Kind: rules.HhmmPart, Style: column.style})
			return
		}
		named = named || column.name == "" && i == date+1 && c.Parts[0].Kind == rules.PackedPart && (column.padded() || countsSixties(column))
		if i == date || column.numeric() && (!named || column.title.Unit() > 0 || column.marks.Whole < column.numbers && !column.countsHundredths(0, 59)) || !named && i != date+1 && i != date-1 && (i != date+2 || string(p.columns[i-1].constant()) != "-") {
			continue
		}
		times := 0
		for _, cell := range column.cells {
			if s, ok := stamp.ParseTime(cell); ok && s.Seconds <= 86401 {
				times++
			}
		}
		if times*10 > column.filled()*9 && (best < 0 || i == date+1 || i == date-1) {
			best = i
		}
	}
	if best >= 0 {
		c.Parts = append(c.Parts, rules.Part{Column: best, Kind: rules.TimePart})
		c.Sparse = p.columns[date].filled()*2 <= p.columns[best].filled()
	}
}

// extend adds the columns that make a clock finer: the time beside a date, and
// hours, minutes or parts of a second that count up within it.
func (p clockReader) extend(c *candidate) *candidate {
	if kind := c.Parts[0].Kind; kind == rules.TextPart || kind == rules.PackedPart {
		p.addTimeOfDay(c)
	}
	p.addSuffix(p.try(c))
	for i := 0; i < len(p.columns) && len(c.Parts) < 8; i++ {
		if finer := p.addCount(c, i); finer != nil {
			c, i = p.addSuffix(finer), -1
		}
	}
	c = p.padDecimals(c)
	if c.Sparse { // for ranking, the rows between dates count
		c.course.n, c.course.Rises = p.rows, p.rows-1
	}
	return c
}

// padDecimals knows a clock that prints its milliseconds with no zeros before them: it goes back until they are given.
func (p clockReader) padDecimals(c *candidate) *candidate {
	if c.course.Falls < 2 {
		return c
	}
	padded := *c
	for _, cell := range p.columns[c.Parts[len(c.Parts)-1].Column].cells {
		_, n := rules.DecimalsOf(cell)
		padded.Decimals = max(padded.Decimals, n)
	}
	if padded.Decimals%3 == 0 && padded.Decimals > 0 && padded.Decimals <= 9 && p.try(&padded).course.Falls*4 < c.course.Falls {
		return &padded
	}
	return c
}

// addCount returns a clock with one more column, if that counts the parts of its steps.
// Its name may say so, or else it must tell far more rows apart and keep their order.
func (p clockReader) addCount(c *candidate, i int) *candidate {
	column, last := p.columns[i], c.Parts[len(c.Parts)-1]
	t, before, next := column.title, p.columns[last.Column].title, i == last.Column+1
	unit := t.Unit()
	if t.Is(" hh uur hora heure stunde he hourending ") {
		unit = 3600
	} else if len(t) > 2 && t.EndsIn(" day midnight ") {
		unit = t[:len(t)-1].Unit()
	}
	twin := unit > 0 && unit < 1 && len(t) > 1 && len(t) == len(before) && slices.Equal(t[:len(t)-1], before[:len(t)-1])
	named := unit > 0 && next && (len(t) == 1 && (len(t[0]) > 1 || last.Kind != rules.HhmmPart) || t.Only(vocab.TimeWords+vocab.TimeQualifiers))
	if !column.numeric() || !twin && !named && c.course.restless() || !c.course.whole || slices.ContainsFunc(c.Parts, func(q rules.Part) bool { return q.Column == i }) {
		return nil
	}
	run, span := column.run, 86400.0 // of which all the times so far are multiples
	for _, shorter := range [...]float64{3600, 60, 1} {
		if slices.ContainsFunc(c.times, func(at float64) bool { return math.Abs(math.Mod(at-c.course.low, span)) > 0 }) || c.course.Moves() == 0 && (!named || shorter > unit) {
			span = shorter
		}
	}
	for _, u := range [...]float64{3600, 60, 1, 1e-3, 1e-6, 1e-9} { // so many values, or from 0 and so placed, are no senders' numbers
		if !twin && (unit == 0 || unit >= span && c.course.Moves() > 0) && c.course.step <= span && !t.Is(vocab.ValueWords) && run.high*u >= span/2 && run.high*u <= span && (run.high-run.low)*u >= span/2 && (run.high >= 500 || !run.whole || next && run.low == 0 && u >= 1) {
			unit = u
		}
	}
	if unit == 0 || run.low < 0 || run.high*unit > span || named && unit < 1 && run.high*unit > 1 {
		return nil
	}
	finer := *c
	finer.Parts = append(slices.Clone(c.Parts), rules.Part{Column: i, Kind: rules.CountPart, Unit: unit, Style: column.style})
	was, now := c.course, p.try(&finer).course
	proven := now.n >= was.n && (now.Falls <= was.Falls && 2*now.Rises > 3*was.Rises || now.Rises <= was.Rises && 2*now.Falls > 3*was.Falls) &&
		(t.Unit() > 0 || was.Moves() >= 3 && column.distinct() >= 8 && now.even > 0.5 || (was.Moves() >= 3 || next) && now.even > 0.8)
	// So would a row number, which never starts again, and the readings of a few senders that share a stamp.
	few := now.Moves() < 5*was.Moves() && column.varies() && column.distinct() > 8
	if t.Unit() == 0 && !t.Has(vocab.TimeWords+vocab.PartWords) && (few || min(run.Rises, run.Falls)*4 < was.Moves()) {
		proven = false
	}
	if twin && now.n == was.n || proven || named && now.oneWay() && (now.Moves() > was.Moves() || unit == 1e-9 || unit < 1 && run.high == 0 && len(t) == 1 && t[0] != "us") {
		return &finer
	}
	return nil
}

// addSuffix joins a clock to the columns after it that hold only AM and PM, or the zone.
func (p clockReader) addSuffix(c *candidate) *candidate {
	next := c.Parts[len(c.Parts)-1].Column + 1
	if next == len(p.columns) || c.Kind == sample.Elapsed || p.columns[next].texts == 0 {
		return c
	}
	all := func(holds func([]byte) bool) bool {
		return !slices.ContainsFunc(p.columns[next].cells, func(cell []byte) bool { return !holds(cell) })
	}
	switch {
	case all(func(cell []byte) bool {
		return bytes.EqualFold(cell, []byte("am")) || bytes.EqualFold(cell, []byte("pm"))
	}):
		c.Parts = append(c.Parts, rules.Part{Column: next, Kind: rules.MeridiemPart})
	case c.Kind == sample.Calendar && !c.zoned && c.Parts[0].Kind != rules.CountPart && p.columns[next].title.Has(" tz zone timezone zeitzone ") && all(new(stamp.Stamp).SetZone):
		c.Parts, c.zoned = append(c.Parts, rules.Part{Column: next, Kind: rules.ZonePart}), true
	default:
		return c
	}
	return p.addSuffix(p.try(c))
}

// countsHundredths reports whether the two decimals are minutes or months: they keep
// within their range, and are no quarters.
func (c *column) countsHundredths(low, high float64) bool {
	if c.run.Moves() < ChangeLines || slices.ContainsFunc(c.cells, func(cell []byte) bool { _, n := rules.DecimalsOf(cell); return n != 2 }) {
		return false
	}
	seen := map[float64]bool{}
	for _, v := range c.values {
		seen[math.Round(100*(v-math.Floor(v)))] = true
	}
	parts := slices.Sorted(maps.Keys(seen))
	return parts[0] >= low && parts[len(parts)-1] <= high && slices.ContainsFunc(parts, func(part float64) bool { return math.Mod(part, 25) != 0 })
}

// holdsHHMM reports whether whole numbers are times of day such as 930, which skip 60 to 99.
func (c *column) holdsHHMM() bool {
	run := c.run
	return run.whole && run.within(0, 2400) && run.high >= 1200 && !slices.ContainsFunc(c.values, func(v float64) bool { return math.Mod(v, 100) >= 60 })
}
