package braid

import (
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

// So many channels are multiplied by frequency, or by turns as their gaps come and go.
func TestProbesOfManyChannelsArePearsonToo(t *testing.T) {
	for seed := range uint64(4) {
		rng := synth.NewRand(100 + seed)
		config := Config{Probes: []int{16, 3, 21}[seed%3], MaxLag: []int64{0, 40}[seed%2]}
		columns := ragged(rng, 15, 3000+rng.IntN(2000))
		for range 10 + rng.IntN(20) {
			columns = append(columns, synth.Walk(rng, len(columns[0])))
		}
		s := newSet(t, config)
		feed(s, rng, columns, 3000)
		for a := range columns {
			b := rng.IntN(len(columns))
			checkCurve(t, s, a, b, columns[a], columns[b], fromStart)
		}
	}
}
