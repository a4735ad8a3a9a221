package detect

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// traceFinder finds the tables that are several side by side, each with a clock of its
// own, as historians export trends and as people paste loggers' files together.
type traceFinder struct{ *sheet }

// findTraces gives each trace its clock, if those differ. Where a second column of
// times may only be a remark on its row, such as the time of a gust, it tells instead.
func (p traceFinder) findTraces(out *rules.Plan, chosen *candidate) {
	clocks := p.clocksLike(chosen, out.Roles)
	first := func(c *candidate) *column { return p.columns[c.Parts[0].Column] }
	other := slices.IndexFunc(clocks, func(c *candidate) bool {
		return !slices.EqualFunc(c.Parts, chosen.Parts, func(a, b rules.Part) bool {
			return slices.EqualFunc(p.columns[a.Column].cells, p.columns[b.Column].cells, bytes.Equal)
		})
	})
	if other < 0 || p.options.TimeColumn != "" {
		return
	}
	name := cmp.Or(first(clocks[other]).name, string(first(clocks[other]).first()))
	named := !slices.ContainsFunc(clocks, func(c *candidate) bool { return !p.namedAlike(c, chosen) })
	usable := len(out.Senders) == 0 && chosen.Stateless() && !out.Clock.SinceLast && p.takeTurns(clocks, out.Roles) && !slices.ContainsFunc(clocks, func(c *candidate) bool {
		return !c.course.oneWay() && c.course.n > 1 || c.course.low > chosen.course.high || c.course.high < chosen.course.low
	})
	if !usable || !named && !p.endApart(clocks) {
		p.doubt("several columns such as %q hold times that differ, but one times every channel; to read each with its own, set clock.traces and their roles with --layout", name)
		return
	}
	out.Clock.Parts = nil
	for _, c := range clocks {
		for _, part := range c.Parts {
			out.Roles[part.Column], p.columns[part.Column].why = rules.ClockRole, "it times the channels beside it"
		}
		out.Clock.Parts, out.Traces = append(out.Clock.Parts, c.Parts...), append(out.Traces, rules.Trace{Parts: c.Parts})
	}
	late := slices.IndexFunc(clocks, func(c *candidate) bool {
		return math.Abs(c.course.low-chosen.course.low) > 2*max(c.course.step, chosen.course.step)
	})
	if late >= 0 && chosen.Kind == sample.Elapsed {
		p.doubt("each trace has its own column of times, and they begin at %v s and %v s; if they count from different moments, give --time to use one for all", chosen.course.low, clocks[late].course.low)
	}
}

// clocksLike lists the chosen clock and those spelt like it, in the table's order.
func (p traceFinder) clocksLike(chosen *candidate, roles []rules.Role) (clocks []*candidate) {
	if !p.table || chosen.Parts == nil || slices.ContainsFunc(chosen.Parts, func(part rules.Part) bool { return p.columns[part.Column].extra }) {
		return nil
	}
	low, high := span(chosen)
	for shift := -low; high+shift < len(p.columns); shift++ {
		c := &candidate{Clock: chosen.Clock}
		c.Parts = slices.Clone(c.Parts)
		alike := true
		for i := range c.Parts {
			part := &c.Parts[i]
			model, column := p.columns[part.Column], p.columns[part.Column+shift]
			if unit := column.title.Unit(); part.Kind == rules.CountPart && unit > 0 && model.title.Unit() > 0 && shift != 0 && p.options.TimeUnit == "" {
				part.Unit = unit
			}
			part.Column, part.Style = part.Column+shift, column.style
			alike = alike && (shift == 0 || column.resembles(model))
		}
		beside := high+shift+1 < len(roles) && roles[high+shift+1] <= rules.DormantRole || low+shift > 0 && roles[low+shift-1] == rules.ValueRole && stem(p.columns[low+shift].name) == stem(p.columns[low].name)
		if alike && (shift == 0 || beside && slices.Contains(roles[min(high, high+shift):max(low, low+shift, min(high, high+shift))], rules.ValueRole)) && p.try(c).course.n > 0 {
			clocks = append(clocks, c)
			shift += high - low
		}
	}
	return clocks
}

