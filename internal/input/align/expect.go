package align

// Expect says that a stream's next rows may come in batches, up to so many seconds
// late. It is live for all that, and the others wait for it as if it had shown
// that lateness, until it has long been prompt.
func (t *Timeline) Expect(stream int, seconds float64) {
	s := t.state.Streams[stream]
	if s.expected, s.Host.batched = 0, seconds > deliverySeconds; !s.Host.batched {
		return
	}
	if s.expected = seconds; len(t.state.Streams) > 1 {
		d := &s.Deliveries
		d.Late, d.Worst = max(d.Late, seconds), max(d.Worst, deliverySeconds)
	}
}

// leastRate returns the host's seconds to one of the stream's, for timing rows back
// from the last. A long batch has no prompt row within it, so the slowest clock
// possible would put its first rows late by maxDrift of its length. It is timed
// by the drift instead, or until that is known by the rate since the batch before.
func (h *hostMap) leastRate(last *row, unit float64) float64 {
	if !h.batched {
		return 1 - maxDrift
	} else if h.Envelope.Drawn {
		return 1 + h.Envelope.Drift
	} else if rate := (last.Arrival - h.Host) / ((last.Time - h.Own) * unit); h.Tied && !last.Lost && known(rate) {
		return min(max(rate, 1-maxDrift), 1+maxDrift)
	}
	return 1
}
