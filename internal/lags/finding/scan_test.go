package finding

import (
	"math"
	"testing"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/synth"
)

func TestNoHopelessClueWouldBeWeighed(t *testing.T) {
	rng, span := synth.NewRand(1), kernel.Span{From: 100, To: 1100}
	for range 200 {
		x, y := &profile{levels: make([]layer, 1)}, &profile{levels: make([]layer, 1)}
		for _, p := range []*profile{x, y} {
			late := rng.IntN(2) * rng.IntN(500)
			p.levels[0].changes.Load(span.From+int64(late), synth.White(rng, 1000-late-rng.IntN(2)*rng.IntN(490)))
		}
		reach := int64(rng.IntN(256))
		floor, m := hopeless(&x.levels[0].changes, &y.levels[0].changes, span, reach), changeMatch{pair: &pair{x: x, y: y}}
		for cell := -reach; cell <= reach; cell++ {
			c := clue{cell: cell, sum: math.Sqrt(float64(floor) * float64(span.Len()-abs(cell)))}
			if z := m.roughZ(c); z >= leastZ {
				t.Fatalf("%v with %v: a clue at %d scores %v", x.levels[0].changes.Span, y.levels[0].changes.Span, cell, z)
			}
		}
	}
}
