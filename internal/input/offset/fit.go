package offset

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// fit is a line that is told from the middle of its evidence, where its two errors are unrelated.
type fit struct {
	line
	cell float64
	// shiftDoubt and slopeDoubt are half the widths of 95% intervals.
	shiftDoubt, slopeDoubt float64
	parts                  []products
}

// doubtAt is the half width of the shift's interval at a time.
func (f *fit) doubtAt(time float64) float64 {
	if time == f.at {
		return f.shiftDoubt
	}
	return math.Hypot(f.shiftDoubt, f.slopeDoubt*(time-f.at))
}

// moments are the sums of something times 1, u and u², where u is a time.
type moments [3]float64

func (m moments) plus(other moments, times float64) moments {
	return moments{m[0] + times*other[0], m[1] + times*other[1], m[2] + times*other[2]}
}

// about moves the origin of u.
func (m moments) about(u float64) moments {
	return moments{m[0], m[1] - u*m[0], m[2] - 2*u*m[1] + u*u*m[0]}
}

// lopsided gives, for each part, how much better the channels match one step later than one
// step earlier. It is exactly 0 for two copies in step, so only noise makes it scatter.
func (o *overlay) lopsided(l line) (parts []moments, sum moments) {
	for k, x := range o.along(l, 0) {
		y := o.moved[k]
		var m moments
		for i := range len(y) - 1 {
			if v := x[i+1]*y[i] - x[i]*y[i+1]; !math.IsNaN(v) {
				u := o.starts[k] + (float64(i)+0.5)*o.step - l.at
				m = m.plus(moments{1, u, u * u}, v)
			}
		}
		parts, sum = append(parts, m), sum.plus(m, 1)
	}
	return parts, sum
}

// stiffness is how fast lopsided falls as the shift grows.
func (o *overlay) stiffness(l line) (parts []moments, sum moments) {
	nudge := o.step / 4
	parts, _ = o.lopsided(line{l.at, l.shift - nudge, l.slope})
	later, _ := o.lopsided(line{l.at, l.shift + nudge, l.slope})
	for k := range parts {
		parts[k] = moments{}.plus(parts[k].plus(later[k], -1), 1/(2*nudge))
		sum = sum.plus(parts[k], 1)
	}
	return parts, sum
}

// solve returns Newton's step in the shift and, if it tilts and can be told, the slope.
func solve(pull, stiff moments, tilts bool) (shift, slope float64) {
	if det := stiff[0]*stiff[2] - stiff[1]*stiff[1]; tilts && det > 0 {
		return (stiff[2]*pull[0] - stiff[1]*pull[1]) / det, (stiff[0]*pull[1] - stiff[1]*pull[0]) / det
	}
	return pull[0] / stiff[0], 0
}

// fit moves a line to the top of the peak that it is on. It reports false if it is on none.
func (o *overlay) fit(l line, tilts bool) (fit, bool) {
	const rounds = 6
	span := o.starts[len(o.starts)-1] - o.starts[0]
	var pulls, stiffs []moments
	var pull, stiff moments
	for round, moved := 0, math.Inf(1); round < rounds && moved > 0.002*o.step; round++ {
		if moved > 0.1*o.step {
			if stiffs, stiff = o.stiffness(l); !(stiff[0] > 0) {
				return fit{}, false
			}
			middle := stiff[1] / stiff[0]
			for k := range stiffs {
				stiffs[k] = stiffs[k].about(middle)
			}
			l, stiff = l.about(l.at+middle), stiff.about(middle)
		}
		pulls, pull = o.lopsided(l)
		shift, slope := solve(pull, stiff, tilts)
		shift, slope = max(-o.step, min(o.step, shift)), max(-2*o.step/span, min(2*o.step/span, slope))
		for k := range pulls {
			pulls[k] = pulls[k].plus(stiffs[k], -shift).plus(moments{stiffs[k][1], stiffs[k][2]}, -slope)
		}
		l.shift, l.slope, moved = l.shift+shift, l.slope+slope, math.Abs(shift)+math.Abs(slope)*math.Sqrt(max(0, stiff[2]/stiff[0]))
	}
	f := fit{line: l, cell: 2 * o.step}
	f.shiftDoubt, f.slopeDoubt = jackknife(pulls, stiffs, stiff, tilts)
	for k, x := range o.along(l, 0) {
		f.parts = append(f.parts, productsOf(x, o.moved[k]))
	}
	return f, f.shiftDoubt >= 0 && total(f.parts).r() > 0
}

// jackknife leaves out each part in turn. Where few parts hold the evidence, they count as few.
func jackknife(pulls, stiffs []moments, stiff moments, tilts bool) (shiftDoubt, slopeDoubt float64) {
	var squares, weights [2]float64
	for k, pull := range pulls {
		rest := stiff.plus(stiffs[k], -1)
		shift, _ := solve(pull, rest, false)
		_, slope := solve(pull, rest, true)
		if !tilts || !(rest[0]*rest[2] > rest[1]*rest[1]) {
			slope = math.Inf(1)
		}
		squares[0], squares[1] = squares[0]+shift*shift, squares[1]+slope*slope
		for i := range weights {
			share := stiffs[k][2*i] / stiff[2*i]
			weights[i] += share * share
		}
	}
	doubt := func(i int) float64 {
		freedom := 1/weights[i] - 1
		if !(freedom > 1) {
			freedom = 1
		}
		return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(squares[i]*(1-1/float64(len(pulls))))
	}
	return doubt(0), doubt(1)
}
