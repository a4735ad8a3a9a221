package bank

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

var secondTicks = sample.Timebase{Clock: sample.Elapsed, Step: 1, Seconds: 1}

func table(columns ...[]float64) (*sample.Batch, []sample.Channel) {
	b := new(sample.Batch)
	for row := range columns[0] {
		for channel, column := range columns {
			b.Add(int32(channel), column[row])
		}
		b.EndRow(sample.Row{Time: float64(row)})
	}
	var channels []sample.Channel
	for i := range columns {
		channels = append(channels, sample.Channel{Name: fmt.Sprintf("rig/%c", 'a'+i)})
	}
	return b, channels
}

func series(n int, at func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}

func run(c Config, columns ...[]float64) *Bank {
	bank := New(c)
	b, channels := table(columns...)
	bank.Add(b, channels, secondTicks)
	bank.Flush()
	return bank
}

func TestBatchSizeAndCheckpointsChangeNothing(t *testing.T) {
	const rows = 9000
	track, spiky := synth.MovingObject(1, rows).Columns, synth.Load(1, rows).Columns[0]
	spiky[5000], spiky[77], track[0][500] = 1e6, math.NaN(), math.NaN()
	whole, channels := table(track[0], spiky, track[1], synth.Traffic(1, rows).Columns[0], spiky)
	channels[4].Received = true
	config := Config{Groups: [][]string{{"a", "c"}}, Deltas: map[string]float64{"a": 3, "rig/c": 3}}
	want := New(config)
	want.Add(whole, channels, secondTicks)
	outliers := want.TakeOutliers()
	if !slices.ContainsFunc(outliers, func(o Outlier) bool { return o.Channel == 1 && o.Time == 5000 && o.Value == 1e6 }) ||
		want.Summary(4) != nil || want.Summary(1).Samples != rows-1 || want.Summary(0).Sent != want.Summary(2).Sent {
		t.Errorf("%+v, %+v, %+v, %+v", outliers, want.Summary(0), want.Summary(1), want.Summary(2))
	}
	for _, size := range []int{1, 100, 1500} {
		bank := New(config)
		var part sample.Batch
		for from := 0; from < rows; from += size {
			part.Reset()
			part.AppendRows(whole, from, from+size)
			if bank.Add(&part, channels, secondTicks); from%1500 == 0 {
				saved, err := bank.MarshalBinary()
				if bank = New(config); err != nil || bank.UnmarshalBinary(saved[:len(saved)/2]) == nil || bank.UnmarshalBinary(saved) != nil {
					t.Fatal("the checkpoint failed", err)
				}
			}
		}
		for channel := range channels {
			if !reflect.DeepEqual(bank.Summary(channel), want.Summary(channel)) || !reflect.DeepEqual(bank.Detail(channel), want.Detail(channel)) {
				t.Errorf("batches of %d: channel %d has %+v, want %+v", size, channel, bank.Summary(channel), want.Summary(channel))
			}
		}
		if got := bank.TakeOutliers(); !slices.Equal(got, outliers) {
			t.Errorf("batches of %d: outliers %v, want %v", size, got, outliers)
		}
	}
}

func TestAnEstimatedDeltaGivesTheFiguresOfAGivenOne(t *testing.T) {
	for _, rows := range []int{40, 256, 3000} {
		load := synth.Load(1, rows).Columns[0]
		estimated := run(Config{}, load).Summary(0)
		if given := run(Config{Delta: estimated.Delta}, load).Summary(0); estimated.Delta == 0 || !reflect.DeepEqual(estimated, given) {
			t.Errorf("%d rows: %+v, want %+v", rows, estimated, given)
		}
	}
}

func TestDeltaIsRevisedWhenASignalWakes(t *testing.T) {
	rng := synth.NewRand(1)
	for _, idleNoise := range []float64{0, 0.001} {
		waking := series(20000, func(i int) float64 {
			if i < 1000 {
				return idleNoise * rng.NormFloat64()
			}
			return 50*math.Sin(float64(i)/30) + rng.NormFloat64()
		})
		if s := run(Config{}, waking).Summary(0); s.Delta < 1 || s.Delta > 4 || s.MaxError > s.MaxDelta {
			t.Errorf("idle noise %v: %+v", idleNoise, s)
		}
	}
}

