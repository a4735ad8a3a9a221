package align

import (
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

func TestUptimesAreForwardedWithNoWait(t *testing.T) {
	swapped := func(_ *world, rows []input) []input {
		for i := 10; i+1 < len(rows); i += 10 {
			a, b := &rows[i], &rows[i+1]
			a.Time, b.Time, a.values, b.values = b.Time, a.Time, b.values, a.values
		}
		return rows
	}
	for name, c := range map[string]struct {
		edit     func(*world, []input) []input
		held     float64
		warnings int
	}{
		"a table":      {edit: func(_ *world, rows []input) []input { return rows }},
		"lines":        {edit: lines},
		"out of order": {edit: swapped, held: 6, warnings: 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(1)
			feeds := []feed{device(c.edit(w, w.board(1000, 0.02, sample.Elapsed, every(0.02, 5), 0, 1)))}
			var held []float64
			r := (&rig{tb: t, config: Config{Forwards: true}, batch: 1, pulsed: func(r *rig) {
				q := &r.timeline.state.Streams[0].Queue
				held = append(held, float64(len(q.Rows)-q.Drained))
			}}).run(feeds)
			r.checkPromises(feeds)
			if usual := median(held); usual > c.held {
				t.Errorf("%v rows are held as a rule", usual)
			}
			if shift, peak := r.sheet.peak(); shift != lag || peak < 0.9999 || len(r.warnings()) != c.warnings {
				t.Errorf("r = %.4f at %d ticks, and the warnings are %q", peak, shift, r.warnings())
			}
		})
	}
}
