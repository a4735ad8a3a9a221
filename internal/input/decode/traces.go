package decode

import (
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// addTraces makes a row of each trace on a line, at its own time. One that has ended leaves its cells empty, or NaN.
func (d *rowMaker) addTraces(l scan.Line, cells [][]byte) {
	s, p := &d.state, &d.state.reader.Plan
	for _, trace := range p.Traces {
		clock := trace.Parts[0].Column
		switch at, ok := trace.Read(p.Clock, cells, d.options.Zone); {
		case !ok && number.Read(cells[clock], number.Point).Kind != number.Missing:
			s.Ledger.badCell(l, p.Names[clock], cells[clock])
		case !math.IsNaN(at):
			s.Rows.begin()
			d.addCells(l, cells, trace.From, trace.To)
			if d.commit(p.Clock.Row(at, l), true); d.onTrace != nil {
				d.onTrace(l)
			}
		case slices.ContainsFunc(d.reads[trace.From:trace.To], func(c number.Cell) bool { return c.Kind.IsNumber() }):
			s.Ledger.warn(fmt.Sprintf("readings that have no time in %q are left out", p.Names[clock]))
		}
	}
}
