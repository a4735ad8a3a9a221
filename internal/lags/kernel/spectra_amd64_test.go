//go:build !noasm

package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSpectralKernelsMatchTheirPlainTwins(t *testing.T) {
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	for _, c := range []struct {
		name    string
		has     bool
		project func(*Tile, []float32, int, [][Lanes]float32)
		cross   func(_, _ *twoSegments, _, _, _, _ Spectrum)
	}{
		{"AVX2", hasAVX2(), projectAVX2, crossAVX2},
		{"AVX512", hasAVX512(), projectAVX512, crossAVX512},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !c.has {
				t.Skip("not on this processor")
			}
			rng := rand.New(rand.NewPCG(9, 10))
			for n := range 25 {
				var got, want Tile
				values, matrix := noise(rng, Rows*leaderCells), theTransforms().forward[n%4][:leaderCells-n]
				c.project(&got, values, followerCells+n%16, matrix)
				projectGo(&want, values, followerCells+n%16, matrix)
				for row := range got {
					if !slices.EqualFunc(got[row][:], want[row][:], near) {
						t.Fatalf("row %d of %d values: got %v, want %v", row, len(matrix), got[row], want[row])
					}
				}
				var in [4]Spectrum
				for i := range 4 * n {
					in[i%4] = append(in[i%4], segment(noise(rng, segmentSize)))
				}
				var sums [4]twoSegments
				c.cross(&sums[0], &sums[1], in[0], in[1], in[2], in[3])
				crossGo(&sums[2], &sums[3], in[0], in[1], in[2], in[3])
				if !slices.EqualFunc(sums[0][:], sums[2][:], near) || !slices.EqualFunc(sums[1][:], sums[3][:], near) {
					t.Fatalf("%d segments: got %v, want %v", n, sums[:2], sums[2:])
				}
			}
		})
	}
}
