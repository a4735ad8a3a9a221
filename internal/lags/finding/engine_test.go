package finding

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

// assorted returns eleven channels, among them pairs of each sort of finding.
func assorted(seed uint64, n int) [][]float64 {
	rng := synth.NewRand(seed)
	a, b := synth.Delayed(rng, synth.Coloured(rng, n+70), 70, 0.5)
	c, d := synth.Delayed(rng, synth.Switch(rng, n+15, 60), 15, 0)
	e, f := synth.Delayed(rng, synth.White(rng, n+9), 9, 0.1)
	late := synth.Noisy(rng, b, 0.5)
	blank(late[:n/3])
	return [][]float64{
		b, a, c, synth.Noisy(rng, synth.Sluggish(d, 50), 0.002), tinged(e, synth.SmoothDrift(rng, n)),
		tinged(f, synth.SmoothDrift(rng, n)), synth.Walk(rng, n), synth.Daily(rng, n), make([]float64, n), synth.WarmUp(rng, n), late,
	}
}

// same compares by text, in which NaN equals itself and every digit shows.
func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Errorf("got\n%.2000s\nwant\n%.2000s", g, w)
	}
}

func TestFindingsDependOnlyOnTheTicks(t *testing.T) {
	const n = 6000
	columns, all := assorted(1, n), Query{All: true}
	want := newEngine(t, Config{}, columns...).Findings(all)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	e := newEngine(t, Config{})
	for at := 0; at < n; at += 7 {
		piece := slice(columns, at, at+7)
		if at+7 < n/3 {
			piece = piece[:len(piece)-1]
		}
		if e.Append(piece); at%2100 == 0 {
			e.Findings(all)
			saved, err := e.MarshalBinary()
			if e = newEngine(t, Config{}); err != nil || e.UnmarshalBinary(saved) != nil {
				t.Fatal("the engine was not restored")
			}
		}
	}
	same(t, e.Findings(all), want)
	if len(want) != 55 || !slices.IsSortedFunc(want, func(a, b Finding) int { return int(1e6 * (b.merit() - a.merit())) }) {
		t.Errorf("want 55 findings, best first; got %+v", want)
	}
}

func TestASweepEqualsFindings(t *testing.T) {
	e, sweep := newEngine(t, Config{}, assorted(2, 3000)...), NewSweep()
	for range 2 {
		for steps := 1; ; steps++ {
			if got, done := sweep.Step(e, Query{}, func() bool { return true }); done {
				if same(t, got, e.Findings(Query{})); steps < 3 {
					t.Errorf("the round took only %d steps", steps)
				}
				break
			}
		}
	}
}

func TestTicksAndChannelsMayArriveDuringASweep(t *testing.T) {
	columns := assorted(3, 40000)
	e, sweep := newEngine(t, Config{}, slice(columns[:9], 0, 2000)...), NewSweep()
	rounds := 0
	for at := 2000; at < 40000; at += 1900 {
		if findings, done := sweep.Step(e, Query{}, func() bool { return true }); done {
			rounds++
			wantLag(t, findings[slices.IndexFunc(findings, func(f Finding) bool { return f.Leader == 1 && f.Follower == 0 })], 1, 70)
		}
		e.Append(slice(columns, at, at+1900))
	}
	if rounds == 0 {
		t.Error("no round was completed")
	}
}

func TestDetailAgreesWithFindings(t *testing.T) {
	for _, config := range []Config{{}, {Rule: Paper}, {Window: 1000}, {MaxLag: 80, Probes: 2}} {
		e := newEngine(t, config, assorted(4, 4000)...)
		for _, f := range e.Findings(Query{All: true})[:12] {
			f.Link, f.Via = "", nil
			d := e.Detail(f.Leader, f.Follower, Query{})
			same(t, d.Finding, f)
			curve := d.Values
			if f.Basis == Changes {
				curve = d.Changes
			}
			if i := slices.IndexFunc(curve, func(p CurvePoint) bool { return p.Lag == f.Lag }); config.Rule != Paper &&
				f.Verdict == Confirmed && !f.Has(NoteApproximate) && (i < 0 || math.Abs(curve[i].R-f.R) > 0.01) {
				t.Errorf("the curve misses the peak of %+v", f)
			}
			for _, curve := range [][]CurvePoint{d.Values, d.Changes} {
				for i, p := range curve {
					if !(math.Abs(p.R) <= 1) || i > 0 && p.Lag <= curve[i-1].Lag {
						t.Fatalf("point %d of a curve is %+v", i, p)
					}
				}
			}
		}
	}
}

func TestTracesShowTheLatestTicks(t *testing.T) {
	columns := assorted(5, 4000)
	traces := newEngine(t, Config{}, columns...).Detail(1, 0, Query{}).Traces
	if traces[0].Stride != 1 || len(traces[0].Values) < 4*70 {
		t.Fatalf("got a stride of %d and %d values", traces[0].Stride, len(traces[0].Values))
	}
	same(t, traces[0].Values, columns[1][traces[0].Start:])
	same(t, traces[1].Values, columns[0][traces[0].Start:])
}

