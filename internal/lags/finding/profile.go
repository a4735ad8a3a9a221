package finding

import (
	"math"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// profile is one channel, prepared for a round.
type profile struct {
	levels []layer
	flat   bool
	// drifts says that most of the variance is slow, and oneEvent that most of
	// the movement comes at one moment.
	drifts, oneEvent bool
	// period is the length of the channel's cycle in ticks, or 0. swings says
	// that the cycle is plain in the values too, not only in their changes.
	period float64
	swings bool
	// rings says that the changes are smooth and swing to and fro.
	rings   bool
	polling polling
}

// layer is a channel on one level.
type layer struct {
	values kernel.Series
	// changes are the latest differences of neighbouring cells, soft-limited.
	changes kernel.Series
	// echo is the changes' autocorrelation, from lag 1 to a quarter of their
	// length, tapered so that the product of two falls linearly to 0.
	echo []float32
	// kurtosis is that of the changes: high when a few events make them up.
	kurtosis float64
	// rhythmic says that such events keep to a timetable.
	rhythmic bool
	// memory is how many cells the changes take to forget themselves.
	memory float64
	// kept is the share of the channel's standard deviation that survives
	// averaging to this level.
	kept float64
	// rough is how far the values' autocorrelation falls in one cell.
	rough float64

	pastOnce, whiteOnce, reboundOnce sync.Once
	rebounds                         *delayGains
	past                             regression
	white                            *layer
}

func (r *round) profile(i int, scratch *[]float64) *profile {
	p := &profile{levels: make([]layer, r.levels), flat: true}
	roughness := make([]float64, r.levels)
	for level := range p.levels {
		l := &p.levels[level]
		l.values.Load(r.held(r.channels[i], level, r.cells(level)))
		p.flat = p.flat && l.values.Scale == 0
		start, cells := r.held(r.channels[i], level, r.weighed(level))
		*scratch = differences((*scratch)[:0], cells)
		var peak float64
		roughness[level], peak = energy(*scratch)
		if l.values.Total().N >= 64 { // the coarsest such level decides
			p.oneEvent = peak > 0.6
		}
		if softLimit(*scratch, l.values.Centre, level%2 == 1) {
			l.changes.Load(start+1, *scratch)
			l.describeChanges(*scratch)
			p.rings = p.rings || l.rings()
		}
	}
	p.apportion(r, roughness)
	p.findPeriod()
	p.polling = pollingOf(&p.levels[0].values)
	return p
}

func differences(dst, cells []float64) []float64 {
	for i := 1; i < len(cells); i++ {
		dst = append(dst, cells[i]-cells[i-1])
	}
	return dst
}

// energy returns the mean square of some changes, and the largest share of it
// that lies in three neighbouring cells.
func energy(changes []float64) (mean, peak float64) {
	var n, sum, last, before float64
	for _, d := range changes {
		if square := d * d; !math.IsNaN(square) {
			n, sum = n+1, sum+square
			if near := square + last + before; near > peak {
				peak = near
			}
			last, before = square, last
		}
	}
	if sum == 0 {
		return 0, 0
	}
	return sum / n, peak / sum
}

// softLimit centres changes and passes them through a curve like tanh, scaled to
// twice their mean absolute deviation, so that no one spike or step can decide a
// test. That also levels large events with the noise between them, so a loose
// limit is scaled to twice their standard deviation; levels use the two in turn.
// It reports false if the changes differ only by the rounding of values near size.
func softLimit(changes []float64, size float64, loose bool) bool {
	const wild = 16
	centre, spread, widest := deviation(changes, math.Inf(-1), math.Inf(1))
	if loose {
		square, _ := energy(changes)
		spread = math.Sqrt(max(spread*spread, square-centre*centre))
	}
	for range 2 { // a wild value would set the scale by itself
		if !loose && widest > wild*spread {
			centre, spread, widest = deviation(changes, centre-wild*spread, centre+wild*spread)
		}
	}
	if !(spread > 1e-15*math.Abs(size)) {
		return false
	}
	shrink := 1 / (2 * spread)
	for i, d := range changes {
		u := (d - centre) * shrink
		if u > 3 {
			u = 3
		} else if u < -3 {
			u = -3
		}
		changes[i] = u * (27 + u*u) / (27 + 9*u*u)
	}
	return true
}

// deviation returns the mean of some values once clipped, and their mean and
// largest distance from it.
func deviation(values []float64, low, high float64) (centre, mean, widest float64) {
	clip := func(v float64) float64 {
		if v < low {
			return low
		} else if v > high {
			return high
		}
		return v
	}
	var n float64
	for _, v := range values {
		if !math.IsNaN(v) {
			n, centre = n+1, centre+clip(v)
		}
	}
	centre /= n
	for _, v := range values {
		if d := math.Abs(clip(v) - centre); !math.IsNaN(d) {
			if mean += d; d > widest {
				widest = d
			}
		}
	}
	return centre, mean / n, widest
}

func (l *layer) describeChanges(scratch []float64) {
	total := l.changes.Total()
	if total.N < fewestCells || total.Squares == 0 {
		l.changes = kernel.Series{}
		return
	}
	for _, v := range l.changes.Scaled(l.changes.Span) {
		l.kurtosis += float64(v * v * v * v)
	}
	l.kurtosis *= total.N / (total.Squares * total.Squares)
	l.echo, l.memory = autocorrelation(&l.changes, l.changes.Len()/4), 1
	for i, v := range l.echo {
		l.echo[i] = v * float32(l.taper(i))
		l.memory += 2 * float64(l.echo[i]*l.echo[i])
	}
	if l.kurtosis > 3 {
		for i, v := range scratch {
			scratch[i] = v * v
		}
		var sizes kernel.Series
		sizes.Load(0, scratch)
		// A short run may hold only two turns of a timetable.
		l.rhythmic = recurs(autocorrelation(&sizes, max(sizes.Len()/4, min(sizes.Len()/2, 128))))
	}
}

// autocorrelation runs from lag 1 up.
func autocorrelation(s *kernel.Series, lags int64) []float32 {
	r := make([]float32, lags)
	for at := 0; at < len(r); at += kernel.Lanes {
		products := kernel.Pairing{X: s, Y: s, First: int64(at + 1), During: kernel.Always()}.Products()
		for k := range min(kernel.Lanes, len(r)-at) {
			r[at+k] = float32(products[k] / s.Total().Squares)
		}
	}
	return r
}

// recurs reports whether an autocorrelation dies away and then comes back strongly.
func recurs(r []float32) bool {
	dip := slices.IndexFunc(r, func(v float32) bool { return v < 0 })
	return dip >= 0 && slices.ContainsFunc(r[dip:], func(v float32) bool { return v > 0.35 })
}

func (l *layer) taper(i int) float64 { return math.Sqrt(1 - float64(i+1)/float64(len(l.echo)+1)) }

// apportion works out how much variance each level keeps. A fine level's history
// may be too short to show its variance, but it differs from that of the level
// above by a quarter of its mean squared change.
func (p *profile) apportion(r *round, roughness []float64) {
	variances := make([]float64, len(p.levels))
	for level := len(p.levels) - 1; level >= 0; level-- {
		variances[level] = p.levels[level].values.Variance()
		if !r.whole(level) && level+1 < len(p.levels) {
			variances[level] = variances[level+1] + roughness[level]/4
		}
	}
	for level := range p.levels {
		l := &p.levels[level]
		if l.kept = 1; variances[level] < variances[0] {
			l.kept = math.Sqrt(variances[level] / variances[0])
		}
		if variance := l.values.Variance(); variance > 0 {
			l.rough = min(1, roughness[level]/(2*variance))
		}
		if l.values.Total().N >= fewestCells {
			p.drifts = l.kept > 0.5
		}
	}
}
