//go:build !noasm

package kernel

func project(t *Tile, values []float32, stride int, matrix [][Lanes]float32) {
	switch values = values[:(Rows-1)*stride+len(matrix)]; {
	case hasAVX512():
		projectAVX512(t, values, stride, matrix)
	case hasAVX2():
		projectAVX2(t, values, stride, matrix)
	default:
		projectGo(t, values, stride, matrix)
	}
}

func cross(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum) {
	switch {
	case hasAVX512():
		crossAVX512(ofX0, ofX1, x0, x1, y0, y1)
	case hasAVX2():
		crossAVX2(ofX0, ofX1, x0, x1, y0, y1)
	default:
		crossGo(ofX0, ofX1, x0, x1, y0, y1)
	}
}

// Prefetch says that the values will soon be needed.
//
//go:noescape
func Prefetch(values []float64)

//go:noescape
func projectAVX512(t *Tile, values []float32, stride int, matrix [][Lanes]float32)

//go:noescape
func projectAVX2(t *Tile, values []float32, stride int, matrix [][Lanes]float32)

//go:noescape
func crossAVX512(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum)

//go:noescape
func crossAVX2(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum)
