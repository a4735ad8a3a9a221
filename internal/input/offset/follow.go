package offset

import (
	"cmp"
	"math"
	"slices"
)

// How many steps either way a line is sought: at first, and once it has been fitted.
const wideReach, nearReach = 48, 8

func (n nominee) sign() float64 { return math.Copysign(1, n.score) }

// finest is the narrowest cell that both channels can fill.
func (p pair) finest() float64 { return max(p.fixed.pace, p.moving.pace) }

// acquire fits a line to the span in which a nominee was seen.
func (n nominee) acquire() (fit, bool) {
	o := newOverlay(n.pair, n.sign(), n.cell, n.from, n.to)
	if o == nil {
		return fit{}, false
	}
	return o.fit(o.seek(line{at: n.from, shift: n.shift}, wideReach, true), true)
}

// follow carries a nominee's line out to the ends of the overlap, a little at a time
// so that an error in its slope cannot lose the peak.
func (n nominee) follow(f fit) fit {
	for from, to := n.from, n.to; ; {
		first, last := n.overlap(f.line)
		if margin := (to - from) / 20; from <= first+margin && to >= last-margin {
			return f
		}
		from, to = max(first, from-3*(to-from)), min(last, to+3*(to-from))
		o := newOverlay(n.pair, n.sign(), n.cell, from, to)
		if o == nil {
			return f
		} else if wider, ok := o.fit(o.seek(f.line, 2*nearReach, true), true); ok && wider.agrees(&f) {
			f = wider
		}
	}
}

// agrees reports whether two fits are on the same peak.
func (f *fit) agrees(other *fit) bool {
	return math.Abs(f.shiftAt(other.at)-other.shift) <= 2*other.shiftDoubt+max(f.cell, other.cell)
}

// sound reports whether a fit is on more than chance would give.
func (f *fit) sound() bool {
	sum := total(f.parts)
	return sum.r()*math.Sqrt(sum.n/3) > 6
}

// refine fits the line on cells of every width from a few times the nominee's
// down, and returns the surest fit.
func (n nominee) refine(start fit) fit {
	from, to := n.overlap(start.line)
	byDoubt := func(a, b fit) int { return cmp.Compare(a.shiftDoubt, b.shiftDoubt) }
	var fits []fit
	surest, misses := start, 0
	for cell := 4 * n.cell; cell > 0.7*n.finest() && (misses < 3 || cell >= n.cell); cell /= 2 {
		o := newOverlay(n.pair, n.sign(), cell, from, to)
		if o == nil {
			continue
		}
		l := surest.line
		if cell < n.cell && surest.doubtAt(from)+surest.doubtAt(to) > o.step {
			l = o.seek(l, nearReach, true)
		}
		f, ok := o.fit(l, true)
		if misses++; ok && (cell == n.cell || f.sound()) && f.agrees(&surest) {
			if fits, misses = append(fits, f), 0; cell <= n.cell {
				surest = slices.MinFunc([]fit{surest, f}, byDoubt)
			}
		}
	}
	if len(fits) == 0 {
		return start
	}
	// The narrowest of several intervals is partly so by luck.
	const luck = 1.1
	surest = slices.MinFunc(allowForBias(fits), byDoubt)
	surest.shiftDoubt, surest.slopeDoubt = luck*surest.shiftDoubt, luck*surest.slopeDoubt
	return surest
}

// allowForBias widens the intervals of fits, which come widest cell first, by as much as the
// answer depends on the cell. A signal that is rough between samples pulls a fit towards
// the shift at which the samples coincide: most on the narrowest cells, and about a third
// as much at each doubling. Sensors that answer differently bias every width.
func allowForBias(fits []fit) []fit {
	if len(fits) == 1 {
		return fits
	}
	beyondChance := func(f, other *fit, chances float64) float64 {
		apart, chance := other.shiftAt(f.at)-f.shift, chances*math.Hypot(f.shiftDoubt, other.doubtAt(f.at))
		return 1.5 * math.Sqrt(max(0, apart*apart-chance*chance))
	}
	widened, finest, inherited := slices.Clone(fits), &fits[len(fits)-1], 0.0
	pull := beyondChance(finest, &fits[len(fits)-2], 0.25)
	for i := range fits {
		inherited = max(inherited, beyondChance(&fits[i], &fits[max(i-1, 1-i)], 1))
		widened[i].shiftDoubt += max(inherited, pull*math.Pow(finest.cell/fits[i].cell, 1.5))
	}
	return widened
}

// strayShare is the share of the overlap in which both channels are lively and yet do
// not match, as they would not after one clock had jumped.
func (f *fit) strayShare() float64 {
	sum, stray := total(f.parts), 0.0
	for _, p := range f.parts {
		lively := p.xx*sum.n > sum.xx*p.n/3 && p.yy*sum.n > sum.yy*p.n/3
		if expected := sum.r(); lively && p.r() < expected/3 && (expected-p.r())*math.Sqrt(p.n/3) > 3 {
			stray += p.n
		}
	}
	return stray / sum.n
}
