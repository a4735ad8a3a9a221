package decode

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// bindColumns makes a channel of each column of values.
func (d *rowMaker) bindColumns() { d.bind(false) }

// bind leaves every column unbound if its channels are made in another order.
func (d *rowMaker) bind(none bool) {
	t, p := d.state.reader.Table, &d.state.reader.Plan
	t.Channels = slices.Repeat([]int32{-1}, t.Width)
	for i, role := range p.Roles[:t.Width] {
		if role != rules.ValueRole || p.Usual == "" && len(p.Senders) > 0 && !t.Prefixed || none || t.Noted && t.Block == "" {
			continue
		}
		if channel, ok := d.state.Names.add(sample.Channel{Name: string(t.InBlock([]byte(p.Names[i]))), Held: p.Held}); ok {
			t.Channels[i] = channel
		}
	}
}

// readRow reads a line of a table, or returns why it cannot.
func (d *rowMaker) readRow(l scan.Line) (reason string) {
	s := &d.state
	t, p := s.reader.Table, &s.reader.Plan
	cells, lead := t.Split(d.cells[:0], l.Text)
	switch d.cells = cells; {
	case t.IsHeader(cells) || t.IsHeading(l.Text):
		return ""
	case scan.IsComment(l.Text) && number.Read(cells[0], number.Point).Kind != number.Missing:
		if l.Text = bytes.TrimLeft(l.Text, "#/% "); t.Width > 1 && s.reader.Accepts(l, d.options.Zone) && len(l.Text) > 0 && !scan.IsLetter(l.Text[0]) {
			return commentedRow
		}
		return "a comment"
	case t.Flow:
		return d.readFlow(l, cells)
	case !p.Long && detect.IsSummary(cells):
		return totalsRow
	case !t.Holds(cells):
		return fmt.Sprintf("has %s where the table has %d", text.Count(len(cells), "cell"), t.Width)
	}
	var beyond []byte
	if n := syntax.FilledWidth(cells); n > t.Width {
		beyond = cells[n-1]
	}
	cells = t.Pad(cells, lead)
	d.cells = cells
	for _, i := range p.Senders {
		if i == 0 && t.Delimiter == ' ' && syntax.IsFraction(cells[i]) {
			return "a number where a name belongs"
		}
	}
	values, bad := 0, 0
	d.reads = d.reads[:0]
	for i, role := range p.Roles[:t.Width] {
		var cell number.Cell
		if role <= rules.DormantRole {
			cell = d.missing.read(cells[i], p.Styles[i])
		}
		if p.Units != nil && role <= rules.DormantRole {
			if cell = p.Units[i].Reread(cell, cells[i]); cell.Kind.IsNumber() {
				cell = p.Units[i].Apply(cell, cells[min(i+1, len(cells)-1)])
			}
		}
		if d.reads = append(d.reads, cell); role == rules.ValueRole && cell.Kind == number.Text {
			bad++
		} else if role == rules.ValueRole && cell.Kind != number.Blank || cell.Kind.IsNumber() {
			values++
		}
	}
	// Between spaces, words among the numbers are a message, not a row.
	if bad > 0 && (values == 0 || t.Delimiter == ' ' && bad >= values && p.Clock.Parts == nil) {
		if n, _ := t.OtherNames(l, cells[:t.Width]); n == t.Width && t.Header != nil && t.Delimiter != ' ' && detect.NamesNumbers(cells[:n]) {
			return "could be the header of another table, but the rows below it are read as before"
		}
		if i := slices.IndexFunc(cells[:t.Width], number.IsUnit); i >= 0 && p.Roles[i] == rules.ValueRole && values == 0 && t.Delimiter != ' ' && t.Heading != nil {
			s.Ledger.warn(fmt.Sprintf("line %d may give other units, such as %q, and the numbers below it are not converted; read the parts one by one with --from and --until", l.Number, cells[i]))
		}
		return "text where numbers belong"
	}
	at, ok := p.Clock.Next(cells, d.options.Zone, s.Ledger.warn)
	if !ok {
		return fmt.Sprintf("%q is not a time like the others", scan.Clip(cells[p.Clock.Parts[0].Column], 40))
	}
	if math.IsNaN(at) && p.Clock.Parts != nil && (bad > 0 || !t.Prefixed && p.Roles[0] == rules.IgnoredRole && syntax.IsText(cells[0]) || syntax.IsText(cells[p.Clock.Parts[len(p.Clock.Parts)-1].Column])) {
		return "has a label and no time, as a row of totals does"
	} else if values == 0 && math.IsNaN(at) && slices.ContainsFunc(cells, syntax.IsText) {
		return "no numbers"
	}
	if beyond != nil {
		s.Ledger.strayCell(l, beyond)
	}
	if l.Block != t.Block && !t.Noted {
		t.Block = l.Block
		d.bindColumns()
	}
	if p.Traces != nil {
		d.addTraces(l, cells)
		return ""
	}
	s.Rows.begin()
	d.addCells(l, cells, 0, t.Width)
	if len(s.Rows.values) == 0 && d.unnamed > 0 {
		return nameNotAdmitted
	}
	d.commit(p.Clock.Row(at, l), len(p.Senders) == 0)
	return ""
}

