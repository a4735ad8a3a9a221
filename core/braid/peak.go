package braid

import "math"

// Peak is a local maximum of the magnitude of a curve.
type Peak struct {
	// Lag is in ticks, and signed as in Point.
	Lag int64
	R   float64
}

// Earliest is the paper's answer (its Definition 1): of the local maxima of |R|
// above the threshold, on a natural cubic spline through the curve, the one
// nearest to lag 0, or the stronger of two as near. It reports false if there
// is none. The curve must be in order of lag, as Curve gives it.
//
// It is no test of significance: unrelated channels often have such a peak.
func Earliest(curve []Point, threshold float64) (Peak, bool) {
	var s spline
	s.pass(curve)
	return s.earliest(0, len(s.knots)-1, threshold)
}

// candidate is a peak, or with an infinite lag none.
type candidate struct{ lag, r float64 }

func noCandidate() candidate { return candidate{lag: math.Inf(1)} }

func (c candidate) or(other candidate) candidate {
	if near, far := math.Abs(other.lag), math.Abs(c.lag); near < far || near == far && math.Abs(other.r) > math.Abs(c.r) {
		return other
	}
	return c
}

// earliest finds the peak, given that only the knots from first to last, which
// include the centre, have changed since it was last asked at that threshold.
func (s *spline) earliest(first, last int, threshold float64) (Peak, bool) {
	if len(s.knots) < 3 {
		return Peak{}, false
	}
	first, last = s.refit(first, last)
	// Whether a turn is a peak depends on the next two ticks, which may be two knots.
	best := s.search(&s.left, first-2, threshold).or(s.search(&s.right, last+2, threshold))
	if math.IsInf(best.lag, 1) {
		return Peak{}, false
	}
	return Peak{int64(best.lag), max(-1, min(1, best.r))}, true
}

// arm is the knots on one side of the centre, and what is known of their peaks.
type arm struct {
	end, outwards int
	// nearest is the first peak, on the inner side of knot number at. With none, at is the end.
	nearest candidate
	at      int
}

// search returns an arm's first peak, after the pieces up to a knot have changed.
func (s *spline) search(a *arm, changed int, threshold float64) candidate {
	if (a.at-changed)*a.outwards <= 0 {
		changed, a.nearest, a.at = a.end, noCandidate(), a.end
	}
	for i := s.centre; i != changed; {
		var suspect bool
		if i, suspect = s.nextSuspect(i, changed, a.outwards, threshold); !suspect {
			break
		}
		piece := min(i, i-a.outwards)
		turns := s.turns(piece)
		if c := s.summit(piece, turns[0], threshold).or(s.summit(piece, turns[1], threshold)); c != noCandidate() {
			a.nearest, a.at = c, i
			break
		}
	}
	return a.nearest
}

// summit returns the whole lag beside a turn at which |R| peaks, if it does.
func (s *spline) summit(piece int, turn, threshold float64) candidate {
	if math.IsNaN(turn) {
		return noCandidate()
	}
	lag, outwards := math.Floor(turn), -1.0
	top := s.at(piece, lag)
	if next := s.at(piece, lag+1); math.Abs(next) > math.Abs(top) {
		lag, top, outwards = lag+1, next, 1
	}
	if lag > s.knots[0].lag && lag < s.knots[len(s.knots)-1].lag && math.Abs(top) > threshold && math.Abs(top) >= math.Abs(s.at(piece, lag+outwards)) {
		return candidate{lag, top}
	}
	return noCandidate()
}
