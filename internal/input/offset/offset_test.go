package offset

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/input/spool"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

var trials = flag.Int("trials", 4, "seeded trials of each kind; with -v, the tests print their figures")

// fine is how many values of a signal there are to a second, so that loggers can sample between seconds.
const fine = 8

// logger samples a signal from one true time to another, and stamps it by a clock of its own.
type logger struct {
	from, to, pace       float64
	zero, drift          float64 // the clock reads zero at from
	noise, gain          float64
	gaps, jitter, jumpAt float64
	wild                 float64 // the share of readings
}

func (g logger) record(t *testing.T, rng *rand.Rand, signals ...[]float64) *Log {
	file, err := spool.Create()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	var b sample.Batch
	for due := g.from; due < g.to; due += g.pace / (1 + g.drift) {
		if due > g.from && rng.Float64() < g.gaps/50 {
			due += 50 * g.pace
			continue
		}
		at := due
		if due > g.from {
			at += g.jitter * g.pace * (rng.Float64() - 0.5)
		}
		i, share := math.Modf(at * fine)
		for c, s := range signals {
			b.Add(int32(c), g.gain*(s[int(i)]*(1-share)+s[int(i)+1]*share)+g.noise*rng.NormFloat64())
		}
		if g.wild > 0 && rng.Float64() < g.wild {
			b.Values[len(b.Values)-1] = 1e6
		}
		stamp := g.zero + (at-g.from)*(1+g.drift)
		if g.jumpAt > 0 && at > g.jumpAt {
			stamp += 40
		}
		b.EndRow(sample.Row{Time: stamp})
	}
	channels := make([]sample.Channel, len(signals))
	for i := range channels {
		channels[i].Name = string(rune('a' + i))
	}
	l := NewLog(file)
	if err := l.Add(&b, channels, sample.Timebase{Clock: sample.Elapsed}); err != nil {
		t.Fatal(err)
	}
	return l
}

// rough wanders with a memory of ten seconds, and is as rough between seconds as across them.
func rough(rng *rand.Rand, seconds int) []float64 {
	s := make([]float64, (seconds+2)*fine)
	for i := 1; i < len(s); i++ {
		s[i] = s[i-1]*(1-0.1/fine) + rng.NormFloat64()/math.Sqrt(fine)
	}
	return s
}

func smooth(rng *rand.Rand, seconds int) []float64 {
	return synth.Sluggish(synth.Sluggish(rough(rng, seconds), 2*fine), 2*fine)
}

func stepping(rng *rand.Rand, seconds int) []float64 {
	return synth.Sluggish(synth.Switch(rng, (seconds+2)*fine, 40*fine), 2*fine)
}

func ringing(rng *rand.Rand, seconds int) []float64 {
	return synth.Ringing(rng, (seconds+2)*fine, 12*fine)
}

