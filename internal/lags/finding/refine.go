package finding

import (
	"math"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// peak is a summit of the values' correlation, found in the histories.
type peak struct {
	lag int64
	// level is the finest on which it was found: above 0, lag is approximate.
	level int
	r     float64
	// cells is how many pairs of cells r rests on.
	cells float64
	// edge says that the curve still rises at the last lag that can be tried, and
	// rising that it still rose when the search gave up.
	edge, rising bool
	// margin is that of the evidence for it, and 0 if there is none.
	margin float64
}

// precision is about how far rounding can move a correlation.
const precision = 1e-7

// window is the values' correlation at neighbouring lags of one level. It is NaN
// at a lag that is not allowed, or that too few cells reach.
type window struct {
	level  int
	first  int64
	during kernel.Span
	r, n   [kernel.Lanes]float64
}

// valueMatch correlates a pair's values in the histories.
type valueMatch struct {
	*pair
	windows []window
}

// window returns the correlations from a cell's lag up, over some of the second
// side's ticks. A pair's windows are remembered, as the searches overlap.
func (v *valueMatch) window(level int, first int64, during kernel.Span) window {
	for i := range v.windows {
		if w := &v.windows[i]; w.level == level && w.first == first && w.during == during {
			return *w
		}
	}
	x, y := v.layers(level)
	w := window{level: level, first: first, during: during}
	var moments [kernel.Lanes]kernel.Moments
	cells := cellsIn(during, level)
	kernel.Pairing{X: &x.values, Y: &y.values, First: first, During: cells}.Moments(&moments)
	enough := float64(fewestCells)
	if !v.whole(level) { // a long lag leaves only the two ends of a short history
		enough = max(enough, min(x.values.Total().N, y.values.Total().N, float64(cells.Len()))/8)
	}
	for k := range moments {
		w.r[k], w.n[k] = moments[k].R(), moments[k].X.N
		if w.n[k] < enough || abs(first+int64(k)) > toCell(v.maxLag, level) {
			w.r[k] = math.NaN()
		}
	}
	v.windows = append(v.windows, w)
	return w
}

// around returns the window whose middle is at a lag.
func (v *valueMatch) around(level int, lag int64, during kernel.Span) window {
	return v.window(level, toCell(lag, level)-kernel.Lanes/2, during)
}

// at returns the correlation at one lag.
func (v *valueMatch) at(level int, lag int64, during kernel.Span) float64 {
	return v.around(level, lag, during).r[kernel.Lanes/2]
}

// top returns the place of the best correlation of a sign, or -1. Of equals, as
// an exact cycle has, it takes the nearest to the middle.
func (w *window) top(sign float64) int {
	const rounding = 1e-9
	best := -1
	for step := range kernel.Lanes {
		k := kernel.Lanes/2 + (step+1)/2*(1-step%2*2)
		if sign*w.r[k] > 0 && (best < 0 || sign*w.r[k] > sign*w.r[best]+rounding) {
			best = k
		}
	}
	return best
}

// climb finds the best lag near a given one on a level. While that is at the end
// of the stretch searched it moves on, up to so many times.
func (v *valueMatch) climb(level int, lag int64, sign float64, moves int, during kernel.Span) (peak, bool) {
	w := v.around(level, lag, during)
	for {
		k := w.top(sign)
		if k < 0 {
			return peak{}, false
		}
		p := peak{lag: (w.first + int64(k)) << level, level: level, r: w.r[k], cells: w.n[k]}
		if k > 0 && k < kernel.Lanes-1 {
			p.edge = math.IsNaN(w.r[k-1]) || math.IsNaN(w.r[k+1])
			p.lag += int64(math.Round(vertex(sign*w.r[k-1], sign*w.r[k], sign*w.r[k+1]) * float64(int64(1)<<level-1)))
			p.lag = max(-v.maxLag, min(v.maxLag, p.lag))
			return p, true
		}
		if moves--; moves < 0 {
			p.rising = true
			return p, true
		}
		const stride = kernel.Lanes - 3
		if k == 0 {
			w = v.window(level, w.first-stride, during)
		} else {
			w = v.window(level, w.first+stride, during)
		}
	}
}

// refine follows a peak down the levels, to the finest history that shows it.
// What is known of it comes in from, whose r need only have the right sign if
// its cells are 0. The r that comes back is scaled to ticks.
func refine(v *valueMatch, o *outline, from peak, moves int) (peak, bool) {
	best, sign := from, math.Copysign(1, from.r)
	level := from.level
	if from.cells > 0 {
		level = max(0, level-2)
	}
	for {
		p, ok := v.climb(level, best.lag, sign, moves, kernel.Always())
		if ok && best.cells > 0 && !v.whole(level) {
			// A shorter history may not hold the peak, or enough of a slow one. Finer
			// cells average less noise away, so a broad peak is expected to be lower.
			expected := sign * best.r * v.kept(best.level) / max(v.kept(level), 1e-9)
			strong := sign*p.r > expected/2
			if strong && p.rising && best == from && !v.whole(from.level) {
				// The nominee was a ripple on the side of a broad peak.
				return refine(v, o, peak{lag: from.lag, level: v.finestWhole(), r: from.r}, moves)
			}
			ok = strong && !p.rising && p.edge == best.edge
		}
		if !ok {
			break
		}
		if best = p; level == 0 || p.rising && from.cells == 0 {
			break
		}
		level = max(0, level-2)
	}
	if best.level > 0 && v.whole(0) && !best.rising { // every tick was there to see, and showed no peak
		return best, false
	}
	best.r *= v.kept(best.level)
	if overall := o.plainAt(best.lag); !v.whole(best.level) && sign*overall > sign*best.r {
		best.r = overall // a slow signal shows less of itself in a short history
	}
	return best, best.cells > 0
}

// rounded reports whether a peak has a rounded top, as a sluggish response gives.
// A delayed copy of a rough signal comes to a point.
func (v *valueMatch) rounded(p peak) bool {
	r := v.around(p.level, p.lag, kernel.Always()).r
	fall := func(step int) float64 { return math.Abs(2*r[middle] - r[middle-step] - r[middle+step]) }
	return fall(1) < 0.15*fall(4)
}
