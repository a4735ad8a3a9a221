//go:build !noasm

package screen

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

func hasAVX512() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VPOPCNTDQ }

func scanFastest(peaks []peak, x []uint32, k *rack, from int) {
	switch {
	case hasAVX512():
		scanAVX512(peaks, x, k, from)
	case cpu.X86.HasAVX2:
		scanAVX2(peaks, x, k, from)
	default:
		scanGo(peaks, x, k, from)
	}
}

func scanAVX512(peaks []peak, x []uint32, k *rack, from int) {
	for r := from / groupRows * groupRows; r < len(peaks); r += groupRows {
		groupAVX512(&peaks[r], &x[0], &k.groups[r*k.words], k.words, len(x)-k.words+1)
	}
}

// scanAVX2 has no instruction that counts bits. It turns each nibble of x into a table of
// how many bits differ from any other nibble, so that one look-up serves 32 sketches.
func scanAVX2(peaks []peak, x []uint32, k *rack, from int) {
	var differing [16][16]byte
	for i := range 256 {
		differing[i/16][i%16] = byte(bits.OnesCount(uint(i/16 ^ i%16)))
	}
	var tables [8 * (mostShifts + mostWords)][16]byte
	for i := range 8 * len(x) {
		tables[i] = differing[x[i/8]>>(i%8*4)&15]
	}
	for r, nibbles := from/rackRows*rackRows, k.nibbles(); r < len(peaks); r += rackRows {
		clear(peaks[r : r+rackRows])
		nibblesAVX2(&peaks[r], &tables[0], &nibbles[r*8*k.words], &[rackRows]int32{}, k.words, len(x)-k.words+1)
	}
}

//go:noescape
func groupAVX512(peaks *peak, x, group *uint32, words, shifts int)

// nibblesAVX2 keeps the d of the shift before in before. That and peaks must start at 0.
//
//go:noescape
func nibblesAVX2(peaks *peak, tables *[16]byte, nibbles *byte, before *[rackRows]int32, words, shifts int)
