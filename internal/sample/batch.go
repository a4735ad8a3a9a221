// Package sample holds the few types that the stages of the pipeline share.
package sample

// Channel describes one named series of values.
type Channel struct {
	Name string
	// Source is the number of the input that it comes from.
	Source int
	// Wraps is the modulus of an angle, such as 360, and 0 for any other value.
	Wraps float64
	// Held marks a log of changes alone, whose value stands until the next.
	Held bool
	// Received marks values rebuilt from a DKF link, not read raw.
	Received bool
	// Shifted says that the sources' clocks have been matched, more finely than a tick.
	Shifted bool
}

// Row is the samples that share one time.
type Row struct {
	// Time is in seconds on Clock, or NaN when the row has no usable stamp.
	Time float64
	// Arrival is the host's Unix time at receipt, or NaN for a row that was
	// already on disk.
	Arrival float64
	// End is the index in Batch.Values just past the row's last sample.
	End   int32
	Clock Clock
	// Break says that data was lost just before this row.
	Break bool
}

// Batch is a run of rows. Sample i is Values[i] of channel Channels[i]. A NaN
// value is a cell known to be missing; no value is infinite. A function that
// is handed a Batch may not keep it, as its owner reuses the slices.
type Batch struct {
	Rows     []Row
	Channels []int32
	Values   []float64
}

// Reset empties the batch and keeps its storage.
func (b *Batch) Reset() {
	b.Rows, b.Channels, b.Values = b.Rows[:0], b.Channels[:0], b.Values[:0]
}

// Add appends a sample to the row that the next EndRow closes.
func (b *Batch) Add(channel int32, value float64) {
	b.Channels = append(b.Channels, channel)
	b.Values = append(b.Values, value)
}

// EndRow closes a row over the samples added since the last one.
func (b *Batch) EndRow(row Row) {
	row.End = int32(len(b.Values))
	b.Rows = append(b.Rows, row)
}

// Start returns the index in Values of row i's first sample.
func (b *Batch) Start(i int) int32 {
	if i == 0 {
		return 0
	}
	return b.Rows[i-1].End
}

// AppendRows copies rows [from, to) of src to the end of b.
func (b *Batch) AppendRows(src *Batch, from, to int) {
	if from >= to {
		return
	}
	first, last := src.Start(from), src.Rows[to-1].End
	shift := int32(len(b.Values)) - first
	b.Channels = append(b.Channels, src.Channels[first:last]...)
	b.Values = append(b.Values, src.Values[first:last]...)
	base := len(b.Rows)
	b.Rows = append(b.Rows, src.Rows[from:to]...)
	for i := base; i < len(b.Rows); i++ {
		b.Rows[i].End += shift
	}
}
