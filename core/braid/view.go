package braid

import (
	"math"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// Point is one probe of a pair's cross-correlation function.
type Point struct {
	// Lag is in ticks, and positive when the pair's first channel leads.
	Lag int64
	// R is Pearson's coefficient of the two channels' cells on Level.
	R     float64
	Level int
	// Cells is the number of pairs of cells that R rests on.
	Cells int64
}

// Curve appends the probes of channels a and b to dst, in order of lag. It leaves
// out a probe that has fewer than three pairs of cells, or a flat side. For many
// pairs a View is quicker.
func (s *Set) Curve(dst []Point, a, b int) []Point { return s.View().Curve(dst, a, b) }

// View reads the curves of many pairs as they stood at one tick, and shares the
// work on each channel among them. It is safe for concurrent use while its Set
// is not being changed.
type View struct {
	set                    *Set
	ticks, maxLag, edition int64
	tails                  []tails
}

// tails holds a channel's tail on each level, made when first needed.
type tails struct {
	once   sync.Once
	levels []tail
}

// tail is a channel's cells that are not yet in a level's sums.
type tail struct {
	kernel.Series
	// sides are the channel's against any with the same gaps, by role and set of lanes.
	sides [2][]side
}

// side is one channel's part in a set of probes, over the tail and the sums together.
type side struct {
	n, offset [kernel.Lanes]float64
	// shift has, for each epoch, what Margin.Merge returned.
	shift [2][kernel.Lanes]float64
	// weight is one over the root of the deviance, or 0 if the side is flat.
	weight [kernel.Lanes]float64
}

// View returns a view of the Set as it is now.
func (s *Set) View() *View {
	return &View{set: s, ticks: s.ticks, maxLag: s.MaxLag(), edition: s.edition, tails: make([]tails, s.channels)}
}

// Stale reports whether the Set has moved on too far for the view to be used.
// That happens about once in a thousand ticks.
func (v *View) Stale() bool { return v.edition != v.set.edition }

// Curve is as Set.Curve. It panics if the view is stale.
func (v *View) Curve(dst []Point, a, b int) []Point {
	if v.Stale() {
		panic("braid: stale View")
	}
	start := len(dst)
	dst = v.probe(dst, b, a, -1)
	slices.Reverse(dst[start:])
	if len(dst) > start && dst[len(dst)-1].Lag == 0 {
		dst = dst[:len(dst)-1] // the other direction has it too
	}
	return v.probe(dst, a, b, 1)
}

// probe appends the points of one direction, nearest first.
func (v *View) probe(dst []Point, leader, follower int, sign int64) []Point {
	xs, ys := v.tailsOf(leader), v.tailsOf(follower)
	for _, l := range v.set.levels[:len(xs)] { // with many channels they are far out of the cache
		for _, s := range l.epochs {
			if s.has(leader, follower) {
				kernel.Prefetch(s.coOf(leader, follower, l.width))
			}
		}
	}
	for h := range xs {
		l, x, y, epochs := v.set.levels[h], &xs[h], &ys[h], v.epochs(h)
		alike := x.SameGaps(&y.Series)
		for _, s := range epochs {
			alike = alike && s.classOf(leader) == s.classOf(follower)
		}
		width := int(min(int64(l.width), v.maxLag>>h-l.first+1))
		for at := 0; at < width; at += kernel.Lanes {
			a, b := &x.sides[leading][at/kernel.Lanes], &y.sides[following][at/kernel.Lanes]
			if !alike {
				own, other := v.side(leading, leader, follower, &x.Series, &y.Series, h, at), v.side(following, follower, leader, &y.Series, &x.Series, h, at)
				a, b = &own, &other
			}
			first, n := l.first+int64(at), min(kernel.Lanes, width-at)
			var co [kernel.Lanes]float64
			if during := v.unsummed(h); during.Len() > 0 {
				co = kernel.Pairing{X: &x.Series, Y: &y.Series, First: first, During: during}.Products()
				for k, scale := 0, x.Scale*y.Scale; k < len(co); k++ {
					co[k] = scale*co[k] - a.offset[k]*b.offset[k]
				}
			}
			for e, s := range epochs {
				if s.has(leader, follower) {
					own, other := &a.shift[e], &b.shift[e]
					for k, summed := range s.coOf(leader, follower, l.width)[at:][:n] {
						co[k] += summed + own[k]*other[k]
					}
				}
			}
			dst = appendPoints(dst, co[:n], a, b, h, sign*first<<h, sign<<h)
		}
	}
	return dst
}

// appendPoints turns the co-moments of evenly spaced lags into coefficients.
func appendPoints(dst []Point, co []float64, a, b *side, level int, lag, step int64) []Point {
	n := len(dst)
	dst = slices.Grow(dst, len(co))[:n+len(co)]
	for k, sum := range co {
		if a.n[k] >= 3 && a.weight[k] > 0 && b.weight[k] > 0 {
			p := &dst[n]
			p.Lag, p.R, p.Level, p.Cells = lag, kernel.Clamp(sum*a.weight[k]*b.weight[k]), level, int64(a.n[k])
			n++
		}
		lag += step
	}
	return dst[:n]
}

// side works out a channel's part against another, from probe number at of a level.
func (v *View) side(r role, own, other int, ownTail, otherTail *kernel.Series, h, at int) (result side) {
	l := v.set.levels[h]
	margins := r.margins(ownTail, otherTail, l.first+int64(at), v.unsummed(h), &result.offset)
	for e, s := range v.epochs(h) {
		if s.has(own, other) {
			for k, summed := range s.Margins[own][marginAt(s.Class[other], r, l.width)+at:][:min(kernel.Lanes, l.width-at)] {
				result.shift[e][k] = margins[k].Merge(summed)
			}
		}
	}
	for k, m := range margins {
		if result.n[k] = m.N; m.Deviance > 0 {
			result.weight[k] = 1 / math.Sqrt(m.Deviance)
		}
	}
	return result
}

// epochs returns the sums that count on a level.
func (v *View) epochs(h int) []*sums {
	l := v.set.levels[h]
	epochs := l.epochs
	for len(epochs) > 0 && epochs[0].Epoch < v.ticks>>h/l.epoch-1 {
		epochs = epochs[1:]
	}
	return epochs
}

// unsummed is the followers' cells that count on a level but are not in its sums.
func (v *View) unsummed(h int) kernel.Span {
	end := v.ticks >> h
	if l := v.set.levels[h]; l.direct {
		return kernel.Span{From: end - l.window, To: end}
	}
	return kernel.Span{From: end / blockCells * blockCells, To: end}
}

func (v *View) tailsOf(channel int) []tail {
	t := &v.tails[channel]
	t.once.Do(func() {
		for h, l := range v.set.levels {
			if l.width == 0 || l.first<<h > v.maxLag {
				break
			}
			span := v.unsummed(h)
			var own tail
			own.Load(l.histories[channel].between(span.From-l.reach(), span.To))
			for _, r := range [...]role{leading, following} {
				own.sides[r] = make([]side, l.sets())
				for set := range own.sides[r] {
					own.sides[r][set] = v.side(r, channel, channel, &own.Series, &own.Series, h, set*kernel.Lanes)
				}
			}
			t.levels = append(t.levels, own)
		}
	})
	return t.levels
}
