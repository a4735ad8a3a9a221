package bank

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/synth"
)

func TestASendersOwnDeltaIsHarmlessAtEveryMoment(t *testing.T) {
	rng := synth.NewRand(1)
	for name, c := range map[string]struct {
		signal func(i float64) float64
		// mostSent is a share of the samples.
		mostSent float64
	}{
		"noise":          {func(float64) float64 { return rng.NormFloat64() }, 1},
		"a noisy wave":   {func(i float64) float64 { return 100*math.Sin(i/200) + rng.NormFloat64()/4 }, 0.2},
		"a warming-up":   {func(i float64) float64 { return 50*math.Exp(-i/40) + rng.NormFloat64() }, 1},
		"one early step": {func(i float64) float64 { return 100*min(1, math.Floor(i/100)) + math.Round(rng.NormFloat64())/100 }, 0.3},
		"a late waking":  {func(i float64) float64 { return math.Floor(i/3000)*50*math.Sin(i/30) + rng.NormFloat64()/10 }, 0.8},
		"extremes":       {func(float64) float64 { return 1e300 * rng.NormFloat64() }, 1},
	} {
		r := newRig(t, 1, Config{}, link.TransmitterConfig{}, name)
		for i := range 12000 {
			if r.read(c.signal(float64(i))); i%4 == 0 {
				r.wait(glance)
			}
			if i%97 == 96 && len(r.got.Values) > 1 {
				if typical, deviation := Received(r.receiver, 0).TypicalDelta, stat.PopStdDev(r.got.Values, nil); typical > link.HarmlessShare*deviation {
					t.Fatalf("%s: after %d samples δ has been %v, and the deviation is %v", name, i, typical, deviation)
				}
			}
		}
		if s := r.bank.Summary(0); float64(s.Sent) > c.mostSent*12000 || s.MaxError > s.MaxDelta {
			t.Errorf("%s: %+v", name, s)
		}
	}
}
