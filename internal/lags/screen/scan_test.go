package screen

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

type scanner func(peaks []peak, x []uint32, k *rack, from int)

func plainPeak(x, sketch []uint32) (best peak) {
	before, words := 0, len(sketch)
	for k := range len(x) - words + 1 {
		d := -16 * words
		for i := range words {
			d += bits.OnesCount32(x[k+i] ^ sketch[i])
		}
		best, before = max(best, peak(max(3*max(d, -d), 2*max(d+before, -d-before))*256+k)), d
	}
	return best
}

func randomWords(seed uint64, n int) []uint32 {
	rng, words := synth.NewRand(seed), make([]uint32, n)
	for i := range words {
		words[i] = rng.Uint32()
	}
	return words
}

func TestEveryKernelGivesTheSameBits(t *testing.T) {
	const rows, from = 150, 70
	for words := 2; words <= mostWords; words += 2 {
		for _, shifts := range []int{4, 36, mostShifts} {
			x, sketches := randomWords(uint64(words), words+shifts-1), slices.Collect(slices.Chunk(randomWords(uint64(shifts)<<8, rows*words), words))
			for i := range words { // a copy and an inverse, whose counts are the extremes
				sketches[from][i], sketches[rows-1][i] = x[i], ^x[shifts-1+i]
			}
			var want []peak
			for _, sketch := range sketches[from:] {
				want = append(want, plainPeak(x, sketch))
			}
			for name, kernel := range scanners() {
				k := newRack(sketches, words)
				got := slices.Repeat([]peak{1 << 30}, k.rows)
				if kernel(got, x, k, from); !slices.Equal(got[from:rows], want) {
					t.Fatalf("%s, %d words, %d shifts:\n got %v\nwant %v", name, words, shifts, got, want)
				}
			}
		}
	}
}

// BenchmarkScan gives the cost of a pair in one look.
func BenchmarkScan(b *testing.B) {
	const rows = 2048
	x, peaks := randomWords(1, mostWords+mostShifts-1), make([]peak, rows)
	k := newRack(slices.Collect(slices.Chunk(randomWords(2, rows*mostWords), mostWords)), mostWords)
	for name, kernel := range scanners() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				kernel(peaks, x, k, 0)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/pair")
		})
	}
}
