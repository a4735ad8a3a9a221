package screen

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/state/statetest"
	"github.com/lagtop/lagtop/internal/synth"
)

func TestRelatedPairsAreAdmittedWithTheirLags(t *testing.T) {
	const ticks = 6000
	rng := synth.NewRand(1)
	for name, kind := range map[string]func(n int) (signal []float64, noise float64){
		"white, r = 0.5":    func(n int) ([]float64, float64) { return synth.White(rng, n), 1.73 },
		"coloured, r = 0.5": func(n int) ([]float64, float64) { return synth.Coloured(rng, n), 3.97 },
		"rare steps":        func(n int) ([]float64, float64) { return synth.Switch(rng, n, 400), 0.05 },
		"clean switch":      func(n int) ([]float64, float64) { return synth.Switch(rng, n, 12), 0 },
	} {
		var columns [][]float64
		lags := []int{1, 7, 126, 129, 301, 450}
		for i, lag := range lags {
			signal, noise := kind(ticks + lag)
			x, y := synth.Delayed(rng, signal, lag, noise)
			if i%2 == 1 {
				x, y, lags[i] = y, x, -lag
			}
			columns = append(columns, x, y)
		}
		selection := surveyed(screenOf(t, testConfig(), columns...))
		for i, lag := range lags {
			if c := selection.Find(2*i, 2*i+1); c == nil || math.Abs(float64(c.Lag-int64(lag))) > float64(int(2)<<c.Level) {
				t.Errorf("%s, lag %d: %+v", name, lag, c)
			}
		}
		if len(selection.Candidates) > len(lags)+1 {
			t.Errorf("%s: %d candidates", name, len(selection.Candidates))
		}
	}
}

func TestUnrelatedChannelsAreNotAdmitted(t *testing.T) {
	const ticks = 3000
	rng := synth.NewRand(2)
	var columns [][]float64
	for i := range 20 {
		counter, clock := make([]float64, ticks), make([]float64, ticks)
		clock[0] = 1e6
		for t := 1; t < ticks; t++ {
			counter[t], clock[t] = counter[t-1]+float64(rng.IntN(10)/7), 1e6+0.1*float64(t*(i+1))
		}
		columns = append(columns, counter, clock, synth.Walk(rng, ticks), synth.Steps(rng, ticks), synth.Switch(rng, ticks, 200),
			synth.Gapped(rng, synth.White(rng, ticks), 0.5), synth.White(rng, 300), make([]float64, ticks))
	}
	if got := surveyed(screenOf(t, testConfig(), columns...)).Candidates; len(got) > 4 {
		t.Errorf("%d of %d pairs were admitted: %+v", len(got), 160*159/2, got)
	}
}

func TestALinkInAnyPartOfAFileIsAdmitted(t *testing.T) {
	const ticks, length = 10_900, 600
	rng := synth.NewRand(3)
	var columns [][]float64
	for from := 10; from+length <= ticks; from += 499 {
		x, y := synth.White(rng, ticks), synth.White(rng, ticks)
		copy(y[from:from+length], x[from-9:])
		columns = append(columns, x, y)
	}
	selection := surveyed(screenOf(t, testConfig(), columns...))
	for c := 0; c < len(columns); c += 2 {
		if selection.Find(c, c+1) == nil {
			t.Errorf("pair %d was missed", c/2)
		}
	}
}

func TestCopiesAndCrowdsLeaveRoomForALonePair(t *testing.T) {
	const ticks, each = 2500, 40
	rng, c := synth.NewRand(4), testConfig()
	c.SumsMemory = 60 * c.candidateBytes()
	original, cause := synth.Coloured(rng, ticks+20), synth.White(rng, ticks+each)
	var columns [][]float64
	for i := range each {
		twin := make([]float64, ticks)
		for t := range twin {
			twin[t] = math.Round(1000*(float64(i)-9.5)*original[20+t])/1000 + 32
		}
		columns = append(columns, twin, synth.Noisy(rng, cause[i:][:ticks], 0.3), make([]float64, ticks))
	}
	x, y := synth.Delayed(rng, synth.White(rng, ticks+3), 3, 1.7)
	n := len(columns)
	selection := surveyed(screenOf(t, c, append(columns, x, y, synth.Noisy(rng, original[:ticks], 1))...))
	if selection.Find(n, n+1) == nil || selection.Find(0, n+2) == nil || len(selection.Candidates) != 60 {
		t.Errorf("a pair is missing among %+v", selection.Candidates)
	}
	if len(selection.Crowded) < each/2 || slices.ContainsFunc(selection.Crowded, func(c int) bool { return c%3 != 1 || c >= n }) {
		t.Errorf("crowded: %v", selection.Crowded)
	}
	roomy := surveyed(screenOf(t, testConfig(), append(columns, synth.Noisy(rng, original[:ticks], 1))...))
	if twin := 3 * (each - 1); roomy.Find(0, twin) == nil || roomy.Find(twin, n) == nil || roomy.Find(3, twin) != nil {
		t.Error("a copy is not paired with just its original and that one's follower")
	}
}

