package align

import (
	"cmp"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// row names its samples by range, so that sorting moves no sample.
type row struct {
	Time, Arrival float64
	From, To      int32
	Clock         sample.Clock
	Break         bool
	// Lost marks a row with no place in time. Its Time only keeps it in line.
	Lost bool
}

func (r *row) size() int { return int(r.To - r.From) }

func (r *row) stamped(clock sample.Clock) bool { return known(r.Time) && r.Clock == clock }

func byTime(a, b row) int { return cmp.Compare(a.Time, b.Time) }

// queue holds a stream's rows. Each cursor counts the rows that have passed a
// stage: Drained ≤ Placed ≤ Spread ≤ Sorted ≤ Checked ≤ len(Rows).
type queue struct {
	Rows     []row
	Channels []int32
	Values   []float64

	Drained, Placed, Spread, Sorted, Checked int
	// Broken carries a Break past rows that held no sample.
	Broken bool
}

// maxStamp is far beyond any clock, and keeps sums of times finite.
const maxStamp = 1e15

// push appends a batch, which must have a row.
func (q *queue) push(b *sample.Batch) {
	base, end := int32(len(q.Values)), b.Rows[len(b.Rows)-1].End
	q.Channels = append(q.Channels, b.Channels[:end]...)
	q.Values = append(q.Values, b.Values[:end]...)
	n := len(q.Rows)
	rows := slices.Grow(q.Rows, len(b.Rows))[:n+len(b.Rows)]
	from := base
	for i := range b.Rows {
		in := &b.Rows[i]
		q.Broken = q.Broken || in.Break
		if base+in.End == from {
			continue
		}
		r := &rows[n]
		r.Time, r.Arrival, r.From, r.To = in.Time, in.Arrival, from, base+in.End
		r.Clock, r.Break, r.Lost = in.Clock, q.Broken, false
		if math.Abs(r.Time) > maxStamp {
			r.Time = math.NaN()
		}
		from, q.Broken = r.To, false
		n++
	}
	q.Rows = rows[:n]
}

// kind tells apart the sorts of line in a stream, by their first channel.
func (q *queue) kind(r *row) int32 { return q.Channels[r.From] }

// bytes is the memory that the rows take.
func (q *queue) bytes() int { return 32*len(q.Rows) + 12*len(q.Values) }

// undrainedBytes is about the memory that the rows before a cursor still take.
func (q *queue) undrainedBytes(cursor int) int {
	if cursor == q.Drained {
		return 0
	}
	samples := int(q.Rows[cursor-1].To - q.Rows[q.Drained].From)
	return 32*(cursor-q.Drained) + 12*max(samples, -samples)
}

// prefix returns the first rows, up to about the given number of samples.
func prefix(rows []row, samples int) []row {
	for i := range rows {
		if samples <= 0 {
			return rows[:i]
		}
		samples -= rows[i].size()
	}
	return rows
}

// gather appends the samples of rows, copying neighbours in one go.
func (q *queue) gather(channels []int32, values []float64, rows []row) ([]int32, []float64) {
	for i := 0; i < len(rows); {
		from, to := rows[i].From, rows[i].To
		for i++; i < len(rows) && rows[i].From == to; i++ {
			to = rows[i].To
		}
		channels = append(channels, q.Channels[from:to]...)
		values = append(values, q.Values[from:to]...)
	}
	return channels, values
}

// compact reclaims the drained rows once they outnumber the rest.
func (q *queue) compact() {
	gone := q.Drained
	if gone == 0 || gone < len(q.Rows)-gone {
		return
	}
	q.Rows = q.Rows[:copy(q.Rows, q.Rows[gone:])]
	first := int32(len(q.Values))
	for i := range q.Rows {
		first = min(first, q.Rows[i].From)
	}
	for i := range q.Rows {
		q.Rows[i].From -= first
		q.Rows[i].To -= first
	}
	q.Channels = q.Channels[:copy(q.Channels, q.Channels[first:])]
	q.Values = q.Values[:copy(q.Values, q.Values[first:])]
	q.Drained, q.Placed, q.Spread, q.Sorted, q.Checked = 0, q.Placed-gone, q.Spread-gone, q.Sorted-gone, q.Checked-gone
}

// byChannel is a table by channel number that grows on demand.
type byChannel[T any] []T

func (t *byChannel[T]) at(channel int32) *T {
	if int(channel) >= len(*t) {
		*t = append(*t, make([]T, int(channel)+1-len(*t))...)
	}
	return &(*t)[channel]
}

// from is at for a table that begins at channel first, which it keeps. Each of thousands
// of streams has a few neighbouring channels, and must not pay for all that came before.
func (t *byChannel[T]) from(first *int32, channel int32) *T {
	if len(*t) == 0 {
		*first = channel
	} else if channel < *first {
		*t, *first = append(make([]T, *first-channel), *t...), channel
	}
	return t.at(channel - *first)
}

// quantile returns the value a share p of the way through a sorted list.
func quantile(sorted []float64, p float64) float64 {
	return sorted[int(p*float64(len(sorted)-1))]
}

func known(x float64) bool { return !math.IsNaN(x) }
