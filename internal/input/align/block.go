package align

import "slices"

// maxBlock keeps a block's samples in the cache while its columns are read.
const maxBlock = 256

// block is a run of rows with the same channels. It is written a column at a
// time, which for a regular table is little more than a copy.
type block struct {
	ids       []int32
	from      int32 // where its values start in the batch
	ticks     []int64
	positions []float64
	// ragged says that the rows are not on consecutive ticks.
	ragged bool
}

// takes reports whether a row can join the block. The ids of an empty block
// lie in a batch that has gone back to its owner, and must not be read.
func (b *block) takes(ids []int32, from int32) bool {
	n := len(b.ticks)
	return n > 0 && n < maxBlock && from == b.from+int32(n*len(ids)) && slices.Equal(ids, b.ids)
}

func (b *block) add(ids []int32, from int32, tick int64, position float64) {
	if n := len(b.ticks); n == 0 {
		b.ids, b.from, b.ragged = ids, from, false
	} else if tick != b.ticks[n-1]+1 {
		b.ragged = true
	}
	b.ticks, b.positions = append(b.ticks, tick), append(b.positions, position)
}

// writeBlock empties the block into the cells.
func (g *Grid) writeBlock(values []float64) {
	b := &g.block
	if len(b.ticks) == 0 {
		return
	}
	values = values[b.from:]
	width := len(b.ids)
	if len(b.ticks) == 1 || g.namesTwice(b.ids) {
		for row, tick := range b.ticks {
			for i, id := range b.ids {
				g.write(id, tick, b.positions[row], values[row*width+i])
			}
		}
	} else {
		for i, id := range b.ids {
			for row := 0; row < len(b.ticks); row++ {
				if row += g.copyColumn(id, row, values[row*width+i:]); row < len(b.ticks) {
					g.write(id, b.ticks[row], b.positions[row], values[row*width+i])
				}
			}
		}
	}
	b.ticks, b.positions = b.ticks[:0], b.positions[:0]
}

// namesTwice reports whether a row names a channel twice.
func (g *Grid) namesTwice(ids []int32) bool {
	g.visit++
	for _, id := range ids {
		if g.visited[id] == g.visit {
			return true
		}
		g.visited[id] = g.visit
	}
	return false
}

// copyColumn does what write would for a channel's samples from the given row
// on, for as long as each simply follows the last. It returns how many did.
func (g *Grid) copyColumn(id int32, row int, values []float64) int {
	b, l := &g.block, &g.state.Lanes[id]
	positions := b.positions[row:]
	if b.ragged || !l.Joined || l.Wraps > 0 || l.Shifted || l.Tick+1 != b.ticks[row] {
		return 0
	}
	cells := g.cells[id][b.ticks[row]-g.start:][:len(positions)]
	n := copyKnown(cells, values, len(b.ids))
	if n == 0 {
		return 0
	}
	// Older intervals would only be overwritten.
	skipped := max(0, n-laneMemory)
	if skipped > 0 {
		l.Position, l.Samples = positions[skipped-1], l.Samples+uint32(skipped)
	}
	for _, position := range positions[skipped:n] {
		l.moveTo(position)
	}
	l.Tick, l.Value, l.Count, l.Reach = l.Tick+int64(n), cells[n-1], 1, -1
	return n
}

// copyKnown copies every stride-th value up to the first NaN, and counts them.
func copyKnown(dst, src []float64, stride int) int {
	for i, j := 0, 0; i < len(dst); i, j = i+1, j+stride {
		value := src[j]
		if !known(value) {
			return i
		}
		dst[i] = value
	}
	return len(dst)
}
