package dkf

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNthAgreesWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		values, distinct := make([]float64, 1+rng.IntN(300)), 1+rng.IntN(1<<rng.IntN(12))
		for i := range values {
			values[i] = float64(rng.IntN(distinct))
		}
		n, sorted := rng.IntN(len(values)), slices.Sorted(slices.Values(values))
		if got := nth(values, n); got != sorted[n] {
			t.Fatalf("value %d of %v: got %v", n, sorted, got)
		}
	}
}
