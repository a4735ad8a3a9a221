package boardtest

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
)

func constant(n int) []float64 { return series(n, func(float64) float64 { return 21.5 }) }

func busy(n int) Script {
	rng := rand.New(rand.NewPCG(7, 8))
	return Steady(0.25, 100, series(n, func(i float64) float64 { return 10 * math.Sin(i/50) }),
		series(n, func(i float64) float64 { return i/7 + rng.NormFloat64()/5 }))
}

func TestLossLeavesGapsAndNothingWrong(t *testing.T) {
	t.Parallel()
	run, rng := build(t, ""), rand.New(rand.NewPCG(9, 10))
	for _, c := range []struct {
		frame, keyEvery uint8
		least           float64
	}{{255, 1, 0.92}, {100, 1, 0.92}, {255, 4, 0.8}, {255, 16, 0.55}, {32, 2, 0.5}} {
		s := busy(10000)
		s.Frame, s.KeyEvery = c.frame, c.keyEvery
		frames, _ := run("no loss", s)
		var arrived [][]byte
		for _, frame := range frames {
			switch luck, last := rng.Float64(), len(arrived)-1; {
			case luck < 0.04:
			case luck < 0.045:
				frame[rng.IntN(len(frame))] ^= 1 << rng.IntN(8)
				arrived = append(arrived, frame)
			case luck < 0.05 && last >= 0:
				arrived = slices.Insert(arrived, last, frame)
			case luck < 0.1:
				arrived = append(arrived, frame, frame)
			default:
				arrived = append(arrived, frame)
			}
		}
		got := Receive(arrived)
		must(t, s.CheckSome(got.Samples))
		share := float64(len(got.Samples)) / float64(len(s.Samples()))
		if t.Logf("%+v: %.1f%% arrived, of %d packets", c, 100*share, len(frames)); share < c.least || got.Gaps == 0 {
			t.Errorf("too few, or %d gaps", got.Gaps)
		}
	}
}

func TestEveryPacketCanStandAlone(t *testing.T) {
	t.Parallel()
	run, s := build(t, ""), busy(2000)
	s.KeyEvery, s.Frame, s.WaitMs, s.HeartbeatS = 1, 120, 60000, 60 // so that frames go when they are full
	frames, _ := run("whole", s)
	var apart []Sample
	for _, frame := range frames {
		apart = append(apart, Receive([][]byte{frame}).Samples...)
	}
	must(t, s.Check(apart))
}

// The boards below all start with one reading at one time, so only boot and node tell them apart.
func TestResetsAndNeighbours(t *testing.T) {
	t.Parallel()
	run := build(t, "")
	var packets [][]byte
	var want []Sample
	for boot := range uint32(6) {
		s := Steady(0.25, 100, series(300+100*int(boot), func(i float64) float64 { return i * float64(boot) }))
		s.Boot = boot / 2 // Every other start fails to count itself.
		frames, whole := run("one start", s)
		frames = frames[:len(frames)-1] // A reset sends no last frame.
		packets, want = append(packets, frames...), append(want, whole.Samples[:len(Receive(frames).Samples)]...)
	}
	if got := Receive(packets); !slices.Equal(got.Samples, want) {
		t.Errorf("after resets: %d samples, want %d", len(got.Samples), len(want))
	}

	one, other := busy(500), busy(500)
	other.Node = 1
	ones, _ := run("one", one)
	others, _ := run("the other", other)
	packets = nil
	for i := range ones {
		packets = append(packets, ones[i], others[i])
	}
	got := Receive(packets).Samples
	must(t, one.Check(slices.DeleteFunc(slices.Clone(got), func(s Sample) bool { return strings.HasSuffix(s.Name, "#2") })))
	if len(got) != 2*len(one.Samples()) {
		t.Errorf("%d samples of two boards", len(got))
	}
}

// A frame goes out in the call that gave its last row, so that row's time is when it arrives.
func TestNothingWaitsTooLongAndTheLinkStaysUp(t *testing.T) {
	t.Parallel()
	run := build(t, "")
	for _, c := range []struct {
		periodMs           int64
		heartbeatS, waitMs uint16
		mostFrames         int
	}{{10, 1, 250, 22}, {100, 5, 0, 32}, {700, 60, 2000, 24}, {8192, 240, 250, 47}, {30_000, 1, 250, 1001}, {600_000, 65535, 250, 22}} {
		s := Steady(0.5, c.periodMs, series(1000, func(i float64) float64 { return math.Mod(math.Floor(i/97), 2) }))
		s.HeartbeatS, s.WaitMs = c.heartbeatS, c.waitMs
		frames, _ := run("steps", s)
		if len(frames) > c.mostFrames {
			t.Errorf("%+v: %d frames", c, len(frames))
		}
		receiver, rows := link.NewReceiver(link.ReceiverConfig{}), sample.Batch{}
		for i, frame := range frames {
			first, now := len(rows.Rows), Receive(frames[:i+1]).Samples
			arrival := float64(now[len(now)-1].Ms) / 1000
			if receiver.Pulse(&rows, arrival); i > 1 && c.heartbeatS <= 255 && !strings.HasPrefix(receiver.Stats().State, "up") {
				t.Fatalf("%+v: before frame %d the link is %s", c, i, receiver.Stats().State)
			}
			must(t, receiver.Feed(&rows, frame, arrival))
			for row := first; row < len(rows.Rows); row++ {
				waited := int64(len(rows.Rows)-1-row) * c.periodMs
				if waited > 1000*int64(c.heartbeatS) || row%97 == 0 && waited > int64(c.waitMs) {
					t.Fatalf("%+v: row %d waited %d ms", c, row, waited)
				}
			}
		}
	}
}

