// Package viewtest is a scripted view.Monitor, for testing what draws one.
package viewtest

import (
	"math"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

// Monitor serves a given snapshot, with made-up curves that agree with it,
// and notes what it is asked.
type Monitor struct {
	mu       sync.Mutex
	snap     *view.Snapshot
	fault    error
	requests int
	commands []view.Command
}

// New returns a monitor that serves snap.
func New(snap *view.Snapshot) *Monitor { return &Monitor{snap: snap} }

// Publish replaces the snapshot.
func (m *Monitor) Publish(snap *view.Snapshot) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.snap = snap
}

// Fail makes every request and command fail, or with nil succeed again.
func (m *Monitor) Fail(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fault = err
}

// Asked returns the number of calls to Pair and Channel, and the commands.
func (m *Monitor) Asked() (requests int, commands []view.Command) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests, slices.Clone(m.commands)
}

// Snapshot returns the one last published.
func (m *Monitor) Snapshot() *view.Snapshot {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.snap
}

// Do notes the command.
func (m *Monitor) Do(c view.Command) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.commands = append(m.commands, c)
	return m.fault
}

// Pair returns a broad peak in the values and a narrow one in the changes.
func (m *Monitor) Pair(first, second int) (finding.Detail, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests++
	f := finding.Finding{Leader: first, Follower: second, Verdict: finding.None, Basis: finding.Values, R: 0.1}
	for _, listed := range m.snap.Pairs {
		if listed.Leader == first && listed.Follower == second || listed.Leader == second && listed.Follower == first {
			f = listed
		}
	}
	d, peak := finding.Detail{Finding: f}, f.Lag
	if f.Leader != first {
		peak = -peak
	}
	if math.IsNaN(f.R) {
		return d, m.fault
	}
	for _, lag := range lags(peak, m.snap.Ticks/2) {
		away := float64(lag - peak)
		d.Values = append(d.Values, finding.CurvePoint{Lag: lag, R: f.R * math.Exp(-math.Abs(away)/60) * math.Cos(away/45)})
		d.Changes = append(d.Changes, finding.CurvePoint{Lag: lag, R: f.R / (1 + 50*away*away)})
	}
	for i := int64(1); i <= 20 && f.Verdict == finding.Confirmed; i++ {
		d.Track = append(d.Track, finding.TrackPoint{Tick: m.snap.Ticks * i / 20, Lag: peak - peak/4*((20-i)/12), R: f.R})
	}
	d.Traces[0].Stride, d.Traces[1].Stride = 1, 1
	for t := range min(m.snap.Ticks, 600) {
		d.Traces[0].Values = append(d.Traces[0].Values, signal(t))
		d.Traces[1].Values = append(d.Traces[1].Values, 20+f.R*signal(t-peak))
	}
	if f.Response != nil {
		d.Overlay = stepResponse(f.Response)
	}
	return d, m.fault
}

// stepResponse has one step, and a follower that ripples round the fit.
func stepResponse(r *finding.Response) *finding.Overlay {
	const length, stepAt = 400, 100
	var leader, follower, fitted []float64
	for t := range length {
		fit := 20 + r.Gain.Value*(1-math.Exp(-max(0, float64(t-stepAt)-r.DeadTime.Value)/r.TimeConstant.Value))
		leader, fitted = append(leader, float64(min(1, t/stepAt))), append(fitted, fit)
		follower = append(follower, fit+0.03*r.Gain.Value*signal(int64(t)))
	}
	trace := func(values []float64) finding.Trace { return finding.Trace{Stride: 1, Values: values} }
	return &finding.Overlay{Leader: trace(leader), Follower: trace(follower), Fitted: trace(fitted)}
}

// lags are dense round 0 and the peak, and sparser further out.
func lags(peak, extent int64) []int64 {
	var all []int64
	for away := int64(0); away <= extent; away += 1 + away/16 {
		all = append(all, away, -away, peak+min(away, 16), peak-min(away, 16))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func signal(tick int64) float64 {
	return math.Sin(float64(tick)/31) + 0.6*math.Sin(float64(tick)/13+1)
}

// Channel returns a signal as a deadband would pass it.
func (m *Monitor) Channel(channel int) (view.ChannelDetail, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests++
	var d view.ChannelDetail
	if channel >= len(m.snap.Channels) || m.snap.Channels[channel].DKF == nil {
		return d, m.fault
	}
	filter, estimate := m.snap.Channels[channel].DKF, 0.0
	for t := range min(filter.Samples, 256) {
		reading := 21 + signal(t)
		sent := math.Abs(reading-estimate) > filter.Delta
		if sent {
			estimate = reading
		}
		d.Readings, d.Estimates, d.Sent = append(d.Readings, reading), append(d.Estimates, estimate), append(d.Sent, sent)
	}
	if filter.Received {
		d.Readings, d.Provisional = nil, int(min(filter.Provisional, int64(len(d.Estimates))))
	}
	return d, m.fault
}

// Alternatives send half as much for each doubling of δ.
func (m *Monitor) Alternatives(channel int) (all []view.Alternative, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if channel >= len(m.snap.Channels) || m.snap.Channels[channel].DKF == nil {
		return nil, m.fault
	}
	filter := m.snap.Channels[channel].DKF
	for i := -2; i <= 2 && filter.Delta > 0; i++ {
		sent := int64(math.Ldexp(400, -i))
		a := view.Alternative{Delta: math.Ldexp(filter.Delta, i), DeadbandSent: 2 * sent, Lag: view.LagEffect{Measured: true, Confirmed: true, Lost: i == 2, Shift: int64(max(0, i%2))}}
		a.Samples, a.Updates, a.Packets, a.Bytes = 4000, sent, sent+200, 22*sent
		if all = append(all, a); i == 0 {
			a.Delay, a.Updates, a.Packets, a.Bytes = 32, sent/3, sent/4, 8*sent
			all = append(all, a)
		}
	}
	return all, m.fault
}
