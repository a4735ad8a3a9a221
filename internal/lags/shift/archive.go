package shift

import (
	"math"
	"slices"
)

const (
	excerptCells = 512
	// Excerpts are taken of every second level, up to the coarsest.
	levelStride, coarsestLevel = 2, 6
	archiveBytes               = 8 << 20
	// With room for fewer excerpts than the fewest, none is kept.
	fewestExcerpts, mostExcerpts = 8, 64
	closestSpacing               = 2 * excerptCells
)

// Archive keeps evenly spaced excerpts of a run that is longer than its histories.
// When it is full, every other one goes. The zero value is ready.
type Archive struct {
	excerpts []excerpt
	spacing  int64
}

// excerpt holds, by level and channel, the cells up to a tick, less the first.
type excerpt struct {
	end   int64
	cells [coarsestLevel/levelStride + 1][][]float32
}

// Note must be called at fixed ticks, before the histories lose what came since the last call.
func (a *Archive) Note(h Histories) {
	const bytesPerChannel = 4 * excerptCells * int64(len(excerpt{}.cells))
	room := min(archiveBytes/bytesPerChannel/int64(max(h.Channels(), 1)), mostExcerpts)
	if room < fewestExcerpts {
		a.excerpts = nil
		return
	}
	for a.spacing = max(a.spacing, closestSpacing); h.Ticks()/a.spacing > room; {
		a.spacing *= 2
	}
	a.excerpts = slices.DeleteFunc(a.excerpts, func(e excerpt) bool { return e.end%a.spacing != 0 })
	end := a.spacing
	if n := len(a.excerpts); n > 0 {
		end += a.excerpts[n-1].end
	}
	for ; end <= h.Ticks(); end += a.spacing {
		e := excerpt{end: end}
		for level := 0; level <= coarsestLevel && level < h.Levels(); level += levelStride {
			for channel := range h.Channels() {
				e.cells[level/levelStride] = append(e.cells[level/levelStride], cut(h, channel, level, end>>level))
			}
		}
		a.excerpts = append(a.excerpts, e)
	}
}

func cut(h Histories, channel, level int, end int64) []float32 {
	start, held := h.History(channel, level)
	cells, centre := slices.Repeat([]float32{float32(math.NaN())}, excerptCells), math.NaN()
	first := end - excerptCells - start
	from, to := max(first, 0), min(first+excerptCells, int64(len(held)))
	if from >= to {
		return cells
	}
	into := cells[from-first : to-first]
	for i, v := range held[from:to] {
		if math.IsNaN(centre) {
			centre = v // Single precision would not hold a large offset.
		}
		into[i] = float32(v - centre)
	}
	return cells
}
