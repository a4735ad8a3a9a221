package decode

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
)

// admit makes channels of the names that the sample vouches for.
func (d *rowMaker) admit(l *detect.Finding) {
	for _, name := range l.Admit {
		if l.Table != nil {
			name = string(l.Table.InBlock([]byte(name)))
		}
		d.state.Names.add(sample.Channel{Name: name, Wraps: l.Wraps[name], Held: l.Plan.Held})
	}
	d.state.Syntax.Learn(&l.Shown, d.options.hints().Forced())
}

// readRecords reads a line of a format that names its values, or returns why
// it cannot.
func (d *rowMaker) readRecords(l scan.Line) (reason string) {
	p, s := &d.parser, syntax.Named(d.state.reader.Format)
	if p.Emit == nil {
		p.State, p.Emit = &d.state.Syntax, d.takeRecord
	}
	p.Line, p.Known, d.prose, d.taken = l, d.state.reader.Habits, s.Prose, false
	switch size := p.Run(s, l.Text); {
	case d.taken:
		return ""
	case p.Problem != "":
		return p.Problem
	case size == 0 && s.Prose:
		return "no labelled numbers"
	case size == 0:
		return "not a line of " + s.Format
	case d.unnamed > 0:
		return nameNotAdmitted
	}
	return "no numbers"
}

// slot remembers a field of the last record. The next usually has the same one
// in the same place, which saves looking its name up.
type slot struct {
	reader      *rules.Reader
	key, prefix string
	role        rules.Role
	style       number.Style
	channel     int32 // or -1
}

func (d *rowMaker) takeRecord() {
	s, p := &d.state, &d.parser
	plan := &s.reader.Plan
	d.cells = s.reader.Gather(d.cells, p.Lead, p.Fields)
	onlyTime := plan.Clock.Sparse && slices.ContainsFunc(plan.Clock.Parts, func(part rules.Part) bool { return len(d.cells[part.Column]) > 0 })
	opener := s.reader.Habits.Opener
	if opener != "" && len(p.Fields) > 0 && string(p.Fields[0].Name) == opener {
		d.closeRow()
		plan.Clock.Forget()
	}
	plan.Clock.Recall(d.cells, len(plan.Clock.Parts))
	at, ok := plan.Clock.Next(d.cells, d.options.Zone, s.Ledger.warn)
	if !ok {
		at = math.NaN()
	} else if row := &s.Rows.Row; opener != "" && onlyTime && !math.IsNaN(at) && row.Clock == sample.NoClock { // the block so far
		row.Time, row.Clock = at, plan.Clock.Kind
	}
	d.name = plan.Prefix(d.name[:0], d.cells)
	prefix := len(d.name)
	s.Rows.begin()
	for i, f := range p.Fields {
		if i == len(d.slots) {
			d.slots = append(d.slots, slot{})
		}
		known := &d.slots[i]
		if known.reader != s.reader || known.key != string(f.Name) {
			known.reader, known.key, known.channel = s.reader, s.reader.Intern(f.Name), -1
			known.role, known.style = s.reader.RoleOf(f.Name)
		}
		if known.role > rules.DormantRole {
			continue
		}
		cell := d.missing.read(f.Text, known.style)
		if known.channel >= 0 && cell.Kind == number.Plain && known.prefix == string(d.name[:prefix]) {
			d.addValue(known.channel, cell, f)
			continue
		}
		if cell.Unit != nil && plan.Units != nil {
			column, _ := s.reader.Column(f.Name)
			cell = plan.Units[column].Apply(cell, nil)
		}
		d.name = plan.ChannelName(d.name[:prefix], f.Name, known.role == rules.ValueRole && s.reader.IsValue(f.Name))
		channel, exists := s.Names.find(d.name)
		switch {
		case exists && cell.Kind == number.Text:
			s.Ledger.badCell(p.Line, string(d.name), f.Text)
			fallthrough
		case exists:
			name := s.Names.Channels[channel].Name
			known.channel, known.prefix = channel, name[:min(prefix, len(name))]
			d.addValue(channel, cell, f)
		case cell.Kind.HasValue():
			if told := detect.LateColumn(s.reader, f.Name, cell.Value); told != nil {
				known.role = rules.IgnoredRole
				s.Ledger.warn(told...)
			} else {
				d.addNamed(d.name, cell, f, d.prose)
			}
		}
	}
	d.taken = d.taken || len(s.Rows.values) > 0 || onlyTime || len(p.Fields) == 0 && (s.reader.Format == "nmea" || s.reader.Format == syntax.TablesFormat || d.prose)
	d.commit(plan.Clock.Row(at, p.Line), false)
}
