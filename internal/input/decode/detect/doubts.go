package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/sample"
)

// doubt warns of a guess. The text names the flag that settles it.
func (p *planner) doubt(format string, args ...any) {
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

// warnOfOwnClocks speaks up when each trace has a clock of the same name, and they differ.
func (p *planner) warnOfOwnClocks(chosen *candidate) {
	for _, part := range chosen.Parts {
		clock := p.columns[part.Column]
		for i, c := range p.columns {
			if p.timely[i] && c.name == clock.name && !c.extra && c.name != "" && c.filled() > 0 && !slices.EqualFunc(c.cells, clock.cells, bytes.Equal) && len(chosen.Parts) == 1 {
				p.doubt("several columns are called %q and differ, but the first times every channel; to read each with its own, give the file once for each with a --layout", c.name)
				return
			}
		}
	}
}

// judgeCourse looks at a clock that goes back as often as forward. Its times are
// those since the row before if they cluster; otherwise the rows may be shuffled.
func (p *planner) judgeCourse(out *rules.Plan, c *candidate) {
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

// warnOfRivals speaks up when another column could as well be the clock, and would
// place the rows otherwise: by more than a step, and not all by the same amount.
func (p *planner) warnOfRivals(chosen *candidate, others []*candidate) {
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
			p.doubt("%q is the clock, though %q could be and differs; to use that, give --time", p.columns[chosen.Parts[0].Column].name, p.columns[c.Parts[0].Column].name)
			return
		}
	}
}
