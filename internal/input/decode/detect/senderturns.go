package detect

import (
	"cmp"

	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// numbersSenders reports whether the dates show that an early column of whole
// numbers, whatever its name, tells senders apart. Either they come round in
// bursts, one row each, or the dates start again with each new number.
func (p senderFinder) numbersSenders(i int, keys []string, channels []int, times []float64) bool {
	c := p.columns[i]
	if !p.table || i > 4 || len(p.arrivals) < 12 || !c.run.whole || c.numbers < p.rows {
		return false
	}
	r := recurrenceOf(c, keys, times, len(p.arrivals))
	// Rows that share a coarse stamp come round too, but count on through it.
	counts := c.name == "" || c.title.Has(vocab.CounterWords) && !c.title.Is(" index idx ") || c.title.Unit() > 0
	run := CourseOf(times)
	bursts := r.clashes*3 >= r.rows || CourseOf(times[:len(p.arrivals)]).even < 0.75
	const summerTime = 3600
	restarts := r.rewinds == r.switches && r.switches == r.distinct-1 && run.path-(run.high-run.low) > summerTime*float64(2*r.switches)
	return r.distinct > 1 && r.distinct*4 <= p.rows && (restarts || !counts && bursts && r.cyclic*10 >= r.rows*7 && p.nearness(c, keys, channels) > 2)
}

// takesTurns reports whether a few numbers come round row by row, each with
// readings at a level of its own, as the pins of a multiplexer do. If they come in no
// fixed order it only warns, for so would the steps of an input.
func (p senderFinder) takesTurns(i int, keys []string, channels []int, times []float64) bool {
	c, run := p.columns[i], p.columns[i].run
	if run.n*10 < p.rows*9 || p.rows < 12 || run.Moves()*3 < run.n*2 || c.title.Bare().Has(" month quarter season day weekday dow hour minute phase step ") {
		return false
	}
	distinct := c.distinct()
	if distinct > 32 || distinct*4 > p.rows || !(p.nearness(c, keys, channels) > 3) {
		return false
	}
	if r := recurrenceOf(c, keys, times, len(p.arrivals)); r.clashes*3 >= r.rows && r.left == 0 || r.cyclic*10 >= (r.rows-2*distinct)*8 && run.whole && !run.within(0, 1) {
		p.doubt("%q comes round row by row, and is taken to number the senders; if it is a reading, change its role with --layout", cmp.Or(c.name, syntax.ColumnName(i)))
		return true
	}
	p.doubt("the readings jump whenever %q changes; if it numbers their senders, make it a key with --layout", cmp.Or(c.name, syntax.ColumnName(i)))
	return false
}
