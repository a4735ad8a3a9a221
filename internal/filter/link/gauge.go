package link

import "math"

// Traffic is what has crossed a link, or would. Bytes are those of frames, without the transport's own.
type Traffic struct{ Samples, Updates, Packets, Bytes int64 }

// Plus returns the sum of two.
func (t Traffic) Plus(u Traffic) Traffic {
	return Traffic{t.Samples + u.Samples, t.Updates + u.Updates, t.Packets + u.Packets, t.Bytes + u.Bytes}
}

// Gauge is a transmitter that only counts what it would send over a two-way link
// that loses nothing. It runs on the rows' own time.
type Gauge struct{ *Transmitter }

// GaugeState is what a checkpoint keeps of a gauge. One that resumes from it
// sends a key frame, as a sender would after a restart.
type GaugeState struct {
	Traffic     Traffic
	Pace        Pace
	Now, HeldAt float64
}

// NewGauge returns a gauge with a heartbeat and a delay as in TransmitterConfig.
func NewGauge(heartbeat float64, delay int) Gauge {
	t := NewTransmitter(TransmitterConfig{Heartbeats: true, Heartbeat: heartbeat, Delay: delay}, 0)
	t.discards = true
	return Gauge{t}
}

// State returns what Resume needs.
func (g Gauge) State() GaugeState { return GaugeState{g.traffic, g.cadence.pace, g.now, g.heldAt} }

// Resume has a new gauge carry on from an earlier one.
func (g Gauge) Resume(s GaugeState) {
	g.traffic, g.cadence.pace, g.now, g.heldAt, g.sealedAt = s.Traffic, s.Pace, s.Now, s.HeldAt, s.Now
	g.roundAt = s.Pace.At
}

// Pass moves on to a time, through all that falls due before it. It calls
// release when a wait runs out.
func (g Gauge) Pass(until float64, release func()) {
	// A sender looks at its clock this often, so rows as close together share a frame.
	const glance = 0.0125
	for {
		due := max(g.now, min(g.frameDue(), g.WaitEnds()))
		if !(due+glance < until) {
			break
		}
		if g.now = due; due >= g.WaitEnds() {
			release()
		}
		idle, before := g.encoder.samples == 0, g.traffic.Bytes
		if g.Advance(due); idle && g.cadence.given > 0 {
			// The heartbeats of a long gap are all alike.
			more := min(math.Floor((until-glance-due)/g.cadence.given), 1<<40)
			g.traffic = g.traffic.Plus(Traffic{Packets: int64(more), Bytes: int64(more) * (g.traffic.Bytes - before)})
			g.sealedAt += more * g.cadence.given
			if !(g.frameDue() > due) {
				break // The times are too large to count in seconds.
			}
		}
	}
	g.now = max(g.now, until)
}
