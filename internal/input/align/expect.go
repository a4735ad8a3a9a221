package align

// Expect says that a stream's next rows may come up to so many seconds late. The
// others then wait for it as if it had shown that, until it has long been prompt.
func (t *Timeline) Expect(stream int, seconds float64) {
	if d := &t.state.Streams[stream].Deliveries; seconds > deliverySeconds && len(t.state.Streams) > 1 {
		d.Late, d.Worst = max(d.Late, seconds), max(d.Worst, deliverySeconds)
	}
}
