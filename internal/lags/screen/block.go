package screen

import (
	"encoding/binary"
	"math"
)

// A block is one channel's cells in half the room: a float64 base, an int16 exponent,
// a byte of flags, one spare, and each cell's distance from the base as a float32, all
// little-endian. So an offset costs no precision, and a wild value spoils no neighbour.
const (
	blockCells = 64
	blockHead  = 12
	blockBytes = blockHead + 4*blockCells
)

// repeatsFlag says that the first cell equals the last of the block before. Each block
// rounds in its own way, which must not make a reading that is held seem to change.
const repeatsFlag = 1

func packBlock(dst []byte, cells *[blockCells]float64, before float64) {
	base, widest := typical(cells), 0.0
	for _, v := range cells {
		if d := math.Abs(v - base); d > widest {
			widest = d
		}
	}
	const headroom, leastExponent = 100, -1000
	_, exponent := math.Frexp(widest)
	exponent = max(exponent-headroom, leastExponent)
	binary.LittleEndian.PutUint64(dst, math.Float64bits(base))
	binary.LittleEndian.PutUint16(dst[8:], uint16(int16(exponent)))
	if cells[0] == before {
		dst[10] = repeatsFlag
	}
	shrink, body := math.Ldexp(1, -exponent), dst[blockHead:blockBytes]
	for i, v := range cells {
		binary.LittleEndian.PutUint32(body[4*i:], math.Float32bits(float32((v-base)*shrink)))
	}
}

// typical is the median of three cells that are present, or 0 if none is.
func typical(cells *[blockCells]float64) float64 {
	var three [3]float64
	for i := range three {
		for step := range blockCells {
			if v := cells[(i*blockCells/3+step)%blockCells]; !math.IsNaN(v) {
				three[i] = v
				break
			}
		}
	}
	return max(min(three[0], three[1]), min(max(three[0], three[1]), three[2]))
}

// unpackBlock reports whether the block repeats the cell before it.
func unpackBlock(cells *[blockCells]float64, src []byte) (repeats bool) {
	base := math.Float64frombits(binary.LittleEndian.Uint64(src))
	scale, body := math.Ldexp(1, int(int16(binary.LittleEndian.Uint16(src[8:])))), (*[4 * blockCells]byte)(src[blockHead:])
	for i := range cells {
		cells[i] = base + scale*float64(math.Float32frombits(binary.LittleEndian.Uint32(body[4*i:])))
	}
	return src[10]&repeatsFlag != 0
}

// hold gives the first run of equal cells the value of the cell before them.
func hold(cells []float64, before float64) {
	for i, first := 0, cells[0]; i < len(cells) && cells[i] == first; i++ {
		cells[i] = before
	}
}
