package screen

import "math/bits"

const (
	// stride is how many cells of a level lie between one look at it and the next,
	// and how many a look compares. So a level's looks cover it from end to end.
	stride = 1024
	// looksPerMilestone is for level 0, and one more.
	looksPerMilestone = 2
	// longestShift is the most cells by which sketches are shifted, either way.
	longestShift = 127
	// fewestCells is the least that a look is worth taking on.
	fewestCells = 32
	// fewestLevels are kept even when MaxLag needs fewer, for slow signals in noise.
	fewestLevels = 9
	// maxTicks stops the clock well short of overflow.
	maxTicks = 1 << 60
)

// The histories hold FinestHistory ticks, and at least LeastHistory cells of each level.
const FinestHistory, LeastHistory = 4096, stride + longestShift + 1

// Config sets up a Screen. Lengths are in ticks. The field names are part of the
// checkpoint's format.
type Config struct {
	// Probes, MaxLag and Window are as in braid.Config, but only Window may be 0.
	Probes         int
	MaxLag, Window int64
	// SumsMemory is the bytes allowed for the candidates' sums.
	SumsMemory int64
}

func (c Config) levels() int {
	return max(fewestLevels, bits.Len64(uint64(c.MaxLag/int64(c.Probes))))
}

// keep is how many of a level's latest cells are held.
func (c Config) keep(level int) int64 {
	return max(FinestHistory>>level, LeastHistory, stride+2*int64(c.Probes))
}

// probes gives the lags, in cells, that BRAID probes on a level.
func (c Config) probes(level int) (first int64, width int) {
	if level > 0 {
		first = int64(c.Probes)
	}
	return first, int(max(0, min(2*int64(c.Probes), c.MaxLag>>level+1)-first))
}

// summed reports whether a level needs sums. A short window is read from the histories.
func (c Config) summed(level int) bool {
	_, width := c.probes(level)
	return width > 0 && (c.Window == 0 || c.Window>>level > 2*stride)
}

// Places is how many pairs of so many channels can be candidates at once.
func (c Config) Places(channels int) int {
	const spare = 4096
	return int(min(int64(channels+spare), c.SumsMemory/c.candidateBytes()))
}

func (c Config) candidateBytes() int64 {
	const overhead = 1024
	bytes := int64(overhead)
	for level := range c.levels() {
		if _, width := c.probes(level); c.summed(level) {
			bytes += 2 * int64(width) * probeBytes
		}
	}
	if c.Window > 0 {
		bytes *= mostEpochs
	}
	return bytes
}

// Memory returns about the most bytes that a Screen of so many channels holds.
func (c Config) Memory(channels int) int64 {
	const looksAtOnce, bytesPerSketch = looksPerMilestone + 1, 3 << 10
	own := int64(looksAtOnce * bytesPerSketch)
	for level := range c.levels() {
		own += (c.keep(level)+blockCells-1)/blockCells*blockBytes + 8*blockCells
	}
	return int64(channels)*own + int64(c.Places(channels))*c.candidateBytes()
}
