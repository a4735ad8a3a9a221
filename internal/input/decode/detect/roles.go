package detect

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/text"
)

// Sight says how much of a stream a sample shows.
type Sight uint8

const (
	Glimpse Sight = iota // a few lines of a live stream
	Head                 // a full sample of its beginning
	Whole                // all of it, or samples from end to end
)

// planner judges the roles of a sheet's columns.
type planner struct{ sheet }

// The jobs that it shares out: to read columns as clocks, to choose among
// those, and to find the columns that name senders.
type (
	clockReader  struct{ *sheet }
	clockChooser struct{ *sheet }
	senderFinder struct{ *sheet }
)

func (s *sheet) reader() clockReader   { return clockReader{s} }
func (s *sheet) chooser() clockChooser { return clockChooser{s} }
func (s *sheet) senders() senderFinder { return senderFinder{s} }

// sheet is a sample in columns, and what has been learnt of it so far.
type sheet struct {
	options    *Hints
	columns    []*column
	rows       int
	arrivals   []float64 // of the first rows
	sight      Sight
	table      bool
	tagged     bool         // a line's tag is part of its names even if it is the only one
	usual      number.Style // the style to assume without evidence
	timely     []bool       // by column: it tells the time
	statedStep float64      // the time between rows, if the heading gives it
	orderWhy   string       // the reason for the order of dates, if they need one
	warnings   []string
}

func (p *planner) plan() (rules.Plan, error) {
	if c := chooseStyles(p.columns, p.usual); c != nil && c.numeric() {
		p.warnOfMark(c)
	}
	p.timely = make([]bool, len(p.columns))
	chosen, err := p.chooser().findClock()
	if err != nil {
		return rules.Plan{}, err
	}
	if chosen.doubt != "" {
		p.warnings = append(p.warnings, chosen.doubt)
	}
	out := rules.Plan{Clock: chosen.Clock}
	for i, c := range p.columns {
		out.Names, out.Styles = append(out.Names, c.name), append(out.Styles, c.style)
		role, why := p.roleOf(i)
		if out.Roles = append(out.Roles, role); c.given == nil || c.given.Role == layout.Time {
			c.why = why
		}
	}
	for _, part := range chosen.Parts {
		out.Roles[part.Column], p.columns[part.Column].why = rules.ClockRole, p.describeTimes(chosen)
		out.Held = out.Held || p.columns[part.Column].title.Is(" lastchanged ")
	}
	p.findUnits(&out)
	p.senders().findSenders(&out, chosen.times)
	p.findBytes(&out)
	out.Held = out.Held || p.logsEdges(&out, chosen.course)
	p.chooser().judgeCourse(&out, chosen)
	if (traceFinder{&p.sheet}).findTraces(&out, chosen); chosen.rival != "" && out.Traces == nil {
		p.doubt("%q is the clock, though %q could be and differs; to use that, give --time", p.columns[chosen.Parts[0].Column].name, chosen.rival)
	}
	return out, nil
}

func (p *planner) roleOf(i int) (rules.Role, string) {
	c := p.columns[i]
	switch {
	case c.given != nil && c.given.Role != layout.Time:
		return rules.RoleIn(*c.given), ""
	case c.extra:
		return rules.IgnoredRole, "a setting"
	case p.timely[i], c.stamped(), c.numeric() && (c.title.Only(vocab.DateWords) || c.title.Has(" time ") && c.title.NamesClock() && c.run.within(0, 0) && p.sight == Whole):
		return rules.IgnoredRole, "a time, but not the clock"
	case c.title.NamesIdentifier() && !c.varies():
		return rules.IgnoredRole, "named as an identifier"
	case p.numbersRows(i):
		return rules.IgnoredRole, "it numbers the rows"
	case c.measured():
		return rules.ValueRole, c.describeValues()
	case c.hex && c.run.n > 0:
		return rules.IgnoredRole, "hexadecimal codes, unless hex is set"
	case c.numbers > 0:
		return map[bool]rules.Role{true: rules.DormantRole, false: rules.IgnoredRole}[c.states == 0 && c.distinct()-c.numbers <= 3], "mostly text"
	case c.states == 0 && c.distinct() <= 3:
		return rules.DormantRole, c.describeValues()
	}
	return rules.IgnoredRole, c.describeValues()
}

func (p *planner) describeTimes(c *candidate) string {
	why := "its name or its spelling says so"
	if p.options.TimeColumn != "" {
		why = "given by --time"
	}
	if c.course.Moves() > 0 {
		why += fmt.Sprintf(", and it mostly steps by %s", text.Seconds(c.course.step))
	}
	return why
}

// logsEdges reports whether the rows are a logic analyser's: at uneven times, and
// each with a change in some channel of 0 and 1.
func (p *planner) logsEdges(out *rules.Plan, times course) bool {
	if !p.table || len(out.Senders) > 0 || times.n < 16 || times.even > 0.7 {
		return false
	}
	changed := make([]bool, p.rows)
	for i, c := range p.columns {
		for row := 0; row < p.rows && out.Roles[i] == rules.ValueRole; row++ {
			if v := c.values[row]; v != 0 && v != 1 {
				return false
			}
			changed[row] = changed[row] || row == 0 || c.values[row] != c.values[row-1]
		}
	}
	// The first rows are the only ones sure to follow one another.
	return !slices.Contains(changed[:max(0, len(p.arrivals)-1)], false)
}

// numbersRows reports whether a column is a row number, by name and by values.
func (p *planner) numbersRows(i int) bool {
	c := p.columns[i]
	unnamed := p.table && i == 0 && (c.name == "#" || c.name == "X" || c.name == "...1" || c.name == "" && len(p.columns) > 1 && p.columns[1].name != "")
	named := c.title.Is(vocab.CounterWords)
	// Loggers number their rows before the time, under any name or none.
	beforeTime := p.table && i == 0 && len(p.timely) > 1 && p.timely[1]
	hinted := beforeTime || c.title.Only(vocab.CounterWords+"loop data point pt ndx nseq ") && !c.title.Is(" loop data ")
	if !c.numeric() || !unnamed && !named && !hinted {
		return false
	}
	run := c.run
	switch {
	case !run.whole:
		return false
	case !unnamed && !named:
		return run.n >= 8 && run.rising() && run.restless() && run.even > 0.9 && (run.step == 1 || c.title.Only(vocab.CounterWords+"loop ") && c.title.Has(" iteration sample record scan frame seq sequence "))
	case unnamed && c.name != "X" && (run.Moves() > 0 || run.n < 3), c.title.Is(" index seq sample record rownames unnamed0 ") && run.n < 3:
		return true
	case c.title.Is(" sample ") && i == 0:
		return run.rising()
	}
	return run.oneWay() && run.restless() && run.even > 0.6 && (run.step == 1 || !c.title.Is(" x i n count counter cnt step ticks "))
}