func TestOutliersAreRareAndRecurringStepsAreNot(t *testing.T) {
	rng := synth.NewRand(1)
	noise := series(20000, func(int) float64 { return rng.NormFloat64() })
	square := series(20000, func(i int) float64 { return float64(i / 400 % 2 * 100) })
	if got := run(Config{Delta: 0.1}, noise, square).TakeOutliers(); len(got) != 1 || got[0].Time != 400 || got[0].Channel != 1 {
		t.Errorf("want only the first step, got %+v", got)
	}
}

func TestDetailAndSetDelta(t *testing.T) {
	load := synth.Load(1, 4000).Columns[0]
	bank := run(Config{Delta: 100}, load)
	d := bank.Detail(0)
	if !slices.Equal(d.Readings, load[4000-512:]) {
		t.Errorf("%d readings", len(d.Readings))
	}
	suppressed := 0
	for i, estimate := range d.Estimates {
		if math.Abs(estimate-d.Readings[i]) > 100 {
			t.Errorf("estimate %d is %v for %v", i, estimate, d.Readings[i])
		}
		if i >= 512-96 && !d.Sent[i] {
			suppressed++
		}
	}
	if recent := bank.Summary(0).Recent; len(recent) != 48 || math.Abs(recent[47]-float64(suppressed)/96) > 1e-12 {
		t.Errorf("%v, with %d of the last 96 suppressed", recent, suppressed)
	}
	if bank.SetDelta(0, -1) == nil || bank.SetDelta(5, 1) == nil || bank.SetDelta(0, 20) != nil ||
		bank.Summary(0).Delta != 20 || bank.Summary(0).MaxDelta != 100 {
		t.Errorf("%+v", bank.Summary(0))
	}
}

func TestConfig(t *testing.T) {
	for flag, configs := range map[string][]Config{
		"--model":  {{Model: "magic"}},
		"--delta":  {{Delta: -1}, {Deltas: map[string]float64{"a": math.NaN()}}},
		"--smooth": {{Smooth: math.Inf(1)}},
		"--group":  {{Groups: [][]string{{"a"}}}, {Groups: [][]string{{"a", "b"}, {"b", "c"}}}},
		"--period": {{Model: "sinusoidal"}, {Period: sample.Length{Ticks: 2}}, {Period: sample.Length{Ticks: 9999}}, {Model: "linear", Period: sample.Length{Ticks: 24}}},
	} {
		for _, c := range configs {
			if err := c.Validate(); err == nil || !strings.Contains(err.Error(), flag) {
				t.Errorf("%+v: %v", c, err)
			}
		}
	}
	b, channels := table([]float64{1}, []float64{2})
	c := Config{Model: "sinusoidal", Period: sample.Length{Seconds: 60}, Deltas: map[string]float64{"a": 1, "ig/b": 1}, Groups: [][]string{{"b", "z"}}}
	if got := c.Unmatched(channels); !slices.Equal(got, []string{"ig/b", "z"}) {
		t.Errorf("unmatched: %v", got)
	}
	bank := New(c)
	if bank.Add(b, channels, sample.Timebase{Step: 1}); len(bank.Warnings()) != 1 || bank.Summary(0).Model != "auto" {
		t.Errorf("a period in seconds without a clock: %v, %+v", bank.Warnings(), bank.Summary(0))
	}
}

// BenchmarkBank's target is 60 ns a sample with -cpu 1.
func BenchmarkBank(b *testing.B) {
	const rows = 1 << 14
	rng, walk := synth.NewRand(1), 0.0
	batch, channels := table(synth.Load(1, rows).Columns[0], synth.Traffic(1, rows).Columns[0],
		series(rows, func(int) float64 { walk += rng.NormFloat64(); return walk }),
		series(rows, func(i int) float64 { return math.Sin(float64(i)/200) + 0.01*rng.NormFloat64() }))
	bank := New(Config{})
	b.ReportAllocs()
	for b.Loop() {
		bank.Add(batch, channels, secondTicks)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(batch.Values)), "ns/sample")
}
