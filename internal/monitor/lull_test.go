package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/view"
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

func TestFindingsAreCarriedOverAGapThroughARestart(t *testing.T) {
	const before, after = 600, 80
	rng, lines := synth.NewRand(1), []string{"time,a,b\n"}
	for _, part := range [][3]int{{0, before, 7}, {1e6, after, 14}} {
		leader, follower := synth.Delayed(rng, synth.Coloured(rng, part[1]+part[2]), part[2], 0.1)
		for i := range leader {
			lines = append(lines, fmt.Sprintf("%d,%.3f,%.3f\n", 1.7e9+part[0]+i, leader[i], follower[i]))
		}
	}
	unbroken, _ := startLive(t, configFor(ingest.Input{Address: writeFile(t, lines)}))
	for _, cut := range []int{before / 2, before, before + after/2} {
		config := configFor(ingest.Input{Address: writeFile(t, lines[:1+cut])})
		config.State = filepath.Join(t.TempDir(), "state")
		m, stop := startLive(t, config)
		await(t, m, "the first rows", hasSamples(int64(cut)))
		stop()
		if err := os.WriteFile(config.Ingest.Inputs[0].Address, []byte(strings.Join(lines, "")), 0o600); err != nil {
			t.Fatal(err)
		}
		m, stop = startLive(t, config)
		await(t, m, "the same results", func(s *view.Snapshot) bool {
			return hasSamples(before+after)(s) && s.Ticks > 1e6 && states("a leads b by 7 s")(s) && results(s) == results(unbroken.Snapshot())
		})
		stop()
		config.Ingest.Analysis = configFor(ingest.Input{}, "threshold=0.5").Ingest.Analysis
		m, _ = startLive(t, config)
		await(t, m, "the pair to be judged by another threshold", states("a leads b by 14 s"))
	}
}
