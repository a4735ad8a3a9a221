// Package meter keeps the recent history of one filtered channel and spots its
// outliers, for simulated filters and real links alike.
package meter

import (
	"math"
	"slices"
)

const (
	// Depth is how many of the latest samples a Meter keeps.
	Depth = 512
	// A stretch is the samples behind one share of Recent.
	stretch, stretches = 64, 48
	// An outlier misses by this many times both δ and the usual miss.
	outlierFactor = 10
	// A miss of more than leap times the usual one raises that at once.
	leap = 4
	// outlierSpacing is the fewest samples between two outliers, and before the first.
	outlierSpacing = 256
	// MaxOutliers is how many may wait to be taken.
	MaxOutliers = 256
)

// Outlier is a reading far from its prediction.
type Outlier struct {
	Channel               int
	Time, Value, Expected float64
}

// Meter's fields are exported for checkpoints. Its zero value is ready.
type Meter struct {
	Samples, Sent uint64
	Estimates     [Depth]float64
	WasSent       [Depth]bool
	// SentBy is Sent at the end of each stretch. All three arrays are rings.
	SentBy      [stretches + 1]uint64
	UsualMiss   float64
	LastOutlier uint64
}

// Add records a published value.
func (m *Meter) Add(estimate float64, sent bool) {
	m.Estimates[m.Samples%Depth], m.WasSent[m.Samples%Depth] = estimate, sent
	if sent {
		m.Sent++
	}
	m.count(1)
}

// count passes over some samples, none beyond the end of their stretch.
func (m *Meter) count(samples uint64) {
	if m.Samples += samples; m.Samples%stretch == 0 {
		m.SentBy[m.Samples/stretch%(stretches+1)] = m.Sent
	}
}

// IsOutlier judges the innovation of the sample just added, which was sent.
func (m *Meter) IsOutlier(innovation, delta float64) bool {
	miss := math.Abs(innovation)
	if !(miss > delta && miss <= math.MaxFloat64) {
		return false
	}
	usual := m.UsualMiss
	// Large misses that recur, such as a heater's steps, soon become usual.
	m.UsualMiss = max(blend(usual, miss), miss/leap)
	if delta == 0 || miss < outlierFactor*max(delta, usual) || m.Samples-m.LastOutlier < outlierSpacing {
		return false
	}
	m.LastOutlier = m.Samples
	return true
}

func blend(usual, miss float64) float64 { return usual + (miss-usual)/32 }

// Recent returns the share suppressed in each of the latest stretches, oldest
// first. The last takes in the samples since the last whole stretch.
func (m *Meter) Recent() []float64 {
	if m.Samples == 0 {
		return nil
	}
	last := max(m.Samples/stretch, 1) - 1
	sentBy := func(i uint64) uint64 { return m.SentBy[i%(stretches+1)] }
	shares := make([]float64, 0, stretches)
	for i := last - min(last, stretches-1); i < last; i++ {
		shares = append(shares, 1-float64(sentBy(i+1)-sentBy(i))/stretch)
	}
	return append(shares, 1-float64(m.Sent-sentBy(last))/float64(m.Samples-last*stretch))
}

// Latest returns a copy of what a ring holds after count samples, oldest first.
func Latest[T float64 | bool](ring *[Depth]T, count uint64) []T {
	if count < Depth {
		return slices.Clone(ring[:count])
	}
	return slices.Concat(ring[count%Depth:], ring[:count%Depth])
}
