package screen

import "math/bits"

const (
	// groupRows is how many sketches are compared with another at once.
	groupRows = 16
	// mostWords is the length of a full sketch, of 32 cells to a word.
	mostWords = stride / 32
	// shiftsAtOnce divides the number of shifts, which is at most mostShifts.
	shiftsAtOnce, mostShifts = 4, 2*longestShift + 2
)

// peak is the best of a pair's shifts: its score times 256, plus the shift's number.
type peak uint32

func (p peak) score() uint32 { return uint32(p >> 8) }

func (p peak) shift() int { return int(p & 255) }

// scan compares x with groups of sketches at each of len(x)-words+1 shifts, and gives
// each its peak. A group holds word i of its sketch r at i×groupRows+r, and words is even.
//
// At shift k, let d(k) be the number of bits in which x[k:k+words] differs from the
// sketch, less half of all. The score is the greater of 3|d(k)| and 2|d(k)+d(k-1)|: a lag
// that falls between two cells shows half of itself at each. Every form of the kernel
// gives the same bits.
func scan(peaks []peak, x, groups []uint32, words int) {
	if shifts := len(x) - words + 1; words < 2 || words > mostWords || words%2 != 0 || shifts < 1 || shifts > mostShifts || shifts%shiftsAtOnce != 0 ||
		len(peaks)%groupRows != 0 || len(groups) != len(peaks)*words {
		panic("screen: sketches of the wrong shape")
	}
	scanFastest(peaks, x, groups, words)
}

func scanGo(peaks []peak, x, groups []uint32, words int) {
	var wide [mostShifts + mostWords]uint64
	for i := range len(x) - 1 {
		wide[i] = uint64(x[i]) | uint64(x[i+1])<<32
	}
	var row [mostWords / 2]uint64
	for r := range peaks {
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
