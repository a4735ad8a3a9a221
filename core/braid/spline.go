package braid

import "math"

// spline is a natural cubic spline that is cheap to fit again when only the knots
// round its centre have changed, as a curve's mostly have.
//
// Its equations are eliminated from both ends towards the centre, so the outer
// knots' work stands. They are then solved from the centre outwards, where a
// change shrinks to about a quarter at each knot and is soon too small to follow.
type spline struct {
	knots []knot
	// centre is the knot nearest to lag 0.
	centre      int
	left, right arm
}

type knot struct {
	lag, r float64
	// bend is the second derivative: carry less damping times the next bend inwards.
	bend, carry, damping float64
	// width is the distance to the next knot inwards.
	width float64
	// carry is outer times the rise to the next knot outwards, less inner times the
	// rise from the next inwards, less echo times the outer knot's carry.
	outer, inner, echo float64
}

// settled is the change in r that is not followed further. It does not add up,
// since each solution is compared with the one that is kept.
const settled = 1e-11

// pass lays the knots on a curve.
func (s *spline) pass(curve []Point) {
	s.knots, s.centre = s.knots[:0], 0
	for i, p := range curve {
		s.knots = append(s.knots, knot{lag: float64(p.Lag), r: p.R})
		if math.Abs(s.knots[i].lag) < math.Abs(s.knots[s.centre].lag) {
			s.centre = i
		}
	}
	s.left, s.right = arm{outwards: -1}, arm{end: max(0, len(curve)-1), outwards: 1}
	s.factorise(s.left)
	s.factorise(s.right)
}

// factorise does the part of an arm's elimination that depends on the lags alone.
func (s *spline) factorise(a arm) {
	for i := a.end; i != s.centre; i -= a.outwards {
		k := &s.knots[i]
		if k.width = math.Abs(k.lag - s.knots[i-a.outwards].lag); i != a.end {
			next := &s.knots[i+a.outwards]
			pivot := 2*k.width + next.stiffness()
			k.damping, k.echo = k.width/pivot, next.width/pivot
			k.outer, k.inner = 6/next.width/pivot, 6/k.width/pivot
		}
	}
}

// stiffness and pull are what an arm, from this knot on, adds to the two sides of
// the equation of the next knot inwards, whose height is r.
func (k *knot) stiffness() float64     { return k.width * (2 - k.damping) }
func (k *knot) pull(r float64) float64 { return 6*(k.r-r)/k.width - k.width*k.carry }

// refit solves for the bends after the knots from first to last have changed. It
// returns the outermost knots that have a changed piece on their inner side.
func (s *spline) refit(first, last int) (int, int) {
	end := len(s.knots) - 1
	s.eliminate(max(1, first-1), -1)
	s.eliminate(min(end-1, last+1), 1)
	if c := s.centre; c > 0 && c < end {
		left, k, right := &s.knots[c-1], &s.knots[c], &s.knots[c+1]
		k.bend = (left.pull(k.r) + right.pull(k.r)) / (left.stiffness() + right.stiffness())
	}
	return s.substitute(s.left, first-1), s.substitute(s.right, last+1)
}

func (s *spline) eliminate(from, outwards int) {
	knots, steps := s.knots, (from-s.centre)*outwards
	if steps <= 0 {
		return
	}
	k, carry := &knots[from], knots[from+outwards].carry
	rise := knots[from+outwards].r - k.r
	for range steps {
		from -= outwards
		next := &knots[from]
		innerRise := k.r - next.r
		carry = k.outer*rise - k.inner*innerRise - k.echo*carry
		k.carry, k, rise = carry, next, innerRise
	}
}

// substitute works outwards, and stops once it is past the knots whose carry has
// changed and finds a bend as it was.
func (s *spline) substitute(a arm, changed int) int {
	knots, bend := s.knots, s.knots[s.centre].bend
	for i, sure := s.centre, (changed-s.centre)*a.outwards; i != a.end; sure-- {
		i += a.outwards
		k := &knots[i]
		if bend = k.carry - k.damping*bend; sure <= 0 && math.Abs(bend-k.bend)*k.width*k.width < settled {
			return i
		}
		k.bend = bend
	}
	return a.end
}

// nextSuspect goes outwards to the first piece that could be level somewhere and
// pass a height, and returns its outer knot. It works in squares, which cost less
// than magnitudes.
func (s *spline) nextSuspect(from, to, outwards int, height float64) (int, bool) {
	knots, half := s.knots, height*math.Abs(height)/4
	inner := &knots[from]
	for i := from + outwards; i != to+outwards; i += outwards {
		outer := &knots[i]
		// A piece strays from its chord by at most the root of flex/32, and its slope
		// from the chord's, over its width, by at most the root of flex/2.
		area := outer.width * outer.width
		flex := (inner.bend*inner.bend + outer.bend*outer.bend) * area * area
		if flex > 32*half || inner.r*inner.r > half || outer.r*outer.r > half {
			if rise := outer.r - inner.r; rise*rise <= flex/2 && max(math.Abs(inner.r), math.Abs(outer.r))+math.Sqrt(flex/32) > height {
				return i, true
			}
		}
		inner = outer
	}
	return to, false
}

// at is the spline at a lag in or near a piece.
func (s *spline) at(piece int, lag float64) float64 {
	for piece > 0 && lag < s.knots[piece].lag {
		piece--
	}
	for piece+2 < len(s.knots) && lag > s.knots[piece+1].lag {
		piece++
	}
	a, b := &s.knots[piece], &s.knots[piece+1]
	width := b.lag - a.lag
	t := (lag - a.lag) / width
	return (1-t)*a.r + t*b.r - t*(1-t)*((2-t)*a.bend+(1+t)*b.bend)*width*width/6
}

// turns returns where the spline is level within a piece. NaN stands for no root.
func (s *spline) turns(piece int) [2]float64 {
	from, to := &s.knots[piece], &s.knots[piece+1]
	width := to.lag - from.lag
	// The slope is a*t² + b*t + c, for t from 0 to 1.
	a, b := (to.bend-from.bend)*width*width/2, from.bend*width*width
	c := to.r - from.r - b/2 - a/3
	const slack = 1e-9 // a root on a knot must not fall between its two pieces
	q := -(b + math.Copysign(math.Sqrt(b*b-4*a*c), b)) / 2
	roots := [2]float64{q / a, c / q}
	for i, root := range roots {
		if roots[i] = from.lag + root*width; root < -slack || root > 1+slack {
			roots[i] = math.NaN()
		}
	}
	return roots
}