func TestHeartbeatsGoOnWithoutReadings(t *testing.T) {
	t.Parallel()
	s := Steady(1, 100, constant(101))
	for i := 1; i < 100; i++ {
		s.Steps[i].Call, s.Steps[i].Values = Poll, nil
	}
	if frames, _ := build(t, "")("polls", s); len(frames) != 12 {
		t.Errorf("%d frames in 10 s, want the first, 10 heartbeats and the last", len(frames))
	}
}

func TestWhatTimesCost(t *testing.T) {
	t.Parallel()
	run, rng := build(t, ""), rand.New(rand.NewPCG(11, 12))
	for _, c := range []struct {
		name     string
		jitterMs uint8
		most     float64
		time     func(i int) float64
	}{
		{"steady, through a wrap", 0, 0.02, func(i int) float64 { return 1<<32 - 5000 + 100*float64(i) }},
		{"a change of rate", 0, 0.02, func(i int) float64 { return float64(100*i + 150*max(0, i-2000)) }},
		{"late by up to 3 ms, exactly", 0, 3.5, func(i int) float64 { return float64(100*i + rng.IntN(4)) }},
		{"the same, within 5 ms", 5, 0.05, func(i int) float64 { return float64(100*i + rng.IntN(4)) }},
		{"100.37 ms apart, within 5 ms", 5, 0.35, func(i int) float64 { return 100.37 * float64(i) }},
	} {
		s := quiet(Steady(1, 0, constant(5000)))
		for i := range s.Steps {
			s.JitterMs, s.Steps[i].Ms = c.jitterMs, int64(c.time(i))
		}
		frames, _ := run(c.name, s)
		if cost := float64(len(bytes.Join(frames, nil))) / 5000; cost > c.most {
			t.Errorf("%s: %.2f bytes a row, want at most %g", c.name, cost, c.most)
		}
	}
}

func TestOddClocks(t *testing.T) {
	t.Parallel()
	run := build(t, sanitizers)
	const day, wrap = 86_400_000, 1 << 32
	for _, times := range [][]int64{
		{1000, 1100, 1200, 1199, 1300, 5, 105},
		{wrap - 100, wrap + 100, wrap - 1, wrap + 300},
		{0, 20 * day, 40 * day, -60 * day, -80 * day, -100 * day, 120 * day, 120*day + 1}, // a negative one is a poll
	} {
		s := Steady(1, 0, constant(len(times)))
		for i, ms := range times {
			if s.Steps[i].Ms = ms; ms < 0 {
				s.Steps[i] = Step{Call: Poll, Ms: -ms}
			}
		}
		run(fmt.Sprint(times), s)
	}
}

// More layouts than a receiver takes between keys, and more frames than two bytes of sequence number count.
func TestCountsThatOverflow(t *testing.T) {
	t.Parallel()
	run := build(t, sanitizers)
	run("layouts", quiet(Steady(1, 1, constant(3000), series(3000, func(i float64) float64 { return 1 / math.Mod(i, 2) }))))
	s := Steady(1, 1000, constant(17000))
	s.Frame = 32
	run("sequence numbers", s)
}

func TestAStreamIsRenewedBeforeItsSequenceOutgrowsTheFrame(t *testing.T) {
	t.Parallel()
	w := workshop(t)
	must(t, w.Compile("cc", Strict, append(w.Sources(), "testdata/veteran.c", "-o", "veteran")...))
	out, _, err := Filter(nil, w.Path("veteran"))
	must(t, err)
	s, frames := Steady(0.1, 100, series(300, func(i float64) float64 { return i * i / 8 })), Frames(out)
	s.Names[0], s.Frame = "ten_letter", 32
	verify(t, "the veteran", s, frames)
	if bytes.Equal(frames[0][6:10], frames[len(frames)-1][6:10]) {
		t.Error("the stream number is the same")
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	t.Parallel()
	pipe, err := workshop(t).BuildPipe("pipe", "")
	must(t, err)
	for _, c := range []struct{ arguments, input, want string }{
		{"1", "", "usage"},
		{"-1 a", "", "DELTA must"},
		{"nan a", "", "DELTA must"},
		{"inf a", "", "DELTA must"},
		{"-frame 31 1 a", "", "32 bytes"},
		{"-frame 32 1 eleven_long", "", "too long"},
		{"1" + strings.Repeat(" a", 256), "", "255 names"},
		{"-wait 1 1 a", "", "no such setting: -wait"},
		{"-node 256 1 a", "", "in range: 256"},
		{"1 a b", "0 1\n", "line 1: too few"},
		{"1 a", "\n0 1 2\n", "line 2: too many"},
		{"1 a", "0 1,5\n", "not a number: 1,5"},
		{"1 a", "0.5 1\n", "not a whole number"},
		{"1 a", "delta 0 -1\n", "DELTA must"},
	} {
		out, stderr, err := Filter([]byte(c.input), string(pipe), strings.Fields(c.arguments)...)
		if err == nil || len(out) > 0 || !strings.Contains(string(stderr), c.want) {
			t.Errorf("%.30s: got %q and %q, want %q", c.arguments, out, stderr, c.want)
		}
	}
}
