package boardtest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 100, "how many random scripts each build of the C sender gets")

const sanitizers = "-O1 -g -fsanitize=address,undefined,float-cast-overflow,float-divide-by-zero -fno-sanitize-recover=all"

// build returns a function that runs a script on the host, and verifies it.
func build(t *testing.T, flags string) func(what string, s Script) ([][]byte, Received) {
	w := workshop(t)
	if _, _, err := Filter([]byte("int main(void) { return 0; }"), "cc", append(strings.Fields(flags), "-xc", "-", "-o", w.Path("probe"))...); err != nil {
		Lack(t, "a compiler that takes "+flags, "gcc")
	}
	pipe, err := w.BuildPipe("pipe", flags)
	must(t, err)
	return func(what string, s Script) ([][]byte, Received) {
		t.Helper()
		frames, err := pipe.Run(s)
		if err != nil {
			t.Fatalf("%s: %v", what, err)
		}
		return frames, verify(t, what, s, frames)
	}
}

func TestTheBoundHoldsHoweverItIsCompiled(t *testing.T) {
	builds := []string{sanitizers, "-Os -DLAGTOP_LINES=0 -fshort-enums -funsigned-char"}
	if runtime.GOARCH == "amd64" && runtime.GOOS == "linux" {
		builds = append(builds, "-Ofast -march=native -mrecip=all", "-O2 -mfpmath=387 -fexcess-precision=fast")
	}
	for i, flags := range builds {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			run := build(t, flags)
			for seed := range *seeds {
				seed += uint64(i) << 32
				run(fmt.Sprint("seed ", seed), randomScript(seed, 255, 600))
			}
		})
	}
}

// quiet takes away the key frames that would cut a long prediction short.
func quiet(s Script) Script {
	s.HeartbeatS, s.KeyEvery = math.MaxUint16, math.MaxUint8
	return s
}

// longRuns outlast every 16-bit count, on lines whose rounding the receiver sums.
func longRuns() []Script {
	const n = 140_000
	return []Script{
		quiet(Steady(0.1, 1, series(n, func(float64) float64 { return 21.3 }))),
		quiet(Steady(0.25, 1, series(n, func(i float64) float64 { return i / 8 }))),
		quiet(Steady(0.3, 1, series(n, func(i float64) float64 { return 1e6 + i/7000 }))),
		quiet(Steady(0.013, 1, series(n, func(i float64) float64 { return 1.3e7 - i }))),
	}
}

func TestLongRuns(t *testing.T) {
	t.Parallel()
	run := build(t, sanitizers)
	for i, s := range longRuns() {
		if _, got := run(fmt.Sprint("run ", i), s); got.Updates > len(s.Steps)/500 {
			t.Errorf("run %d took %d updates", i, got.Updates)
		}
	}
}

// A line is learnt, and a last reading is moved across the edge of its bound a float at a time.
func TestTheEdgeOfALine(t *testing.T) {
	t.Parallel()
	run, rng := build(t, ""), rand.New(rand.NewPCG(1, 2))
	for trial := range 40 {
		delta, n := float32(math.Exp2(20*rng.Float64()-10)), 10+rng.IntN(300)
		slope := float64(delta) * math.Exp2(9*rng.Float64())
		line := series(n, func(i float64) float64 { return slope * (i - float64(n*(trial%2))) })
		_, plain := run("the line", quiet(Steady(delta, 1, line)))
		edge := float32(plain.Samples[n-1].Value + pick(rng, 1, -1.0)*float64(delta))
		columns := make([][]float64, 32)
		for c := range columns {
			columns[c] = append(line[:n-1:n-1], float64(math.Float32frombits(math.Float32bits(edge)+uint32(c)-16)))
		}
		run(fmt.Sprint("trial ", trial), quiet(Steady(delta, 1, columns...)))
	}
}

func deadband(values []float64, delta float64) (sent int) {
	held := math.Inf(1)
	for _, v := range values {
		if math.Abs(v-held) > delta {
			held, sent = v, sent+1
		}
	}
	return sent
}

func TestSavingsAgainstADeadband(t *testing.T) {
	t.Parallel()
	run, rng, level := build(t, ""), rand.New(rand.NewPCG(3, 4)), 0.0
	for _, c := range []struct {
		name   string
		most   float64
		signal func(i float64) float64
	}{
		{"a ramp", 0.01, func(i float64) float64 { return i / 7 }},
		{"a converter's slow ramp", 0.35, func(i float64) float64 { return math.Round(i / 9.3) }},
		{"a wave", 0.3, func(i float64) float64 { return 200 * math.Sin(i/100) }},
		{"counts that flicker by δ", 1, func(i float64) float64 { return 512 + min(i, float64(rng.IntN(3)-1))*min(i, 1) }},
		{"noise", 1.02, func(float64) float64 { return rng.NormFloat64() }},
		{"a random walk", 1.1, func(float64) float64 { level += rng.NormFloat64() / 2; return level }},
	} {
		values := series(5000, c.signal)
		_, got := run(c.name, quiet(Steady(1, 100, values)))
		if share := float64(got.Updates) / float64(deadband(values, 1)); share > c.most {
			t.Errorf("%s: %.3f of a deadband's updates, want at most %g", c.name, share, c.most)
		}
	}
}
