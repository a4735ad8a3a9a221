package dkf

import "math"

// run is the readings after an update, as distances from its value in units of
// δ. A course holds for as long as it stays within 1 of them.
type run struct {
	readings    []float64
	from, delta float64
}

func (r run) at(i int) float64 { return (r.readings[i] - r.from) / r.delta }

// longestLevel returns the middle of the longest start of the run that spans at most 2.
func (r run) longestLevel() float64 {
	low, high := r.at(0), r.at(0)
	for i := range r.readings {
		y := r.at(i)
		if !(max(high, y)-min(low, y) <= 2) {
			break
		}
		low, high = min(low, y), max(high, y)
	}
	return (low + high) / 2
}

// straight is a line: its level at the update, and its slope.
type straight struct{ level, slope float64 }

// mostCorners is far more than real readings leave. Past it the search ends early.
const mostCorners = 32

// longestLine returns a line that holds for the longest start of a run of two
// readings or more, and that length. The lines that hold form a convex polygon in
// the plane of level and slope, which each reading clips from two sides
// (O'Rourke's method). Its centre has the most room on every side.
func (r run) longestLine() (centre straight, reach int) {
	var storage [2][mostCorners + 2]straight
	through := func(first, second float64) straight { return straight{2*first - second, second - first} }
	a, b := r.at(0), r.at(1)
	corners := append(storage[0][:0], through(a-1, b-1), through(a-1, b+1), through(a+1, b+1), through(a+1, b-1))
	for reach = 2; reach < len(r.readings) && len(corners) <= mostCorners; reach++ {
		steps, y := float64(reach+1), r.at(reach)
		low, high := math.Inf(1), math.Inf(-1)
		for _, c := range corners {
			low, high = min(low, c.level+steps*c.slope), max(high, c.level+steps*c.slope)
		}
		if !(low <= y+1 && high >= y-1) {
			break
		}
		if high > y+1 || low < y-1 {
			below := clip(storage[1][:0], corners, steps, y+1, 1)
			corners = clip(storage[0][:0], below, steps, y-1, -1)
		}
	}
	for _, c := range corners {
		centre.level += c.level / float64(len(corners))
		centre.slope += c.slope / float64(len(corners))
	}
	return centre, reach
}

// clip keeps the lines that after so many steps are at most the limit, or with a sign of -1 at least.
func clip(dst, corners []straight, steps, limit, sign float64) []straight {
	for i, c := range corners {
		next := corners[(i+1)%len(corners)]
		over, nextOver := sign*(c.level+steps*c.slope-limit), sign*(next.level+steps*next.slope-limit)
		if over <= 0 {
			dst = append(dst, c)
		}
		if over*nextOver < 0 {
			share := over / (over - nextOver)
			dst = append(dst, straight{c.level + share*(next.level-c.level), c.slope + share*(next.slope-c.slope)})
		}
	}
	return dst
}

// slopeFrom returns the middle of the slopes that hold longest from a given level.
func (r run) slopeFrom(level float64) float64 {
	low, high := r.at(0)-1-level, r.at(0)+1-level
	for i := range r.readings {
		y, steps := r.at(i)-level, float64(i+1)
		if !((y-1)/steps <= high && (y+1)/steps >= low) {
			break
		}
		low, high = max(low, (y-1)/steps), min(high, (y+1)/steps)
	}
	return (low + high) / 2
}
