package screen

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/parallel"
)

// Histories holds every channel's latest cells on each level, as a braid.Set does,
// in a quarter of the room. Its methods may be called concurrently.
type Histories struct {
	config   Config
	channels int
	ticks    int64
	levels   []shelf
}

// shelf is one level's cells.
type shelf struct {
	// pages are oldest first. There is none for a stretch with no cells.
	pages []page
	// open is each channel's block that is still filling.
	open []openBlock
}

// page is one block of each channel that there was at the time.
type page struct {
	number int64
	blocks []byte
}

type openBlock struct {
	cells [blockCells]float64
	// before is the cell that they follow.
	before float64
}

func (b *openBlock) reset(before float64) {
	b.before = before
	for i := range b.cells {
		b.cells[i] = math.NaN()
	}
}

// Channels counts the channels up to the last that has had a value.
func (h *Histories) Channels() int { return h.channels }

// Levels is the number of levels that are kept.
func (h *Histories) Levels() int { return len(h.levels) }

// Ticks is the number of ticks appended or skipped.
func (h *Histories) Ticks() int64 { return h.ticks }

// MaxLag is the largest lag that is probed now.
func (h *Histories) MaxLag() int64 { return min(h.config.MaxLag, h.ticks/2) }

// History is as braid.Set's, but returns a copy.
func (h *Histories) History(channel, level int) (start int64, cells []float64) {
	return h.Read(nil, channel, level, kernel.Always())
}

// Read returns the part of a history that lies in a span of cells, in the memory of buffer.
func (h *Histories) Read(buffer []float64, channel, level int, span kernel.Span) (start int64, cells []float64) {
	s, end := &h.levels[level], h.ticks>>level
	span = span.Within(kernel.Span{From: max(0, end-h.config.keep(level)), To: end})
	if span.Len() == 0 || channel >= h.channels {
		return 0, buffer[:0]
	}
	first, last := span.From/blockCells, (span.To-1)/blockCells
	cells = slices.Grow(buffer[:0], int(last-first+1)*blockCells)[:(last-first+1)*blockCells]
	for number, pages := first, s.pages; number <= last; number++ {
		at, repeats := (number-first)*blockCells, false
		block := (*[blockCells]float64)(cells[at:])
		for len(pages) > 0 && pages[0].number < number {
			pages = pages[1:]
		}
		switch own := &s.open[channel]; {
		case number == end/blockCells:
			*block, repeats = own.cells, own.cells[0] == own.before
		case len(pages) > 0 && pages[0].number == number && channel*blockBytes < len(pages[0].blocks):
			repeats = unpackBlock(block, pages[0].blocks[channel*blockBytes:])
		default:
			for i := range block {
				block[i] = math.NaN()
			}
		}
		if repeats && at > 0 {
			hold(block[:], cells[at-1])
		}
	}
	return span.From, cells[:copy(cells, cells[span.From-first*blockCells:][:span.Len()])]
}

func (h *Histories) grow(channels int) {
	for level := range h.levels {
		s := &h.levels[level]
		for len(s.open) < channels {
			s.open = append(s.open, openBlock{})
			s.open[len(s.open)-1].reset(math.NaN())
		}
	}
	h.channels = max(h.channels, channels)
}

// advance moves time on by n ticks. Those of columns, if any, start at from and lie in one block.
func (h *Histories) advance(columns [][]float64, from int, n int64) {
	before := h.ticks
	h.ticks += n
	h.eachChannel(n, func(c int) {
		if c < len(columns) && from < len(columns[c]) {
			own := columns[c][from:min(from+int(n), len(columns[c]))]
			kernel.CopyFinite(h.levels[0].open[c].cells[before%blockCells:], own)
		}
		for level := 1; level < len(h.levels) && h.ticks>>level > before>>level; level++ {
			// Only the open block below can have anything to average.
			const half = blockCells / 2
			first := before >> level
			count := min(h.ticks>>level-first, half-first%half)
			kernel.Halve(h.levels[level].open[c].cells[first%blockCells:][:count], h.levels[level-1].open[c].cells[2*(first%half):])
		}
	})
	for level := 0; level < len(h.levels) && h.ticks>>level/blockCells > before>>level/blockCells; level++ {
		h.seal(level, before>>level/blockCells, h.ticks>>level)
	}
}

// seal turns a level's open blocks into a page, now that it has so many cells.
func (h *Histories) seal(level int, number, end int64) {
	s, p := &h.levels[level], page{number, make([]byte, h.channels*blockBytes)}
	h.eachChannel(blockCells, func(c int) {
		own := &s.open[c]
		packBlock(p.blocks[c*blockBytes:], &own.cells, own.before)
		if end/blockCells == number+1 {
			own.reset(own.cells[blockCells-1])
		} else {
			own.reset(math.NaN())
		}
	})
	s.pages = slices.DeleteFunc(append(s.pages, p), func(p page) bool { return (p.number+1)*blockCells <= end-h.config.keep(level) })
}

func (h *Histories) eachChannel(cells int64, do func(channel int)) {
	const atOnce, worthSharing = 128, 16
	workers := 1
	if cells >= worthSharing {
		workers = parallel.Workers()
	}
	parallel.Do(workers, (h.channels+atOnce-1)/atOnce, func(_, i int) {
		for c := i * atOnce; c < min((i+1)*atOnce, h.channels); c++ {
			do(c)
		}
	})
}

// Past is histories to take over, as a braid.Set has them.
type Past interface {
	Channels() int
	Levels() int
	Ticks() int64
	History(channel, level int) (start int64, cells []float64)
}

func (h *Histories) adopt(past Past) {
	h.grow(past.Channels())
	h.ticks = past.Ticks()
	for level := range min(len(h.levels), past.Levels()) {
		end := h.ticks >> level
		for number := max(0, end-h.config.keep(level)) / blockCells; number <= end/blockCells; number++ {
			block := kernel.Span{From: number * blockCells, To: (number + 1) * blockCells}
			for c := range h.channels {
				start, cells := past.History(c, level)
				if own := block.Within(kernel.Span{From: start, To: start + int64(len(cells))}); own.Len() > 0 {
					copy(h.levels[level].open[c].cells[own.From-block.From:], cells[own.From-start:own.To-start])
				}
			}
			if block.To <= end {
				h.seal(level, number, block.To)
			}
		}
	}
}
