package screen

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

type scanner func(peaks []peak, x, groups []uint32, words int)

func plainPeak(x, groups []uint32, words, r int) (best peak) {
	before := 0
	for k := range len(x) - words + 1 {
		d := -16 * words
		for i := range words {
			d += bits.OnesCount32(x[k+i] ^ groups[(r/groupRows*words+i)*groupRows+r%groupRows])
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
	const rows = 3 * groupRows
	for words := 2; words <= mostWords; words += 2 {
		for _, shifts := range []int{4, 36, mostShifts} {
			x, groups := randomWords(uint64(words), words+shifts-1), randomWords(uint64(shifts)<<8, rows*words)
			for i := range words { // a copy and an inverse, whose counts are the extremes
				groups[i*groupRows+1], groups[i*groupRows+9] = x[i], ^x[shifts-1+i]
			}
			want := make([]peak, rows)
			for r := range want {
				want[r] = plainPeak(x, groups, words, r)
			}
			for name, kernel := range scanners() {
				got := make([]peak, rows)
				if kernel(got, x, groups, words); !slices.Equal(got, want) {
					t.Fatalf("%s, %d words, %d shifts:\n got %v\nwant %v", name, words, shifts, got, want)
				}
			}
		}
	}
}

// BenchmarkScan gives the cost of a pair in one look.
func BenchmarkScan(b *testing.B) {
	const rows = 2048
	x, groups, peaks := randomWords(1, mostWords+mostShifts-1), randomWords(2, rows*mostWords), make([]peak, rows)
	for name, kernel := range scanners() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				kernel(peaks, x, groups, mostWords)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/pair")
		})
	}
}
