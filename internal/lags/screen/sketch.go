package screen

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// frame is the shape that the sketches of one look share.
type frame struct {
	Level int
	// End is the cell after the last. The latest 32×Words cells of one sketch are
	// compared with another's, shifted by up to Reach cells.
	End          int64
	Words, Reach int
}

// length is how many cells a sketch has, up to End.
func (f frame) length() int { return 32*f.Words + f.Reach }

func (f frame) cells() kernel.Span { return kernel.Span{From: f.End - int64(f.length()), To: f.End} }

// sketch is what a look knows of a channel. It is empty if the channel is flat.
type sketch struct {
	// Surprises is what the channel's own past leaves of each change: signed bytes, 0 if missing.
	Surprises []byte
	// Signs has the sign of surprise i+j×Words as bit j of word i, so that a shift by a
	// cell is a shift by a word. Where there is no sign, it has a random bit.
	Signs []uint32
	// Steps are in order of time.
	Steps []step
}

// sketcher is a worker's scratch space.
type sketcher struct {
	cells, changes, sample []float64
	clipped, left          []float32
	contenders             []contender
}

func (k *sketcher) sketch(h *Histories, channel int, f frame, since int64) (s sketch) {
	span := f.cells()
	var start int64
	start, k.cells = h.Read(k.cells, channel, f.Level, kernel.Span{From: max(since, span.From-1), To: span.To})
	if !k.difference(int(start-span.From), f.length()) {
		return s
	}
	typical, large := k.spread()
	s.Steps = k.pickSteps(typical)
	k.whiten(large)
	s.Surprises, s.Signs = k.quantise(f, uint64(channel)<<32^uint64(f.End)<<6^uint64(f.Level))
	return s
}

// difference fills changes, less their median, and reports whether any is left. The
// first of the cells is at a place among them.
func (k *sketcher) difference(first, length int) bool {
	k.changes = slices.Grow(k.changes[:0], length)[:length]
	present, size := 0, 0.0
	for i := range k.changes {
		k.changes[i] = math.NaN()
		if at := i - first; at >= 1 && at < len(k.cells) {
			if k.changes[i] = k.cells[at] - k.cells[at-1]; !math.IsNaN(k.changes[i]) {
				present, size = present+1, k.cells[at]
			}
		}
	}
	if present < fewestCells {
		return false
	}
	k.draw(func(i int) float64 { return k.changes[i] })
	median, moves := k.sample[len(k.sample)/2], false
	// Clocks and counters that rise evenly differ only by rounding, and all in the same way.
	rounding := 2e-5*math.Abs(median) + 1e-15*math.Abs(size)
	for i, d := range k.changes {
		if d -= median; math.Abs(d) <= rounding {
			d = 0
		}
		k.changes[i], moves = d, moves || math.Abs(d) > 0
	}
	return moves
}

// draw sorts a sample of the values at places where there is a change. It is spaced
// unevenly, so that no cycle can hide from it.
func (k *sketcher) draw(value func(i int) float64) {
	const enough = 48
	for gap := uint64(16); ; gap = 1 {
		k.sample = k.sample[:0]
		for i := 0; i < len(k.changes); i += 1 + int(mix(uint64(i))%gap) {
			if !math.IsNaN(k.changes[i]) {
				k.sample = append(k.sample, value(i))
			}
		}
		if len(k.sample) >= enough || gap == 1 {
			slices.Sort(k.sample)
			return
		}
	}
}

// spread gives the median size of the changes, and one that few exceed.
func (k *sketcher) spread() (typical, large float64) {
	for i, median := 0, k.sample[len(k.sample)/2]; i < len(k.sample); i++ {
		k.sample[i] = math.Abs(k.sample[i] - median)
	}
	slices.Sort(k.sample)
	return k.sample[len(k.sample)/2], 2 * k.sample[len(k.sample)*9/10]
}

// quantise splits the surprises at their median, and breaks ties at random. So a sketch
// has as many ones as zeros, and unrelated channels agree on half of their bits however
// skewed, sparse or gappy they are.
func (k *sketcher) quantise(f frame, seed uint64) (surprises []byte, signs []uint32) {
	const perDeviation, jitter = 36, 1e-3 / (1 << 64)
	var sum, squares, present float64
	for i, v := range k.left {
		if !math.IsNaN(k.changes[i]) {
			sum, squares, present = sum+float64(v), squares+float64(v*v), present+1
		}
	}
	scale := perDeviation / math.Sqrt(max(squares/present-sum*sum/(present*present), 1e-12))
	jittered := func(i int) float64 { return scale*float64(k.left[i]) + jitter*float64(int64(mix(seed+uint64(i)<<48))) }
	k.draw(jittered)
	median := k.sample[len(k.sample)/2]

	surprises, signs = make([]byte, f.length()), make([]uint32, 2*f.Reach+1+f.Words)
	var words [mostWords]uint32
	for i, w := 0, 0; i < len(signs)+31*f.Words; i++ {
		var bit uint32
		if i < len(surprises) && !math.IsNaN(k.changes[i]) {
			v := jittered(i) - median
			surprises[i], bit = byte(min(127, max(-127, int(v)))), uint32(math.Float64bits(v)>>63)
		} else {
			bit = uint32(mix(seed+uint64(i)<<48) >> 63)
		}
		if words[w] = words[w]>>1 | bit<<31; i >= 31*f.Words {
			signs[i-31*f.Words] = words[w]
		}
		if w++; w == f.Words {
			w = 0
		}
	}
	return surprises, signs
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