func TestAPairThatComesToNothingGivesUpItsPlace(t *testing.T) {
	rng := synth.NewRand(5)
	x, y := synth.White(rng, 30_000), synth.White(rng, 30_000)
	copy(y[5:400], x)
	for _, evident := range []bool{true, false} {
		s := New(testConfig(), setOf(t, testConfig()), always(evident))
		if s.Append([][]float64{x[:2100], y[:2100]}); len(s.followed.Candidates) != 1 {
			t.Fatal("the pair was not admitted")
		}
		if s.Append([][]float64{x[2100:], y[2100:]}); (surveyed(s).Find(0, 1) != nil) != evident {
			t.Errorf("evidence %v, yet the candidates are %+v", evident, s.followed.Candidates)
		}
	}
}

func saved(t *testing.T, s *Screen) []byte {
	t.Helper()
	pieces, err := s.Save()
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(pieces...)
}

func TestTheStateDependsOnTheTicksAlone(t *testing.T) {
	const ticks, gapAt = 7000, 4500
	rng := synth.NewRand(6)
	source := synth.Coloured(rng, ticks+200)
	var columns [][]float64
	for i := range 30 {
		late := synth.Noisy(rng, source[6*i:][:ticks], 1)
		for t := range 100 * i {
			late[t] = math.NaN()
		}
		columns = append(columns, synth.Steps(rng, ticks), late)
	}
	whole := screenOf(t, testConfig(), slice(columns, 0, gapAt)...)
	whole.Skip(50_000)
	whole.Append(slice(columns, gapAt, ticks))

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	cut := screenOf(t, testConfig())
	for at := 0; at < ticks; at += 250 {
		if at == gapAt {
			cut.Skip(20_001)
			cut.Append([][]float64{slices.Repeat([]float64{math.NaN()}, 29_999)})
		}
		cut.Append(slice(columns, at, at+1))
		cut.Survey().Step(func() bool { return rng.IntN(6) == 0 })
		cut.Append(slice(columns, at+1, at+250))
		if at%750 == 0 {
			var err error
			if cut, err = Restore(testConfig(), saved(t, cut), always(true)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if a, b := surveyed(whole), surveyed(cut); !reflect.DeepEqual(a, b) || len(a.Candidates) < 100 {
		t.Errorf("%d candidates differ from %d", len(a.Candidates), len(b.Candidates))
	}
}

func TestAHugeGapIsQuick(t *testing.T) {
	s := screenOf(t, testConfig(), synth.White(synth.NewRand(7), 100))
	if s.Skip(math.MaxInt64); s.Ticks() != maxTicks {
		t.Errorf("%d ticks", s.Ticks())
	}
}

func TestStateThatDoesNotFitIsRefused(t *testing.T) {
	rng := synth.NewRand(8)
	x, y := synth.Delayed(rng, synth.White(rng, 2200), 3, 0.1)
	for i, spoil := range []func(*Screen){
		func(s *Screen) { s.config.Probes = 8 },
		func(s *Screen) { s.channels = 1 },
		func(s *Screen) { s.followed.Candidates[0].Second = 2 },
		func(s *Screen) { s.followed.Crowded = []int{2} },
		func(s *Screen) { s.pending[0].Frame.Words = 30 },
		func(s *Screen) { s.pending[0].Sketches[0].Steps = []step{{At: 2000}} },
	} {
		s := screenOf(t, testConfig(), x, y)
		spoil(s)
		if _, err := Restore(testConfig(), saved(t, s), nil); err == nil {
			t.Errorf("case %d was accepted", i)
		}
	}
	data := saved(t, screenOf(t, testConfig(), x, y))
	for _, length := range []int{0, 5, 100, len(data) - 1} {
		if _, err := Restore(testConfig(), data[:length], nil); err == nil {
			t.Errorf("the first %d bytes were accepted", length)
		}
	}
}

func TestStoredFields(t *testing.T) {
	statetest.Pin(t, map[string]reflect.Type{"screen": reflect.TypeFor[savedScreen]()})
}

// BenchmarkLook is one look at every pair of 4,096 unrelated channels.
func BenchmarkLook(b *testing.B) {
	const channels = 4096
	rng, columns := synth.NewRand(1), make([][]float64, channels)
	for c := range columns {
		columns[c] = synth.Coloured(rng, 1200)
	}
	s := screenOf(b, testConfig(), columns...)
	for b.Loop() {
		newLook(s.Histories, 0).work(never)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(channels*(channels-1)/2), "ns/pair")
}
