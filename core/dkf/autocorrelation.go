package dkf

import (
	"math"

	"github.com/lagtop/lagtop/internal/fft"
)

// autocorrelate fills r by lag, and reports false if the series is flat or has
// overflowed. Its length must be a power of two.
func autocorrelate(r []float64, series []float32) bool {
	var (
		storage           [2 * historySize]float64
		spectrum, scratch [historySize + 1]complex128
		mean, power       float64
	)
	padded := storage[:2*len(series)]
	for i, v := range series {
		// The square root keeps a few wild changes from drowning the rest.
		root := math.Copysign(math.Sqrt(math.Abs(float64(v))), float64(v))
		padded[i], mean, power = root, mean+root, power+root*root
	}
	n := float64(len(series))
	if mean /= n; !(power/n-mean*mean > 1e-9*power/n) {
		return false
	}
	for i := range series {
		padded[i] -= mean
	}
	fft.Real(spectrum[:], scratch[:], padded)
	for k, c := range spectrum[:len(series)+1] {
		padded[k] = real(c)*real(c) + imag(c)*imag(c)
		padded[(len(padded)-k)&(len(padded)-1)] = padded[k]
	}
	// The power is real and even, so a forward transform inverts it.
	fft.Real(spectrum[:], scratch[:], padded)
	for lag := range r {
		r[lag] = real(spectrum[lag]) / real(spectrum[0]) * n / (n - float64(lag))
	}
	return true
}
