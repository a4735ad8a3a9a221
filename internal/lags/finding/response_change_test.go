package finding

import (
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

func TestAPlantThatChangesIsToldAndItsIntervalsHoldBoth(t *testing.T) {
	const half = 1800
	before := synth.Plant{Gain: 0.6, DeadTime: 8, TimeConstant: 60}
	for name, c := range map[string]struct {
		after synth.Plant
		term  func(*Response) Estimate
		want  [2]float64
	}{
		"dead time":     {synth.Plant{Gain: 0.6, DeadTime: 16, TimeConstant: 60}, func(r *Response) Estimate { return r.DeadTime }, [2]float64{9, 15}},
		"time constant": {synth.Plant{Gain: 0.6, DeadTime: 8, TimeConstant: 110}, func(r *Response) Estimate { return r.TimeConstant }, [2]float64{66, 100}},
		"gain":          {synth.Plant{Gain: 1, DeadTime: 8, TimeConstant: 60}, func(r *Response) Estimate { return r.Gain }, [2]float64{0.66, 0.92}},
	} {
		unconfirmed := 0
		for seed := range uint64(6) {
			rng := synth.NewRand(seed)
			setting := slices.Concat(synth.StepTest(rng, half, 6), synth.StepTest(rng, half, 6))
			// Each plant answers its own half of the setting, so that the output never jumps.
			idle := make([]float64, half)
			output := synth.Sum(before.Respond(slices.Concat(setting[:half], idle)), c.after.Respond(slices.Concat(idle, setting[half:])))
			f := judged(t, Config{}, setting, synth.Probe(rng, output))
			if f.Verdict != Confirmed && unconfirmed == 0 { // A poorer fit is weaker evidence.
				unconfirmed++
			} else if !f.Has(NoteResponseChanged) || c.term(f.Response).Range[0] > c.want[0] || c.term(f.Response).Range[1] < c.want[1] {
				t.Errorf("%s, seed %d: got %v, %v, %v", name, seed, f.Verdict, f.Response, f.Notes)
			}
		}
	}
}

func TestASteadyPlantIsNotSaidToChange(t *testing.T) {
	for _, e := range synth.Experiments() {
		for seed := range uint64(3) {
			rng := synth.NewRand(seed)
			input, output := e.Run(rng, synth.RandomPlant(rng))
			if f := judged(t, Config{}, input, output); f.Has(NoteResponseChanged) {
				t.Errorf("%s, seed %d: %v", e.Name, seed, f.Notes)
			}
		}
	}
}
