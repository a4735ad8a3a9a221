package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestColumnsGiveEachChannelsSamplesInOrder(t *testing.T) {
	const channels = 5
	rng := rand.New(rand.NewPCG(1, 1))
	var columns Columns
	for trial := range 500 {
		var b Batch
		var row []int32
		for i := range 1 + rng.IntN(90) {
			if i == 0 || trial%2 == 0 && rng.IntN(40) == 0 {
				row = row[:0]
				for range rng.IntN(7) {
					row = append(row, rng.Int32N(channels))
				}
			}
			for _, channel := range row {
				b.Add(channel, []float64{rng.Float64(), rng.Float64(), math.NaN()}[rng.IntN(3)])
			}
			b.EndRow(Row{})
		}
		columns.Sort(&b, channels)
		for channel := range channels {
			var got, want []int32
			for i, v := range b.Values {
				if int(b.Channels[i]) == channel && !math.IsNaN(v) {
					want = append(want, int32(i))
				}
			}
			for column := columns.Of(channel); !column.Done(); {
				values, before := make([]float64, 1+rng.IntN(9)), column
				for k := range column.Read(values) {
					i := before.Index(k)
					if got = append(got, int32(i)); values[k] != b.Values[i] {
						t.Fatalf("trial %d: sample %d was read as %v", trial, i, values[k])
					}
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("trial %d, channel %d of %v: got %v, want %v", trial, channel, b.Channels, got, want)
			}
		}
	}
}
