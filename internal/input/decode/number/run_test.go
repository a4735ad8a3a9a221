package number

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// scanOneByOne is what ScanRun promises.
func scanOneByOne(dst []float64, b []byte, delimiter, mark byte) (count, end int) {
	for at := 0; count < len(dst); at = end + 1 {
		for at < len(b) && b[at] == ' ' {
			at++
		}
		value, size := Scan(b[at:], mark)
		if size == 0 {
			break
		}
		dst[count] = value
		if count, end = count+1, at+size; end == len(b) || b[end] != delimiter {
			break
		}
	}
	return count, end
}

// roughRow has numbers of every length, and now and then a byte that is out of place.
func roughRow(rng *rand.Rand, delimiter, mark byte) (row []byte) {
	longest, spaces := 1+rng.IntN(10), 1+rng.IntN(3)*rng.IntN(40)*rng.IntN(2)
	digits := func(least int) {
		for range least + rng.IntN(longest) {
			row = append(row, '0'+byte(rng.IntN(10)))
		}
	}
	for range rng.IntN(60) {
		row = append(row, slices.Repeat([]byte{' '}, rng.IntN(spaces))...)
		row = append(row, "-"[:rng.IntN(2)]...)
		if digits(min(1, rng.IntN(30))); rng.IntN(4) > 0 {
			row = append(row, mark)
			digits(0)
		}
		row = append(row, delimiter)
	}
	const odd = "--..,,++eE \n\r\t\x00\xb0/:x"
	for i := rng.IntN(200); i < len(row); i += rng.IntN(200) {
		row[i] = odd[rng.IntN(len(odd))]
	}
	return row
}

func TestRunsAreReadAsByScan(t *testing.T) {
	for name, scan := range map[string]func([]float64, []byte, byte, byte) (int, int){"plain": scanRunPlainly, "best": ScanRun} {
		rng := rand.New(rand.NewPCG(3, 4))
		for range 30_000 {
			pair := []string{",.", ";,", "\t.", " .", " ,"}[rng.IntN(5)]
			row, room := roughRow(rng, pair[0], pair[1]), rng.IntN(50)
			got, want := make([]float64, room), make([]float64, room)
			count, end := scan(got, row, pair[0], pair[1])
			wantCount, wantEnd := scanOneByOne(want, row, pair[0], pair[1])
			same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
			if end != wantEnd || !slices.EqualFunc(got[:count], want[:wantCount], same) {
				t.Fatalf("%s, %q: got %v up to %d, want %v up to %d", name, row, got[:count], end, want[:wantCount], wantEnd)
			}
		}
	}
}
