package detect

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/profiles"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

// findProfile looks for a maker's mark in the first lines, or in the middle if each record bears it.
func (e *Evidence) findProfile() *profiles.Profile {
	const markLines = 4
	for _, l := range e.Lines[:min(len(e.Lines), markLines)] {
		if p := profiles.Find(scan.Clip(l.Text, scan.KeptBytes)); p != nil && (!e.Options.Forced() || e.Options.Format == p.Syntax) {
			return p
		}
	}
	middle := e.Lines[len(e.Lines)/2:]
	for _, l := range middle[:min(len(middle), markLines)] {
		if p := profiles.Find(scan.Clip(l.Text, scan.KeptBytes)); p != nil && p.Habits.Captures != nil && !e.Options.Forced() {
			return p
		}
	}
	return nil
}

func (e *Evidence) rulesOut(p *profiles.Profile) bool {
	return p.Unless != nil && slices.ContainsFunc(e.Lines, func(l scan.Line) bool { return p.Unless.Match(scan.Clip(l.Text, scan.KeptBytes)) })
}

// detectAs detects what a profile leaves out. One with a separator leaves out nothing.
func (e *Evidence) detectAs(profile *profiles.Profile) (*Finding, error) {
	narrowed, o := *e, *e.Options
	narrowed.Options, narrowed.profile, narrowed.listed, o.Format = &o, profile, listedIn(e.Lines, profile), profile.Syntax
	if profile.Clock.Minutes {
		o.TimeUnit = cmp.Or(o.TimeUnit, "s")
	}
	if o.DateOrder = cmp.Or(o.DateOrder, profile.Clock.DateOrder); profile.Syntax != layout.Table {
		habits := profile.Habits
		habits.Dated = e.records().datesBlocks()
		marked := slices.DeleteFunc(slices.Clone(e.Lines), func(l scan.Line) bool { return !profile.Match.Match(scan.Clip(l.Text, scan.KeptBytes)) })
		if habits.Captures != nil && len(marked)*8 < len(e.Lines) { // each record would bear the mark, so only a heading does
			return e.thinned().weigh()
		}
		for _, l := range slices.Concat(e.Lines, e.Later) {
			if profile.Declares == nil {
				break
			} else if m := profile.Declares.FindSubmatch(l.Text); m != nil {
				habits.Tables = append(habits.Tables, layout.Turn{Header: texts(syntax.TurnCells(habits.Separator[0], slices.Concat(m[1:]...))), Tagged: true})
			}
		}
		return narrowed.records().recordLayout(syntax.Named(profile.Syntax), habits)
	} else if profile.Separator != "" {
		l := profile.Layout
		l.Columns, l.Encoding, l.Why = slices.Clone(l.Columns), o.Encoding, nil
		if l.Missing = nil; len(o.Names) > 0 {
			l.Columns[len(l.Columns)-1].Name = o.Names[0]
		}
		found, _ := narrowed.fitter().fit(narrowed.conclude(&l).Layout) // a misfit is detected like any other text
		return found, nil
	}
	notes := rules.Reader{Notes: syntax.CompilePatterns(profile.Notes)}
	isNote := func(l scan.Line) bool { return notes.IsNote(l.Text) }
	narrowed.Lines, narrowed.Later = slices.DeleteFunc(slices.Clone(e.Lines), isNote), slices.DeleteFunc(slices.Clone(e.Later), isNote)
	if len(narrowed.Lines) == 0 {
		return nil, nil
	}
	found, err := narrowed.weigh()
	if found != nil && found.Table != nil {
		first := narrowed.Lines[min(found.Start, len(narrowed.Lines)-1)].Number
		found.Start = slices.IndexFunc(e.Lines, func(l scan.Line) bool { return l.Number == first })
	}
	return found, err
}

func listedIn(lines []scan.Line, p *profiles.Profile) []profiles.Listed {
	if p == nil || p.Names == nil {
		return nil
	}
	var text []byte
	for _, l := range lines {
		text = append(append(text, l.Text...), '\n')
	}
	return p.List(text)
}

// list puts the names that a maker's heading lists over a table's last columns, if they are not too many.
func (h *heading) list(listed []profiles.Listed, width int) {
	if len(listed) > width || h.end == 0 {
		return
	}
	*h = heading{names: make([]string, width-len(listed)), units: make([]string, width-len(listed)), at: h.end - 1, end: h.end, listed: true}
	for _, c := range listed {
		h.names, h.units = append(h.names, c.Name), append(h.units, c.Unit)
	}
	h.raw = slices.Clone(h.names)
}

// applyProfile gives columns what the profile says of those of their name, or of their place.
func (e *Evidence) applyProfile(columns []*column) {
	p := e.profile
	if p == nil {
		return
	}
	place, names := -1, e.listed
	for _, c := range columns {
		at := slices.IndexFunc(p.Columns, func(known layout.Column) bool {
			return cmp.Or(known.From, known.Name) == c.name || c.prefix != "" && known.Prefix == c.prefix
		})
		if p.Repeat {
			if place++; bytes.Equal(c.first(), columns[0].first()) {
				place = 0
			}
			if at = place % len(p.Columns); p.Columns[at].Role == layout.Channel && len(names) > 0 {
				c.name, names = names[0].Name, names[1:]
			}
		}
		if at >= 0 && (p.Columns[at].Role != layout.Time || e.Options.TimeColumn == "") {
			c.given, c.why = &p.Columns[at], "so it is in "+p.Name
		}
	}
}

// givenClock returns the first column that the profile calls the time, if it is filled.
func (p clockChooser) givenClock() (chosen *candidate) {
	for i, c := range p.columns {
		if c.given == nil || c.given.Role != layout.Time {
			continue
		}
		if p.timely[i] = true; chosen == nil && c.filled() > 0 {
			kind := map[bool]layout.Kind{true: layout.Calendar}[strings.ContainsAny(c.given.Format, "yY")]
			chosen = p.try(&candidate{Clock: rules.ClockOf(layout.Clock{Kind: kind}, []rules.Part{rules.PartOf(*c.given, i, c.style)})})
			if chosen.course.n*2 < c.filled() { // the maker's other spellings are left to detection
				chosen, c.given, p.timely[i] = nil, nil, false
			}
		}
	}
	return chosen
}
