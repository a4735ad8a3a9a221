package codes

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

const rows = 1200

// trace gives row i's value, and whether it is an error code.
type trace func(i int, noise float64) (float64, bool)

func sensor(level, spread, resolution float64, fault func(i int) float64) trace {
	return func(i int, noise float64) (float64, bool) {
		if code := fault(i); code != 0 {
			return code, true
		}
		return math.Round((level+spread*noise)/resolution) * resolution, false
	}
}

func when(code float64, at func(i int) bool) func(int) float64 {
	return func(i int) float64 {
		if at(i) {
			return code
		}
		return 0
	}
}

func often(i int) bool { return i%25 == 9 }

func honest(value func(i int, noise float64) float64) trace {
	return func(i int, noise float64) (float64, bool) { return value(i, noise), false }
}

func dwelling(dwell int, levels ...float64) trace {
	return honest(func(i int, _ float64) float64 { return levels[i/dwell%len(levels)] })
}

// A slow trace is also judged rightly from a live source that is too slow to wait for.
var traces = map[string]struct {
	trace
	slow bool
}{
	"85 now and then":     {sensor(21, 1, 0.0625, when(85, often)), true},
	"85 first":            {sensor(21, 1, 0.0625, when(85, func(i int) bool { return i == 0 })), true},
	"85 in a still room":  {sensor(21.5, 0, 0.0625, when(85, often)), true},
	"two codes":           {sensor(21, 1, 0.01, func(i int) float64 { return []float64{85, -127, 0, 0, 0, 0, 0}[i%7] }), true},
	"unplugged at first":  {sensor(21, 1, 0.0625, when(-127, func(i int) bool { return i < 700 })), true},
	"unplugged for good":  {sensor(21.5, 0, 0.5, when(-127, func(i int) bool { return i > 40 })), true},
	"99 at first":         {sensor(8, 2, 0.01, when(99, func(i int) bool { return i < 700 })), false},
	"99 for a spell":      {sensor(8, 2, 0.01, when(99, func(i int) bool { return i/100 == 4 })), true},
	"999 among bearings":  {sensor(180, 45, 1, when(999, often)), true},
	"-200 in a wide span": {sensor(3000, 500, 1, when(-200, often)), true},
	"-9999 in no rain":    {sensor(0, 0, 1, when(-9999, func(i int) bool { return i/50%3 == 1 })), true},
	"overload":            {sensor(0, 1, 1e-6, when(9.9e37, often)), true},
	"a glitch after passing 85": {func(i int, _ float64) (float64, bool) {
		if i == 1100 {
			return 85, true
		}
		return 100 - math.Abs(float64(i)-400)/8, false
	}, true},

	"round about 85": {sensor(85, 1, 1, func(int) float64 { return 0 }), false},
	"a fast ramp":    {dwelling(1, 25, 45, 65, 85, 105, 85, 65, 45), true},
	"a true step": {honest(func(i int, noise float64) float64 {
		return 20 + 65*float64(min(i/600, 1)) + math.Round(noise)*float64(min(i%600, 1))
	}), false},
	"a switch":             {dwelling(7, 0, 999), true},
	"a pulse":              {dwelling(1, 0, 0, 0, 0, 0, 99), true},
	"reverse":              {dwelling(20, 0, -127, 0, 127), true},
	"a set point":          {dwelling(30, 20, 25, 30, 22, 85), false},
	"a set point from 85":  {dwelling(400, 85, 20.5), false},
	"a fixed set point":    {dwelling(1, 85), false},
	"a counter":            {honest(func(i int, _ float64) float64 { return float64(i) }), true},
	"a counter that wraps": {honest(func(i int, _ float64) float64 { return float64((i + 99) % 100) }), false},
	"a counter by 99":      {honest(func(i int, _ float64) float64 { return float64(i * 99) }), true},
	"spikes":               {dwelling(1, 2, 3, 1, 97, 2, 4, 85, 3, 99, 1), true},
	"huge readings":        {sensor(1e40, 1e39, 1, func(int) float64 { return 0 }), true},
}

// screened passes a trace, beside a channel that numbers the rows, in batches of
// a size, and through checkpoints. A period of NaN makes it a file.
func screened(t *testing.T, trace trace, size int, period float64) (got, want []float64, s *Screen) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	s = &Screen{}
	s.Grow(2)
	var b sample.Batch
	pass := func(now float64) {
		s.Pass(&b, now)
		for i, row := range b.Rows {
			if at := b.Start(i); row.End-at != 2 || b.Values[at] != float64(len(got))+0.5 || row.Time != float64(len(got)) {
				t.Fatalf("row %d is %+v, %v", len(got), row, b.Values[at:row.End])
			}
			got = append(got, b.Values[row.End-1])
		}
		b.Reset()
	}
	for i := range rows {
		v, code := trace(i, rng.NormFloat64())
		b.Add(0, float64(i)+0.5)
		b.Add(1, v)
		b.EndRow(sample.Row{Time: float64(i), Arrival: float64(i) * period})
		if want = append(want, v); code {
			want[i] = math.NaN()
		}
		if i%size == size-1 {
			pass(math.NaN())
			if pass(float64(i+1) * period); float64(len(want)-len(got)-1)*period > mostSeconds {
				t.Fatalf("%d rows are held at row %d", len(want)-len(got), i)
			}
		}
		if i%100 == 10 && size == 1 {
			s = restored(t, s)
		}
	}
	pass(math.Inf(1))
	return got, want, s
}

