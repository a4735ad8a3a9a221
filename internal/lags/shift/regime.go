package shift

import (
	"math"
	"slices"
)

// regime is some blocks, and the lag in cells that fits them best.
type regime struct{ from, to, lag int }

// regimes returns the likeliest run of lags, less the steps that are in doubt.
func (s *surface) regimes() []regime {
	regimes := s.likeliest()
	for i := range regimes {
		regimes[i] = s.fitted(regimes[i].from, regimes[i].to)
	}
	// The shortest goes first, as a short stretch of anything can part two that differ.
	for {
		doubtful, shortest := -1, math.MaxInt
		for i := 1; i < len(regimes); i++ {
			a, b := regimes[i-1], regimes[i]
			if length := min(a.to-a.from, b.to-b.from); length < shortest && !s.distinct(a, b) {
				doubtful, shortest = i, length
			}
		}
		if doubtful < 0 {
			return regimes
		}
		regimes = slices.Replace(regimes, doubtful-1, doubtful+1, s.fitted(regimes[doubtful-1].from, regimes[doubtful].to))
	}
}

// likeliest is Viterbi's path through the blocks' log-likelihoods, at a price for each step.
func (s *surface) likeliest() (regimes []regime) {
	const price, mostSure, mostSteps = 25, 0.9, 32
	blocks, lags := len(s.products)-1, 2*s.reach+1
	// Each lag's best path is known by its score and the block at which it took that lag.
	score, since, began := make([]float64, lags), make([]int, lags), make([]int, blocks+1)
	for cost := float64(price); regimes == nil || len(regimes) > mostSteps; cost *= 4 {
		clear(score)
		clear(since)
		top := 0.0
		for b := range blocks {
			stepped := top - cost
			for k := range score {
				if stepped > score[k] {
					score[k], since[k] = stepped, b
				}
				if r := s.r(regime{from: b, to: b + 1}, k-s.reach); r > 0 {
					explained := min(r*r, mostSure)
					score[k] += float64(s.block) / float64(2*s.step) * explained / (1 - explained/2)
				}
				if score[k] >= top {
					top, began[b+1] = score[k], since[k]
				}
			}
		}
		regimes = nil
		for to := blocks; to > 0; to = began[to] {
			regimes = append(regimes, regime{from: began[to], to: to})
		}
	}
	slices.Reverse(regimes)
	return regimes
}

// fitted gives some blocks their best lag. Of summits that are about as tall, as a
// cycle's are, it takes the nearest to the pair's own.
func (s *surface) fitted(from, to int) regime {
	const asTall = 0.95
	best, top := regime{from: from, to: to}, 0.0
	for lag := -s.reach; lag <= s.reach; lag++ {
		if r := s.r(best, lag); r > top {
			best.lag, top = lag, r
		}
	}
	for lag := 1 - s.reach; lag < s.reach; lag++ {
		r, nearer := s.r(best, lag), abs(int64(lag-s.usual)) < abs(int64(best.lag-s.usual))
		if nearer && r > asTall*top && r > max(s.r(best, lag-1), s.r(best, lag+1)) {
			best.lag = lag
		}
	}
	return best
}

// distinct reports whether two neighbours have lags of their own. A sluggish response
// still fits fairly well at a longer lag, so only one need reject the other's outright.
func (s *surface) distinct(a, b regime) bool {
	ra, rb := s.r(a, a.lag), s.r(b, b.lag)
	if !Differ(int64(a.lag), int64(b.lag)) || max(a.lag, b.lag, -a.lag, -b.lag) == s.reach || min(ra, rb) < max(ra, rb)/2 {
		return false
	}
	aPrefers, aRejects := s.weigh(a, b.lag)
	bPrefers, bRejects := s.weigh(b, a.lag)
	return aPrefers && bPrefers && (aRejects || bRejects)
}

// weigh says what a regime makes of a rival lag. Its own must stand clear of chance,
// as the other lags show that, and win in both its halves, so as not to rest on one event.
func (s *surface) weigh(r regime, rival int) (prefers, rejects bool) {
	const clear, toDeviation = 6, 1.48
	sizes := make([]float64, 0, 2*s.reach+1)
	for lag := -s.reach; lag <= s.reach; lag++ {
		sizes = append(sizes, math.Abs(s.r(r, lag)))
	}
	slices.Sort(sizes)
	chance := max(toDeviation*sizes[s.reach], math.Sqrt(float64(s.step)/float64(2*s.cells(r).Len())))
	own, middle := s.r(r, r.lag), (r.from+r.to)/2
	prefers, rejects = math.Atanh(min(own, 0.999)) > clear*chance && own-s.r(r, rival) > 2*chance*math.Sqrt(1-own*own), true
	for _, half := range []regime{{from: r.from, to: middle}, {from: middle, to: r.to}} {
		here, there := s.r(half, r.lag), max(0, s.r(half, rival))
		prefers = prefers && here > own/2 && here > there
		rejects = rejects && (here > 2*there || 1-there*there > 2*(1-here*here))
	}
	return prefers, rejects
}
