//go:build noasm || !amd64

package screen

func scanFastest(peaks []peak, x, groups []uint32, words int) { scanGo(peaks, x, groups, words) }
