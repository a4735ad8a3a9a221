package kernel

import (
	"math"
	"runtime"
	"slices"
	"sync"
)

// When many series each meet many others, their products are cheaper by
// frequency. A series is cut into segments, which are transformed once for all
// its pairs. A pair then takes four multiply-adds for each frequency of each
// segment, and one inverse transform of their sum: under a quarter of the work of
// Tile.Multiply. The frequencies lie midway between the usual ones, so that all
// are complex. Rounding goes with the size of a whole segment, and is about as
// small as that of the direct sum.
const (
	frequencies = 32
	segmentSize = 2 * frequencies
	// A leader's segments overlap, so that each covers a follower's at every lag.
	leaderCells   = segmentSize
	followerCells = leaderCells - (Lanes - 1)
	// Leaders is how many Tiles.Multiply takes at once. They stay in the nearest cache.
	Leaders = 4
)

// segment has the real parts, then the imaginary ones.
type segment [segmentSize]float32

type twoSegments [2 * segmentSize]float32

// Spectrum is a span of a series' scaled values, by frequency.
type Spectrum []segment

// basis is a matrix that takes a segment's values to Lanes others.
type basis [leaderCells][Lanes]float32

type transforms struct {
	forward [segmentSize / Lanes]basis
	inverse basis
}

var theTransforms = sync.OnceValue(func() *transforms {
	all := new(transforms)
	for f := range frequencies {
		for t := range leaderCells {
			sin, cos := math.Sincos(math.Pi * (float64(f) + 0.5) * float64(t) / frequencies)
			all.forward[f/Lanes][t][f%Lanes], all.forward[(frequencies+f)/Lanes][t][f%Lanes] = float32(cos), float32(-sin)
			if t < Lanes {
				all.inverse[f][t], all.inverse[frequencies+f][t] = float32(cos/frequencies), float32(-sin/frequencies)
			}
		}
	}
	return all
})

// SpectraPay reports whether Tiles.Multiply is the quicker way to match that
// many series with each other. On arm64 only Tile.Multiply has a vector form.
func SpectraPay(series int) bool { return series >= 24 && runtime.GOARCH != "arm64" }

// Following returns a span's spectrum as a follower, in the memory of dst.
func (s *Series) Following(dst Spectrum, span Span) Spectrum {
	return s.transform(dst, span, followerCells)
}

// Leading returns the spectrum that meets followers' of a span at the Lanes lags
// from first up, in the memory of dst.
func (s *Series) Leading(dst Spectrum, span Span, first int64) Spectrum {
	return s.transform(dst, span.Shift(-first-(Lanes-1)), leaderCells)
}

// transform makes segments of so many cells, from every followerCells-th of the span.
func (s *Series) transform(dst Spectrum, span Span, cells int) Spectrum {
	n, forward := int(span.Len()+followerCells-1)/followerCells, &theTransforms().forward
	dst = slices.Grow(dst[:0], n)[:n]
	span.To += int64(cells - followerCells)
	var (
		storage [Rows*followerCells + Lanes]float32
		part    Tile
	)
	for at := 0; at < n; at += Rows {
		from := span.From + int64(at*followerCells)
		values := s.Spread(storage[:0], Span{from, min(span.To, from+int64(len(storage)))})
		clear(storage[len(values):])
		for i := range forward {
			project(&part, storage[:], followerCells, forward[i][:cells])
			for row := range min(Rows, n-at) {
				*(*[Lanes]float32)(dst[at+row][i*Lanes:]) = part[row]
			}
		}
	}
	return dst
}

// Tiles holds a tile for each of some leaders. It is large, and meant to be reused.
type Tiles struct {
	Of      [Leaders]Tile
	crossed [Leaders][Rows * segmentSize]float32
}

// Multiply sets each tile as Tile.Multiply would for that leader. There
// may be fewer leaders than Leaders, and fewer followers than Rows; what is left
// over holds repeats. All must have been made for the same span. Meanwhile it
// fetches into the cache the first of the sums that the tiles will be folded into.
func (t *Tiles) Multiply(leaders, followers []Spectrum, sums []float64) {
	at := func(all []Spectrum, i int) Spectrum { return all[min(i, len(all)-1)][:len(leaders[0])] }
	for f := 0; f < Rows; f += 2 {
		for l := 0; l < len(leaders); l += 2 {
			n := min(len(sums), 4*Lanes) // a processor drops a longer burst
			Prefetch(sums[:n])
			sums = sums[n:]
			cross((*twoSegments)(t.crossed[l][f*segmentSize:]), (*twoSegments)(t.crossed[l+1][f*segmentSize:]),
				at(leaders, l), at(leaders, l+1), at(followers, f), at(followers, f+1))
		}
	}
	inverse := theTransforms().inverse[:]
	for l := range leaders {
		project(&t.Of[l], t.crossed[l][:], segmentSize, inverse)
	}
}

// projectGo sets t[r][k] to the sum over i of values[r×stride+i] × matrix[i][k].
func projectGo(t *Tile, values []float32, stride int, matrix [][Lanes]float32) {
	for r := range t {
		for k := 0; k < Lanes; k += 4 {
			var s0, s1, s2, s3 float32
			for i, v := range values[r*stride:][:len(matrix)] {
				m := (*[4]float32)(matrix[i][k:])
				s0, s1, s2, s3 = s0+v*m[0], s1+v*m[1], s2+v*m[2], s3+v*m[3]
			}
			t[r][k], t[r][k+1], t[r][k+2], t[r][k+3] = s0, s1, s2, s3
		}
	}
}

// crossGo sums, over the segments, each x times the conjugate of each y.
func crossGo(ofX0, ofX1 *twoSegments, x0, x1, y0, y1 Spectrum) {
	one := func(sums []float32, x, y Spectrum) {
		for f := range frequencies {
			var re, im float32
			for i := range x {
				a, b, c, d := x[i][f], x[i][frequencies+f], y[i][f], y[i][frequencies+f]
				re, im = re+(a*c+b*d), im+(b*c-a*d)
			}
			sums[f], sums[frequencies+f] = re, im
		}
	}
	one(ofX0[:], x0, y0)
	one(ofX0[segmentSize:], x0, y1)
	one(ofX1[:], x1, y0)
	one(ofX1[segmentSize:], x1, y1)
}