// shaken is at rest but for a fifth of the time.
func shaken(rng *rand.Rand, seconds int) []float64 {
	s := smooth(rng, seconds)
	for i := range s {
		s[i] *= math.Exp(-math.Pow((float64(i)/float64(len(s))-0.5)*10, 4))
	}
	return s
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	var held, heldDrift, all int
	for _, c := range []struct {
		name    string
		signal  func(*rand.Rand, int) []float64
		seconds int
		second  logger
	}{
		{"rough", rough, 4000, logger{pace: 1, noise: 0.1, gain: 1}},
		{"rough in noise, inverted", rough, 4000, logger{pace: 1, noise: 2, gain: -1}},
		{"smooth", smooth, 4000, logger{pace: 1, noise: 0.1, gain: 1}},
		{"short", smooth, 500, logger{pace: 1, noise: 0.05, gain: 1}},
		{"steps", stepping, 4000, logger{pace: 1, noise: 0.05, gain: 3}},
		{"ringing", ringing, 4000, logger{pace: 1, noise: 0.1, gain: 1}},
		{"shaken once", shaken, 4000, logger{pace: 1, noise: 0.05, gain: 1}},
		{"slower, with jitter", smooth, 6000, logger{pace: 3.7, noise: 0.1, gain: 1, jitter: 0.5}},
		{"gaps", rough, 4000, logger{pace: 1, noise: 0.1, gain: 1, gaps: 0.3}},
		{"wild values", rough, 1000, logger{pace: 1, noise: 0.3, gain: 1, wild: 0.005}},
		{"300 ppm fast", rough, 12000, logger{pace: 1, noise: 0.3, gain: 1, drift: 300e-6}},
		{"0.4% slow", smooth, 8000, logger{pace: 1, noise: 0.1, gain: 1, drift: -4e-3}},
	} {
		var found, holds, holdsDrift int
		var misses, widths []float64
		for seed := range uint64(*trials) {
			rng := synth.NewRand(seed + uint64(all))
			signal, length, second := c.signal(rng, c.seconds), float64(c.seconds), c.second
			second.from, second.to, second.zero = length*0.3*rng.Float64(), length, 1e6*rng.Float64()
			first := logger{to: 0.9 * length, pace: 1, gain: 1, noise: 0.05}
			m, err := Find(first.record(t, rng, signal), second.record(t, rng, signal))
			if err != nil {
				continue
			}
			offset := m.Offset()
			drift, shows := m.Drift()
			miss := math.Abs(offset.Value - (second.from - second.zero))
			if miss > second.pace+offset.Doubt || second.drift != 0 && !shows || m.Stray > 0.1 {
				t.Errorf("%s, seed %d: the offset is out by %g, and the drift is %+v in %+v", c.name, seed, miss, drift, m.Stray)
			}
			found, misses, widths = found+1, append(misses, miss), append(widths, offset.Doubt)
			if miss <= offset.Doubt {
				holds++
			}
			if math.Abs(drift.Value-second.drift) <= drift.Doubt {
				holdsDrift++
			}
		}
		if found < *trials*3/4 {
			t.Fatalf("%s: found %d of %d", c.name, found, *trials)
		}
		slices.Sort(misses)
		slices.Sort(widths)
		t.Logf("%-26s found %d; offset held %d, drift %d; median error %.4f, interval ±%.4f", c.name, found, holds, holdsDrift, misses[found/2], widths[found/2])
		held, heldDrift, all = held+holds, heldDrift+holdsDrift, all+found
	}
	t.Logf("of %d, the offset's interval held %d and the drift's %d", all, held, heldDrift)
	if 100*min(held, heldDrift) < 85*all {
		t.Errorf("of %d intervals, %d held the offset and %d the drift", all, held, heldDrift)
	}
}

// asSeconds spreads a signal of one value a second over the fine steps.
func asSeconds(signal []float64) (spread []float64) {
	for _, v := range signal {
		spread = append(spread, slices.Repeat([]float64{v}, fine)...)
	}
	return spread
}

func TestStrangersAreRefused(t *testing.T) {
	for _, kind := range synth.Signals() {
		for seed := range uint64(*trials+3) / 4 {
			rng := synth.NewRand(seed)
			n := 300 << (seed % 6)
			record := func() *Log {
				return logger{to: float64(n - 1), pace: 1, gain: 1}.record(t, rng, asSeconds(kind.Make(rng, n)), asSeconds(kind.Make(rng, n)))
			}
			if m, err := Find(record(), record()); !errors.As(err, new(*Refusal)) {
				t.Errorf("%s, seed %d: got %+v and %v", kind.Name, seed, m.Offset(), err)
			}
		}
	}
}

func TestASignalThatRepeatsIsRefused(t *testing.T) {
	for seed := range uint64(*trials) {
		rng := synth.NewRand(seed)
		sine, square := make([]float64, 4002*fine), make([]float64, 4002*fine)
		period := fine * (20 + 200*rng.Float64())
		for i := range sine {
			sine[i] = math.Sin(2 * math.Pi * float64(i) / period)
			square[i] = math.Copysign(1, sine[i])
		}
		for name, signal := range map[string][]float64{
			"a sine": sine, "a square wave": square,
			"a short programme": slices.Repeat(rough(rng, 300)[:300*fine+3], 14), "a programme run three times": slices.Repeat(rough(rng, 1400), 3),
		} {
			noise := synth.NewRand(seed)
			left := logger{to: 3500, pace: 1, gain: 1, noise: 0.05}.record(t, noise, signal)
			right := logger{from: 500 * noise.Float64(), to: 4000, pace: 1, gain: 1, noise: 0.05}.record(t, noise, signal)
			if m, err := Find(left, right); err == nil {
				t.Errorf("%s, seed %d: got %+v", name, seed, m.Offset())
			}
		}
	}
}

