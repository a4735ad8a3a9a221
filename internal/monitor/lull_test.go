package monitor

import (
	"testing"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/synth"
)

func TestAFewRowsAfterALongGapDoNotOutvoteThoseBefore(t *testing.T) {
	analysis, err := settings.Parse(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		gap, after int
		want       int64
		moved      bool
	}{{40_000, 50, 7, false}, {1e6, 5, 7, false}, {3e7, 200, 7, true}, {1e6, 900, 14, false}} {
		rng, study := synth.NewRand(1), NewStudy(analysis)
		var b sample.Batch
		for _, part := range [][3]int{{0, 600, 7}, {600 + c.gap, c.after, 14}} {
			leader, follower := synth.Delayed(rng, synth.Coloured(rng, part[1]+part[2]), part[2], 0.1)
			for i := range leader {
				b.Add(0, leader[i])
				b.Add(1, follower[i])
				b.EndRow(sample.Row{Time: float64(part[0] + i)})
			}
		}
		if err := study.Add(&b, make([]sample.Channel, 2), sample.Timebase{Clock: sample.Elapsed, Step: 1, Seconds: 1}); err != nil {
			t.Fatal(err)
		}
		pairs := study.Finish().Pairs
		if len(pairs) != 1 || pairs[0].Verdict != finding.Confirmed || pairs[0].Lag != c.want || c.moved && (pairs[0].Recent != 14 || !pairs[0].Has(finding.NoteMoved)) {
			t.Errorf("%+v: got %+v", c, pairs)
		}
	}
}
