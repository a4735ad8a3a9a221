//go:build !noasm

package number

import "golang.org/x/sys/cpu"

// scanShort is ScanRun for as long as the numbers have up to 15 characters, no
// plus and no exponent, and are not near the end of b.
func scanShort(dst []float64, b []byte, delimiter, mark byte) (count, end int) {
	if len(dst) < 2 || !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 {
		return 0, 0
	}
	return scanShortAVX2(dst, b, delimiter, mark)
}

//go:noescape
func scanShortAVX2(dst []float64, b []byte, delimiter, mark byte) (count, end int)
