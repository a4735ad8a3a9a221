package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// doubt warns of a guess. The text names the flag that settles it.
func (p *sheet) doubt(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

func (p *planner) warnOfMark(c *column) {
	for row, cell := range c.cells {
		if bytes.ContainsAny(cell, ".,") && !math.IsNaN(c.values[row]) {
			p.warnings = append(p.warnings, fmt.Sprintf("%q could hold a decimal mark or a thousands mark, and is read as %v; if that is wrong, set its decimal with --layout", cell, c.values[row]))
			return
		}
	}
}

// judgeCourse looks at a clock that goes back as often as forward. Its times are
// those since the row before if they cluster; otherwise the rows may be shuffled.
func (p clockChooser) judgeCourse(out *rules.Plan, c *candidate) {
	run := c.course
	if c.Kind == sample.Calendar || run.n < 8 || len(out.Senders) > 0 && run.n < 24 || min(run.Rises, run.Falls)*4 < run.Moves() || run.Falls < 2 || run.low < 0 {
		return
	}
	times := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(c.times), math.IsNaN)))
	name := cmp.Or(p.columns[c.Parts[0].Column].name, "the clock")
	if spread := times[run.n*3/4] - times[run.n/4]; spread <= run.middle/2 && run.middle < 3600 && (run.high-run.low < run.step*float64(run.n)/8 || run.middle < 10) && !p.risesBySender(p.columns[c.Parts[0].Column]) {
		out.Clock.Kind, out.Clock.SinceLast = sample.Elapsed, true
		p.doubt("%q does not advance, and is read as the time since the row before; if that is wrong, give --time none", name)
	} else if len(out.Senders) == 0 {
		p.doubt("%q goes back about as often as forward; if it is the time since the row before, set since_last with --layout, or give --time none", name)
	}
}

// rivalOf names another column that could as well be the clock, and would
// place the rows otherwise: by more than a step, and not all by the same amount.
func (p clockChooser) rivalOf(chosen *candidate, others []*candidate) string {
	for _, c := range others {
		if c.Kind != sample.Calendar || chosen.Kind != c.Kind || c.Parts[0].Column == chosen.Parts[0].Column || p.columns[c.Parts[0].Column].extra || c.course.Moves()*2 < chosen.course.Moves() {
			continue
		}
		var gaps []float64
		for row, t := range c.times {
			if gap := t - chosen.times[row]; !math.IsNaN(gap) {
				gaps = append(gaps, gap)
			}
		}
		if slices.Sort(gaps); len(gaps) >= 16 && gaps[len(gaps)*7/8]-gaps[len(gaps)/8] > 1.5*chosen.course.step {
			return p.columns[c.Parts[0].Column].name
		}
	}
	return ""
}

// markTwins marks the columns that only tell the chosen clock's time again, in
// any unit: the seconds of a test beside its dates. A steady rise is not enough,
// as a level may have one; the name must speak of time, or be missing.
func (p clockChooser) markTwins(chosen *candidate) {
	for i, c := range p.columns {
		if p.timely[i] || !c.numeric() {
			continue
		}
		named := c.title.Has(vocab.TimeWords) || c.title.Unit() > 0 || vocab.SecondsIn(c.unit) > 0
		nameless := c.name == "" && stamp.EpochUnit(c.run.middle) > 0
		p.timely[i] = (named || nameless) && (keepsPace(c.values, chosen.times, min(max(p.rows/8, 1), 32)) || keepsPace(c.values, chosen.times, 1)) || chosen.Kind == sample.Calendar && (c.title.Is(" doy dayofyear yday utcoffset gmtoffset ") || c.repeatsPartOf(chosen.times, cmp.Or(p.options.Zone, time.UTC)))
	}
}

// repeatsPartOf reports whether a column is one part of the date or the time in every row. One that changes may have any name.
func (c *column) repeatsPartOf(times []float64, zone *time.Location) bool {
	if !c.run.whole || c.run.Moves() == 0 && !c.title.Has(" year month day hour ") || c.run.n < len(times) || c.run.n < 16 {
		return false
	}
	return slices.ContainsFunc([]func(time.Time) int{
		time.Time.Year, time.Time.YearDay, time.Time.Day, time.Time.Hour,
		func(t time.Time) int { return int(t.Month()) }, func(t time.Time) int { return t.Hour()*100 + t.Minute() },
	}, func(part func(time.Time) int) bool {
		return slices.EqualFunc(c.values, times, func(v, t float64) bool {
			at := sample.WallTime(t).In(zone)
			return v == float64(part(at)) || math.Mod(t, 86400) == 0 && v == float64(part(at.Add(-time.Second))) // 24:00 is of the day that ends
		})
	})
}

// keepsPace reports whether values count the given times in some unit.
// It compares over stretches, as either may be the coarser, and allows for a
// count that starts again now and then.
func keepsPace(values, times []float64, stretch int) bool {
	for _, unit := range [...]float64{1e-9, 1e-6, 1e-3, 1, 60, 3600, 86400} {
		agree, tried := 0, 0
		for row := stretch; row < len(times); row++ {
			passed, counted := times[row]-times[row-stretch], (values[row]-values[row-stretch])*unit
			if passed == 0 || math.IsNaN(passed+counted) {
				continue
			}
			if tried++; math.Abs(counted-passed) <= 0.05*math.Abs(passed) {
				agree++
			}
		}
		if tried >= 4 && agree*4 >= tried*3 {
			return true
		}
	}
	return false
}

// pacedColumn returns a clock for the first column of a table, if it has no
// name and counts the step that the heading states. A step of 1 could be a row number's.
func (p clockChooser) pacedColumn(step float64) *candidate {
	if step == 0 || p.columns[0].name != "" || !p.columns[0].numeric() || step == 1 {
		return nil
	}
	first := p.columns[0]
	if run := first.run; run.n < 3 || run.Falls > 0 || run.even < 0.9 || math.Abs(run.step/step-1) > 0.01 {
		return nil
	}
	return p.try(&candidate{Clock: rules.Clock{Kind: sample.Elapsed, Parts: []rules.Part{{Kind: rules.CountPart, Unit: 1, Style: first.style}}}})
}
