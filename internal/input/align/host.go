package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// lookSeconds is how long a row waits for later rows to bound its time.
	lookSeconds = 0.75
	// maxDrift is how fast or slow a device's clock may run.
	maxDrift = 0.01
	// trustedSkew is how far a calendar clock may be from the host's and still
	// be believed: delays in transit can be as long.
	trustedSkew = 10
	// slipSeconds of steady extra delay mean that a clock has stood still.
	slipSeconds = 1
)

// line relates the host's clock to the timeline. Its zero value is unset.
type line struct {
	Host, Time float64 // one moment on both
	Scale      float64 // timeline units to a second
}

func (l line) at(host float64) float64 { return l.Time + (host-l.Host)*l.Scale }

// hostMap ties a stream's own times to the host's clock.
type hostMap struct {
	// Skew is arrival minus stamp in the opening rows.
	Skew float64
	// Own and Host are the latest placed row's time on both clocks.
	Own, Host float64
	Tied      bool
	Envelope  envelope
	bounds    []float64
	// batched says that the sender keeps rows back on purpose.
	batched bool
}

// place puts rows on the timeline, and returns them.
func (s *stream) place(m moment, l line) []row {
	q := &s.Queue
	rows := q.Rows[q.Placed:q.Spread]
	switch {
	case len(rows) == 0 || s.Placement == undecided:
		return nil
	case s.Placement == byHost:
		if !m.pulse && !m.flush && len(rows) < liveWindow {
			return nil
		}
		s.Live = s.Live || !s.Counted && s.Host.keepsStep(&rows[len(rows)-1])
		rows = s.Host.retime(rows, m, l, s.traits(), &s.Cadence, s.Order.wait(s.Repair.KindCount))
	default:
		if r := &rows[len(rows)-1]; !r.Lost {
			s.Host.Own, s.Host.Host = r.Time, r.Arrival
		}
	}
	q.Placed += len(rows)
	shifts := s.Shift != sample.Shift{}
	for i := range rows {
		r := &rows[i]
		if r.Lost {
			continue
		}
		if r.Time += s.Offset; shifts {
			r.Time = s.shifted(r.Time, l.Scale)
		}
		if !s.Started {
			s.First, s.Last, s.Started = r.Time, r.Time, true
		}
		if r.Time < s.Last {
			r.Time = s.Last
		}
		s.Last = r.Time
	}
	return rows
}

// keepsStep reports whether the last row of a batch is as far from the last
// batch's by its stamp as by its arrival. One batch alone looks like a recording.
func (h *hostMap) keepsStep(r *row) bool {
	wait := r.Arrival - h.Host
	return h.Tied && !r.Lost && wait >= deliverySeconds && math.Abs(r.Time-h.Own-wait) <= 0.1*wait
}

// retime maps the rows that have waited long enough, sorting included, and returns them.
//
// A row is never measured after it arrives, and the stream's own clock says how
// far apart rows are. So each row's arrival bounds the times of its neighbours,
// and the tightest bound comes from the row that was delayed least. That takes
// out bursts and follows drift with no model of either. Stamps are steady enough
// for the envelope to carry such a bound much further.
func (h *hostMap) retime(rows []row, m moment, l line, t *traits, arrivals *cadence, sorting float64) []row {
	unit, numbered := 1.0, t.clock == sample.NoClock || t.counted
	if t.clock == sample.NoClock {
		unit = arrivals.estimate()
	}
	// Without a trusty clock, a row is moved by no more than a burst. A link's row numbers are one.
	pull := math.Inf(1)
	if t.clock == sample.NoClock && !arrivals.Steady && t.counted || !t.current() {
		pull = 2 * burstSeconds
	}
	h.bounds = slices.Grow(h.bounds[:0], len(rows))[:len(rows)]
	bound, own, rate := math.Inf(1), 0.0, h.leastRate(&rows[len(rows)-1], unit)
	for i := len(rows) - 1; i >= 0; i-- {
		r := &rows[i]
		if !r.Lost {
			bound -= (own - r.Time) * unit * rate
			if own = r.Time; known(r.Arrival) {
				bound = max(min(bound, r.Arrival), r.Arrival-pull)
			}
		}
		if h.bounds[i] = bound; r.Break {
			bound = math.Inf(1)
		}
	}
	wait := lookSeconds
	if !t.counted {
		wait += sorting
	}
	for i := range rows {
		r := &rows[i]
		if known(r.Arrival) && !m.waited(r, wait) && (m.pulse || i >= len(rows)/2) {
			return rows[:i]
		}
		if r.Lost {
			continue
		}
		host, step := h.bounds[i], (r.Time-h.Own)*unit
		if !numbered && t.current() {
			h.Envelope.observe(r)
			host = h.Envelope.at(r.Time, host)
		}
		switch ahead := h.Host + step*(1+maxDrift); {
		case math.IsInf(host, 1) && h.Tied:
			host = h.Host + step
		case math.IsInf(host, 1):
			host = l.Host
		case !h.Tied || r.Break:
		case r.Time == h.Own:
			host = h.Host
		case !numbered && ahead < host && host < ahead+slipSeconds:
			// Earlier rows bound this one too, unless rows may have been lost uncounted.
			host = ahead
		}
		h.Own, h.Host, h.Tied = r.Time, host, true
		r.Time = l.at(host)
	}
	return rows
}
