package offset

import "math"

// A rival has asWell of the best correlation. One within nearCells may be the next swing of a signal that rings.
const asWell, nearCells = 0.7, 48

// rival returns the distance to another shift at which the pair matches about as well,
// as it does if the signal repeats, or 0. The nominees come best first.
//
// A better match is no proof: of a pattern's repeats, the best is the one whose
// samples happen to fall at the same instants.
func (n nominee) rival(f fit, nominees []nominee) (nearest float64) {
	const triedOfEachWidth = 4
	best := n.matchNear(n, f.line, 0).products
	tried, strongest := map[float64]int{}, map[float64]float64{n.cell: n.strength()}
	for _, other := range nominees {
		if other.pair != n.pair || other.cell > n.cell || other.cell < n.cell && math.Abs(other.score) < 1.5*leastScore {
			continue
		} else if strongest[other.cell] == 0 {
			strongest[other.cell] = other.strength()
		}
		middle := (other.from + other.to) / 2
		lobe := lobeCells*n.cell + math.Abs(f.slope)*(other.to-other.from)/2
		if other.strength() < strongest[other.cell]/3 || math.Abs(other.shift-f.shiftAt(middle)) <= lobe || tried[other.cell] == triedOfEachWidth {
			continue
		}
		tried[other.cell]++
		g := n.matchNear(other, line{middle, other.shift, f.slope}, lobe)
		apart := math.Abs(g.shift - f.shiftAt(g.at))
		if apart > 2*n.cell && g.r() > asWell*best.r() && !n.ringsDown(f, best, g.products, apart) && (nearest == 0 || apart < nearest) {
			nearest = apart
		}
	}
	return nearest
}

// ringsDown reports whether a rival is just the next swing of a signal that rings: it is
// plainly worse than the best, and the match has faded many swings further on.
func (n nominee) ringsDown(f fit, best, rival products, apart float64) bool {
	unexplained := func(p products) float64 { return 1 - p.r()*p.r() }
	if apart > nearCells*n.cell || unexplained(rival) < unexplained(best)*(1+20/math.Sqrt(best.n)) {
		return false
	}
	for _, far := range []float64{-1, 1} {
		l := f.line
		if l.shift += far * min(40*apart, (n.to-n.from)/3); n.matchNear(n, l, apart).r() > best.r()/2 {
			return false
		}
	}
	return true
}

// peak is a line, and how well the channels match along it.
type peak struct {
	line
	products
}

// matchNear finds the peak near a line over another nominee's span, in cells that
// are wide enough for it to matter little where the samples fall.
func (n nominee) matchNear(other nominee, l line, within float64) peak {
	for _, cell := range []float64{max(n.cell, 2*n.finest()), n.cell, other.cell} {
		if o := newOverlay(n.pair, other.sign(), cell, other.from, other.to); o != nil {
			f, _ := o.fit(o.seek(l, int(min(within/o.step, wideReach)), false), false)
			return peak{f.line, total(f.parts)}
		}
	}
	return peak{}
}
