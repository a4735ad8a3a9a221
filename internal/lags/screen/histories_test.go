package screen

import (
	"math"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/synth"
)

func TestHistoriesAreThoseOfASet(t *testing.T) {
	const ticks = 9001
	rng := synth.NewRand(1)
	offset, tiny, wild := synth.White(rng, ticks), synth.White(rng, ticks), synth.White(rng, ticks)
	for i := range ticks {
		offset[i], tiny[i] = 1e9+offset[i], 1e-60*tiny[i]
	}
	wild[8960], wild[8000] = 1e38, math.Inf(1) // the first is the first of its block
	columns, scales := [][]float64{offset, tiny, wild, synth.Gapped(rng, synth.White(rng, ticks), 0.4), synth.White(rng, 5000)}, []float64{1, 1e-60, 1, 1, 1}
	for _, takeover := range []int{0, 63, 5555} {
		set := setOf(t, testConfig(), slice(columns, 0, takeover)...)
		s := New(testConfig(), set, always(true))
		for at := takeover; at < ticks; {
			n := 1 + rng.IntN(300)
			if piece := slice(columns, at, at+n); at > 6000 && at < 6300 {
				set.Skip(777)
				s.Skip(777)
			} else {
				set.Append(piece)
				s.Append(piece)
			}
			at += n
		}
		for level := range s.Levels() {
			for c, scale := range scales {
				start, got := s.History(c, level)
				from, want := set.History(c, level)
				if int64(len(got)) != min(s.Ticks()>>level, s.config.keep(level)) {
					t.Fatalf("level %d holds %d cells", level, len(got))
				}
				for i, v := range got {
					w := math.NaN()
					if at := start + int64(i) - from; at >= 0 && at < int64(len(want)) {
						w = want[at]
					}
					if math.IsNaN(v) != math.IsNaN(w) || math.Abs(v-w) > 1e-6*scale && math.Abs(w) < 1e30 {
						t.Fatalf("taken over at %d: channel %d, level %d, cell %d is %v, want %v", takeover, c, level, start+int64(i), v, w)
					}
				}
			}
		}
	}
}

func TestAHeldReadingDoesNotChange(t *testing.T) {
	rng := synth.NewRand(2)
	held := synth.Switch(rng, 4000, 90)
	for i := range held {
		held[i] = 0.1 + 0.6*held[i]
	}
	_, got := screenOf(t, testConfig(), held).History(0, 0)
	for i := 1; i < len(held); i++ {
		if (got[i] == got[i-1]) != (held[i] == held[i-1]) {
			t.Fatalf("tick %d goes from %v to %v", i, got[i-1], got[i])
		}
	}
}

func curveOf(s *Screen, first, second int) []braid.Point {
	return s.Curve(nil, surveyed(s).Find(first, second), s.Ticks(), s.Levels(), func(level int) (x, y *kernel.Series) {
		x, y = new(kernel.Series), new(kernel.Series)
		x.Load(s.History(first, level))
		y.Load(s.History(second, level))
		return x, y
	})
}

// The stream is far longer than the fine histories, so only the sums can give this.
func TestACandidatesCurveIsBRAIDs(t *testing.T) {
	rng := synth.NewRand(3)
	x, y := synth.Delayed(rng, synth.Coloured(rng, 30_040), 40, 1)
	y = synth.Gapped(rng, y, 0.05)
	got, want := curveOf(screenOf(t, testConfig(), x, y), 0, 1), setOf(t, testConfig(), x, y).Curve(nil, 0, 1)
	if !slices.EqualFunc(got, want, func(a, b braid.Point) bool {
		return a.Lag == b.Lag && a.Cells == b.Cells && a.Level == b.Level && math.Abs(a.R-b.R) < 1e-4
	}) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestAWindowForgets(t *testing.T) {
	for _, window := range []int64{600, 2100, 6000} {
		rng, c := synth.NewRand(4), testConfig()
		c.Window, c.MaxLag = window, window/2
		x, y := synth.Delayed(rng, synth.White(rng, 30_005), 5, 0.1)
		for i := range y[:len(y)-2*int(window)] {
			y[i] = -y[i]
		}
		curve := curveOf(screenOf(t, c, x, y), 0, 1)
		if p := curve[slices.IndexFunc(curve, func(p braid.Point) bool { return p.Lag == 5 })]; window > 2*stride && (p.R < 0.99 || p.Cells < window/2) {
			t.Errorf("window %d: %+v", window, p)
		} else if window <= 2*stride && p.Cells > FinestHistory { // the caller cuts the histories to the window
			t.Errorf("window %d has sums: %+v", window, p)
		}
	}
}
