package offset

import "math"

const (
	// An overlay has up to mostParts, of fewestSteps to mostSteps each. A step is half a cell.
	mostParts, fewestParts = 48, 6
	fewestSteps, mostSteps = 24, 4096
)

// line gives what to add to a time of the moving log.
type line struct{ at, shift, slope float64 }

func (l line) shiftAt(time float64) float64 { return l.shift + l.slope*(time-l.at) }

// about returns the same line, told from another time.
func (l line) about(time float64) line { return line{time, l.shiftAt(time), l.slope} }

// overlap returns the times of the moving channel that the fixed one covers too.
func (p pair) overlap(l line) (from, to float64) {
	back := func(fixed float64) float64 { return l.at + (fixed-l.at-l.shift)/(1+l.slope) }
	return max(p.moving.next(0), back(p.fixed.next(0))), min(p.moving.latest.Time, back(p.fixed.latest.Time))
}

// overlay is a pair's changes over cells of one width, in parts spread evenly over a span.
// The moving channel is taken once, and the fixed one for each line that is tried.
type overlay struct {
	pair
	sign, step float64
	starts     []float64
	moved      [][]float64
	fixedSize  float64
}

// newOverlay returns nil if the span is too short for such cells.
func newOverlay(p pair, sign, cell, from, to float64) *overlay {
	o := &overlay{pair: p, sign: sign, step: cell / 2}
	total := (to - from) / o.step
	parts := int(min(total/fewestSteps, mostParts))
	if parts < fewestParts {
		if parts = fewestParts; !(total >= 2*fewestCells-8) {
			return nil
		}
	}
	steps := int(min(total/float64(parts), mostSteps))
	for k := range parts {
		start := from + float64(k)*(to-from-float64(steps)*o.step)/float64(parts-1)
		o.starts, o.moved = append(o.starts, start), append(o.moved, cellChanges(p.moving, start, o.step, steps+1))
	}
	size := usualSize(o.moved...)
	for _, part := range o.moved {
		tame(part, size)
	}
	return o
}

// cellChanges returns, at each of n steps from start, the mean of the next cell less that of the last.
func cellChanges(t *trace, start, step float64, n int) []float64 {
	m := t.means(start-2*step, step, n+3)
	for i := range n {
		m[i] = m[i+2] + m[i+3] - m[i] - m[i+1]
	}
	return m[:n]
}

// along returns the fixed channel's changes at the times that a line gives to
// the moving one's, with a margin of steps on both sides.
func (o *overlay) along(l line, margin int) [][]float64 {
	step := o.step * (1 + l.slope)
	parts := make([][]float64, len(o.starts))
	for k, start := range o.starts {
		parts[k] = cellChanges(o.fixed, start+l.shiftAt(start)-float64(margin)*step, step, len(o.moved[k])+2*margin)
	}
	if o.fixedSize == 0 {
		o.fixedSize = usualSize(parts...)
	}
	for _, part := range parts {
		tame(part, o.sign*o.fixedSize)
	}
	return parts
}

// products are the sums over the steps at which both channels are known.
type products struct{ n, x, y, xy, xx, yy float64 }

func productsOf(xs, ys []float64) (p products) {
	for i, y := range ys {
		if x := xs[i]; !math.IsNaN(x + y) {
			p.n, p.x, p.y, p.xy, p.xx, p.yy = p.n+1, p.x+x, p.y+y, p.xy+x*y, p.xx+x*x, p.yy+y*y
		}
	}
	if p.n > 0 {
		p.xy, p.xx, p.yy = p.xy-p.x*p.y/p.n, p.xx-p.x*p.x/p.n, p.yy-p.y*p.y/p.n
	}
	return p
}

func (p products) r() float64 { return p.xy / math.Sqrt(p.xx*p.yy) }

func total(parts []products) (sum products) {
	for _, p := range parts {
		sum.n, sum.xy, sum.xx, sum.yy = sum.n+p.n, sum.xy+p.xy, sum.xx+p.xx, sum.yy+p.yy
	}
	return sum
}

// seek returns the line that matches best of those whose ends are within reach steps of this one's.
func (o *overlay) seek(l line, reach int, tilts bool) line {
	const mostSlope = 0.01
	fixed := o.along(l, reach)
	curves := make([][]float64, len(fixed))
	for k, moved := range o.moved {
		for lag := range 2*reach + 1 {
			curves[k] = append(curves[k], productsOf(fixed[k][lag:], moved).xy)
		}
	}
	last := len(curves) - 1
	span := o.starts[last] - o.starts[0]
	best, height := [2]int{reach, reach}, math.Inf(-1)
	for left := range 2*reach + 1 {
		for right := range 2*reach + 1 {
			if left != right && (!tilts || math.Abs(l.slope+float64(right-left)*o.step/span) > mostSlope) {
				continue
			}
			var sum float64
			for k, curve := range curves {
				at := float64(left) + float64((right-left)*k)/float64(last)
				below := int(at)
				sum += curve[below] + (at-float64(below))*(curve[min(below+1, 2*reach)]-curve[below])
			}
			// Of lines that match alike, as when all the evidence is in one place, the least tilted wins.
			if sum -= 1e-4 * math.Abs(sum*float64(right-left)); sum > height {
				best, height = [2]int{left, right}, sum
			}
		}
	}
	l = l.about(o.starts[0] + float64(len(o.moved[0]))*o.step/2)
	l.shift, l.slope = l.shift+float64(best[0]-reach)*o.step, l.slope+float64(best[1]-best[0])*o.step/span
	return l
}
