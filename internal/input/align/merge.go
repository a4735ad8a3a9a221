package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// drainSamples bounds the work of one Drain. Later stages take a batch channel
	// by channel, so wide rows come drainRows at a time, up to widestDrain samples.
	drainSamples, drainRows, widestDrain = 1 << 14, 128, 1 << 16
	// aheadBytes of queue are enough of a recording to have in hand.
	aheadBytes = 4 << 20
)

// Wants reports whether to add more of a stream now. It is false while a
// recording is far ahead of another that is still being read.
func (t *Timeline) Wants(stream int) bool {
	s := t.state.Streams[stream]
	if !s.reading() || !s.Queue.stocked() {
		return true
	}
	for _, other := range t.state.Streams {
		if other != s && other.reading() && (!other.Queue.stocked() || other.Started && other.Last < s.Last) {
			return false
		}
	}
	return true
}

// stocked reports whether there are plenty of rows that wait only for other streams.
func (q *queue) stocked() bool { return q.undrainedBytes(q.Spread) >= aheadBytes }

// slot is a place in the merged order: by time, and then by stream.
type slot struct {
	time   float64
	stream int
}

func (a slot) before(b slot) bool { return a.time < b.time || a.time == b.time && a.stream < b.stream }

func earlier(a, b slot) slot {
	if b.before(a) {
		return b
	}
	return a
}

// slots is a heap of the next placed row of each stream that has one.
type slots []slot

// sink moves an entry down to its place. container/heap would allocate.
func (h slots) sink(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[i]) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}

// Drain appends the next rows that are ready, in time order, and reports
// whether there were any. A row with no place has a Time of NaN.
func (t *Timeline) Drain(dst *sample.Batch) bool {
	waiting := 0
	for _, s := range t.state.Streams {
		waiting += s.Queue.undrainedBytes(s.Queue.Placed)
	}
	if t.awaited = nil; waiting == 0 || !t.state.Base.Settled() {
		return false
	}
	heap, limits := t.heap[:0], &t.barrier
	limits.lower(waiting, t.state.unit())
	for i, s := range t.state.Streams {
		if at, ok := s.Queue.head(); ok {
			heap = append(heap, slot{at, i})
		} else {
			limits.raise(&t.state, i)
		}
	}
	t.heap = heap
	for i := len(heap)/2 - 1; i >= 0; i-- {
		heap.sink(i)
	}
	start, firstRow := len(dst.Values), len(dst.Rows)
	for len(heap) > 0 {
		index, rival := heap[0].stream, never
		for _, child := range heap[1:min(3, len(heap))] {
			rival = earlier(rival, child)
		}
		s := t.state.Streams[index]
		room := min(max(drainSamples, drainRows*s.Queue.Rows[s.Queue.Drained].size()), widestDrain)
		rows, awaited := limits.passing(s, index, rival, room-(len(dst.Values)-start))
		if len(rows) == 0 {
			t.awaited = awaited
			break
		}
		t.emit(dst, s, rows)
		if at, ok := s.Queue.head(); ok {
			heap[0].time = at
		} else {
			heap[0] = heap[len(heap)-1]
			heap = heap[:len(heap)-1]
			limits.raise(&t.state, index)
		}
		heap.sink(0)
	}
	if len(dst.Values) == start {
		return false
	}
	t.watchHaste(dst, firstRow)
	return true
}

// head returns the time of the next placed row, if there is one.
func (q *queue) head() (float64, bool) {
	if q.Drained == q.Placed {
		return 0, false
	}
	if r := &q.Rows[q.Drained]; !r.Lost {
		return r.Time, true
	}
	return math.Inf(-1), true
}

func (t *Timeline) emit(dst *sample.Batch, s *stream, rows []row) {
	end, n := int32(len(dst.Values)), len(dst.Rows)
	dst.Rows = slices.Grow(dst.Rows, len(rows))[:n+len(rows)]
	reached := t.state.Reached
	for i := range rows {
		r, out := &rows[i], &dst.Rows[n+i]
		end += r.To - r.From
		out.Time, out.Arrival, out.End, out.Clock, out.Break = r.Time, r.Arrival, end, t.state.Base.Clock, r.Break
		if r.Lost || r.Time < reached {
			out.Time = math.NaN()
			s.Late++
		} else {
			reached = r.Time
		}
	}
	t.state.Reached = reached
	if last := &dst.Rows[len(dst.Rows)-1]; t.state.Base.Dated() && known(last.Time+last.Arrival) {
		t.state.Base.Latest = sample.Anchor{Time: last.Time, Arrival: last.Arrival}
	}
	dst.Channels, dst.Values = s.Queue.gather(dst.Channels, dst.Values, rows)
	q := &s.Queue
	// A stream that has ended or been sorted gives its memory back.
	if q.Drained += len(rows); q.Drained == len(q.Rows) && (s.Ended || len(q.Values) > 4*liveWindow) {
		*q = queue{Broken: q.Broken}
	}
}
