package align

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

// framed is a board at 50 Hz that sends its uptimes so many rows to a frame,
// over a link that holds each frame up by jitter seconds on average.
func (w *world) framed(n, frame int, uptime, drift, jitter float64, channel int32) feed {
	rows, arrival := w.table(n, sample.Elapsed, every(0.02*(1+drift), uptime), channel), epoch
	for i := range rows {
		if i%frame == 0 {
			arrival = max(arrival, epoch+0.02*float64(i+frame-1)+jitter*w.rng.ExpFloat64())
		}
		rows[i].Arrival = arrival
	}
	return feed{rows: rows, announced: 0.02 * float64(frame)}
}

// misplacements returns, for each row of channel 1 from some row on, how much
// later than it should be it is placed against channel 0. They are sorted.
func (r *rig) misplacements(from int) (seconds []float64) {
	var times [2][]float64
	for i, row := range r.drained.Rows {
		channel := r.drained.Channels[i]
		times[channel] = append(times[channel], row.Time)
	}
	for i := from; i < len(times[0]); i++ {
		seconds = append(seconds, math.Abs(times[1][i]-times[0][i]))
	}
	slices.Sort(seconds)
	return seconds
}

func TestFramesOnAJitteryLinkKeepTheirLag(t *testing.T) {
	for _, c := range []struct {
		frame, from   int
		drift, jitter float64
	}{{12, 500, 0, 0.03}, {12, 1500, 0.004, 0.03}, {12, 1500, -0.008, 0.03}, {50, 1500, 0, 0.02}, {50, 3000, 0.004, 0.02}, {200, 5000, 0.002, 0.02}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			for seed := range *seeds {
				w := newWorld(seed)
				feeds := []feed{w.framed(15000, c.frame, 3, 0, c.jitter, 0), w.framed(15000, c.frame, 9000, c.drift, c.jitter, 1)}
				r := (&rig{tb: t, batch: 1000, restoreEvery: 250}).run(feeds)
				r.checkPromises(feeds)
				// Half a tick would show as another lag.
				if off := r.misplacements(c.from); !known(off[0]) || quantile(off, 0.95) > 0.01 {
					t.Errorf("seed %d: one row in 20 is over %.1f ms out, and %d are late", seed, 1e3*quantile(off, 0.95), r.late())
				}
			}
		})
	}
}

func TestTheEnvelopeFollowsALastingChange(t *testing.T) {
	for _, step := range []float64{-0.3, 0.1, 1.5} {
		w := newWorld(1)
		feeds := []feed{w.framed(12000, 12, 3, 0, 0.005, 0), w.framed(12000, 12, 9000, 0.003, 0.005, 1)}
		if step < 0 {
			behind(feeds[1].rows[:6000], -step) // a slow route is given up
			for i := 5999; i >= 0; i-- {
				feeds[1].rows[i].Arrival = min(feeds[1].rows[i].Arrival, feeds[1].rows[i+1].Arrival)
			}
		}
		for i := 6000; i < 12000 && step > 0; i++ {
			feeds[1].rows[i].Time -= min(step, 0.019*float64(i-5999)) // its clock all but stands still
		}
		if off := (&rig{tb: t, batch: 1000}).run(feeds).misplacements(9000); !known(off[0]) || off[len(off)-1] > 0.005 {
			t.Errorf("a minute after a step of %v s, rows are up to %.1f ms out", step, 1e3*off[len(off)-1])
		}
	}
}

func TestUptimesThatOpenLikeARecordingAreAlignedLater(t *testing.T) {
	// A link stalls through the opening, and then delivers what it has kept.
	stalls := func(f *feed) { inBlocks(f.rows[12:300], 288) }
	batches := func(f *feed) { inBlocks(f.rows, 300) }
	prompt := func(*feed) {}
	reboots := func(f *feed) {
		inBlocks(f.rows[:200], 200)
		for i := 200; i < len(f.rows); i++ {
			f.rows[i].Arrival = max(f.rows[i].Arrival, epoch+8)
			f.rows[i].Time = 0.02 * float64(i-200)
		}
	}
	for name, edits := range map[string][2]func(*feed){
		"both stall": {stalls, stalls}, "one stalls": {prompt, stalls}, "both batch": {batches, batches},
		"one batches": {batches, prompt}, "one reboots": {prompt, reboots},
	} {
		for _, uptimes := range [][2]float64{{3, 3.18}, {3, 9000}, {9000, 3}} {
			t.Run(fmt.Sprint(name, uptimes), func(t *testing.T) {
				w := newWorld(1)
				feeds := []feed{w.framed(6000, 12, uptimes[0], 0, 0.002, 0), w.framed(6000, 12, uptimes[1], 0, 0.002, 1)}
				edits[0](&feeds[0])
				edits[1](&feeds[1])
				r := (&rig{tb: t, batch: 1000, restoreEvery: 97}).run(feeds)
				r.checkPromises(feeds)
				if off := r.misplacements(3000); !known(off[0]) || off[len(off)-1] > 0.01 {
					t.Errorf("rows are %v to %v s out, and %d are late", off[0], off[len(off)-1], r.late())
				}
				if warnings := strings.Join(r.warnings(), "\n"); strings.Contains(warnings, unrelatedWarning) {
					t.Errorf("the warnings are %q", warnings)
				}
			})
		}
	}
}
