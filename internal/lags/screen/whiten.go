package screen

import (
	"math"
	"slices"
)

// order is that of the autoregression that whitens the changes.
const order = 8

// whiten leaves what the changes' own past does not predict. They are clipped first, so
// that no spike decides. A limit of 0, which rare changes give, leaves only their signs.
func (k *sketcher) whiten(limit float64) {
	n := len(k.changes)
	k.clipped, k.left = slices.Grow(k.clipped[:0], order+n)[:order+n], slices.Grow(k.left[:0], n)[:n]
	clear(k.clipped)
	x, shrink := k.clipped[order:], 1/limit
	var sum, present float32
	for i, d := range k.changes {
		if math.Abs(d) < limit {
			x[i] = float32(d * shrink)
		} else if math.Abs(d) > 0 {
			x[i] = float32(math.Copysign(1, d))
		}
		if !math.IsNaN(d) {
			sum, present = sum+x[i], present+1
		}
	}
	for i, d := range k.changes {
		if !math.IsNaN(d) {
			x[i] -= sum / present
		}
	}
	var r0, r1, r2, r3, r4, r5, r6, r7, r8 float32
	for i := range x {
		w := (*[order + 1]float32)(k.clipped[i:])
		v := w[8]
		r0, r1, r2, r3, r4 = r0+v*v, r1+v*w[7], r2+v*w[6], r3+v*w[5], r4+v*w[4]
		r5, r6, r7, r8 = r5+v*w[3], r6+v*w[2], r7+v*w[1], r8+v*w[0]
	}
	a := levinson([...]float32{r0, r1, r2, r3, r4, r5, r6, r7, r8})
	for i := range k.left {
		w := (*[order + 1]float32)(k.clipped[i:])
		k.left[i] = w[8] - (a[0]*w[7] + a[1]*w[6] + a[2]*w[5] + a[3]*w[4]) - (a[4]*w[3] + a[5]*w[2] + a[6]*w[1] + a[7]*w[0])
	}
}

// levinson returns the weights of the latest values, newest first, that best predict
// the next, given the autocovariance.
func levinson(covariance [order + 1]float32) (a [order]float32) {
	const ridge = 1.001 // keeps a clean cycle solvable
	unexplained := ridge * covariance[0]
	for m := 0; m < order && unexplained > 0; m++ {
		reflection := covariance[m+1]
		for i := range m {
			reflection -= a[i] * covariance[m-i]
		}
		reflection /= unexplained
		before := a
		for i := range m {
			a[i] -= reflection * before[m-1-i]
		}
		a[m], unexplained = reflection, unexplained*(1-reflection*reflection)
	}
	return a
}
