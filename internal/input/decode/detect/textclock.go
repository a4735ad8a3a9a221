package detect

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// headerZone finds the zone in a name such as "Date Time, GMT-05:00".
var headerZone = regexp.MustCompile(`(?:GMT|UTC) ?([+-])(\d\d?):?(\d\d)?`)

// textClock reads a column of dates or times that are spelt out.
func (p clockReader) textClock(i int) *candidate {
	column := p.columns[i]
	c := &candidate{Clock: rules.Clock{Kind: sample.TimeOfDay, Parts: []rules.Part{{Column: i}}}}
	var loose []stamp.Stamp
	dates, yearless, short, long, zoned := 0, 0, 0, false, false
	for _, cell := range column.cells {
		s, ok := stamp.Parse(cell)
		switch {
		case !ok:
		case s.HasDate:
			dates, zoned = dates+1, zoned || s.HasZone
			if s.Loose {
				loose = append(loose, s)
			}
			if s.Yearless {
				yearless++
			}
		case s.Seconds > 86400:
			long, c.Minutes = true, c.Minutes || s.Short
		}
		if ok && s.Short && !s.HasDate {
			short++
		}
	}
	if unit := vocab.SecondsIn(p.options.TimeUnit); short == column.stamps && unit > 0 {
		long, c.Minutes = long || unit == 1, unit == 1
	}
	stated := p.options.TimeUnit != ""
	if short == column.stamps && !stated { // "Time (m:ss)"
		spelling := strings.ToLower(column.name + column.unit)
		hours := strings.Contains(spelling, "h:mm")
		stated = hours || strings.Contains(spelling, "m:ss") || strings.Contains(spelling, "min:s")
		if stated {
			long, c.Minutes = long || !hours, !hours
		}
	}
	switch {
	case yearless*2 > column.stamps, dates == 0 && (long || column.title.Has(" uptime elapsed duration ")):
		c.Kind = sample.Elapsed
	case dates*2 > column.stamps:
		c.Kind = sample.Calendar
	}
	if m := headerZone.FindStringSubmatch(column.name); m != nil && !zoned && c.Kind == sample.Calendar {
		hours, _ := strconv.Atoi(m[2])
		minutes, _ := strconv.Atoi(m[3])
		if c.Offset, c.Zoned = float64(hours*3600+minutes*60), true; m[1] == "+" {
			c.Offset = -c.Offset
		}
	} else if column.title.Has(" utc ") && !column.title.Has(" local ") && !zoned && c.Kind == sample.Calendar {
		c.Zoned = true
	}
	c.Order, _ = p.options.order()
	c.zoned = zoned || c.Zoned
	if c.Kind == sample.TimeOfDay && dates == 0 {
		p.addDayCount(c)
	}
	if len(loose) > 0 {
		p.addTimeOfDay(c)
		p.chooseOrder(c, loose)
	}
	if p.try(c); short == column.stamps && !stated {
		c.doubt = twoPartDoubt(c, column.first())
	} else if first := column.first(); len(first) == len("073:10:15") && first[3] == ':' && c.times[0] >= 3600 {
		c.doubt = fmt.Sprintf("times such as %q are read as hours, minutes and seconds; if they begin with a day, give their format with --layout", first)
	}
	return c
}

// twoPartDoubt warns when 12:30 may be in other units than it is read in. A
// stopwatch starts at 00:00, and so does a day, but that goes on to the evening.
func twoPartDoubt(c *candidate, example []byte) string {
	switch {
	case c.Minutes:
		return fmt.Sprintf("times such as %q are read as minutes and seconds; if they are hours and minutes, give --time-unit min", example)
	case c.times[0] <= 600 && c.course.step < 600 && c.course.high < 23*3600:
		return fmt.Sprintf("times such as %q are read as hours and minutes; if they are minutes and seconds, give --time-unit s", example)
	}
	return ""
}

