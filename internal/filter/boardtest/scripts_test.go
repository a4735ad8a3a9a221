package boardtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

const projectRoot = "../../.."

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func workshop(t *testing.T) Workshop {
	Need(t, "cc", "gcc")
	w, err := NewWorkshop(projectRoot, t.TempDir())
	must(t, err)
	must(t, os.CopyFS(w.Path("testdata"), os.DirFS("testdata")))
	return w
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func series(n int, value func(i float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(float64(i))
	}
	return values
}

// randomSignal returns readings that try to break a bound of delta.
func randomSignal(rng *rand.Rand, delta float64) func() float32 {
	unit := max(delta, 1e-44)
	offset := pick(rng, 0, 0, 101325, unit*math.Exp2(34*rng.Float64()), -unit*math.Exp2(24*rng.Float64()), 3e38)
	slope := unit * pick(rng, 0, rng.NormFloat64()/50, rng.NormFloat64(), math.Exp2(17*rng.Float64()), math.Round(8*rng.NormFloat64())/4)
	level, i := 0.0, 0.0
	shape := pick(rng,
		func() float64 { return 0 },
		func() float64 { return unit * rng.NormFloat64() / 3 },
		func() float64 { level += unit * rng.NormFloat64(); return level },
		func() float64 { return 300 * unit * math.Sin(i/40) },
		func() float64 { return unit * float64(rng.IntN(3)-1) },                       // ties
		func() float64 { return pick(rng, unit, -unit, unit*0x1p-30, -unit*0x1p-30) }, // false ties
		func() float64 { return unit * i * i / 1e5 },                                  // creeps up to the bound
		func() float64 { // settles on a line, and then grazes its bound
			return unit * math.Floor(min(i/20, 1)) * pick(rng, 1, -1.0) * (1 + rng.NormFloat64()/4096) * float64(rng.IntN(8)/7)
		},
		func() float64 { return float64(math.Float32frombits(rng.Uint32())) },
	)
	missing := pick(rng, 0, 0, 0, 0.02, 0.5)
	return func() float32 {
		if i++; rng.Float64() < missing {
			return float32(pick(rng, math.NaN(), math.Inf(1), math.Inf(-1)))
		}
		return float32(offset + slope*i + shape())
	}
}

// randomGaps returns the times between calls.
func randomGaps(rng *rand.Rand) func() int64 {
	period, phase := pick[int64](rng, 1, 10, 100, 1000, 600_000), 0.0
	return pick(rng,
		func() int64 { return period },
		func() int64 { return period },
		func() int64 { return period + rng.Int64N(3) - 1 },
		func() int64 { last := phase; phase += float64(period) * 1.0037; return int64(phase) - int64(last) },
		func() int64 { return int64(rng.ExpFloat64() * float64(period)) },
		func() int64 { return pick(rng, 0, 1, period, period, period) },
		func() int64 { return period + rng.Int64N(1<<31-period)*int64(rng.IntN(20)/19) },
	)
}

// randomScript mixes every setting, call and kind of signal.
func randomScript(seed uint64, mostChannels, steps int) Script {
	rng := rand.New(rand.NewPCG(seed, 0))
	randomDelta := func() float32 {
		return pick(rng, 0, 1, 1, 0.25, 0.1, 0.001, 1e-42, 0x1p-100, 1e37, float32(math.Exp2(60*rng.Float64()-30)))
	}
	s := Script{Delta: randomDelta(), Settings: Settings{
		Boot: rng.Uint32(), HeartbeatS: pick[uint16](rng, 0, 1, 60, 255, 65535), WaitMs: pick[uint16](rng, 0, 250, 65535),
		Frame: pick(rng, 32, 33, 37, 64, 255, uint8(32+rng.IntN(224))), JitterMs: pick[uint8](rng, 0, 0, 1, 5, 255),
		KeyEvery: pick[uint8](rng, 0, 1, 2, 16, 255, 255), Node: uint8(rng.Uint32()),
	}}
	signals := make([]func() float32, min(mostChannels, pick(rng, 1, 1, 2, 3, 8, 1+rng.IntN(mostChannels))))
	for c := range signals {
		signals[c] = randomSignal(rng, float64(s.Delta))
		name := fmt.Sprint("é", c)
		s.Names = append(s.Names, name+strings.Repeat("x", pick(rng, 0, 0, min(int(s.Frame)-22, 2000/mostChannels/8+10)-len(name))))
	}
	now, gap, others := pick(rng, 0, 1<<31-500, 1<<32-500, rng.Int64N(1<<32)), randomGaps(rng), pick(rng, 0, 0.01, 0.2)
	for i := range steps / (1 + len(signals)/8) {
		step := Step{Ms: now}
		if i > 0 && rng.Float64() < others {
			step.Call = pick(rng, Poll, Poll, Flush, RequestKey, SetDelta)
		}
		switch step.Call {
		case Add:
			for _, signal := range signals {
				step.Values = append(step.Values, signal())
			}
			if i == 0 { // Wraps are counted from the first reading.
				step.Values[0] = 1
			}
			fallthrough
		case Poll:
			now += gap()
		case SetDelta:
			step.Channel, step.Values = uint8(rng.IntN(len(signals))), []float32{randomDelta()}
		}
		s.Steps = append(s.Steps, step)
	}
	return s
}

// verify holds frames to all that a script promises on a perfect link.
func verify(t *testing.T, what string, s Script, frames [][]byte) Received {
	t.Helper()
	got := Receive(frames)
	if err := s.Check(got.Samples); err != nil || len(got.Warnings) > 0 || got.Used != int64(len(frames)) {
		t.Fatalf("%s, %+v, δ %g: %v; %+v", what, s.Settings, s.Delta, err, got.Stats)
	}
	for i, frame := range frames {
		if len(frame) > int(s.Frame) {
			t.Fatalf("%s: frame %d has %d bytes, in a buffer of %d", what, i, len(frame), s.Frame)
		}
	}
	return got
}
