package finding

import (
	"math"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// fewestIndependent is the least effective sample size that is evidence. Two
// warm-up curves, or two clean cycles, match perfectly on less.
const fewestIndependent = 10

// plainEvidence is a margin that chance does not reach, however often a pair is
// looked at and however far its signals are from what the test assumes.
const plainEvidence = 10

// changeMatch weighs how well a pair's changes match.
type changeMatch struct {
	*pair
	inflations [64]float64
	// whitened matches what each channel's own past leaves of its changes.
	whitened bool
	noise    sharedNoise
}

func (m *changeMatch) layers(level int) (x, y *layer) {
	if x, y = m.pair.layers(level); m.whitened {
		return x.whitened(), y.whitened()
	}
	return x, y
}

// clue is the sum of the products of a pair's changes at one lag of one level.
type clue struct {
	level int
	cell  int64
	sum   float64
}

func (c clue) lag() int64 { return c.cell << c.level }

// near reports whether a lag, known to a cell of some level, could be the clue's.
func (c clue) near(lag int64, level int) bool {
	return 2*abs(lag-c.lag()) <= 3<<max(level, c.level)
}

// hit is a clue that has been weighed.
type hit struct {
	clue
	// r is the correlation of the changes.
	r float64
	// surprise is the negative logarithm of the p-value, and margin is how far
	// it clears the bar once the search is allowed for.
	surprise, margin float64
}

// barAt is the surprise that a clue needs. The risk is shared out evenly among
// the levels, and within each in inverse proportion to the lag, so that a short
// lag pays little for the long ones that were also searched.
func (m *changeMatch) barAt(c clue) float64 {
	const near = 4
	lags := float64(min(m.evidence, m.maxLag>>c.level+1))
	bar := m.bar
	if m.x.oneEvent && m.y.oneEvent { // two floods are alike in shape, and some shift aligns them
		bar += 3
	}
	return bar + math.Log(float64(m.levels)*2*float64(abs(c.cell)+near)*math.Log1p(lags/near))
}

// inflation is Bartlett's factor: how many cells of a level are worth one
// independent one, given the autocorrelation of both sides' changes.
func (m *changeMatch) inflation(level int) float64 {
	if m.inflations[level] == 0 {
		x, y := m.layers(level)
		sum := gonum.Implementation{}.Sdot(min(len(x.echo), len(y.echo)), x.echo, 1, y.echo, 1)
		m.inflations[level] = max(1, 1+2*float64(sum))
	}
	return m.inflations[level]
}

// roughZ is a clue's standard score if the changes are of even size throughout.
func (m *changeMatch) roughZ(c clue) float64 {
	x, y := m.layers(c.level)
	overlap := float64(y.changes.Within(x.changes.Shift(c.cell)).Len())
	if overlap < fewestCells {
		return 0
	}
	z := math.Abs(c.sum) / math.Sqrt(overlap*density(&x.changes, &y.changes))
	if z < 2 { // spare the cost of the inflation, which could only lower it
		return z
	}
	return z / math.Sqrt(m.inflation(c.level))
}

// density is the variance of one product of two series, were they unrelated.
func density(x, y *kernel.Series) float64 {
	return x.Total().Squares / float64(x.Len()) * y.Total().Squares / float64(y.Len())
}

// leastZ is the rough score below which a clue is not weighed.
const leastZ = 3

// test weighs a clue, unless a rough look already rules it out.
func (m *changeMatch) test(c clue) (hit, bool) {
	if z := m.roughZ(c); z < leastZ || m.noise.explains(c) || z*z/2+math.Log(1.25*z) < m.barAt(c) {
		return hit{}, false
	}
	h := m.weigh(c, kernel.Always())
	return h, h.margin > 0 && (h.margin > plainEvidence || !restsOnOneEvent(m, h)) && !m.cycleExplains(h)
}

// cycleExplains reports whether the changes match about as well a whole period
// away from a hit. Bartlett's factor does not allow for a cycle that is long for
// the level, nor for regular pulses.
func (m *changeMatch) cycleExplains(h hit) bool {
	period := int64(math.Round(m.period()))
	if period>>h.level < 4 { // cells this long hold only the cycle's alias, unless much else is there
		return period > 0 && m.kept(h.level) < 0.1
	}
	for _, lag := range [...]int64{h.lag() - period, h.lag() + period} {
		rival := m.lookAnywhere(h.level, lag, min(7, period>>h.level/2), math.Copysign(1, h.r), math.MaxInt64)
		r := m.weigh(rival, kernel.Always()).r
		lead := (1 - r/h.r) * math.Sqrt(h.surprise) // the standard score of the difference
		if !outdoes(h.r, r, 1.5) && (lead < 4 || r/h.r > 0.75) {
			return true
		}
	}
	return false
}

// weigh tests whether two sides' changes agree, over some of the second side's
// cells, more than unrelated changes of the same character would.
func (m *changeMatch) weigh(c clue, during kernel.Span) hit {
	x, y := m.layers(c.level)
	span := during.Within(y.changes.Span).Within(x.changes.Shift(c.cell))
	h := hit{clue: c, margin: math.Inf(-1)}
	if span.Len() < fewestCells {
		return h
	}
	xs, ys := x.changes.Scaled(span.Shift(-c.cell)), y.changes.Scaled(span)
	// The variance of the sum is estimated in two ways, and the larger counts.
	// Stretch by stretch allows for both sides being lively at the same times.
	// Product by product allows for both moving only on the same ticks, as held
	// readings do.
	var sum, xx, yy, byStretch, byProduct, sizes float64
	stretch := max(32, len(xs)/16)
	for at := 0; at < len(xs); at += stretch {
		end := min(at+stretch, len(xs))
		var s, ex, ey, sq, size float32
		for i, a := range xs[at:end] {
			b := ys[at+i]
			p := a * b
			s, ex, ey, sq = s+p, ex+a*a, ey+b*b, sq+p*p
			size += math.Float32frombits(math.Float32bits(p) &^ (1 << 31))
		}
		sum, xx, yy = sum+float64(s), xx+float64(ex), yy+float64(ey)
		byStretch += float64(ex) * float64(ey) / float64(end-at)
		byProduct, sizes = byProduct+float64(sq), sizes+float64(size)
	}
	if sizes == 0 {
		return h
	}
	h.sum, h.r = sum, kernel.Clamp(sum/math.Sqrt(xx*yy))
	inflation := m.inflation(c.level)
	if !x.rhythmic || !y.rhythmic {
		// With no timetable to bring them together, events that coincide and nearly
		// all agree in sign are the evidence, and no part of its variance.
		byProduct *= 1 - math.Pow(sum/sizes, 6)
	}
	variance := inflation * max(byStretch, byProduct)
	if xx*yy/(inflation*byStretch) < fewestIndependent {
		return h
	}
	// A correlation cannot pass 1, so one that comes close is rarer than its
	// standard score says. The credit is capped, as the effective size is rough.
	if independent := xx * yy / variance; h.r*h.r > 0.5 && max(x.kurtosis, y.kurtosis) < 3 && m.period() == 0 {
		variance /= max(1, min(2, -math.Log1p(-h.r*h.r)/(h.r*h.r))*(1-fewestIndependent/2/independent))
	}
	// Soft-limited Gaussian changes have a kurtosis of about 2. Any more means
	// that they come as separate events, which coincide in lumps.
	n := float64(len(xs))
	lump := inflation * math.Sqrt(max(0, x.kurtosis*y.kurtosis-4.5)*max(xx*yy/(n*n), x.power()*y.power()))
	h.surprise = surprise(math.Abs(sum), variance, lump)
	h.margin = h.surprise - m.barAt(c)
	return h
}

// power is the mean square of the scaled changes.
func (l *layer) power() float64 { return l.changes.Total().Squares / l.changes.Total().N }

// surprise is the negative logarithm of the two-sided chance that a sum of that
// variance gets so far from 0, if it is made of a Poisson number of lumps of
// either sign. As the lumps shrink, that tends to the Gaussian tail.
func surprise(sum, variance, lump float64) float64 {
	exponent := sum * sum / (2 * variance)
	if u := sum * lump / variance; u > 1e-3 {
		exponent = variance / (lump * lump) * (u*math.Asinh(u) - math.Sqrt(1+u*u) + 1)
	}
	return exponent + max(0, math.Log(math.Pi*exponent)/2)
}
