package spool

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestASeriesIsReadFromAnyTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file, err := Create()
		if err != nil {
			t.Fatal(err)
		}
		series, other := file.NewSeries(), file.NewSeries()
		var all []Point
		for i := range rapid.SampledFrom([]int{0, 1, 5, chunkPoints, 3*chunkPoints + 7}).Draw(t, "points") {
			all = append(all, Point{float64(i), float64(-i)})
			series.Add(all[i])
			other.Add(Point{float64(i), 1})
		}
		from := float64(rapid.IntRange(-1, 4).Draw(t, "chunk")*chunkPoints) + float64(rapid.IntRange(-4, 4).Draw(t, "halves"))/2
		before := 0
		for before < len(all) && all[before].Time < from {
			before++
		}
		if got, want := slices.Collect(series.From(from)), all[max(0, before-1):]; !slices.Equal(got, want) {
			t.Errorf("from %g: got %d points, want %d", from, len(got), len(want))
		}
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	})
}
