package braid

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/interp"

	"github.com/lagtop/lagtop/internal/synth"
)

func newPair(t testing.TB, c Config) *Pair {
	t.Helper()
	p, err := NewPair(c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// plainEarliest tries every whole lag, nearest first, on gonum's spline.
func plainEarliest(curve []Point, threshold float64) (peak Peak, found bool) {
	if len(curve) < 3 {
		return Peak{}, false
	}
	var lags, rs []float64
	for _, p := range curve {
		lags, rs = append(lags, float64(p.Lag)), append(rs, p.R)
	}
	var fit interp.NaturalCubic
	if err := fit.Fit(lags, rs); err != nil {
		panic(err)
	}
	height := func(lag int64) float64 { return math.Abs(fit.Predict(float64(lag))) }
	first, last := curve[0].Lag, curve[len(curve)-1].Lag
	for distance := int64(0); distance < max(-first, last) && !found; distance++ {
		for _, lag := range []int64{-distance, distance} {
			if lag > first && lag < last && height(lag) > max(threshold, math.Abs(peak.R)) && height(lag) >= max(height(lag-1), height(lag+1)) {
				peak, found = Peak{lag, fit.Predict(float64(lag))}, true
			}
		}
	}
	return peak, found
}

func TestAPairHasASetsCurveAndItsPeakAtEveryTick(t *testing.T) {
	for seed, signal := range synth.Signals() {
		rng := synth.NewRand(uint64(seed))
		config := Config{Probes: []int{0, 1, 5}[seed%3], MaxLag: []int64{0, 300}[seed%2]}
		lag := rng.IntN(200)
		x, y := synth.Delayed(rng, signal.Make(rng, 2500+lag), lag, 0.3)
		x, y = synth.Noisy(rng, x, 0.01), synth.Gapped(rng, y, float64(seed%4)/20)
		for t := range x {
			x[t] += 1e9
		}
		set, pair, threshold := newSet(t, config), newPair(t, config), 0.4
		set.AddChannel()
		set.AddChannel()
		for tick := range x {
			set.Append([][]float64{x[tick : tick+1], y[tick : tick+1]})
			if pair.Append(x[tick], y[tick]); rng.IntN(8) == 0 {
				continue // It need not be asked each time.
			} else if rng.IntN(300) == 0 {
				threshold = rng.Float64()
			}
			got, ok := pair.Earliest(threshold)
			curve := pair.Curve(nil)
			reference := Earliest
			if tick%97 == 96 {
				reference = plainEarliest
				sameCurves(t, curve, set.Curve(nil, 0, 1))
			}
			if want, found := reference(curve, threshold); ok != found || got.Lag != want.Lag || math.Abs(got.R-max(-1, min(1, want.R))) > 1e-9 {
				t.Fatalf("%s at tick %d: got %+v, %v; want %+v, %v", signal.Name, tick, got, ok, want, found)
			}
		}
		checkProbes(t, pair.Curve(nil), x, y)
	}
}

// checkProbes holds each coefficient to a direct computation.
func checkProbes(t *testing.T, curve []Point, x, y []float64) {
	t.Helper()
	for level := 0; len(x) > 0; level, x, y = level+1, halved(x), halved(y) {
		for _, p := range curve {
			if p.Level != level {
				continue
			} else if want, _ := pearson(x, y, int(p.Lag>>level), 0); math.Abs(p.R-want) > 1e-7 {
				t.Fatalf("got %+v, want r %v", p, want)
			}
		}
	}
}

// sameCurves allows for a Set's 32-bit products, on a few nearly flat cells.
func sameCurves(t *testing.T, got, want []Point) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d probes, want %d", len(got), len(want))
	}
	for i, p := range got {
		if q := want[i]; p.Lag != q.Lag || p.Level != q.Level || p.Cells != q.Cells || math.Abs(p.R-q.R) > 1e-2 {
			t.Fatalf("got %+v, want %+v", p, q)
		}
	}
}

func TestEarliestTakesCurvesThatDoNotSpanZero(t *testing.T) {
	rng := synth.NewRand(1)
	for range 500 {
		curve, lag := make([]Point, rng.IntN(12)), int64(rng.IntN(200)-120)
		for i := range curve {
			lag += 1 + int64(rng.IntN(20))
			curve[i] = Point{Lag: lag, R: rng.Float64() - 0.5}
		}
		got, ok := Earliest(curve, 0.3)
		if want, found := plainEarliest(curve, 0.3); ok != found || got.Lag != want.Lag {
			t.Fatalf("%v: got %+v, want %+v", curve, got, want)
		}
	}
}

func TestAPairRefusesAWindow(t *testing.T) {
	if _, err := NewPair(Config{Window: 100}); err == nil {
		t.Error("no error")
	}
}
