package view

import "github.com/lagtop/lagtop/internal/filter/link"

// Suppression is what the Dual Kalman Filter saves on one channel.
type Suppression struct {
	// Received marks a real link. Otherwise both halves run here, on raw samples.
	Received bool
	// Model is the one asked for, and Active the one that predicts just now.
	Model, Active string
	// Delta is the δ in force, and MaxDelta the largest that has been. Both
	// are 0 while δ is being estimated and samples are sent exactly.
	Delta, MaxDelta float64
	// Smoothed says that the bound holds for the smoothed signal only.
	Smoothed bool
	// Sent and DeadbandSent count updates out of Samples. DeadbandSent is -1
	// when it is unknown.
	Samples, Sent, DeadbandSent int64
	MeanError, MaxError         float64
	// Recent is the share suppressed, 0 to 1, in each of the latest stretches
	// of samples, oldest first. Its last element is the share now.
	Recent []float64
	// Provisional counts a link's samples that are predicted but not yet
	// guaranteed.
	Provisional int64
	// Delay is the samples for which a simulated update may wait.
	Delay int
	// Choices are the monitor's Alternatives, in a snapshot that a report has added them to.
	Choices []Alternative

	// The rest is known of a link only. TypicalDelta is the root mean square of δ
	// over its samples, and Limits are what its sender lets a receiver choose from.
	TypicalDelta float64
	Limits       link.Limits
	// Asked is the δ that is wanted here, if IsAsked.
	Asked   float64
	IsAsked bool
}

// Traffic adds up what the links have carried and what is simulated.
func (s *Snapshot) Traffic() (total link.Traffic) {
	if s.Simulated != nil {
		total = *s.Simulated
	}
	for _, in := range s.Sources {
		total = total.Plus(in.Traffic)
	}
	return total
}

// ChannelDetail is a channel's latest samples, oldest first.
type ChannelDetail struct {
	// Readings are what the source saw and Estimates what the server
	// published. A real link has no Readings.
	Readings, Estimates []float64
	Sent                []bool
	// Provisional counts the Estimates, at the end, that are not guaranteed.
	Provisional int
}

// Alternative is what a sensor with one channel would have sent of its latest
// samples, at another δ or delay.
type Alternative struct {
	Delta float64
	Delay int
	link.Traffic
	DeadbandSent int64
	Lag          LagEffect
}

// IsInForce reports whether it is what a channel's filter has now.
func (a Alternative) IsInForce(s *Suppression) bool { return a.Delta == s.Delta && a.Delay == s.Delay }

// LagEffect is the worst that filtering a channel does to the lags of its best pairs.
type LagEffect struct {
	// Measured is false if the latest samples show no lag of the channel's.
	// Confirmed is the verdict, unfiltered, on its pair with the channel Partner,
	// and Lost says that filtering lowers that verdict.
	Measured, Confirmed, Lost bool
	Partner                   int
	// Shift is the ticks by which its lag grows.
	Shift int64
}
