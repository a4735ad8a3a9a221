package number

import "math"

// window is how many bytes the short cut in scanRunPlainly may look at.
const window = 32

// ScanRun fills dst with the numbers that begin b, each parted from the last by
// the delimiter and any spaces, and stops early at anything else. It returns how
// many it read and where the last one ends. The values are those of Scan.
func ScanRun(dst []float64, b []byte, delimiter, mark byte) (count, end int) {
	count, end = scanShort(dst, b, delimiter, mark)
	if count == 0 {
		return scanRunPlainly(dst, b, delimiter, mark)
	}
	if count < len(dst) && b[end] == delimiter {
		if more, size := scanRunPlainly(dst[count:], b[end+1:], delimiter, mark); more > 0 {
			count, end = count+more, end+1+size
		}
	}
	return count, end
}

func scanRunPlainly(dst []float64, b []byte, delimiter, mark byte) (count, end int) {
	for at := 0; count < len(dst); at = end + 1 {
		for at < len(b) && b[at] == ' ' {
			at++
		}
		size := 0
		if at+window <= len(b) {
			// Up to seven digits either side of the mark need no loop and no
			// branch that depends on the sign or the length.
			cell := (*[window]byte)(b[at:])
			var minus uint
			if cell[0] == '-' {
				minus = 1
			}
			whole, n := leadingDigits(cell[minus:])
			point := (minus + n) % 16
			fraction, m := leadingDigits(cell[point+1:])
			if cell[point] != mark {
				fraction, m, size = 0, 0, -1
			}
			if size += int(point + 1 + m); n-1 < 7 && m < 8 && cell[uint(size)%window]|0x20 != 'e' {
				value := float64(int64(combine(whole)*wholePowers[m%8]+combine(fraction))) / exactPowers[m%8]
				dst[count] = math.Float64frombits(math.Float64bits(value) | uint64(minus)<<63)
			} else {
				size = 0
			}
		}
		if size == 0 {
			if dst[count], size = Scan(b[at:], mark); size == 0 {
				break
			}
		}
		if count, end = count+1, at+size; end >= len(b) || b[end] != delimiter {
			break
		}
	}
	return count, end
}
