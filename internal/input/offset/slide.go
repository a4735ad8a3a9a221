package offset

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/lagtop/lagtop/internal/parallel"
)

const (
	blockCells = 1 << 14
	// fewestCells is the least overlap that is looked at.
	fewestCells = 32
	// probeBlocks of the shorter log, spread evenly, are slid along all of the longer.
	probeBlocks = 4
	// leastScore is what a peak needs to be a nominee, in standard errors.
	leastScore = 3.5
	// lobeCells either side of a peak belong to it.
	lobeCells = 3
)

// pair is a channel of the log that stays, and one of the log that moves.
type pair struct{ fixed, moving *trace }

// nominee is a shift at which a pair's changes match, over part of the moving log.
type nominee struct {
	pair
	cell, shift, from, to float64
	// score is in standard errors, and has the sign of the correlation.
	score float64
}

// strength is much like a correlation.
func (n nominee) strength() float64 { return math.Abs(n.score) / math.Sqrt((n.to-n.from)/n.cell) }

// level is a way to slide one log along the other, on cells of one width.
type level struct {
	cell  float64
	cells int // in a block
	// starts has the blocks of the fixed log, and those of the moving one.
	starts [2][]float64
	// short is the side that has fewer.
	short int
}

func newLevel(cell float64, logs [2]*Log, traces [2][]*trace) level {
	longest := min(max(logs[0].length(), logs[1].length())/cell, blockCells-1)
	l := level{cell: cell, cells: 1 << bits.Len(uint(longest))}
	for side := range traces {
		for at := 0.0; ; at += float64(l.cells) * cell {
			next := math.Inf(1)
			for _, t := range traces[side] {
				next = min(next, t.next(at))
			}
			if math.IsInf(next, 1) {
				break
			}
			at, l.starts[side] = next, append(l.starts[side], next)
		}
	}
	if len(l.starts[1]) < len(l.starts[0]) {
		l.short = 1
	}
	if all := l.starts[l.short]; len(all) > probeBlocks {
		l.starts[l.short] = nil
		// The last block may hold next to nothing, so the last probe ends with the log.
		for i := range probeBlocks - 1 {
			l.starts[l.short] = append(l.starts[l.short], all[i*(len(all)-1)/(probeBlocks-1)])
		}
		l.starts[l.short] = append(l.starts[l.short], logs[l.short].length()-float64(l.cells)*cell)
	}
	return l
}

// shifts counts those that are tried for a pair.
func (l *level) shifts() int { return len(l.starts[0]) * len(l.starts[1]) * 2 * l.cells }

// block is the spectra of a channel's whitened changes and of their squares.
type block struct {
	trace            *trace
	start            float64
	first, end       int // the cells that are known
	changes, squares []complex128
}

func (l *level) blocks(traces []*trace, start float64, fft *fourier.FFT) (all []block) {
	for _, t := range traces {
		changes := differences(t.means(start, l.cell, l.cells))
		size := usualSize(changes)
		b := block{trace: t, start: start, first: l.cells}
		for i, v := range changes {
			if !math.IsNaN(v) {
				b.first, b.end = min(b.first, i), i+1
			}
		}
		tame(changes, size)
		known := centre(changes)
		if size == 0 || known < fewestCells {
			continue
		}
		whiten(changes, known)
		padded := append(changes, make([]float64, l.cells)...)
		b.changes = fft.Coefficients(nil, padded)
		for i, v := range padded {
			padded[i] = v * v
		}
		b.squares = fft.Coefficients(nil, padded)
		all = append(all, b)
	}
	return all
}

// slide returns the nominees of every pair.
func (l *level) slide(traces [2][]*trace) (all []nominee) {
	workers := make([]correlator, parallel.Workers())
	for i := range workers {
		workers[i] = correlator{fourier.NewFFT(2 * l.cells), make([]complex128, l.cells+1), make([]float64, 2*l.cells), make([]float64, 2*l.cells)}
	}
	var probes []block
	for _, start := range l.starts[l.short] {
		probes = append(probes, l.blocks(traces[l.short], start, workers[0].fft)...)
	}
	for _, start := range l.starts[1-l.short] {
		others := l.blocks(traces[1-l.short], start, workers[0].fft)
		found := make([][]nominee, len(others)*len(probes))
		parallel.Do(len(workers), len(found), func(worker, i int) {
			var sides [2]*block
			sides[l.short], sides[1-l.short] = &probes[i%len(probes)], &others[i/len(probes)]
			found[i] = workers[worker].peaks(sides[0], sides[1], l.cell)
		})
		for _, some := range found {
			all = append(all, some...)
		}
	}
	return all
}