func near(t *testing.T, m *Match, err error, want, within float64) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	} else if got := m.Offset(); math.Abs(got.Value-want) > within {
		t.Fatalf("got %+v, want %g", got, want)
	}
}

func TestWhatIsSharedBeyondACycleSettlesIt(t *testing.T) {
	rng := synth.NewRand(1)
	signal := rough(rng, 4000)
	for i := range signal {
		signal[i] += 20 * math.Sin(float64(i)/fine/9)
	}
	m, err := Find(logger{to: 3500, pace: 1, gain: 1, noise: 0.1}.record(t, rng, signal), logger{from: 700, to: 4000, pace: 1, gain: 1, noise: 0.1}.record(t, rng, signal))
	near(t, m, err, 700, 0.2)
}

func TestAShortLogIsFoundInALongOneAndTheOtherWayRound(t *testing.T) {
	rng := synth.NewRand(2)
	signal := rough(rng, 100_000)
	long, short := logger{to: 100_000, pace: 1, gain: 1, noise: 0.1}.record(t, rng, signal), logger{from: 77_777, to: 78_200, pace: 1, gain: 1, noise: 0.1}.record(t, rng, signal)
	m, err := Find(long, short)
	near(t, m, err, 77_777, 0.2)
	m, err = Find(short, long)
	near(t, m, err, -77_777, 0.2)
}

func TestAThirdLogIsPlacedThroughTheSecond(t *testing.T) {
	rng := synth.NewRand(3)
	one, other := rough(rng, 6000), rough(rng, 6000)
	logs := []*Log{
		logger{to: 5000, pace: 1, gain: 1, noise: 0.1}.record(t, rng, one),
		logger{from: 900, to: 6000, zero: -50, drift: -500e-6, pace: 1, gain: 1, noise: 0.1}.record(t, rng, other),
		logger{from: 300, to: 6000, zero: 7000, drift: 800e-6, pace: 1, gain: 1, noise: 0.1}.record(t, rng, one, other),
	}
	matches, _, err := FindAll(logs)
	if err != nil {
		t.Fatal(err)
	}
	near(t, matches[2], nil, 300-7000, 0.2)
	near(t, matches[1], nil, 950, 0.2)
	if drift, shows := matches[1].Drift(); !shows || math.Abs(drift.Value+500e-6) > 50e-6 {
		t.Errorf("got a drift of %+v", drift)
	}
	if _, failed, err := FindAll(logs[:2]); failed != 1 || !errors.As(err, new(*Refusal)) {
		t.Errorf("without the second: got %v for log %d", err, failed)
	}
}

func TestAClockThatJumpsAndAPairThatDisagreesAreTold(t *testing.T) {
	rng := synth.NewRand(4)
	one, other := rough(rng, 6100), rough(rng, 6100)
	left := logger{to: 6000, pace: 1, gain: 1, noise: 0.1}.record(t, rng, one, other)
	m, err := Find(left, logger{to: 6000, pace: 1, gain: 1, noise: 0.1, jumpAt: 4000}.record(t, rng, one))
	if near(t, m, err, 0, 0.5); m.Stray < 0.2 || m.Stray > 0.45 {
		t.Errorf("a third does not match, and the share is %g", m.Stray)
	}
	m, err = Find(left, logger{to: 6000, pace: 1, gain: 1, noise: 0.1}.record(t, rng, one, synth.Noisy(rng, other[25*fine:], 0.7)))
	if near(t, m, err, 0, 0.1); m.Other != [2]string{"b", "b"} || math.Abs(m.OtherBy-25) > 0.5 {
		t.Errorf("got %v by %g", m.Other, m.OtherBy)
	}
}