func (d *rowMaker) addCells(l scan.Line, cells [][]byte, from, to int) {
	s := &d.state
	t, p := s.reader.Table, &s.reader.Plan
	d.name = p.Prefix(d.name[:0], cells)
	prefix := len(d.name)
	for i := from; i < to; i++ {
		cell, role := d.reads[i], p.Roles[i]
		if role > rules.DormantRole || role == rules.DormantRole && !cell.Kind.HasValue() {
			continue
		}
		if cell.Kind == number.Text {
			s.Ledger.badCell(l, p.Names[i], cells[i])
		}
		if t.Channels[i] >= 0 && prefix == 0 {
			if len(cell.Unit) == 1 && s.Names.Traits[t.Channels[i]].Unit == "" && s.Ledger.Used > detect.SampleLines && !s.reader.Given { // too rare for the audit to meet
				s.Ledger.warn(fmt.Sprintf("%q under %q on line %d is the first with a suffix, and is read as %v; if such cells are codes, give --missing or --ignore", cells[i], p.Names[i], l.Number, cell.Value))
			}
			s.Rows.add(d.valueOf(t.Channels[i], cell, cells[i], l.Number))
			continue
		}
		d.name = p.ChannelName(d.name[:prefix], []byte(p.Names[i]), role == rules.ValueRole)
		d.addNamed(t.InBlock(d.name), cell, syntax.Field{Text: cells[i]}, role == rules.DormantRole && cell.Kind == number.State)
		if prefix > 0 {
			continue
		} else if channel, ok := s.Names.index[string(t.InBlock(d.name))]; ok {
			t.Channels[i], p.Roles[i] = channel, rules.ValueRole
		}
	}
}

// blankDeclared blanks the numbers that a maker's profile calls missing. Those
// that the user names are left for the run, which can change them.
func (d *rowMaker) blankDeclared(values []float64) {
	if r := d.state.reader; r != nil {
		for _, marker := range r.Layout.Missing {
			if slices.Contains(d.options.Missing, marker) {
				continue
			}
			missing := number.Read([]byte(marker), number.Either).Value
			for i, v := range values {
				if v == missing {
					values[i] = math.NaN()
				}
			}
		}
	}
}

// takeNote reports whether a line is a note or the stamp of a table's next rows, and obeys it.
func (d *rowMaker) takeNote(text []byte) (isNote bool) {
	r := d.state.reader
	if r.Habits.Dated && r.Table != nil {
		if alone := syntax.StampAbove(text); alone != nil {
			r.Plan.Clock.Keep(0, alone)
			return true
		}
	}
	for _, note := range r.Notes {
		match := note.FindSubmatch(text)
		if match == nil {
			continue
		}
		group := func(name string) []byte {
			if i := note.SubexpIndex(name); i > 0 {
				return match[i]
			}
			return nil
		}
		block := string(group("block"))
		fresh := block != "" && r.Table != nil && block != r.Table.Block
		if isNote = true; fresh {
			r.Table.Block = block
			d.bindColumns()
		}
		if c := &r.Plan.Clock; c.Parts == nil && r.Layout.Clock.Stated {
			c.Restart(group("start"), fresh, d.options.Zone)
			c.SetStep(number.Read(group("step"), number.Either).Value)
			c.SetStep(1 / number.Read(group("rate"), number.Either).Value)
		}
	}
	return isNote
}

// readFlow reads a line whose cells are samples of one channel, one after another.
func (d *rowMaker) readFlow(l scan.Line, cells [][]byte) (reason string) {
	s, p := &d.state, &d.state.reader.Plan
	if !d.state.reader.Flows(cells) {
		return "text where numbers belong"
	}
	for i := range cells[:syntax.FilledWidth(cells)] {
		at, _ := p.Clock.Next(nil, nil, s.Ledger.warn)
		s.Rows.begin()
		d.reads = append(d.reads[:0], d.missing.read(cells[i], p.Styles[0]))
		d.addCells(l, cells[i:i+1], 0, 1)
		d.commit(p.Clock.Row(at, l), true)
	}
	return ""
}
