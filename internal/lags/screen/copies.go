package screen

import (
	"math"
	"math/bits"
)

// agreement sums two sketches' surprises at one lag.
type agreement struct{ n, x, y, xx, yy, xy, squares float64 }

// agree matches each of y with the mean of the x that lie lag and other cells before.
func agree(x, y []byte, lag, other int) agreement {
	from, to := max(0, lag, other), len(y)+min(0, lag, other)
	ys := y[from:to]
	xs, others := x[from-lag:][:len(ys)], x[from-other:][:len(ys)]
	var sx, sy, xx, yy, xy, squares int64
	for i, v := range ys {
		a, b := int64(int8(xs[i]))+int64(int8(others[i])), int64(int8(v))
		p := a * b
		sx, sy, xx, yy, xy, squares = sx+a, sy+b, xx+a*a, yy+b*b, xy+p, squares+p*p
	}
	return agreement{float64(len(ys)), float64(sx), float64(sy), float64(xx), float64(yy), float64(xy), float64(squares)}
}

func (a agreement) co() float64 { return a.xy - a.x*a.y/a.n }

// r is Pearson's coefficient, or NaN.
func (a agreement) r() float64 {
	return a.co() / math.Sqrt((a.xx-a.x*a.x/a.n)*(a.yy-a.y*a.y/a.n))
}

// score is the standard score of the products' sum. Its variance is their own, so a few
// loud moments, or readings that change on the same ticks, do not pass for a match.
func (a agreement) score() float64 {
	return math.Abs(a.co()) / math.Sqrt(max(a.squares-a.xy*a.xy/a.n, a.xx*a.yy/a.n/4, 1))
}

// signature has the signs of 64 random projections, so alike sketches have alike signatures.
func signature(surprises []byte) (signs uint64) {
	var sums [64]int
	for at := 0; at < len(surprises); at += len(sums) {
		flips := mix(uint64(at))
		for i, v := range surprises[at:min(at+len(sums), len(surprises))] {
			sums[i] += int(int8(v)) * (int(flips>>i&1)*2 - 1)
		}
	}
	// A Hadamard transform spreads even a few events over all of them.
	for half := 1; half < len(sums); half *= 2 {
		for i := range sums {
			if i&half == 0 {
				sums[i], sums[i+half] = sums[i]+sums[i+half], sums[i]-sums[i+half]
			}
		}
	}
	for i, sum := range sums {
		signs |= uint64(sum) >> 63 << i
	}
	return signs
}

// sortOutCopies lists the channels that move and are no near copy, on any scale and of
// either sign, of an earlier one. copies has the others, by their original.
func sortOutCopies(sketches []sketch) (originals []int, copies map[int][]int) {
	const mostDiffering, nearly = 10, 0.98
	copies = map[int][]int{}
	var signatures []uint64
channels:
	for c, s := range sketches {
		if len(s.Surprises) == 0 {
			continue
		}
		own := signature(s.Surprises)
		for i, other := range signatures {
			if differing := bits.OnesCount64(own ^ other); min(differing, 64-differing) <= mostDiffering &&
				math.Abs(agree(sketches[originals[i]].Surprises, s.Surprises, 0, 0).r()) >= nearly {
				copies[originals[i]] = append(copies[originals[i]], c)
				continue channels
			}
		}
		originals, signatures = append(originals, c), append(signatures, own)
	}
	return originals, copies
}
