package decode

import (
	"bytes"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/audit"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
)

// auditedCells bounds the work of an audit.
const auditedCells = 32 << 10

// rehearsal reads a sample with a layout, only to see what becomes of each line.
type rehearsal struct {
	rowMaker
	audit.Sample
	noted int // cells
}

// doubts returns those that have not been told. Whole says that the lines reach the stream's end.
func (a *auditor) doubts(o *Options, later []scan.Line, whole bool) []string {
	found, in := &a.found, &a.in
	r := &rehearsal{rowMaker: rowMaker{options: *o, missing: o.Missing, dst: new(sample.Batch)}}
	s := syntax.Named(found.Format)
	r.Sample = audit.Sample{
		Layout: found.Layout, Heading: slices.Clone(in.Lines[:found.Start]), Header: found.Header, Whole: whole, Profiled: found.Profiled, Listed: found.Listed,
		Timed: o.TimeColumn != "" || o.Rated, Named: o.Names != nil, Missing: MissingNumbers(found.Layout.Missing),
		Prose: found.Layout.Prefixed || s != nil && !s.Literal && s.Format != "influx",
	}
	trial := *found
	trial.Reader = rules.Compile(found.Layout)
	trial.Plan.Clock = found.Plan.Clock
	r.install(&trial, in.Lines[min(found.Start, len(in.Lines)-1)])
	r.onTrace = r.noteCells
	r.parser.Dropped = func(f syntax.Field) {
		if len(r.Dropped) < auditedCells {
			r.Dropped = append(r.Dropped, audit.Cell{Name: string(f.Name), Text: bytes.Clone(f.Text)})
		}
	}
	r.parser.State, r.parser.Emit = &r.state.Syntax, func() {
		r.takeRecord()
		r.noteFields()
	}
	r.Heading = slices.DeleteFunc(r.Heading, func(l scan.Line) bool {
		return r.takeNote(l.Text) && (found.Header > 0 || found.Habits.Dated)
	})
	for _, l := range spread(slices.Concat(in.Lines[found.Start:], later), auditedCells/max(1, len(found.Layout.Columns))) {
		if r.noted > auditedCells && len(r.Records) >= 64 {
			r.Whole = false
			break
		}
		before := len(r.Records)
		if r.rehearse(l); r.noted <= auditedCells && !slices.ContainsFunc(r.Records[before:], func(made audit.Record) bool { return made.Cells != nil }) {
			r.Asides = append(r.Asides, l)
		}
	}
	for _, c := range r.state.Names.Channels {
		r.Channels = append(r.Channels, c.Name)
	}
	return r.Doubts(&a.told)
}

// spread keeps about so many lines: the first, and runs of the others up to the last.
func spread(lines []scan.Line, most int) []scan.Line {
	if len(lines) <= most || most < 4*windowLines {
		return lines
	}
	head, kept := most/2, most/2/windowLines
	out := slices.Clone(lines[:head])
	for run := 1; run <= kept; run++ {
		end := head + (len(lines)-head)*run/kept
		out = append(out, lines[end-windowLines:end]...)
	}
	return out
}

func (r *rehearsal) rehearse(l scan.Line) {
	r.state.Rows.begin()
	before := len(r.Records)
	switch reason, p := r.read(l), &r.state.reader.Plan; {
	case r.state.reader.Table != nil && reason == "" && len(r.state.Rows.values) > 0 && p.Traces == nil:
		r.noteCells(l)
	case reason == totalsRow, reason == "" && (len(r.Records) > before || r.state.reader.Table != nil || r.state.reader.IsNote(l.Text)) || len(l.Text) == 0:
	case len(r.Records) < 64 && !slices.ContainsFunc(r.Records, func(made audit.Record) bool { return len(made.Values) > 0 }):
		r.Heading = append(r.Heading, l)
	case len(r.Records) == before:
		r.Records = append(r.Records, audit.Record{Line: l, Time: math.NaN()})
	}
}

func (r *rehearsal) noteCells(l scan.Line) {
	p := &r.state.reader.Plan
	cells := make([]audit.Cell, len(r.cells))
	for i, text := range r.cells {
		cells[i] = audit.Cell{Name: p.Names[i], Text: text, Role: rules.Roles[p.Roles[i]]}
	}
	r.note(l, cells)
}

func (r *rehearsal) noteFields() {
	p, roles := &r.parser, r.state.reader.Plan.Roles
	keep := func(text []byte) []byte { // the parser's own bytes last only until the next record
		if scan.Offset(p.Line.Text, text) >= 0 {
			return text
		}
		return bytes.Clone(text)
	}
	cells := []audit.Cell{{Text: keep(p.Lead.Stamp), Role: rules.Roles[roles[syntax.StampColumn]]}, {Text: keep(p.Lead.Tag), Role: rules.Roles[roles[syntax.TagColumn]]}}
	for _, f := range p.Fields {
		role, _ := r.state.reader.RoleOf(f.Name)
		cells = append(cells, audit.Cell{Name: r.state.reader.Intern(f.Name), Text: keep(f.Text), Role: rules.Roles[role]})
	}
	if r.noted <= auditedCells || len(r.Records) < 64 {
		r.note(p.Line, cells)
	}
}

func (r *rehearsal) note(l scan.Line, cells []audit.Cell) {
	rows := &r.state.Rows
	record := audit.Record{Line: l, Cells: cells, Time: math.NaN(), Channels: slices.Clone(rows.channels), Values: slices.Clone(rows.values)}
	if rows.Row.Clock != sample.NoClock {
		record.Time = rows.Row.Time
	}
	r.Records, r.noted = append(r.Records, record), r.noted+len(cells)
}
