package monitor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

const holdSamples = 20000

// freezes lists the samples at which a channel is found stuck, and moving.
func freezes(values []float64) (at []int) {
	var t tally
	for i, v := range values {
		if i > 0 && v == t.Last && t.Hold.repeat(&t, float64(i)) {
			at = append(at, int(t.Hold.Since))
		} else if v != t.Last && t.Hold.release() {
			at = append(at, i)
		}
		t.Hold.move(v - t.Last)
		t.add(v, float64(i))
	}
	return at
}

func shaped(signal []float64, f func(i int, v float64) float64) []float64 {
	out := make([]float64, len(signal))
	for i, v := range signal {
		out[i] = f(i, v)
	}
	return out
}

func TestChannelsAtRestAreNotStuck(t *testing.T) {
	white := func(rng *rand.Rand, f func(t, noise float64) float64) []float64 {
		return shaped(synth.White(rng, holdSamples), func(i int, v float64) float64 { return f(float64(i), v) })
	}
	for name, signal := range map[string]func(*rand.Rand) []float64{
		"a coarse ADC": func(rng *rand.Rand) []float64 {
			return synth.Rounded(synth.Coloured(rng, holdSamples), 1+5*rng.Float64())
		},
		"a coarse ADC that drifts off the edge of a step": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, noise float64) float64 { return math.Round(511.5 + min(t/2000, 1)*1.5 + 0.1*noise) })
		},
		"a slow thermometer": func(rng *rand.Rand) []float64 {
			noise, swing, period := 0.03*rng.Float64(), 0.3+3*rng.Float64(), 200+1000*rng.Float64()
			return synth.Rounded(white(rng, func(t, v float64) float64 { return 21 + swing*math.Sin(t/period) + noise*v }), 0.0625)
		},
		"a thermometer that settles": func(rng *rand.Rand) []float64 {
			noise, constant := 0.1*rng.Float64(), 50+500*rng.Float64()
			return synth.Rounded(white(rng, func(t, v float64) float64 {
				return 20 + 40*min(t/2000, 1) - 17*(1-math.Exp(-max(0, t-2000)/constant)) + noise*v
			}), 0.5)
		},
		"a set point": func(rng *rand.Rand) []float64 { return synth.Steps(rng, holdSamples) },
		"a ramp and soak": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, _ float64) float64 { return 20 + min(t, 3000)/10 - min(max(t-3001, 0), 1000)/10 })
		},
		"a switch that comes to rest": func(rng *rand.Rand) []float64 {
			return append(shaped(synth.Switch(rng, 5000, 3), func(_ int, v float64) float64 { return 1 + v }), slices.Repeat([]float64{2}, 5000)...)
		},
		"a three-way valve": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, v float64) float64 { return 2 + max(-1, min(math.Round(v), 1))*max(0, min(5000-t, 1)) })
		},
		"a rain gauge": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, v float64) float64 { return math.Round(2*math.Abs(v)*max(0, min(600-math.Mod(t, 7000), 1))) / 5 })
		},
		"the sun at night": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, v float64) float64 { return max(0, 900*math.Sin(t/700)*(1+0.05*v)) })
		},
		"a battery at rest": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, v float64) float64 { return v * max(0, min(5000-t, 1)) })
		},
		"a sensor that saturates": func(rng *rand.Rand) []float64 {
			return white(rng, func(t, v float64) float64 { return min(1023, 500+5*v+2000*math.Exp(-(t-15000)*(t-15000)/90000)) })
		},
	} {
		for seed := range uint64(50) {
			if at := freezes(signal(synth.NewRand(seed))); len(at) > 0 {
				t.Errorf("%s, seed %d: stuck at %v", name, seed, at)
			}
		}
	}
}

func TestAFrozenSensorIsFoundEachTime(t *testing.T) {
	for _, resolution := range []float64{1e-6, 0.05, 0.3} {
		for name, held := range map[string]func(last float64) float64{"its last value": func(v float64) float64 { return v }, "zero": func(float64) float64 { return 0 }} {
			values := synth.Rounded(shaped(synth.Coloured(synth.NewRand(3), holdSamples), func(_ int, v float64) float64 { return 50 + v }), resolution)
			want := []int{6000, 7000, 15000, 16000}
			if name == "zero" {
				want = want[:2] // Zero is then among its usual values.
			}
			for i := 0; i < len(want); i += 2 {
				copy(values[want[i]:], slices.Repeat([]float64{held(values[want[i]])}, 1000))
			}
			if got := freezes(values); !slices.EqualFunc(got, want, func(a, b int) bool { return max(a-b, b-a) < 20 }) {
				t.Errorf("frozen at %s, in steps of %g: got %v", name, resolution, got)
			}
		}
	}
}