func restored(t *testing.T, s *Screen) *Screen {
	t.Helper()
	var saved bytes.Buffer
	again := &Screen{}
	if err := gob.NewEncoder(&saved).Encode(s); err != nil {
		t.Fatal(err)
	} else if err := gob.NewDecoder(&saved).Decode(again); err != nil {
		t.Fatal(err)
	}
	return again
}

func TestCodesGoAndReadingsStay(t *testing.T) {
	for name, c := range traces {
		for _, period := range []float64{math.NaN(), 0.001, 10} {
			whole, want, _ := screened(t, c.trace, rows, period)
			for _, size := range []int{1, 7, 500} {
				if got, _, _ := screened(t, c.trace, size, period); fmt.Sprint(got) != fmt.Sprint(whole) {
					t.Errorf("%s, every %v s: batches of %d change the result", name, period, size)
				}
			}
			for i := range want {
				if whole[i] != want[i] && math.IsNaN(whole[i]) != math.IsNaN(want[i]) && (c.slow || period != 10) {
					t.Errorf("%s, every %v s: row %d is %v, want %v", name, period, i, whole[i], want[i])
					break
				}
			}
		}
	}
}

func TestASlowSetPointLosesOnlyItsFirstValues(t *testing.T) {
	if got, _, _ := screened(t, dwelling(1, 85), 1, 10); strings.Count(fmt.Sprint(got), "NaN") != briefRun {
		t.Errorf("got %v", got[:9])
	}
}

func TestCodesAreCountedAndTold(t *testing.T) {
	var account Account
	for _, trace := range []trace{traces["85 now and then"].trace, traces["85 first"].trace, sensor(500, 50, 1, when(-1, often))} {
		_, _, s := screened(t, trace, 1, math.NaN())
		account.Add(s, func(int) string { return "inlet" })
	}
	told := account.Warnings()
	if len(told) != 2 || !strings.HasPrefix(told[0], "85 ") || !strings.Contains(told[0], `"inlet" and 1 other channel: 49 values`) || !strings.Contains(told[1], "--missing=-1") {
		t.Errorf("%q", told)
	}
}

func TestZerosAreToldOnlyIfFewAndFar(t *testing.T) {
	zeroAt := func(level float64, at func(i int) bool) trace {
		return honest(func(i int, noise float64) float64 {
			return map[bool]float64{false: level + noise}[at(i)]
		})
	}
	for name, c := range map[string]struct {
		trace
		told bool
	}{
		"one failed read":   {zeroAt(1000, func(i int) bool { return i == 700 }), true},
		"the first, below":  {zeroAt(-1000, func(i int) bool { return i == 0 }), true},
		"many failed reads": {zeroAt(40, often), true},
		"none":              {zeroAt(1000, func(int) bool { return false }), false},
		"near the readings": {zeroAt(4, often), false},
		"a pump that rests": {zeroAt(40, func(i int) bool { return i/100%2 == 0 }), false},
		"a relay":           {dwelling(1, append(slices.Repeat([]float64{1}, 49), 0)...), false},
	} {
		var account Account
		got, _, s := screened(t, c.trace, 7, math.NaN())
		account.Add(s, func(int) string { return "inlet" })
		if told := strings.Join(account.Warnings(), ""); strings.Contains(told, "--missing=0") != c.told || slices.ContainsFunc(got, math.IsNaN) {
			t.Errorf("%s: %q", name, told)
		}
	}
}

func TestAFewMinusOnesFarBelowTheReadingsAreTold(t *testing.T) {
	var account Account
	_, _, s := screened(t, honest(func(i int, noise float64) float64 { return map[bool]float64{true: -1, false: 40 + noise}[i < 5] }), 7, math.NaN())
	if account.Add(s, func(int) string { return "humidity" }); !strings.Contains(strings.Join(account.Warnings(), ""), "--missing=-1") {
		t.Error(account.Warnings())
	}
}

func BenchmarkPass(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	var batch sample.Batch
	for i := range 1 << 15 {
		if batch.Add(int32(i%8), rng.NormFloat64()); i%8 == 7 {
			batch.EndRow(sample.Row{})
		}
	}
	var s Screen
	s.Grow(8)
	for b.Loop() {
		s.Pass(&batch, math.NaN())
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(len(batch.Values)), "ns/sample")
}
