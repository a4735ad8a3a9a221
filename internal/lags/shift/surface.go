package shift

import (
	"math"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

const shortestBlock, longestBlock = 64, 512

// surface is how well a pair's changes match, at each lag in each block of a tape.
type surface struct {
	x, y               changes
	step, reach, block int
	// usual is the pair's lag in cells, and sign that of its correlation.
	usual int
	sign  float64
	// products[b][reach+lag] totals the blocks before b.
	products [][]float64
}

// changes are scaled to a mean square of 1, and are 0 where missing.
type changes struct {
	kernel.Series
	values []float64
	// energy[i] totals the squares before place i.
	energy []float64
}

// changesOf caps the largest, so that no one event decides.
func changesOf(cells []float64, step int) (c changes) {
	const largest = 5
	c.values, c.energy = make([]float64, len(cells)), make([]float64, len(cells)+1)
	var squares, n float64
	for t := step; t < len(cells); t++ {
		if d := cells[t] - cells[t-step]; !math.IsNaN(d) {
			c.values[t], squares, n = d, squares+d*d, n+1
		}
	}
	for t := 0; t < len(cells) && squares > 0; t++ {
		c.values[t] = max(-largest, min(c.values[t]/math.Sqrt(squares/n), largest))
	}
	c.Load(0, c.values)
	for t, v := range c.Scaled(c.Span) {
		c.values[t], c.energy[t+1] = float64(v), c.energy[t]+float64(v*v)
	}
	return c
}

func (c *changes) energyOf(span kernel.Span) float64 {
	if span = span.Within(c.Span); span.Len() == 0 {
		return 0
	}
	return c.energy[span.To] - c.energy[span.From]
}

func (c *changes) at(place int) float64 {
	if place < 0 || place >= len(c.values) {
		return 0
	}
	return c.values[place]
}

func newSurface(t tape, step, reach int, pair Pair) *surface {
	s := &surface{x: changesOf(t.x, step), y: changesOf(t.y, step), step: step, reach: reach, usual: int(pair.Lag >> t.level), sign: pair.sign()}
	s.block = min(max(len(t.y)/128, shortestBlock), longestBlock)
	total := make([]float64, 2*reach+kernel.Lanes)
	s.products = append(s.products, total)
	for b := 0; b*s.block < len(t.y); b++ {
		total = append([]float64(nil), total...)
		for first := -reach; first <= reach; first += kernel.Lanes {
			for k, sum := range (kernel.Pairing{X: &s.x.Series, Y: &s.y.Series, First: int64(first), During: s.cells(regime{from: b, to: b + 1})}).Products() {
				total[reach+first+k] += sum
			}
		}
		s.products = append(s.products, total)
	}
	return s
}

func (s *surface) cells(r regime) kernel.Span {
	return kernel.Span{From: int64(r.from * s.block), To: int64(min(r.to*s.block, len(s.y.values)))}
}

// r is the correlation during a regime at a lag, positive if it has the pair's sign.
func (s *surface) r(during regime, lag int) float64 {
	span := s.cells(during)
	energy := s.y.energyOf(span) * s.x.energyOf(span.Shift(int64(-lag)))
	if energy < 1e-3 {
		return 0
	}
	return s.sign * (s.products[during.to][s.reach+lag] - s.products[during.from][s.reach+lag]) / math.Sqrt(energy)
}

// boundary returns the place from which the later regime's lag leaves less unexplained.
func (s *surface) boundary(before, after regime) int {
	gain := s.sign * (s.r(before, before.lag) + s.r(after, after.lag)) / 2
	span := s.cells(regime{from: before.from, to: after.to})
	best, lead, most := int(span.From), 0.0, 0.0
	for t := int(span.From); t < int(span.To); t++ {
		was, is := s.y.at(t)-gain*s.x.at(t-before.lag), s.y.at(t)-gain*s.x.at(t-after.lag)
		if lead += is*is - was*was; lead > most {
			best, most = t+1, lead
		}
	}
	return best
}
