package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// Rows wait for stragglers until this many samples are waiting.
	backlogWindow = 1 << 16
	liveWindow    = 1 << 19
	// Live, they wait no longer than sortSeconds, or longSortSeconds in a
	// stream whose rows are of several kinds or have come out of order.
	sortSeconds     = 0.25
	longSortSeconds = 2
)

// order is the state of the window in which late rows find their place.
type order struct {
	Held     int     // samples in the window
	Released float64 // the time of the last row to leave it
	Dirty    bool    // it needs sorting
	Unruly   bool    // it has needed sorting at some time
	Depth    float64 // the furthest that a row has been out of order
}

func (s *Stream) window() int {
	if s.Backlog {
		return backlogWindow
	}
	return liveWindow
}

// wait is how long a live row stays, in a stream with so many kinds of row.
func (o *order) wait(kinds int) float64 {
	if o.Unruly || kinds > 1 {
		return longSortSeconds
	}
	return sortSeconds
}

// admits notes a row that is out of order, and reports whether it still has a place.
func (o *order) admits(time float64) bool {
	gone := time < o.Released
	o.Unruly, o.Dirty = true, o.Dirty || !gone
	return !gone
}

// sorted returns the rows in the window in time order. Here and below, last is
// the latest good time, which a release may move on.
func (o *order) sorted(q *queue, last float64) []row {
	rows := q.Rows[q.Sorted:q.Checked]
	if o.Dirty {
		slices.SortStableFunc(rows, byTime)
		// An early row at the end will be passed by rows that seem in order.
		o.Dirty = len(rows) > 0 && rows[len(rows)-1].Time > last
	}
	return rows
}

func (o *order) release(q *queue, rows []row, last float64) float64 {
	if len(rows) == 0 {
		return last
	}
	for i := range rows {
		o.Held -= rows[i].size()
	}
	q.Sorted += len(rows)
	o.Released = rows[len(rows)-1].Time
	return max(last, o.Released)
}

func (o *order) releaseHalf(q *queue, last float64) float64 {
	rows := o.sorted(q, last)
	return o.release(q, rows[:(len(rows)+1)/2], last)
}

// releaseWaited lets go of the rows that have waited long enough, and of all
// that come before them.
func (o *order) releaseWaited(q *queue, m moment, last, wait float64, caughtUp bool) float64 {
	rows := o.sorted(q, last)
	n := len(rows)
	for ; n > 0 && !m.flush; n-- {
		r := &rows[n-1]
		if (r.Time <= last || r.Lost) && (m.waited(r, wait) || caughtUp && !known(r.Arrival)) {
			break
		}
	}
	return o.release(q, rows[:n], last)
}

// sortWhole sorts the rows of an unordered stream, once they have all come. It returns how many
// went against the run of their kind, which none does if they are only newest first or grouped.
func sortWhole(q *queue, clock sample.Clock) (reordered int64) {
	rows := q.Rows[q.Checked:]
	previous, descent := math.NaN(), 0
	latest, rises, falls := map[int32]float64{}, int64(0), int64(0)
	for i := range rows {
		r := &rows[i]
		if !r.stamped(clock) {
			r.Time, r.Clock = previous, clock
			continue
		}
		if step := r.Time - previous; math.Abs(step) > day/2 && clock == sample.TimeOfDay {
			r.Time -= day * math.Round(step/day)
		}
		if r.Time < previous {
			descent++
		} else if r.Time > previous {
			descent--
		}
		if last, seen := latest[q.kind(r)]; seen && r.Time > last {
			rises++
		} else if seen && r.Time < last {
			falls++
		}
		previous, latest[q.kind(r)] = r.Time, r.Time
	}
	// Rows that share a stamp in a newest-first file are newest first too.
	if descent > 0 {
		slices.Reverse(rows)
	}
	slices.SortStableFunc(rows, byTime)
	return min(rises, falls)
}
