package detect

import (
	"math"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// markTwins marks the columns that only tell the chosen clock's time again, in
// any unit: the seconds of a test beside its dates. A steady rise is not enough,
// as a level may have one; the name must speak of time, or be missing.
func (p *planner) markTwins(chosen *candidate) {
	for i, c := range p.columns {
		if p.timely[i] || !c.numeric() {
			continue
		}
		named := c.title.Has(vocab.TimeWords) || c.title.Unit() > 0
		nameless := c.name == "" && syntax.EpochUnit(CourseOf(c.values).middle) > 0
		p.timely[i] = (named || nameless) && (keepsPace(c.values, chosen.times, min(max(p.rows/8, 1), 32)) || keepsPace(c.values, chosen.times, 1)) || chosen.Kind == sample.Calendar && c.title.Is(" doy dayofyear yday ")
	}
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
func (p *planner) pacedColumn(step float64) *candidate {
	if step == 0 || p.columns[0].name != "" || !p.columns[0].numeric() || step == 1 {
		return nil
	}
	first := p.columns[0]
	if run := CourseOf(first.values); run.n < 3 || run.Falls > 0 || run.even < 0.9 || math.Abs(run.step/step-1) > 0.01 {
		return nil
	}
	return p.try(&candidate{Clock: rules.Clock{Kind: sample.Elapsed, Parts: []rules.Part{{Kind: rules.CountPart, Unit: 1, Style: first.style}}}})
}
