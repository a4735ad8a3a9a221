package align

import (
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

func TestBatchesThatWereAnnouncedLoseNoRow(t *testing.T) {
	// The sender starts with a short batch, and takes to long ones from some row on.
	beside := func(clock sample.Clock, origin float64, from int) func(*world) []feed {
		return func(w *world) []feed {
			batched := device(w.board(3000, 0.1, clock, every(0.1, origin), 1))
			inBlocks(batched.rows[:20], 20)
			inBlocks(batched.rows[from:], 40)
			batched.announced = 5
			return []feed{device(w.board(3000, 0.1, clock, every(0.1, origin), 0)), batched}
		}
	}
	runScenarios(t, []scenario{
		{name: "dates", feeds: beside(sample.Calendar, epoch, 1000), delay: 7},
		{name: "uptimes", feeds: beside(sample.Elapsed, 50, 20), holes: 0.01, r: 0.97, delay: 7},
		{name: "long batches", holes: 0.01, r: 0.97, feeds: func(w *world) []feed {
			feeds := beside(sample.Elapsed, 50, 20)(w)
			inBlocks(feeds[1].rows[20:], 400)
			feeds[1].announced = 45
			return feeds
		}},
		{name: "uptimes, later", feeds: beside(sample.Elapsed, 50, 1000), holes: 0.01, r: 0.97, delay: 7},
	})
}
