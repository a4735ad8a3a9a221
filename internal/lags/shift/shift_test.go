package shift

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/synth"
)

const lead = 1000

// stepped delays a signal by each lag in turn, for equal times.
func stepped(signal []float64, lags ...int) (leader, follower []float64) {
	leader = signal[lead : len(signal)-lead]
	for t := range leader {
		follower = append(follower, signal[lead+t-lags[t*len(lags)/len(leader)]])
	}
	return leader, follower
}

func pastOf(t testing.TB, history int, columns ...[]float64) Past {
	set, err := braid.New(braid.Config{Probes: 4, MaxLag: 4095, History: int64(history)})
	if err != nil {
		t.Fatal(err)
	}
	set.AddChannel()
	set.AddChannel()
	p := Past{Histories: set, Archive: new(Archive)}
	for from, stride := 0, history/4*3; from < len(columns[0]); from += stride {
		to := min(from+stride, len(columns[0]))
		if set.Append([][]float64{columns[0][from:to], columns[1][from:to]}); to == from+stride {
			p.Archive.Note(set)
		}
	}
	return p
}

func pairAt(lag int) Pair { return Pair{Follower: 1, Lag: int64(lag)} }

func TestStepsAreFoundWhereTheyCame(t *testing.T) {
	const n = 12000
	for _, lags := range [][]int{{10, 30}, {30, 10}, {4, 5}, {12, -12}, {0, 20}, {10, 40, 10}, {20, 35, 50, 65}, {200, 320}} {
		for _, noise := range []float64{0, 0.1, 0.4} {
			rng := synth.NewRand(uint64(lags[0] + lags[1] + 50))
			x, y := stepped(synth.Coloured(rng, n+2*lead), lags...)
			p, pair := pastOf(t, 1<<16, x, synth.Noisy(rng, y, noise)), pairAt(lags[len(lags)-1])
			found := p.Find(pair)
			if len(found) != len(lags)-1 || noise <= 0.1 && !p.Wavers(pair) {
				t.Errorf("%v with noise %v: wavers is %v, and got %+v", lags, noise, p.Wavers(pair), found)
				continue
			}
			for i, s := range found {
				if abs(s.From-int64(lags[i])) > s.From/100*2 || abs(s.To-int64(lags[i+1])) > s.To/100*2 || abs(s.Tick-int64(n*(i+1)/len(lags))) > 200 || s.Doubt != 0 {
					t.Errorf("%v with noise %v: got %+v", lags, noise, s)
				}
			}
		}
	}
}

func TestAStepOlderThanTheHistoriesIsBracketed(t *testing.T) {
	const n = 300_000
	rng := synth.NewRand(1)
	x, y := stepped(synth.Coloured(rng, n+2*lead), 10, 30, 30)
	p := pastOf(t, 4096, x, synth.Noisy(rng, y, 0.1))
	found := p.Find(pairAt(30))
	if !p.Wavers(pairAt(30)) || len(found) != 1 || found[0].From != 10 || found[0].To != 30 {
		t.Fatalf("got %+v", found)
	}
	if s := found[0]; s.Tick < n/3 || s.Tick-s.Doubt > n/3 || s.Doubt > n/32 {
		t.Errorf("got %+v", s)
	}
	if p.Since = n / 2; len(p.Find(pairAt(30))) > 0 || p.Wavers(pairAt(30)) {
		t.Error("a step before the window is told")
	}
}

func TestASluggishResponseWhoseDeadTimeGrows(t *testing.T) {
	rng := synth.NewRand(4)
	x, y := stepped(synth.Coloured(rng, 20000), 10, 40)
	found := pastOf(t, 1<<16, x, synth.Noisy(rng, synth.Sluggish(y, 15), 0.02)).Find(pairAt(50))
	if len(found) != 1 || abs(found[0].To-found[0].From-30) > 8 || abs(found[0].Tick-9000) > 500 {
		t.Errorf("got %+v", found)
	}
}

func TestASteadyLagHasNoStep(t *testing.T) {
	signals := map[string]func(*rand.Rand, int) []float64{
		"coloured": synth.Coloured, "daily": synth.Daily, "floods": synth.Floods, "drift": synth.SmoothDrift, "steps": synth.Steps, "walk": synth.Walk,
		"ringing": func(rng *rand.Rand, n int) []float64 { return synth.Ringing(rng, n, 37) },
		"switch":  func(rng *rand.Rand, n int) []float64 { return synth.Switch(rng, n, 200) },
		"timer":   func(rng *rand.Rand, n int) []float64 { return synth.Timer(rng, n, 60, 20) },
	}
	for name, signal := range signals {
		for seed := range uint64(24) {
			rng := synth.NewRand(seed)
			lag, n := rng.IntN(60), 1000<<rng.IntN(5)
			x, y := stepped(signal(rng, n+2*lead), lag)
			if seed%2 == 1 {
				y = synth.Sluggish(y, 2+50*rng.Float64())
			}
			if seed%3 == 1 && name != "timer" { // The link ends.
				y = slices.Concat(y[:n/2], signal(rng, n/2))
			}
			y = synth.Gapped(rng, synth.Noisy(rng, y, []float64{0, 0.01, 0.1, 0.5}[rng.IntN(4)]), float64(seed%5/4)*0.2)
			if found := pastOf(t, 4096<<(seed%4), x, y).Find(pairAt(lag)); len(found) > 0 {
				t.Errorf("%s, seed %d, lag %d of %d: got %+v", name, seed, lag, n, found)
			}
		}
	}
}

func BenchmarkPair(b *testing.B) {
	for _, n := range []int{10_000, 1_000_000} {
		x, y := stepped(synth.Coloured(synth.NewRand(1), n), 30)
		p := pastOf(b, 1<<16, x, y)
		b.Run(fmt.Sprint("glance/", n), func(b *testing.B) {
			for b.Loop() {
				p.Wavers(pairAt(30))
			}
		})
		b.Run(fmt.Sprint("search/", n), func(b *testing.B) {
			for b.Loop() {
				p.Find(pairAt(30))
			}
		})
	}
}
