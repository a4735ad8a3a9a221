//go:build noasm || !amd64

package screen

func scanFastest(peaks []peak, x []uint32, k *rack, from int) { scanGo(peaks, x, k, from) }
