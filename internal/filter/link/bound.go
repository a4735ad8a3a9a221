package link

import "math"

// HarmlessShare is how large δ may be, as a share of a channel's standard
// deviation, before the lags found in the rebuilt samples start to shift.
const HarmlessShare = 0.05

// Bound follows a channel's δ as it changes. Its fields are exported for checkpoints.
type Bound struct {
	// Delta has been in force since so many samples.
	Delta float64
	Since uint64
	// Squares is the sum of δ² over those samples.
	Squares float64
}

// Set notes the δ that is in force after so many samples.
func (b *Bound) Set(delta float64, samples uint64) {
	if delta != b.Delta {
		*b = Bound{delta, samples, b.SumOfSquares(samples)}
	}
}

// SumOfSquares returns the sum of δ² over so many samples, which bounds that of their errors.
func (b Bound) SumOfSquares(samples uint64) float64 {
	return b.Squares + b.Delta*b.Delta*float64(samples-b.Since)
}

// Typical returns the root mean square of δ over so many samples.
func (b Bound) Typical(samples uint64) float64 {
	return math.Sqrt(b.SumOfSquares(samples) / float64(max(1, samples)))
}
