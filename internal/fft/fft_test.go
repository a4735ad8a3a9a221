package fft

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
)

func TestRealAgreesWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 4; n <= MaxLength; n *= 2 {
		x, got := make([]float64, n), make([]complex128, n/2+1)
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		Real(got, make([]complex128, n/2), x)
		for k, want := range fourier.NewFFT(n).Coefficients(nil, x) {
			if !(cmplx.Abs(got[k]-want) < 1e-11) {
				t.Fatalf("length %d, frequency %d: got %v, want %v", n, k, got[k], want)
			}
		}
	}
}
