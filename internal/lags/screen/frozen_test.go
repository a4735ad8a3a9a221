package screen

import (
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/synth"
)

var freeze = flag.Bool("freeze", false, "write the frozen sample of a new version")

// The sample holds a candidate's sums, pages and open blocks. Its first ticks have
// left the finest history, so the curve comes right only if all of them are read.
func TestTheFrozenStateStillLoads(t *testing.T) {
	const path, stop, ticks = "testdata/screen-v2.bin", 9_500, 12_000
	rng := synth.NewRand(3)
	x, y := synth.Delayed(rng, synth.Coloured(rng, ticks+40), 40, 1)
	columns := [][]float64{x, y, synth.White(rng, ticks)}
	if *freeze {
		if err := os.WriteFile(path, saved(t, screenOf(t, testConfig(), slice(columns, 0, stop)...)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Restore(testConfig(), data, always(true))
	if err != nil {
		t.Fatal(err)
	}
	s.Append(slice(columns, stop, ticks))
	got, want := curveOf(s, 0, 1), setOf(t, testConfig(), x, y).Curve(nil, 0, 1)
	if !slices.EqualFunc(got, want, func(a, b braid.Point) bool { return a.Lag == b.Lag && a.Cells == b.Cells && math.Abs(a.R-b.R) < 1e-4 }) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
