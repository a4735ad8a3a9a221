package sample

import (
	"math"
	"slices"
)

// Columns reads a batch channel by channel. It reuses its memory.
type Columns struct {
	values []float64
	// The batch's channels repeat after period samples. order lists the indexes
	// below that by channel, and ends has the end of each channel's part.
	period      int
	order, ends []int32
}

// Sort turns to a batch, which must have a row, whose channels are numbered below n.
func (c *Columns) Sort(b *Batch, n int) {
	c.values, c.period = b.Values, int(b.Rows[0].End)
	if c.period == 0 || len(b.Values)%c.period != 0 || !slices.Equal(b.Channels[c.period:], b.Channels[:len(b.Channels)-c.period]) {
		c.period = len(b.Values)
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

// Read fills dst with the next samples that are not missing, and indexes with
// their places in the batch. It returns how many there were.
func (c *Column) Read(dst []float64, indexes []int32) (n int) {
	if c.Done() {
		return 0
	}
	values, order, period, base, next := c.values, c.order, c.period, c.base, c.next
	for indexes = indexes[:len(dst)]; n < len(dst) && base < len(values); {
		i := base + int(order[next])
		if v := values[i]; !math.IsNaN(v) {
			dst[n], indexes[n] = v, int32(i)
			n++
		}
		if next++; next == len(order) {
			base, next = base+period, 0
		}
	}
	c.base, c.next = base, next
	return n
}
