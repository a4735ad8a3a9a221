//go:build !amd64 || noasm

package kernel

func project(t *Tile, values []float32, stride int, matrix [][Lanes]float32) {
	projectGo(t, values, stride, matrix)
}

func cross(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum) { crossGo(ofX0, ofX1, x0, x1, y0, y1) }

// Prefetch says that the values will soon be needed.
func Prefetch([]float64) {}
