package syntax

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// IsDetachedSign reports whether a cell is a sign and the next its digits, as a
// balance prints them: "-    2.045 g".
func IsDetachedSign(cells [][]byte, i int) bool {
	return len(cells[i]) == 1 && (cells[i][0] == '-' || cells[i][0] == '+') && i+1 < len(cells) && len(cells[i+1]) > 0 && scan.IsDigit(cells[i+1][0])
}

func attachSigns(cells [][]byte) [][]byte {
	for i := 0; i < len(cells); i++ {
		if IsDetachedSign(cells, i) {
			cells = slices.Replace(cells, i, i+2, slices.Concat(cells[i], cells[i+1]))
		}
	}
	return cells
}

// ContinuesNumber reports whether a cell could be the next three digits of the one before.
func ContinuesNumber(cells [][]byte, i int) bool {
	digits := func(b []byte) int { return len(b) - len(bytes.TrimLeft(b, "0123456789")) }
	before := bytes.TrimLeft(cells[i-1], "-+$")
	return len(before) > 0 && len(before) <= 3 && digits(before) == len(before) && digits(cells[i]) == 3
}

// Regroup joins the cells of numbers that thousands marks have parted, if there is
// just one way to leave a row of that width.
func Regroup(cells [][]byte, width int) [][]byte {
	var joints []int
	for i := 1; i < len(cells); i++ {
		if ContinuesNumber(cells, i) {
			joints = append(joints, i)
		}
	}
	if len(cells)-len(joints) != width {
		return cells
	}
	for _, i := range slices.Backward(joints) {
		cells = slices.Replace(cells, i-1, i+1, slices.Concat(cells[i-1], cells[i]))
	}
	return cells
}

// Place gives each word of a line to the column that has its middle, and reports
// whether any column got several.
func Place(words [][]byte, line []byte, edges []int) (cells [][]byte, joined bool) {
	cells = make([][]byte, len(edges))
	for _, word := range words {
		i, _ := slices.BinarySearch(edges, scan.Offset(line, word)+(len(word)+1)/2)
		if i = min(i, len(edges)-1); cells[i] != nil {
			word, joined = slices.Concat(cells[i], []byte(" "), word), true
		}
		cells[i] = word
	}
	return cells, joined
}