func TestAnyStreamIsSafe(t *testing.T) {
	for seed := range uint64(150) {
		rng := synth.NewRand(seed)
		e := newEngine(t, Config{
			Probes: rng.IntN(20), MaxLag: int64(rng.IntN(2) * rng.IntN(60)), Window: int64(rng.IntN(2) * (8 + rng.IntN(3000))),
			Rule: []Rule{Best, Best, Paper}[rng.IntN(3)], Threshold: rng.Float64() * 0.6,
		})
		for range rng.IntN(5) {
			n, lag := rng.IntN(1<<rng.IntN(12)), rng.IntN(20)
			x, y := synth.Delayed(rng, synth.Signals()[rng.IntN(len(synth.Signals()))].Make(rng, n+lag), lag, float64(rng.IntN(2))/10)
			odd := make([]float64, n)
			for i := range odd {
				odd[i] = []float64{float64(i), math.NaN(), math.Inf(1), 1e130, 1e-300, float64(i % 2)}[(int(seed)+rng.IntN(2))%6]
			}
			e.Append([][]float64{x, y, odd}[:1+rng.IntN(3)])
			e.Skip(rng.Int64N(1<<rng.IntN(45)) * int64(rng.IntN(2)))
		}
		for _, f := range e.Findings(Query{All: true}) {
			if f.Lag < 0 || f.Range[0] > f.Lag || f.Range[1] < f.Lag || f.Verdict != None && !(math.Abs(f.R) <= 1) || math.IsNaN(f.Evidence) {
				t.Errorf("seed %d: %+v", seed, f)
			}
			f.Link, f.Via = "", nil
			same(t, e.Detail(f.Follower, f.Leader, Query{}).Finding, f)
		}
		if d := e.Detail(0, 3, Query{}); d.Finding.Verdict != None {
			t.Errorf("a channel that does not exist has %+v", d.Finding)
		}
	}
}

func TestBadCheckpointsAreRefused(t *testing.T) {
	saved, _ := newEngine(t, Config{}, assorted(6, 1500)...).MarshalBinary()
	damaged := slices.Clone(saved)
	damaged[len(damaged)/2] ^= 1
	for _, data := range [][]byte{nil, saved[:len(saved)/2], damaged} {
		if newEngine(t, Config{}).UnmarshalBinary(data) == nil || NewWatcher().UnmarshalBinary(data) == nil {
			t.Errorf("%d bad bytes were accepted", len(data))
		}
	}
	if err := newEngine(t, Config{Probes: 4}).UnmarshalBinary(saved); err == nil || !strings.Contains(err.Error(), "--probes") {
		t.Errorf("clashing settings gave %v", err)
	}
}

func TestValidateNamesTheFlag(t *testing.T) {
	for word, c := range map[string]Config{
		"--probes": {Probes: 5000}, "--max-lag": {MaxLag: -1}, "--window": {Window: 3},
		"--threshold": {Threshold: math.NaN()}, "--rule": {Rule: "guess"}, "MiB": {Memory: 1000},
	} {
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestCapacity(t *testing.T) {
	usual := Config{}.Unscreened()
	if shorter, smaller := (Config{MaxLag: 100}).Unscreened(), (Config{Memory: 64 << 20}).Unscreened(); usual < 512 || shorter <= usual || smaller >= usual {
		t.Errorf("the capacity is %d, or %d with short lags, or %d in less memory", usual, shorter, smaller)
	}
	for _, channels := range []int{2, 64, 300, usual} {
		if c := (Config{}).settled(); c.bytes(channels, c.affordableLag(channels)) > c.Memory {
			t.Errorf("%d channels may overrun the memory", channels)
		}
	}
}

func TestASharpPeakStaysOnceTheStreamOutlastsTheFinestHistory(t *testing.T) {
	const channels = 40
	history := int(effortFor(channels).history)
	for _, lag := range []int{229, 1081, 1878, 2772, 3443} {
		for _, noise := range []float64{0.2, 1.5} {
			rng, e := synth.NewRand(uint64(lag)), newEngine(t, Config{})
			x, y := synth.Delayed(rng, synth.White(rng, 3*history+lag), lag, noise)
			for from := 0; from < len(x); from += history {
				e.Append(append(slice([][]float64{x, y}, from, from+history), make([][]float64, channels-2)...))
				f := e.Detail(0, 1, Query{}).Finding
				if wantLag(t, f, 0, int64(lag)); f.Basis != Values || math.Abs(f.R-1/math.Hypot(1, noise)) > 0.03 {
					t.Errorf("lag %d, noise %v, %d ticks: got r = %v in the %s", lag, noise, e.Ticks(), f.R, f.Basis)
				}
			}
		}
	}
}
