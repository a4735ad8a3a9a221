package trial

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/view"
)

var (
	tenths   = sample.Timebase{Clock: sample.Elapsed, Step: 0.1, Seconds: 0.1}
	channels = []sample.Channel{{Name: "inlet"}, {Name: "flat"}, {Name: "outlet"}}
)

// rig has a smooth inlet of deviation 1, which the outlet follows by 40 rows.
func rig(rows int) *sample.Batch {
	rng, b := synth.NewRand(1), new(sample.Batch)
	var rough, smooth float64
	var inlet []float64
	for row := -40; row < rows; row++ {
		rough += 0.1 * (rng.NormFloat64() - rough)
		smooth += 0.1 * (rough - smooth)
		if inlet = append(inlet, 6.2*smooth); row >= 0 {
			b.Add(0, inlet[row+40])
			b.Add(1, 7)
			b.Add(2, inlet[row]+0.02*rng.NormFloat64())
			b.EndRow(sample.Row{Time: float64(row) / 10})
		}
	}
	return b
}

func TestATrialMeasuresWhatIsSentAndWhatItDoesToTheLag(t *testing.T) {
	var recent Recent
	recent.Add(rig(4000), channels, tenths)
	run := func(channel int, partners ...int32) []view.Alternative {
		return recent.Excerpt(channel, partners).Run(bank.Config{Model: "constant"}, 0.5, finding.Config{})
	}
	inlet, outlet := run(0, 2), run(2, 0)
	if len(inlet) != 7 || inlet[0].Delta > 0.05 || inlet[2].Delta != 0.5 || inlet[4].Delay != 32 || inlet[6].Delta != 2 {
		t.Fatalf("%+v", inlet)
	}
	if fine, plain, delayed := inlet[0], inlet[2], inlet[4]; plain.Samples != 4000 || plain.Updates >= fine.Updates/2 ||
		plain.Bytes >= fine.Bytes || plain.Packets < plain.Updates/2 || delayed.Packets > 4000/32+3 {
		t.Errorf("%+v", inlet)
	}
	// A held value trails its signal: that shortens a leader's lag, and lengthens a follower's.
	if inlet[0].Lag != (view.LagEffect{Measured: true, Confirmed: true, Partner: 2}) || inlet[5].Lag.Shift >= 0 || outlet[5].Lag.Shift <= 0 {
		t.Errorf("inlet %+v, outlet %+v", inlet, outlet)
	}
	if alone := run(0, 1); alone[0].Lag.Measured || alone[0].Traffic != inlet[0].Traffic || run(1) != nil || run(9) != nil {
		t.Errorf("%+v, %+v", alone, run(1))
	}
}

func TestRecentKeepsTheSameRowsAtAnyBatchSize(t *testing.T) {
	const rows = 3 * mostEach
	all := rig(rows)
	all.Values[len(all.Values)-1] = math.NaN()
	var want Excerpt
	for _, size := range []int{rows, 1000, 7} {
		var recent Recent
		var part sample.Batch
		for from := 0; from < rows; from += size {
			part.Reset()
			part.AppendRows(all, from, min(rows, from+size))
			if recent.Add(&part, channels, tenths); len(recent.rows.Values) > 2*3*mostEach {
				t.Fatalf("%d samples are kept", len(recent.rows.Values))
			}
		}
		if got := recent.Excerpt(2, []int32{0}); size == rows {
			want = got
		} else if !reflect.DeepEqual(got, want) {
			t.Errorf("batches of %d keep other rows", size)
		}
	}
	if len(want.rows.Rows) != mostEach || len(want.rows.Values) != 2*mostEach-1 || want.rows.Values[1] != all.Values[3*2*mostEach+2] {
		t.Errorf("%d rows, %d values", len(want.rows.Rows), len(want.rows.Values))
	}
}

func TestPartners(t *testing.T) {
	pairs := []finding.Finding{{Leader: 0, Follower: 1, Verdict: finding.Confirmed}, {Leader: 2, Follower: 0, Verdict: finding.Confirmed},
		{Leader: 0, Follower: 3, Verdict: finding.Confirmed}, {Leader: 1, Follower: 4, Verdict: finding.Unconfirmed}, {Leader: 5, Follower: 1, Verdict: finding.None}}
	for channel, want := range [][]int32{{1, 2}, {0}, {0}, {0}, {1}, nil} {
		if got := Partners(channel, pairs); !slices.Equal(got, want) {
			t.Errorf("channel %d has %v, want %v", channel, got, want)
		}
	}
}