// span returns the first and the last column of a clock.
func span(c *candidate) (low, high int) {
	low = math.MaxInt
	for _, part := range c.Parts {
		low, high = min(low, part.Column), max(high, part.Column)
	}
	return low, high
}

// resembles reports whether a column holds times as another does.
func (c *column) resembles(clock *column) bool {
	if c.extra || c.stamped() != clock.stamped() || c.numeric() != clock.numeric() {
		return false
	} else if c.stamped() {
		return hasDate(c) == hasDate(clock) && (hasDate(c) || c.title.Has(vocab.TimeWords) || stem(c.name) == stem(clock.name))
	}
	dated := stamp.EpochUnit(clock.run.middle) > 0 && stamp.EpochUnit(c.run.middle) == stamp.EpochUnit(clock.run.middle)
	return stem(c.name) == stem(clock.name) && (c.name != "" || dated) ||
		c.run.oneWay() && (c.title.Has(vocab.TimeWords) && (len(c.title) == len(clock.title) && c.title.Unit() == clock.title.Unit() || min(c.title.Unit(), clock.title.Unit()) > 0) ||
			len(clock.title) == 1 && c.title.EndsIn(" "+clock.title[0]+" ") && c.run.step == clock.run.step)
}

func hasDate(c *column) bool {
	s, _ := stamp.Parse(c.first())
	return s.HasDate
}

// stem leaves out of a name the numbers that tell it from its like.
func stem(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("0123456789 ._#()", r) }), "")
}

// namedAlike reports whether two clocks' names differ only as their traces' do.
func (p traceFinder) namedAlike(a, b *candidate) bool {
	_, highA := span(a)
	_, highB := span(b)
	columnA, columnB := p.columns[highA], p.columns[highB]
	ownWords := func(c, other *column, at int) bool {
		beside := p.columns[min(at+1, len(p.columns)-1)]
		own := slices.DeleteFunc(slices.Clone(c.title), func(word string) bool { return slices.Contains(other.title, word) })
		return beside.name == "" || len(own) > 0 && !slices.ContainsFunc(own, func(word string) bool { return len(word) > 1 && !slices.Contains(beside.title, word) })
	}
	return stem(columnA.name) == stem(columnB.name) || ownWords(columnA, columnB, highA) && ownWords(columnB, columnA, highB)
}

// takeTurns reports whether clocks and their channels alternate, with none left over.
func (p traceFinder) takeTurns(clocks []*candidate, roles []rules.Role) bool {
	low, _ := span(clocks[0])
	_, high := span(clocks[len(clocks)-1])
	return slices.Contains(roles[:low], rules.ValueRole) != slices.Contains(roles[high+1:], rules.ValueRole)
}

// endApart reports whether the traces cannot share their rows: each clock rises from
// the first row, and some end with their readings before the table does.
func (p traceFinder) endApart(clocks []*candidate) (apart bool) {
	for _, c := range clocks {
		_, high := span(c)
		run := c.course
		if high+1 == len(p.columns) || run.n < 16 || run.Falls > 0 || !run.restless() || p.columns[high+1].numbers > run.n || slices.ContainsFunc(c.times[:run.n], math.IsNaN) {
			return false
		}
		apart = apart || run.n != clocks[0].course.n
	}
	return apart
}

// nameTraces gives a channel whose name says nothing the one that stands over its clock.
func nameTraces(plan *rules.Plan, header []string) {
	for _, trace := range plan.Traces {
		clock := trace.Parts[len(trace.Parts)-1].Column
		if at := clock + 1; at < len(plan.Names) && plan.Roles[at] == rules.ValueRole && plan.Names[at] == "" && clock < len(header) && header[clock] != "" && !vocab.TitleOf(header[clock]).NamesClock() {
			plan.Names[at], plan.Names[clock] = header[clock], header[clock]+" time"
		}
	}
}
