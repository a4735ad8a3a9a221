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
		for last := reach; last >= -reach; last -= kernel.Lanes {
			tile.Multiply(sc.padded[reach-last:], r.groups[s.group][level])
			for k := range min(kernel.Lanes, last+reach+1) {
				cell := last - k
				weight := 1 / float32(max(1, span.Len()-abs(cell)))
				for row := range tile {
					if sum := tile[row][k]; sum*sum*weight > tallest[row] {
						tallest[row], best[row] = sum*sum*weight, clue{level, cell, float64(sum)}
					}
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
