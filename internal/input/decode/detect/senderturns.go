package detect

import (
	"cmp"
	"math"

	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// numbersSenders reports whether the times show that an early column of whole
// numbers, whatever its name, tells senders apart. Either they come round in
// bursts, one row each, or the dates start again with each new number.
func (p *planner) numbersSenders(i int, times []float64) bool {
	c := p.columns[i]
	if !p.table || i > 4 || p.rows < 12 || !CourseOf(c.values).whole || c.numbers < p.rows {
		return false
	}
	distinct := c.distinct()
	if distinct < 2 || distinct*4 > p.rows {
		return false
	}
	const summerTime = 3600
	restarts, switches, rounds, bursts := 0, 0, 0, 0
	for row := 1; row < p.rows; row++ {
		if c.values[row] != c.values[row-1] {
			if switches++; times[row] < times[row-1]-summerTime {
				restarts++
			}
		}
		if from := row - distinct; from >= 0 && c.values[row] == c.values[0] {
			if rounds++; c.values[from] == c.values[0] && math.Abs(times[row-1]-times[from]) < (times[row]-times[row-1])/4 {
				bursts++
			}
		}
	}
	// Rows that share a coarse stamp come round too, but count on through it.
	counts := c.name == "" || c.title.Has(vocab.CounterWords) && !c.title.Is(" index idx ") || c.title.Unit() > 0
	return restarts == distinct-1 && switches == restarts || !counts && switches*10 >= p.rows*9 && bursts*10 >= rounds*7 && rounds > 0 && p.differsBy(i, distinct)
}

// differsBy reports whether some channel is much closer to its value a round of
// rows ago than to that of the row before, as it is when senders take turns.
func (p *planner) differsBy(sender, round int) bool {
	for i, c := range p.columns {
		var near, far float64
		for row := round; row < min(p.rows, len(p.arrivals)) && i != sender && !p.timely[i] && c.numeric(); row++ {
			if a, b := math.Abs(c.values[row]-c.values[row-1]), math.Abs(c.values[row]-c.values[row-round]); !math.IsNaN(a + b) {
				near, far = near+a, far+b
			}
		}
		if far > 0 && far < near/2 {
			return true
		}
	}
	return false
}

// takesTurns reports whether a few numbers come round row by row, each with
// readings at a level of its own, as the pins of a multiplexer do. If they come in no
// fixed order it only warns, for so would the steps of an input.
func (p *planner) takesTurns(i int, keys []string, channels []int, times []float64) bool {
	c, run := p.columns[i], CourseOf(p.columns[i].values)
	if run.n*10 < p.rows*9 || p.rows < 12 || run.Moves()*3 < run.n*2 || c.title.Bare().Has(" month quarter season day weekday dow hour minute phase step ") {
		return false
	}
	distinct := c.distinct()
	if distinct > 32 || distinct*4 > p.rows || !p.jumpsWith(c, keys, channels, 3) {
		return false
	}
	if r := recurrenceOf(c, keys, times, len(p.arrivals)); r.clashes*3 >= r.rows && r.left == 0 || r.cyclic*10 >= (r.rows-2*distinct)*8 && run.whole && !run.within(0, 1) {
		p.doubt("%q comes round row by row, and is taken to number the senders; if it is a reading, change its role with --layout", cmp.Or(c.name, syntax.ColumnName(i)))
		return true
	}
	p.doubt("the readings jump whenever %q changes; if it numbers their senders, make it a key with --layout", cmp.Or(c.name, syntax.ColumnName(i)))
	return false
}
