// Package shift finds when the lag of a pair that is known to be linked stepped from
// one value to another. It has no I/O, clock or global state, and what it finds
// depends only on the ticks.
//
// The pair's past is its histories, and before those the excerpts of an Archive
// (archive.go). A glance at the known lag shows whether it ever stopped fitting
// (glance.go). If so, the changes of the two channels are correlated block by block
// (surface.go), and cut into the likeliest run of regimes (regime.go). A step is kept
// only if each side plainly prefers its own lag, in both its halves. Changes are used,
// not values, because a sluggish response's values match best at a lag that depends on
// what drives it, and a drift's at any.
package shift

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// Histories holds the channels' latest cells, as a braid.Set does: a cell of
// level h is the mean of 2^h ticks, or NaN.
type Histories interface {
	Channels() int
	Levels() int
	Ticks() int64
	History(channel, level int) (start int64, cells []float64)
}

// Pair is a link. Lags are in ticks, and negative where the follower leads.
type Pair struct {
	Leader, Follower int
	Lag              int64
	// Range holds the lags that it is known to have had.
	Range   [2]int64
	Inverse bool
}

// Shift is a step in a pair's lag. Its field names are part of the checkpoint's format.
type Shift struct {
	// It came at Tick, or in the Doubt ticks before, which were not kept.
	Tick, Doubt int64
	From, To    int64
	// R is the correlation at To, while that lasted.
	R float64
}

// Differ reports whether two lags are far enough apart to be worth telling.
func Differ(a, b int64) bool { return 20*abs(a-b) > max(abs(a), abs(b)) }

// Past is what is kept of the ticks from Since on.
type Past struct {
	Histories
	Archive *Archive
	Since   int64
}

// Find returns a pair's shifts, oldest first.
func (p Past) Find(pair Pair) []Shift {
	level, reach := pair.scale(p.Levels())
	t := join(p.pieces(pair, level), level, reach)
	// Changes over longer steps show through more noise, and place a lag less well.
	for step := 1; step <= 16 && len(t.y) >= 4*shortestBlock; step *= 4 {
		s := newSurface(t, step, reach, pair)
		if regimes := s.regimes(); len(regimes) > 1 {
			return t.shifts(s, regimes)
		}
	}
	return nil
}

// scale returns the level that suits a pair, and how many of its cells to search each way.
func (p Pair) scale(levels int) (level, reach int) {
	longest := max(abs(p.Lag), abs(p.Range[0]), abs(p.Range[1]))
	for longest>>level > excerptCells/4 && level+levelStride < levels {
		level += levelStride
	}
	return level, int(min(max(3*longest>>level, 96), excerptCells/2))
}

func (p Pair) sign() float64 {
	if p.Inverse {
		return -1
	}
	return 1
}

// shifts gives the lags as a finding would, by the values, where those bear the changes out.
func (t tape) shifts(s *surface, regimes []regime) (found []Shift) {
	var x, y kernel.Series
	x.Load(0, t.x)
	y.Load(0, t.y)
	byValues, rs := make([]int64, len(regimes)), make([]float64, len(regimes))
	agree := true
	for i, r := range regimes {
		byValues[i], rs[i] = t.climb(kernel.Pairing{X: &x, Y: &y, During: s.cells(r)}, r.lag, s.sign)
		if i > 0 {
			step := int64(r.lag-regimes[i-1].lag) << t.level
			agree = agree && 2*abs(byValues[i]-byValues[i-1]-step) < abs(step)
		}
	}
	for i, r := range regimes {
		if !agree {
			byValues[i], rs[i] = int64(r.lag)<<t.level, s.sign*s.r(r, r.lag)
		}
		if i > 0 {
			tick, doubt := t.tickOf(s.boundary(regimes[i-1], r))
			found = append(found, Shift{Tick: tick, Doubt: doubt, From: byValues[i-1], To: byValues[i], R: rs[i]})
		}
	}
	return slices.DeleteFunc(found, func(s Shift) bool { return !Differ(s.From, s.To) })
}

// climb goes up the values' correlation from a lag in cells, and returns the top in ticks.
func (t tape) climb(p kernel.Pairing, lag int, sign float64) (int64, float64) {
	const middle = kernel.Lanes / 2
	var moments [kernel.Lanes]kernel.Moments
	r := func(k int) float64 { return sign * moments[k].R() }
	for {
		p.First = int64(lag - middle)
		p.Moments(&moments)
		k := middle
		for k < kernel.Lanes-2 && r(k+1) > r(k) {
			k++
		}
		for k > 1 && r(k-1) > r(k) {
			k--
		}
		if lag += k - middle; k > 1 && k < kernel.Lanes-2 || max(lag, -lag) >= t.gap {
			var between float64
			if bend := 2*r(k) - r(k-1) - r(k+1); bend > 0 {
				between = max(-0.5, min((r(k+1)-r(k-1))/(2*bend), 0.5))
			}
			return int64(lag)<<t.level + int64(math.Round(between*float64(int(1)<<t.level-1))), sign * r(k)
		}
	}
}

func abs(n int64) int64 { return max(n, -n) }
