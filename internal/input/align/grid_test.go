package align

import (
	"math"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

var unitBase = sample.Timebase{Clock: sample.Elapsed, Step: 1}

// at is a row of values for channels 0 and up.
func at(time float64, values ...float64) input {
	return input{sample.Row{Time: time}, []int32{0, 1, 2, 3}[:len(values)], values}
}

func broken(r input) input {
	r.Break = true
	return r
}

func resample(rows []input, batch int, channels ...sample.Channel) *sheet {
	var out sheet
	g := NewGrid(unitBase, &out)
	for part := range slices.Chunk(rows, batch) {
		g.Add(batchOf(part...), channels)
	}
	g.Flush()
	return &out
}

func TestGridResamples(t *testing.T) {
	for _, c := range []struct {
		name    string
		channel sample.Channel
		rows    []input
		want    []float64
	}{
		{name: "averages", rows: []input{at(0, 1), at(0.3, 3), at(0.6, 4), at(0.9, 5), at(1.2, 9)}, want: []float64{2, 6}},
		{name: "interpolates", rows: []input{at(0, 0), at(2, 2), at(4, 6), at(6, 0)}, want: []float64{0, nan, 2, 4, 6, 3, 0}},
		{name: "not across a gap", rows: []input{at(0, 0), at(2, 2), at(4, 4), at(8, 8), at(10, 0)}, want: []float64{0, nan, 2, 3, 4, nan, nan, nan, 8, 4, 0}},
		{name: "not across a break", rows: []input{at(0, 0), at(2, 2), at(4, 4), broken(at(6, 6)), at(8, 8)}, want: []float64{0, nan, 2, 3, 4, nan, 6, 7, 8}},
		{name: "masks", rows: []input{at(0, 0), at(1, 1), at(2, nan), at(3, 3), at(5, 5), at(7, 7)}, want: []float64{0, 1, nan, 3, nan, 5, nan, 7}},
		{name: "holds", channel: sample.Channel{Held: true}, rows: []input{at(0, 1), at(3, 5), at(4, 2), at(6, nan)}, want: []float64{1, 1, 1, 5, 2, 2, 2}},
		{name: "holds until a break", channel: sample.Channel{Held: true}, rows: []input{at(0, 1), at(2, nan), broken(at(5, 2))}, want: []float64{1, 1, 1, nan, nan, 2}},
		{name: "unwraps", channel: sample.Channel{Wraps: 360}, rows: []input{at(0, 350), at(2, 358), at(4, 6), at(5, 340)}, want: []float64{350, nan, 358, 362, 366, 340}},
		{name: "ignores rows with no place", rows: []input{at(-3, 9), at(0, 0), at(nan, 9), at(1, 1), at(1e300, 9), at(2, 2)}, want: []float64{0, 1, 2}},
		{name: "keeps a shift", channel: sample.Channel{Shifted: true}, rows: []input{at(0.25, 0), at(1.25, 4), at(2.25, 12), at(3.02, 7), at(3.98, 9)}, want: []float64{0, 3, 10, 7, 9}},
		{name: "not a shift across a gap", channel: sample.Channel{Shifted: true}, rows: []input{at(0, 0), at(1, 1), at(2, 2), at(5.25, 4), at(6.25, 8)}, want: []float64{0, 1, 2, nan, nan, 4, 7}},
		{name: "stays finite", rows: []input{at(0, 1e308), at(0, -1e308), at(2, 1e308), at(4, -1e308)}, want: []float64{0, nan, 1e308, 0, -1e308}},
	} {
		for _, batch := range []int{1, 100} {
			if got := resample(c.rows, batch, c.channel).columns[0]; !slices.EqualFunc(got, c.want, same) {
				t.Errorf("%s, in batches of %d: got %v, want %v", c.name, batch, got, c.want)
			}
		}
	}
}

func TestGridKeepsRandomHolesAndFillsSparseColumns(t *testing.T) {
	for _, missing := range []float64{0.1, 0.5} {
		w := newWorld(3)
		var rows []input
		for i := range 10000 {
			row := at(float64(i), w.signal[i], nan)
			if i > 2 && w.rng.Float64() < missing {
				row.values[0] = nan
			}
			if i%50 == 0 {
				row.values[1] = float64(i)
			}
			rows = append(rows, row)
		}
		got := resample(rows, 333, testChannels[:2]...).columns
		for i, row := range rows {
			if !same(got[0][i], row.values[0]) {
				t.Fatalf("with %v missing, tick %d = %v, want %v", missing, i, got[0][i], row.values[0])
			}
			if i >= 50 && i <= 9950 && !(math.Abs(got[1][i]-float64(i)) < 1e-9) {
				t.Fatalf("tick %d of the sparse ramp = %v", i, got[1][i])
			}
		}
	}
}

func TestGridDelayIsBounded(t *testing.T) {
	for _, c := range []struct{ interval, delay int }{{10, 17}, {2000, maxBridge + 2}, {3000, 1}} {
		var out sheet
		g := NewGrid(unitBase, &out)
		for i := range 20000 {
			row := at(float64(i), 1, nan)
			if i%c.interval == 0 && i < 15000 {
				row.values[1] = 1
			}
			g.Add(batchOf(row), testChannels[:2])
			if behind := i + 1 - int(out.ticks); behind > c.delay {
				t.Fatalf("a channel every %d ticks held back %d", c.interval, behind)
			}
		}
		if out.ticks != 19999 {
			t.Errorf("%d ticks came out after a channel every %d died", out.ticks, c.interval)
		}
	}
}

func TestGridSkipsLongGaps(t *testing.T) {
	rows := []input{at(0, 1), at(1, 2), at(1e12, 3), at(1e12+1, 4)}
	if out := resample(rows, 1, sample.Channel{}); out.ticks != 1e12+2 || out.skipped != 1e12-2 {
		t.Errorf("%d ticks, %d of them skipped", out.ticks, out.skipped)
	}
	if out := resample(rows, 1, sample.Channel{Held: true}); out.ticks != 1e12+2 || out.skipped != 1e12-2-maxHold {
		t.Errorf("held: %d ticks, %d of them skipped", out.ticks, out.skipped)
	}
}

func TestManyChannelsAreResampledAsFewAre(t *testing.T) {
	var rows []input
	for i := range 4000 {
		row := at(float64(i+i/3000*500), float64(i%17), nan, nan)
		if i > 1000 && i%700 == 0 { // slower than the narrow cells can wait for
			row.values[1] = float64(i)
		}
		if i%333 == 0 {
			row.values[2] = float64(i)
		}
		rows = append(rows, row)
	}
	channels := make([]sample.Channel, manyChannels+1)
	channels[2].Held = true
	want := resample(rows, 50, channels[:3]...).columns
	for c, got := range resample(rows, 50, channels...).columns[:3] {
		if !slices.EqualFunc(got, want[c], same) {
			t.Errorf("channel %d differs", c)
		}
	}
}
