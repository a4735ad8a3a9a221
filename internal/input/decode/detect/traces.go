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
	"github.com/lagtop/lagtop/internal/text"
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
	all := func(holds func(c, chosen *candidate) bool) bool {
		return !slices.ContainsFunc(clocks, func(c *candidate) bool { return c.Parts[0].Column != chosen.Parts[0].Column && !holds(c, chosen) })
	}
	usable := len(out.Senders) == 0 && out.Clock.Stateless() && p.takeTurns(clocks, out.Roles) && all(p.runsLike)
	if own := usable && (all(p.sameName) || p.endApart(clocks) || chosen.Kind == sample.Calendar && all(p.namedByTrace) && all(outOfStep)); !own {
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
		return math.Abs(c.course.low-chosen.course.low) > 2*max(c.course.step, chosen.course.step) && (chosen.Kind == sample.Elapsed || !outOfStep(c, chosen))
	})
	if late >= 0 {
		p.doubt("each trace has its own column of times, and they begin %s apart; if they only count from different moments, give --time to use one for all",
			text.Seconds(math.Abs(clocks[late].course.low-chosen.course.low)))
	}
}

// runsLike reports whether a column could time a trace as the chosen clock does: in its zone and
// order of dates, over much the same span, and with no more halts or steps back.
func (p traceFinder) runsLike(c, chosen *candidate) bool {
	_, high := span(c)
	_, model := span(chosen)
	run, usual := c.course, chosen.course
	spans := (run.high - run.low) / (usual.high - usual.low)
	unfinished := high+1 < len(p.columns) && slices.ContainsFunc(c.times[:max(0, run.n-run.n/8)], math.IsNaN)
	return run.n*10 >= p.columns[high].filled()*9 && !unfinished && run.low <= usual.high && run.high >= usual.low && spans < 50 && (spans > 1.0/50 || run.n*50 < usual.n) &&
		min(run.Rises, run.Falls) <= min(usual.Rises, usual.Falls) && run.Moves()*usual.n*2 >= usual.Moves()*(run.n-1) &&
		(!chosen.Zoned || p.columns[high].name == p.columns[model].name)
}

// outOfStep reports whether two clocks differ by more than an offset, or the time within a row's interval.
func outOfStep(c, chosen *candidate) bool {
	var gaps []float64
	for row, t := range c.times {
		gaps = append(gaps, t-chosen.times[row])
	}
	run := CourseOf(gaps)
	return c.course.n != chosen.course.n || run.high-run.low > 2*chosen.course.step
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
			if unit := cmp.Or(vocab.TitleOf(column.unit).Unit(), column.title.Unit()); part.Kind == rules.CountPart && unit > 0 && shift != 0 && p.options.TimeUnit == "" {
				part.Unit = unit
			}
			part.Column, part.Style = part.Column+shift, column.style
			alike = alike && (shift == 0 || column.resembles(model))
		}
		beside := high+shift+1 < len(roles) && roles[high+shift+1] <= rules.DormantRole || low+shift > 0 && roles[low+shift-1] == rules.ValueRole && stem(p.columns[low+shift].name) == stem(p.columns[low].name)
		parted := low+shift > high && slices.Contains(roles[high:low+shift], rules.ValueRole) || high+shift < low && slices.Contains(roles[high+shift:low], rules.ValueRole)
		if !alike || shift != 0 && (!beside || !parted) {
			continue
		}
		// One that seldom changes, such as the end of a series, is a remark unless it has the clock's name.
		if run := p.try(c).course; run.n > 0 && (run.Moves()*8 >= run.n || p.columns[high+shift].name == p.columns[high].name) {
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
	timed := c.title.Has(vocab.TimeWords) && (len(c.title) == len(clock.title) && c.title.Unit() == clock.title.Unit() || min(c.title.Unit(), clock.title.Unit()) > 0)
	suffixed := len(clock.title) == 1 && c.title.EndsIn(" "+clock.title[0]+" ") && c.run.step == clock.run.step
	return c.name == clock.name && c.name != "" || c.heading == clock.heading && c.heading != "" && c.run.oneWay() || c.run.oneWay() && (timed || suffixed || stem(c.name) == stem(clock.name) && (c.name != "" || dated))
}

func hasDate(c *column) bool {
	s, _ := stamp.Parse(c.first())
	return s.HasDate
}

// stem leaves out of a name the numbers that tell it from its like.
func stem(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("0123456789 ._#()", r) }), " ")
}

// sameName reports whether two clocks' names differ only in a number, or a letter.
func (p traceFinder) sameName(a, b *candidate) bool {
	words := func(c *candidate) vocab.Title {
		_, high := span(c)
		title := vocab.TitleOf(stem(cmp.Or(p.columns[high].heading, p.columns[high].name)))
		return slices.DeleteFunc(title, func(word string) bool {
			return len(title) > 1 && (len(word) == 1 && word != "t" || vocab.SecondsIn(word) > 0)
		})
	}
	return len(words(a)) > 0 && slices.Equal(words(a), words(b))
}

// namedByTrace reports whether the words that tell two clocks apart are those of the channels beside them, if any have names.
func (p traceFinder) namedByTrace(a, b *candidate) bool {
	ownWords := func(c, other *candidate) bool {
		_, at := span(c)
		_, rival := span(other)
		beside := p.columns[min(at+1, len(p.columns)-1)]
		return beside.name == "" || !slices.ContainsFunc(p.columns[at].title, func(word string) bool {
			return !slices.Contains(p.columns[rival].title, word) && !slices.Contains(beside.title, word)
		})
	}
	return ownWords(a, b) && ownWords(b, a)
}

// takeTurns reports whether clocks and their channels alternate, with no channel or stamp left over.
func (p traceFinder) takeTurns(clocks []*candidate, roles []rules.Role) bool {
	low, _ := span(clocks[0])
	_, high := span(clocks[len(clocks)-1])
	for i, c := range p.columns[:len(roles)-1] {
		used := slices.ContainsFunc(clocks, func(c *candidate) bool { low, high := span(c); return low <= i && i <= high })
		if !used && c.stamped() && i > low && roles[i-1] == rules.ValueRole && roles[i+1] == rules.ValueRole {
			return false
		}
	}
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

// nameTraces gives each channel that has no name the one that stands over its times, if several have times of their own.
func (p traceFinder) nameTraces(plan *rules.Plan) {
	var clocks []int
	for i, c := range p.columns[:len(p.columns)-1] {
		if (plan.Roles[i] == rules.ClockRole || p.timely[i] || c.stamped()) && plan.Roles[i+1] == rules.ValueRole && plan.Names[i+1] == "" && c.name != "" && !c.extra && !c.title.NamesClock() {
			clocks = append(clocks, i)
		}
	}
	for _, i := range clocks {
		if len(clocks) > 1 {
			plan.Names[i], plan.Names[i+1] = plan.Names[i]+" time", plan.Names[i]
		}
	}
}
