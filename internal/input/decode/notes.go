package decode

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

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

// takeNote reports whether a line is a note, and obeys what its groups say.
func (d *rowMaker) takeNote(text []byte) (isNote bool) {
	r := d.state.reader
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
		d.addCells(l, cells[i:i+1])
		d.commit(p.Clock.Row(at, l), true)
	}
	return ""
}
