package shift

import (
	"math"
	"slices"
)

// Wavers reports whether a pair's changes matched well at its lag at some times, and
// hardly at all at others. It looks at a few thousand cells, however long the past.
func (p Past) Wavers(pair Pair) bool {
	const samples, length, clear = 48, 192, 5
	level, _ := pair.scale(p.Levels())
	pieces, lag := p.pieces(pair, level), int((pair.Lag+1<<level>>1)>>level)
	for _, step := range []int{1, 4} {
		var rs []float64
		for _, piece := range pieces {
			stride := max(length, len(piece.y)/samples)
			for from := step + max(lag, 0); from+length <= len(piece.y)+min(lag, 0); from += stride {
				if r := changesR(piece.x[from-lag-step:], piece.y[from-step:from+length], step); !math.IsNaN(r) {
					rs = append(rs, pair.sign()*r)
				}
			}
		}
		if len(rs) < 4 {
			return false
		}
		good := slices.Sorted(slices.Values(rs))[len(rs)-2]
		for i := 1; i < len(rs) && good > clear*math.Sqrt(float64(step)/length); i++ {
			if max(rs[i-1], rs[i]) < good/3 {
				return true
			}
		}
	}
	return false
}

func changesR(x, y []float64, step int) float64 {
	var xy, xx, yy float64
	for t := step; t < len(y); t += step {
		dx, dy := x[t]-x[t-step], y[t]-y[t-step]
		if product := dx * dy; !math.IsNaN(product) {
			xy, xx, yy = xy+product, xx+dx*dx, yy+dy*dy
		}
	}
	return xy / math.Sqrt(xx*yy)
}
