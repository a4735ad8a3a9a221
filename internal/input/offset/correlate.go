package offset

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
)

// correlator is one worker's room for two blocks at every shift.
type correlator struct {
	fft             *fourier.FFT
	product         []complex128
	scores, squares []float64
}

func (c *correlator) correlate(dst []float64, x, y []complex128) {
	for i := range c.product {
		c.product[i] = x[i] * cmplx.Conj(y[i])
	}
	c.fft.Sequence(dst, c.product)
}

// peaks returns the best few shifts. A score is Σxy ÷ √Σx²y², which needs no count of
// the overlap, is not raised by a lively spell in both, and is √k for k lone coincidences.
func (c *correlator) peaks(fixed, moving *block, cell float64) (best []nominee) {
	const most = 4
	c.correlate(c.scores, fixed.changes, moving.changes)
	c.correlate(c.squares, fixed.squares, moving.squares)
	n := len(c.scores)
	for i, sum := range c.scores {
		c.scores[i] = sum / math.Sqrt(float64(n)*(math.Abs(c.squares[i])+float64(n)))
	}
	for range most {
		top := 0
		for i, score := range c.scores {
			if math.Abs(score) > math.Abs(c.scores[top]) {
				top = i
			}
		}
		score, lag := c.scores[top], (top+n/2)%n-n/2
		if !(math.Abs(score) >= leastScore) {
			break
		}
		for i := top - lobeCells; i <= top+lobeCells; i++ {
			c.scores[(i+n)%n] = 0
		}
		if from, to := max(moving.first, fixed.first-lag), min(moving.end, fixed.end-lag); to-from >= fewestCells {
			best = append(best, nominee{
				pair: pair{fixed.trace, moving.trace}, cell: cell, score: score, shift: fixed.start - moving.start + float64(lag)*cell,
				from: moving.start + float64(from)*cell, to: moving.start + float64(to)*cell,
			})
		}
	}
	return best
}