// chooseOrder settles day and month: by the dates that fit one order only, then
// by even steps, then by custom.
func (p clockReader) chooseOrder(c *candidate, dates []stamp.Stamp) {
	example := scan.Clip(p.columns[c.Parts[0].Column].first(), 40)
	orders := []stamp.Order{stamp.DayFirst, stamp.MonthFirst, stamp.YearFirst}
	if dates[0].Meridiem && !dates[0].Dotted || dates[0].Yearless {
		orders[0], orders[1] = orders[1], orders[0]
	}
	var courses [3]course
	most := 0
	for _, order := range orders {
		c.Order = order
		courses[order] = p.try(c).course
		most = max(most, courses[order].n)
	}
	if given, ok := p.options.order(); ok {
		p.orderWhy = "given by --date-order"
		if c.Order = given; courses[given].n*10 < most*9 {
			c.problem = fmt.Errorf("the dates, such as %q, are not all in %s order; correct --date-order or leave it out", example, given)
		}
		return
	}
	// An order is uneven by how many of its usual steps its dates travel.
	uneven := func(o stamp.Order) float64 { return courses[o].path / math.Max(courses[o].step, 1e-9) }
	c.Order = orders[0]
	garbled := most / 200 // as many dates may be, unless some order reads them all in turn
	if slices.ContainsFunc(courses[:], func(run course) bool { return run.n == most && min(run.Rises, run.Falls) == 0 }) {
		garbled = 0
	}
	orders = slices.DeleteFunc(orders, func(o stamp.Order) bool { return courses[o].n < most-garbled })
	best := slices.MinFunc(orders, func(a, b stamp.Order) int { return int(math.Copysign(1, uneven(a)-uneven(b))) })
	orders = slices.DeleteFunc(orders, func(o stamp.Order) bool { return uneven(o) > 1.3*uneven(best) })
	shortYear := false // 24/11/19 is a day in either of two years
	if n := len(orders); n > 1 && orders[n-1] == stamp.YearFirst {
		if courses[stamp.YearFirst].path*2 < courses[orders[0]].path {
			orders = orders[n-1:]
		} else {
			orders, shortYear = orders[:n-1], courses[stamp.YearFirst].low != courses[orders[0]].low
		}
	}
	c.Order = orders[0]
	oneDay := !slices.ContainsFunc(dates, func(s stamp.Stamp) bool { return s.Date != dates[0].Date })
	c.Guessed, p.orderWhy = oneDay, "the order in which the sampled dates exist and step evenly" // a followed file goes on to another day
	switch a, b := courses[stamp.DayFirst], courses[stamp.MonthFirst]; {
	case dates[0].Dotted, (len(orders) == 1 || a.low == b.low && a.high == b.high) && (!shortYear || !oneDay):
	case oneDay || p.sight == Glimpse:
		c.Guessed, p.orderWhy = true, "the custom for such dates"
		c.doubt = fmt.Sprintf("dates such as %q are read in %s order; if that is wrong, give --date-order", example, c.Order)
	default:
		c.problem = fmt.Errorf("dates such as %q could have the day or the month first; give --date-order dmy or --date-order mdy", example)
	}
}

// formattedClocks tries, on text that is named as the time, the spellings that could otherwise be durations or codes.
func (p clockReader) formattedClocks() (found []*candidate) {
	for i, column := range p.columns {
		for _, spelt := range [...]layout.Column{{Format: "%Hh%Mm%Ss"}, {Format: "%Hh%M"}, {Format: "%Y%m%d %H%M%S"}, {Holds: "duration"}} {
			if !column.title.NamesClock() || column.texts*2 < p.rows {
				break
			}
			c := &candidate{Clock: rules.Clock{Kind: sample.TimeOfDay, Parts: []rules.Part{rules.PartOf(spelt, i, 0)}}}
			if c.Parts[0].Dated {
				c.Kind = sample.Calendar
			} else if spelt.Format == "" {
				c.Kind = sample.Elapsed
			}
			if run := p.try(c).course; run.n == column.texts+column.dressed && run.oneWay() && (run.rising() || c.Kind != sample.Elapsed) { // a countdown is none
				found = append(found, c)
				break
			}
		}
	}
	return found
}
