package meter

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lagtop/lagtop/core/dkf"
)

func TestARunIsCountedAsItsSamplesAre(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var got, want Meter
	outliers := 0
	for trial := range 2000 {
		outcomes, delta, share := make([]dkf.Outcome, LongestRun-rng.IntN(2)*rng.IntN(LongestRun+1)), float64(rng.IntN(3)), 1.2*rng.Float64()
		wanted := -1
		for i := range outcomes {
			o := dkf.Outcome{Reading: math.Exp(1.5 * rng.NormFloat64()), Published: rng.Float64(), Sent: rng.Float64() < share}
			if rng.IntN(100) == 0 {
				o.Expected = math.NaN()
			}
			outcomes[i] = o
			if want.Add(o.Published, o.Sent); o.Sent && want.IsOutlier(o.Reading-o.Expected, delta) {
				wanted, outliers = i, outliers+1
			}
		}
		if at := got.AddRun(outcomes, delta); at != wanted || got != want {
			t.Fatalf("trial %d: outlier %d, want %d; the meters are equal: %v", trial, at, wanted, got == want)
		}
	}
	if outliers == 0 {
		t.Error("no outlier was tried")
	}
}
