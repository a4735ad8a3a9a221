package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomSeries(rng *rand.Rand, n int) []Series {
	all := make([]Series, n)
	for i := range all {
		cells := make([]float64, rng.IntN(1300))
		for t := range cells {
			if cells[t] = 5 + rng.NormFloat64(); i%3 == 2 && rng.IntN(9) == 0 {
				cells[t] = math.NaN()
			}
		}
		all[i].Load(int64(rng.IntN(100)), cells)
	}
	return all
}

func TestSpectraGiveTheProducts(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	leading, following := make([]Spectrum, Leaders), make([]Spectrum, Rows)
	for trial := range 100 {
		xs, ys := randomSeries(rng, 1+rng.IntN(Leaders)), randomSeries(rng, 1+rng.IntN(Rows))
		span, first := Span{0, int64(rng.IntN(1100))}.Shift(int64(rng.IntN(200))), int64(rng.IntN(80)-20)
		for l := range xs {
			leading[l] = xs[l].Leading(leading[l], span, first)
		}
		for f := range ys {
			following[f] = ys[f].Following(following[f], span)
		}
		tiles := new(Tiles)
		tiles.Multiply(leading[:len(xs)], following[:len(ys)], nil)
		for l := range xs {
			for f := range ys {
				for k := range int64(Lanes) {
					var want float64
					x := xs[l].Spread(nil, span.Shift(-first-k))
					for i, y := range ys[f].Spread(nil, span) {
						want += float64(x[i]) * float64(y)
					}
					if got := float64(tiles.Of[l][f][Lanes-1-k]); !(math.Abs(got-want) <= 1e-6*math.Sqrt(xs[l].Total().Squares*ys[f].Total().Squares)) {
						t.Fatalf("trial %d, %d with %d at lag %d: got %v, want %v", trial, l, f, first+k, got, want)
					}
				}
			}
		}
	}
}

func BenchmarkSpectra(b *testing.B) {
	rng, span := rand.New(rand.NewPCG(7, 8)), Span{0, 1024}
	all, spectra := randomSeries(rng, Leaders+Rows), make([]Spectrum, Leaders+Rows)
	for i := range all {
		spectra[i] = all[i].Following(nil, span)
	}
	b.Run("transform", func(b *testing.B) {
		for b.Loop() {
			all[0].Leading(spectra[0], span, 0)
		}
	})
	b.Run("multiply", func(b *testing.B) {
		tiles := new(Tiles)
		for b.Loop() {
			tiles.Multiply(spectra[:Leaders], spectra[Leaders:], nil)
		}
		b.ReportMetric(float64(b.N)*Leaders*Rows*Lanes*float64(span.Len())/float64(b.Elapsed()), "direct-GMAC/s")
	})
}
