package screen

import (
	"math/bits"
	"sync"
)

const (
	// The kernels compare groupRows sketches with another at once, or rackRows.
	groupRows, rackRows = 16, 64
	// mostWords is the length of a full sketch, of 32 cells to a word.
	mostWords = stride / 32
	// shiftsAtOnce divides the number of shifts, which is at most mostShifts.
	shiftsAtOnce, mostShifts = 4, 2*longestShift + 2
)

// peak is the best of a pair's shifts: its score times 256, plus the shift's number.
type peak uint32

func (p peak) score() uint32 { return uint32(p >> 8) }

func (p peak) shift() int { return int(p & 255) }

// rack holds sketches of an even number of words, as the kernels read them.
type rack struct {
	rows, words int
	// groups has word i of a group's sketch r at i×groupRows+r.
	groups []uint32
	// nibbles gives nibble i of sketch r at i×rackRows+r, for each rackRows in turn.
	nibbles func() []byte
}

func newRack(sketches [][]uint32, words int) *rack {
	k := &rack{rows: (len(sketches) + rackRows - 1) / rackRows * rackRows, words: words}
	k.groups = make([]uint32, k.rows*words)
	for r, sketch := range sketches {
		for i, word := range sketch[:words] {
			k.groups[(r/groupRows*words+i)*groupRows+r%groupRows] = word
		}
	}
	k.nibbles = sync.OnceValue(func() []byte {
		nibbles := make([]byte, k.rows*8*words)
		for r, sketch := range sketches {
			for i := range 8 * words {
				nibbles[(r/rackRows*8*words+i)*rackRows+r%rackRows] = byte(sketch[i/8] >> (i % 8 * 4) & 15)
			}
		}
		return nibbles
	})
	return k
}

// scan compares x with the sketches from one on, at each of len(x)-words+1 shifts, and
// sets their peaks. It may set those of a few earlier sketches too.
//
// At shift k, let d(k) be the number of bits in which x[k:k+words] differs from the
// sketch, less half of all. The score is the greater of 3|d(k)| and 2|d(k)+d(k-1)|: a lag
// that falls between two cells shows half of itself at each. Every form of the kernel
// gives the same bits.
func scan(peaks []peak, x []uint32, k *rack, from int) {
	if shifts := len(x) - k.words + 1; k.words < 2 || k.words > mostWords || k.words%2 != 0 || shifts < 1 || shifts > mostShifts || shifts%shiftsAtOnce != 0 || len(peaks) != k.rows {
		panic("screen: sketches of the wrong shape")
	}
	scanFastest(peaks, x, k, from)
}

func scanGo(peaks []peak, x []uint32, rack *rack, from int) {
	groups, words := rack.groups, rack.words
	var wide [mostShifts + mostWords]uint64
	for i := range len(x) - 1 {
		wide[i] = uint64(x[i]) | uint64(x[i+1])<<32
	}
	var row [mostWords / 2]uint64
	for r := from; r < len(peaks); r++ {
		own := groups[r/groupRows*groupRows*words+r%groupRows:]
		for i := range words / 2 {
			row[i] = uint64(own[2*i*groupRows]) | uint64(own[(2*i+1)*groupRows])<<32
		}
		best, before := 0, 0
		for k := 0; k <= len(x)-words; k += shiftsAtOnce {
			for j, differing := range countFour((*[mostWords + shiftsAtOnce]uint64)(wide[k:]), &row, words/2) {
				d := differing - 16*words
				best, before = max(best, max(3*d, -3*d, 2*(d+before), -2*(d+before))<<8|(k+j)), d
			}
		}
		peaks[r] = peak(best)
	}
}

func countFour(x *[mostWords + shiftsAtOnce]uint64, row *[mostWords / 2]uint64, n int) [shiftsAtOnce]int {
	var a, b, c, d int
	for i := 0; i < n && i < len(row); i++ {
		y := row[i]
		a += bits.OnesCount64(x[2*i] ^ y)
		b += bits.OnesCount64(x[2*i+1] ^ y)
		c += bits.OnesCount64(x[2*i+2] ^ y)
		d += bits.OnesCount64(x[2*i+3] ^ y)
	}
	return [...]int{a, b, c, d}
}
