package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Bridge draws a straight line over each gap of at most so many cells.
func Bridge(cells []float64, longest int) {
	last := -1
	for i, v := range cells {
		if math.IsNaN(v) {
			continue
		}
		if gap := i - last - 1; last >= 0 && gap > 0 && gap <= longest {
			floats.Span(cells[last:i+1], cells[last], v)
		}
		last = i
	}
}
