package shift

import (
	"math"
	"slices"
	"sort"
)

// piece is a pair's cells from one on, with no break.
type piece struct {
	start int64
	x, y  []float64
}

func (p piece) end() int64 { return p.start + int64(len(p.y)) }

// within is empty if none of the piece lies between two cells.
func (p piece) within(from, to int64) piece {
	from = min(max(from, p.start), p.end())
	to = max(min(to, p.end()), from)
	return piece{from, p.x[from-p.start : to-p.start], p.y[from-p.start : to-p.start]}
}

// pieces returns the excerpts that are older than the histories, and then those.
func (p Past) pieces(pair Pair, level int) (pieces []piece) {
	xFrom, x := p.History(pair.Leader, level)
	yFrom, y := p.History(pair.Follower, level)
	from, to := max(xFrom, yFrom), min(xFrom+int64(len(x)), yFrom+int64(len(y)))
	latest := piece{start: p.Ticks() >> level}
	if from < to {
		latest = piece{from, x[from-xFrom : to-xFrom], y[from-yFrom : to-yFrom]}
	}
	next := (p.Since + 1<<level - 1) >> level
	keep := func(part piece) {
		if len(part.y) >= shortestBlock {
			pieces, next = append(pieces, part), part.end()
		}
	}
	for i := 0; p.Archive != nil && level <= coarsestLevel && i < len(p.Archive.excerpts); i++ {
		e := &p.Archive.excerpts[i]
		if cells, start := e.cells[level/levelStride], e.end>>level-excerptCells; max(pair.Leader, pair.Follower) < len(cells) && start < latest.start {
			keep(piece{start, widen(cells[pair.Leader]), widen(cells[pair.Follower])}.within(next, latest.start))
		}
	}
	keep(latest.within(next, math.MaxInt64))
	return pieces
}

func widen(cells []float32) []float64 {
	wide := make([]float64, len(cells))
	for i, v := range cells {
		wide[i] = float64(v)
	}
	return wide
}

// tape is pieces end to end, each about its own mean, with gaps that no lag reaches across.
type tape struct {
	x, y       []float64
	pieces     []piece
	places     []int // of each piece's first cell
	level, gap int
}

func join(pieces []piece, level, gap int) tape {
	t := tape{pieces: pieces, level: level, gap: gap}
	for i, p := range pieces {
		if i > 0 {
			missing := slices.Repeat([]float64{math.NaN()}, gap)
			t.x, t.y = append(t.x, missing...), append(t.y, missing...)
		}
		t.places = append(t.places, len(t.y))
		t.x, t.y = appendCentred(t.x, p.x), appendCentred(t.y, p.y)
	}
	return t
}

func appendCentred(dst, cells []float64) []float64 {
	var sum, n float64
	for _, v := range cells {
		if !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	dst = slices.Grow(dst, len(cells))
	for _, v := range cells {
		dst = append(dst, v-sum/n)
	}
	return dst
}

// tickOf dates a place. One at the edge of a piece stands for all of the break beside it.
func (t tape) tickOf(place int) (tick, doubt int64) {
	edge := t.gap / 2
	i := max(0, sort.SearchInts(t.places, place+1)-1)
	into := place - t.places[i]
	if i+1 < len(t.pieces) && into > len(t.pieces[i].y)-edge {
		i, into = i+1, 0
	}
	if tick = (t.pieces[i].start + int64(into)) << t.level; i > 0 && into < edge {
		doubt = tick - (t.pieces[i-1].end()-int64(edge))<<t.level
	}
	return tick, doubt
}
