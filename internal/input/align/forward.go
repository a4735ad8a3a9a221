package align

import (
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// forward lets a live stream's rows go without waiting for stragglers, beyond twice
// the disorder that it has shown. The far end of a link times rows that have no
// dates by their arrival, and would take any wait here for part of a lag.
func (s *stream) forward(m moment) {
	if !m.forwards || m.several || !s.Live || s.Clock == sample.Calendar {
		return
	}
	q, o, last := &s.Queue, &s.Order, s.Repair.Last
	rows := o.sorted(q, last)
	if n := slices.IndexFunc(rows, func(r row) bool { return r.Time > last-2*o.Depth }); n >= 0 {
		rows = rows[:n]
	}
	o.release(q, rows, last)
	if !s.Spreader.coarse() {
		s.Spreader.spread(q, moment{flush: true}, s.Repair.Pace, s.window(), s.Heard)
	}
	if s.Spreader.coarse() || o.Depth > 0 {
		s.Warnings.add("its rows are held back, as their stamps are coarse or out of order, and lags against other senders are out by that wait; stamp them with dates, or give --time none")
	}
}
