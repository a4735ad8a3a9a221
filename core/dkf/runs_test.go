package dkf

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

// changeableSignal moves between regimes that suit each shape, and some that suit none.
func changeableSignal(rng *rand.Rand, n int) []float64 {
	readings := make([]float64, 0, n)
	for len(readings) < n {
		kind, period, scale := rng.IntN(10), 2+rng.IntN(200), 1.0
		if rng.IntN(8) == 0 {
			scale = []float64{1e308, 1e17, 1e-200, 1e-320}[rng.IntN(4)]
		}
		var v, slope float64
		for i := range min(n-len(readings), 1+rng.IntN(n/2)) {
			switch noise := rng.NormFloat64(); kind {
			case 0:
				v = noise
			case 1:
				v += noise
			case 2:
				slope = 0.97*slope + 0.1*noise
				v += slope
			case 3:
				v = 20*math.Sin(float64(i)/2.7) + 0.01*noise
			case 4, 5:
				v = float64(i%period*7%13) + 0.05*noise
			case 6:
				v = math.Round(noise / 5) // zeros of both signs
			case 7:
				v = 0.3 * float64(i)
			case 8:
				v = []float64{noise, noise, noise, math.NaN(), math.Inf(1)}[rng.IntN(5)]
			}
			readings = append(readings, v*scale)
		}
	}
	return readings
}

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestStepAllGivesTheBitsOfStep(t *testing.T) {
	active := map[string]bool{}
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 1))
		count := 1 + rng.IntN(9)
		together, alone, signals := make([]*Source, count), make([]*Source, count), make([][]float64, count)
		for i := range count {
			c := Config{Delta: []float64{0, 0.1, 0.5, 2}[rng.IntN(4)]}
			switch rng.IntN(10) {
			case 0:
				c.Model = Linear
			case 1:
				c.Smooth = 0.1
			case 2:
				c.Period = float64(2 + rng.IntN(30))
			}
			together[i], _ = NewSource(c)
			alone[i], _ = NewSource(c)
			signals[i] = changeableSignal(rng, 20000)
		}
		for range 30 {
			runs := make([]Run, count)
			for i := range runs {
				n := min(len(signals[i]), rng.IntN(1300))
				runs[i], signals[i] = Run{together[i], signals[i][:n], make([]Outcome, n)}, signals[i][n:]
			}
			StepAll(runs)
			for i, r := range runs {
				s := alone[i]
				for k, got := range r.Outcomes {
					sent := s.Step(r.Readings[k])
					if got.Sent != sent || !sameBits(got.Reading, s.Reading()) || !sameBits(got.Expected, s.Expected()) || !sameBits(got.Published, s.Published()) {
						t.Fatalf("seed %d, source %d, %+v: got %+v, want %+v", seed, i, s.Counts(), got, Outcome{s.Reading(), s.Expected(), s.Published(), sent})
					}
				}
				if update := r.Source.AppendUpdate(nil); len(update) > 0 {
					t.Fatalf("seed %d, source %d: an update was kept", seed, i)
				}
				next := rng.NormFloat64()
				s.Step(next)
				r.Source.Step(next)
				if r.Source.Counts() != s.Counts() || r.Source.Status() != s.Status() || !bytes.Equal(r.Source.AppendUpdate(nil), s.AppendUpdate(nil)) {
					t.Fatalf("seed %d, source %d: got %+v %+v, want %+v %+v", seed, i, r.Source.Counts(), r.Source.Status(), s.Counts(), s.Status())
				}
				if active[s.Status().Active] = true; rng.IntN(20) == 0 {
					delta := rng.Float64()
					_, _ = s.SetDelta(delta), r.Source.SetDelta(delta)
				}
			}
		}
	}
	for s := range shapes {
		if !active[s.String()] {
			t.Errorf("no source took the shape %v", s)
		}
	}
}

func BenchmarkStepAll(b *testing.B) {
	const sources, readings = 8, 4096
	rng := rand.New(rand.NewPCG(1, 1))
	runs := make([]Run, sources)
	for i := range runs {
		source, _ := NewSource(Config{Delta: 1})
		runs[i] = Run{source, make([]float64, readings), make([]Outcome, readings)}
		for k := 1; k < readings; k++ {
			runs[i].Readings[k] = 0.9*runs[i].Readings[k-1] + rng.NormFloat64()
		}
	}
	for name, step := range map[string]func([]Run){"plain": stepAllPlainly, "best": StepAll} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step(runs)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*sources*readings), "ns/reading")
		})
	}
}
