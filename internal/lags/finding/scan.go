package finding

import "github.com/lagtop/lagtop/internal/lags/kernel"

// scanner is the scratch space of a scan, and what it found for each row.
type scanner struct {
	clues  [kernel.Rows][]clue
	padded []float32
}

// scan finds, for each pair of a strip, the best clue on every level among the
// lags within reach.
func (sc *scanner) scan(r *round, s strip) {
	for row := range sc.clues {
		sc.clues[row] = sc.clues[row][:0]
	}
	if r.config.Rule == Paper {
		return
	} else if r.sieve != nil {
		sc.scanCandidates(r, s)
		return
	}
	var tile kernel.Tile
	for level := range r.levels {
		x, span := &r.profiles[s.first].levels[level].changes, r.weighed(level)
		if x.Len() == 0 {
			continue
		}
		reach := min(r.reach-1, toCell(r.maxLag, level))
		sc.padded = x.Spread(sc.padded, kernel.Span{From: span.From - reach, To: span.To + reach + kernel.Lanes})
		var best [kernel.Rows]clue
		var tallest [kernel.Rows]float32
		for row, p := range r.members(s.group) {
			tallest[row] = hopeless(x, &p.levels[level].changes, span, reach)
		}
		for last := reach; last >= -reach; last -= kernel.Lanes {
			tile.Multiply(sc.padded[reach-last:], r.groups[s.group][level])
			var weights [kernel.Lanes]float32
			for k := range min(kernel.Lanes, last+reach+1) {
				weights[k] = 1 / float32(max(1, span.Len()-abs(last-k)))
			}
			for row := range tile {
				if k, height := tallestOf(&tile[row], &weights, tallest[row]); k >= 0 {
					tallest[row], best[row] = height, clue{level, last - int64(k), float64(tile[row][k])}
				}
			}
		}
		for row, c := range best {
			if c.sum != 0 && abs(c.cell) < r.reach-1 { // at the end of the scan it may be no peak
				sc.clues[row] = append(sc.clues[row], c)
			}
		}
	}
}

// tallestOf returns the first of the greatest weighted squares, or -1 if none is above floor.
func tallestOf(sums, weights *[kernel.Lanes]float32, floor float32) (at int, height float32) {
	at = -1
	for k, sum := range sums {
		if height := sum * sum * weights[k]; height > floor {
			at, floor = k, height
		}
	}
	return at, floor
}

// hopeless is a height in the scan of a span that no clue within reach can be
// under and yet have a rough score of leastZ. Most pairs never pass it.
func hopeless(x, y *kernel.Series, span kernel.Span, reach int64) float32 {
	overlap := y.Within(x.Span).Len() - reach
	if overlap <= 0 {
		return 0
	}
	const rounding = 0.999
	return float32(rounding * leastZ * leastZ * density(x, y) * float64(overlap) / float64(span.Len()))
}
