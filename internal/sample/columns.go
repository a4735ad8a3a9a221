package sample

import (
	"math"
	"slices"
)

// Width is the length of the first row, if the batch repeats that row's channels
// throughout, as a table does. Otherwise it is 0.
func (b *Batch) Width() int {
	if len(b.Rows) == 0 || b.Rows[0].End == 0 || len(b.Channels)%int(b.Rows[0].End) != 0 {
		return 0
	}
	// Arrays are compared many bytes at once, and slices one value at a time.
	type block = [64]int32
	width := int(b.Rows[0].End)
	earlier, later := b.Channels, b.Channels[width:]
	for len(later) >= len(block{}) && *(*block)(earlier) == *(*block)(later) {
		earlier, later = earlier[len(block{}):], later[len(block{}):]
	}
	if !slices.Equal(earlier[:len(later)], later) {
		return 0
	}
	return width
}

// Columns reads a batch channel by channel. It reuses its memory.
type Columns struct {
	values []float64
	// The batch's channels repeat after period samples. order lists the indexes
	// below that by channel, and ends has the end of each channel's part.
	period      int
	order, ends []int32
}

// Sort turns to a batch whose channels are numbered below n.
func (c *Columns) Sort(b *Batch, n int) {
	c.values, c.period = b.Values, len(b.Values)
	if width := b.Width(); width > 0 {
		c.period = width
	}
	c.order = slices.Grow(c.order[:0], c.period)[:c.period]
	c.ends = slices.Grow(c.ends[:0], n)[:n]
	clear(c.ends)
	for _, channel := range b.Channels[:c.period] {
		c.ends[channel]++
	}
	var start int32
	for channel, count := range c.ends {
		c.ends[channel], start = start, start+count
	}
	for i, channel := range b.Channels[:c.period] {
		c.order[c.ends[channel]] = int32(i)
		c.ends[channel]++
	}
}

// Of returns a reader at a channel's first sample.
func (c *Columns) Of(channel int) Column {
	order := c.order[:c.ends[channel]]
	if channel > 0 {
		order = order[c.ends[channel-1]:]
	}
	return Column{values: c.values, period: c.period, order: order}
}

// Column is one channel's samples in a batch.
type Column struct {
	values []float64
	period int
	order  []int32
	// The next sample is at base+order[next].
	base, next int
}

// Done reports whether every sample has been read.
func (c *Column) Done() bool { return len(c.order) == 0 || c.base >= len(c.values) }

// Read fills dst with the next samples that are not missing, and returns how many there were.
func (c *Column) Read(dst []float64) (n int) {
	if len(c.order) == 1 {
		values, period, i := c.values, c.period, c.base+int(c.order[0])
		for ; uint(n) < uint(len(dst)) && uint(i) < uint(len(values)); i += period {
			if dst[n] = values[i]; !math.IsNaN(values[i]) {
				n++
			}
		}
		c.base = i - int(c.order[0])
		return n
	}
	for ; n < len(dst) && !c.Done(); c.advance() {
		if dst[n] = c.values[c.index()]; !math.IsNaN(dst[n]) {
			n++
		}
	}
	return n
}

// Index returns the place in the batch of what Read would put in dst[n].
func (c Column) Index(n int) int {
	for ; ; c.advance() {
		if !math.IsNaN(c.values[c.index()]) {
			if n--; n < 0 {
				return c.index()
			}
		}
	}
}

func (c *Column) index() int { return c.base + int(c.order[c.next]) }

func (c *Column) advance() {
	if c.next++; c.next == len(c.order) {
		c.base, c.next = c.base+c.period, 0
	}
}
