//go:build !noasm

package screen

import "golang.org/x/sys/cpu"

func hasAVX512() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VPOPCNTDQ }

func scanFastest(peaks []peak, x, groups []uint32, words int) {
	switch {
	case hasAVX512():
		scanAVX512(peaks, x, groups, words)
	case cpu.X86.HasAVX2:
		scanAVX2(peaks, x, groups, words)
	default:
		scanGo(peaks, x, groups, words)
	}
}

func scanAVX512(peaks []peak, x, groups []uint32, words int) {
	for r := 0; r < len(peaks); r += groupRows {
		groupAVX512(&peaks[r], &x[0], &groups[r*words], words, len(x)-words+1)
	}
}

// scanAVX2 counts bits by looking up nibbles, so it parts x into those once for all groups.
func scanAVX2(peaks []peak, x, groups []uint32, words int) {
	var nibbles [mostShifts + mostWords][2]uint32
	for i, word := range x {
		nibbles[i] = [2]uint32{word & 0x0f0f0f0f, word >> 4 & 0x0f0f0f0f}
	}
	for r := 0; r < len(peaks); r += groupRows / 2 {
		halfGroupAVX2(&peaks[r], &nibbles[0], &groups[r/groupRows*groupRows*words+r%groupRows], words, len(x)-words+1)
	}
}

//go:noescape
func groupAVX512(peaks *peak, x, group *uint32, words, shifts int)

//go:noescape
func halfGroupAVX2(peaks *peak, nibbles *[2]uint32, group *uint32, words, shifts int)
