package offset

import (
	"math"
	"slices"
)

// differences replaces values by their changes. The first is unknown.
func differences(values []float64) []float64 {
	for i := len(values) - 1; i > 0; i-- {
		values[i] -= values[i-1]
	}
	values[0] = math.NaN()
	return values
}

// usualSize returns the size that nine in ten changes stay under, of those that are
// more than rounding, or 0 if there are none.
func usualSize(parts ...[]float64) float64 {
	const enough = 2048
	var sizes []float64
	total, largest := 0, 0.0
	for _, part := range parts {
		total += len(part)
	}
	for stride := total/enough | 1; ; stride = 1 {
		sizes = sizes[:0]
		for _, part := range parts {
			for i := 0; i < len(part); i += stride {
				if size := math.Abs(part[i]); size > 0 && !math.IsInf(size, 0) {
					sizes, largest = append(sizes, size), max(largest, size)
				}
			}
		}
		sizes = slices.DeleteFunc(sizes, func(size float64) bool { return size < 1e-11*largest })
		if stride == 1 || len(sizes) >= enough/4 {
			break
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	return sizes[len(sizes)*9/10]
}

// tame scales changes, and draws in the large ones so that no wild value decides.
// An unknown one stays NaN.
func tame(changes []float64, size float64) {
	const limit = 3 // times the usual size
	for i, v := range changes {
		v = max(-1e6, min(1e6, v/(limit*size)))
		changes[i] = v / math.Sqrt(1+v*v)
	}
}

// centre takes out the mean, puts 0 for what is unknown, and counts the rest.
func centre(values []float64) (known int) {
	var sum float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, known = sum+v, known+1
		}
	}
	for i, v := range values {
		if values[i] = v - sum/float64(known); math.IsNaN(v) {
			values[i] = 0
		}
	}
	return known
}

// whiten leaves what an autoregression cannot foretell of centred values, with a mean
// square of 1. Smoothness and cycles then no longer make chance peaks tall.
func whiten(values []float64, known int) {
	const order, floor = 8, 1e-3
	var r, a, last [order + 1]float64
	for lag := range r {
		for i := lag; i < len(values); i++ {
			r[lag] += values[i] * values[i-lag]
		}
	}
	// Levinson's recursion. The floor keeps it from blowing up rounding.
	rest := r[0] * (1 + floor)
	for m := 1; m <= order && 16*m <= known; m++ {
		k := r[m]
		for j := 1; j < m; j++ {
			k -= a[j] * r[m-j]
		}
		k, last = k/rest, a
		for j := 1; j < m; j++ {
			a[j] = last[j] - k*last[m-j]
		}
		a[m], rest = k, rest*(1-k*k)
	}
	var squares float64
	for i := len(values) - 1; i >= 0; i-- {
		for j := 1; j <= min(order, i) && values[i] != 0; j++ {
			values[i] -= a[j] * values[i-j]
		}
		squares += values[i] * values[i]
	}
	scale := math.Sqrt(float64(known) / squares)
	for i := range values {
		values[i] *= scale
	}
}
