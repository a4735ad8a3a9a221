package detect

import (
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

// tally counts names, and keeps the order in which they came.
type tally struct {
	order  []string
	counts map[string]int
}

func (t *tally) add(name []byte) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	name = scan.Clip(name, scan.MaxName)
	if t.counts[string(name)] > 0 {
		t.counts[string(name)]++
	} else if len(t.order) < 4*scan.MaxChannels {
		t.order = append(t.order, string(name))
		t.counts[string(name)] = 1
	}
}

func (t *tally) seen(times int) []string {
	return slices.DeleteFunc(slices.Clone(t.order), func(name string) bool { return t.counts[name] < times })
}

// sightings is how often a name must occur in the sample to be a channel.
func (e recordFinder) sightings(s *syntax.Syntax, records int) int {
	switch {
	case s.Prose && e.Least == 1:
		return min(ProseSightings, (records+2)/3)
	case s.Prose:
		return max(ProseSightings, e.Least/2)
	}
	return min(2, (records+1)/2)
}

// scoreSyntax returns how many bytes of the sample a syntax explains, and how
// many it would if every label recurred.
func (e recordFinder) scoreSyntax(s *syntax.Syntax) (score, possible int) {
	type parsed struct {
		name string // the commonest so far of those on the line
		size int
	}
	var names tally
	var lines []parsed
	var current parsed
	var name []byte
	p := syntax.Parser{State: &syntax.State{}, Guessing: !e.Options.Forced()}
	p.Emit = func() {
		for _, f := range p.Fields {
			if number.Read(f.Text, number.Either).Kind.HasValue() {
				name = scan.Clip(append(append(name[:0], p.Lead.Tag...), f.Name...), scan.MaxName)
				if names.add(name); names.counts[string(name)] > names.counts[current.name] {
					current.name = string(name)
				}
			}
		}
	}
	for _, l := range e.Lines {
		current.name = ""
		if size := p.Run(s, l.Text); size > 0 && (current.name != "" || !s.Prose) {
			lines, possible = append(lines, parsed{current.name, size}), possible+size
		}
	}
	agreeing := 0
	for _, l := range lines {
		if !s.Prose || names.counts[l.name] >= e.sightings(s, len(e.Lines)) {
			score, agreeing = score+l.size, agreeing+1
		}
	}
	// One line of a strict format is proof enough, unless it is to unseat another.
	if len(names.order) == 0 || agreeing < e.Least && (s.Prose || e.Least > 3) {
		return 0, possible
	}
	return score, possible
}

// recordLayout judges the roles of the keys in the sample.
func (e recordFinder) recordLayout(s *syntax.Syntax, known layout.Habits) (*Finding, error) {
	var doubt string
	if s.Prose {
		known.Dashed, doubt = e.dashesLabels()
	}
	sampled := e.sampleRecords(s, syntax.HabitsOf(known))
	if len(sampled.records) == 0 { // read as one document, a line may prove broken
		return nil, nil
	}
	pl := &planner{sheet{options: e.Options, sight: e.Sight, usual: number.Either, tagged: !s.Prose, columns: sampled.columns(), rows: len(sampled.records), arrivals: sampled.arrivals}}
	if sampled.cut {
		pl.sight = min(pl.sight, Head)
	}
	if e.applyProfile(pl.columns); doubt != "" {
		pl.doubt("%s", doubt)
	}
	for _, c := range pl.columns {
		c.examine()
	}
	var measured []*column
	if s.Literal && e.Options.TimeColumn == "" {
		pl.columns, measured = pl.columns[:syntax.LeadColumns], pl.columns[syntax.LeadColumns:]
	}
	plan, err := pl.plan()
	if err != nil {
		return nil, err
	}
	for _, c := range measured {
		plan.Names, plan.Roles, plan.Styles = append(plan.Names, c.name), append(plan.Roles, rules.ValueRole), append(plan.Styles, number.Point)
		pl.columns, c.why = append(pl.columns, c), "in this syntax, every name is a measurement's"
	}
	// A few records cannot show whether "t" is a time or a temperature.
	if e.Sight == Glimpse && e.Least > 1 && pl.rows < runLines && plan.Clock.Parts == nil &&
		slices.ContainsFunc(pl.columns, func(c *column) bool { return c.numeric() && (c.name == "t" || c.title.Is(" ms us sec seconds ")) }) {
		return nil, nil
	}
	if parts := plan.Clock.Parts; parts != nil && (s.Prose || known.Dated || known.Patterns != nil || known.Captures != nil || pl.columns[parts[0].Column].name == "bt") { // the time may have a line to itself, or be SenML's base
		plan.Clock.Sparse = pl.columns[parts[0].Column].filled()*3 < pl.rows*2 || known.Dated && !s.Prose || s.Format == "json"
	}
	if plan.Clock.Sparse && s.Format != "json" && s.Format != syntax.TablesFormat && !s.Literal {
		first := slices.MinFunc(plan.Clock.Parts, func(a, b rules.Part) int { return a.Column - b.Column })
		known.Opener = pl.findOpener(sampled.records, pl.columns[first.Column])
	}
	l := pl.describe(plan, s.Format)
	l.Habits = known
	if found := e.conclude(l); e.admitRecords(found, s, sampled) {
		return found, nil
	}
	return nil, nil
}

// admitRecords lists the channels that the sample vouches for, and reports false
// if it is too soon to tell.
func (e recordFinder) admitRecords(found *Finding, s *syntax.Syntax, sampled *recordSample) bool {
	var names tally
	var cells [][]byte
	for _, r := range sampled.records {
		cells = found.Gather(cells, r.lead, r.fields)
		prefix := found.Plan.Prefix(nil, cells)
		for _, f := range r.fields {
			if role, style := found.RoleOf(f.Name); role <= rules.DormantRole && number.Read(f.Text, style).Kind.HasValue() {
				name := found.Plan.ChannelName(prefix, f.Name, role == rules.ValueRole && found.IsValue(f.Name))
				if names.add(name); f.Wraps > 0 {
					found.Wraps = rules.With(found.Wraps, string(name), f.Wraps)
				}
			}
		}
	}
	sightings, early := e.sightings(s, len(sampled.records)), s.Prose && e.Sight == Glimpse
	if found.Admit, found.Shown = names.seen(sightings), sampled.shown; early && len(found.Admit) == 0 {
		return false
	} else if early && len(sampled.records) < 64 { // the last round of lines may be under way
		found.Admit = names.seen(sightings - 1)
	}
	return true
}

// ProseSightings is how often a label in free text must be seen before it
// is a channel.
const ProseSightings = 3
