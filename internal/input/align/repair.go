package align

import (
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

// Distances in time are measured in paces: the usual step between stamps.
const (
	// stridePaces is the longest step forward that needs no confirming.
	stridePaces = 3.5
	// reachPaces is how far out of order a row can be and still be believed.
	reachPaces = 64
	// absurdPaces is how far a stamp with nothing beyond it may lie from the rest.
	absurdPaces = 1e4
	// borrowedRows is how many rows running can share the last stamp seen.
	borrowedRows = 1024
	// Where habitRows running have each had a stamp, only lapseRows can.
	habitRows, lapseRows = 64, 64

	hour = 3600
	day  = 24 * hour
)

// repair turns stamps as written into times that run on.
type repair struct {
	Started bool
	Pace    float64
	// Turns is what midnights and counter wraps have added to the stamps, and
	// Shift what a clock that was set has.
	Turns, Shift float64
	First, Last  float64 // the earliest and latest good times
	FirstStamp   float64
	Arrival      float64 // of the row at Last
	Kinds        byChannel[kindTime]
	KindsFrom    int32
	KindCount    int
	// Wild is the latest stamp found wild, if Doubting.
	Wild     float64
	Doubting bool
	// Repeating says that rows before Last are the second pass of an hour.
	Repeating bool
	Borrowed  int   // rows since the last with a stamp
	Stamped   int64 // rows running that had one, before those
	// Reordered counts the rows whose stamp went against the run of their kind's.
	Reordered int64
}

// kindTime is the time of the latest row of a kind.
type kindTime struct {
	Time float64
	Seen bool
}

// repairer is a repair at work on its stream.
type repairer struct {
	*repair
	*traits
	queue    *queue
	order    *order
	cadence  *cadence // of a link's numbered rows
	warnings *warnings
}

// fillWindow repairs new rows into the sorting window, and reports whether it
// is full. It also stops at a row that needs others that have not yet come.
func (p *repairer) fillWindow(m moment) bool {
	q, window := p.queue, p.window()
	for q.Checked < len(q.Rows) {
		r := &q.Rows[q.Checked]
		t := r.Time + p.Turns + p.Shift
		step := t - p.Last
		switch {
		case p.Started && r.Clock == p.clock && step >= 0 && step <= stridePaces*p.Pace && !p.mended(r):
			p.accept(r, t)
		case !r.stamped(p.clock) && (p.Started || !p.lend(r)):
			p.borrow(r)
		case !p.judge(r, m):
			return false
		}
		q.Checked++
		if p.order.Held += r.size(); p.order.Held >= window {
			return true
		}
	}
	return false
}

// lend gives a row at the very start the first stamp, if that is close behind.
func (p *repairer) lend(r *row) bool {
	later := p.queue.Rows[p.queue.Checked:]
	for i := range later[:min(len(later), 2*witnessCount)] {
		if later[i].stamped(p.clock) {
			r.Time, r.Clock = later[i].Time, p.clock
			return true
		}
	}
	return false
}

// mended reports whether a clock that was set back has now been set right.
func (p *repair) mended(r *row) bool {
	if p.Shift == 0 {
		return false
	}
	step := r.Time + p.Turns - p.Last
	return step > 0 && step <= stridePaces*p.Pace && math.Abs(p.Shift) > p.Pace
}

// accept gives a row its time and learns from it.
func (p *repairer) accept(r *row, t float64) {
	kind := p.Kinds.from(&p.KindsFrom, p.queue.kind(r))
	if step := t - kind.Time; !kind.Seen {
		p.KindCount++
	} else if step > 0 && p.Pace == 0 {
		p.Pace = step
	} else if step > 0 {
		if step > 4*p.Pace {
			step = 4 * p.Pace
		}
		p.Pace += (step - p.Pace) / 16
	} else if step < 0 {
		p.Reordered++
	}
	kind.Time, kind.Seen = t, true
	if p.Stamped++; p.Borrowed > 0 {
		p.Stamped = 1
	}
	r.Time, p.Borrowed, p.Doubting = t, 0, false
	if t < p.Last {
		p.insert(r)
		return
	}
	p.Last, p.Arrival, p.Repeating = t, r.Arrival, false
	if p.clock == sample.NoClock && known(r.Arrival) {
		p.cadence.observe(r, p.Backlog || p.Piped)
	}
}

// lose gives up on a row's stamp.
func (p *repairer) lose(r *row) {
	p.Wild, p.Doubting = r.Time, true
	r.Time, r.Lost = p.Last, true
	if !p.Started {
		r.Time = -maxStamp
	}
}

// borrow times a row that has no stamp by the row before it. If the stamps
// have stopped for good, rows go on at the pace they had.
func (p *repairer) borrow(r *row) {
	if !p.Started {
		p.lose(r)
		return
	}
	kind := p.Kinds.from(&p.KindsFrom, p.queue.kind(r))
	if (p.Borrowed >= borrowedRows || p.Borrowed >= lapseRows && p.Stamped >= habitRows) && kind.Time == p.Last {
		p.Last, p.Arrival = p.Last+p.Pace, r.Arrival
		p.warnings.add("its time stamps stopped, so later rows are taken to keep the same rate; see --time")
	}
	p.Borrowed = min(p.Borrowed+1, borrowedRows)
	r.Time, kind.Time = p.Last, p.Last
}

// insert takes a row that is out of order, and loses it if its place has gone.
func (p *repairer) insert(r *row) {
	p.order.Depth = max(p.order.Depth, math.Abs(p.Last-r.Time))
	if p.order.admits(r.Time) {
		p.First = min(p.First, r.Time)
	} else {
		r.Time, r.Lost = p.Last, true
	}
}
