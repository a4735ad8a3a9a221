package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// A stride lasts at least strideSeconds, and it takes provingStrides running to be live.
	strideSeconds  = 2
	provingStrides = 2

	unrelatedWarning = "its clock cannot be related to the other source's, so it is placed after it; give both real time stamps with --time"
)

// strides watches a sender of elapsed times that was taken for a recording, as one is
// that opens with a batch or a stall, and may yet keep step with the host's clock.
type strides struct {
	// From is the last row of the latest stride, if Begun.
	From  delay
	Begun bool
	Kept  int
}

// observe takes the latest row placed, and reports whether the stream has proved live.
func (w *strides) observe(r *row) bool {
	to := delay{r.Time, r.Arrival - r.Time}
	slip := to.Seconds - w.From.Seconds
	switch wait := to.Own - w.From.Own + slip; {
	case r.Lost || !known(to.Seconds):
		return false
	case !w.Begun:
	case wait < strideSeconds:
		if slip < 0 && wait < burstSeconds {
			w.From = to // The rest of the same batch.
		}
		return false
	case math.Abs(slip) <= 0.1*wait:
		w.Kept++
	default:
		w.Kept = 0
	}
	w.From, w.Begun = to, true
	return w.Kept >= provingStrides
}

// mayBeUptime reports whether stamps that are merged as written could count from the sender's own start.
func (s *stream) mayBeUptime() bool {
	return s.Placement == byStamps && s.Clock == sample.Elapsed && !s.Live && !s.Backlog && !s.Counted
}

// reconsider moves a stream that has proved live, and any others, onto the host's clock.
func (t *timelineState) reconsider(s *stream, last *row) {
	if !s.mayBeUptime() {
		return
	}
	own := *last
	if own.Time = s.Host.Own; !s.Strides.observe(&own) {
		return
	}
	s.Live = true
	if !slices.ContainsFunc(t.Streams, func(other *stream) bool { return other != s && other.Started }) {
		return
	}
	if t.Line.Scale == 0 && !t.drawLine(s) {
		s.Live = false // A file is still being read.
		return
	}
	// Rows cannot go back, so if this stream is ahead the others skip to it.
	t.Line.Time += max(0, s.Last-t.Line.at(last.Arrival))
	s.Placement, s.Offset, s.Host.Host, s.Host.Tied = byHost, 0, last.Arrival, false
	for _, other := range t.Streams {
		other.Warnings = slices.DeleteFunc(other.Warnings, func(w string) bool { return w == unrelatedWarning })
	}
	s.Warnings.add("it was taken for a recording until its stamps kept step with the host's clock, so its first rows are not aligned with the other sources'")
}
