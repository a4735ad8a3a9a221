// Package fft transforms real series whose length is a power of two. Every
// channel is searched for periods again and again, and this is several times
// quicker at it than gonum's transform of any length.
package fft

import (
	"math"
	"math/bits"
	"sync"
)

// MaxLength is that of the longest series.
const MaxLength = 1 << 13

// allRoots holds at n+k the k-th power of the root of unity of order n.
var allRoots = sync.OnceValue(func() []complex128 {
	roots := make([]complex128, 2*MaxLength)
	for k := range MaxLength / 2 {
		sin, cos := math.Sincos(-2 * math.Pi * float64(k) / MaxLength)
		roots[MaxLength+k], roots[MaxLength+MaxLength/2+k] = complex(cos, sin), complex(-cos, -sin)
	}
	for i := MaxLength - 1; i > 0; i-- {
		roots[i] = roots[2*i]
	}
	return roots
})

// Real sets dst[k] to the sum over t of x[t] × exp(-2πi kt/n), for k up to n/2.
// n is len(x), from 4 to MaxLength. scratch must hold n/2 values.
func Real(dst, scratch []complex128, x []float64) {
	// The even and the odd values are transformed as one complex series, then parted.
	half, roots := len(x)/2, allRoots()
	z := scratch[:half]
	for i := range z {
		z[i] = complex(x[2*i], x[2*i+1])
	}
	scramble(z, roots)
	dst[0], dst[half] = complex(real(z[0])+imag(z[0]), 0), complex(real(z[0])-imag(z[0]), 0)
	shift := 16 - bits.TrailingZeros(uint(half))
	for k := 1; k <= half/2; k++ {
		a, b := z[bits.Reverse16(uint16(k))>>shift], z[bits.Reverse16(uint16(half-k))>>shift]
		even := complex((real(a)+real(b))/2, (imag(a)-imag(b))/2)
		odd := complex((imag(a)+imag(b))/2, (real(b)-real(a))/2) * roots[len(x)+k]
		dst[k], dst[half-k] = even+odd, complex(real(even)-real(odd), imag(odd)-imag(even))
	}
}

// scramble transforms z in place, two halvings a pass, into bit-reversed order.
func scramble(z, roots []complex128) {
	n := len(z)
	for ; n > 4; n /= 4 {
		quarter, w := n/4, roots[n:2*n]
		for rest := z; len(rest) > 0; rest = rest[n:] {
			a := rest[:quarter]
			b, c, d := rest[quarter:][:len(a)], rest[2*quarter:][:len(a)], rest[3*quarter:][:len(a)]
			for i := range a {
				p, q, r, s := butterfly(a[i], b[i], c[i], d[i])
				a[i], b[i], c[i], d[i] = p, q*w[2*i], r*w[i], s*w[3*i]
			}
		}
	}
	for ; n == 4 && len(z) >= 4; z = z[4:] {
		z[0], z[1], z[2], z[3] = butterfly(z[0], z[1], z[2], z[3])
	}
	for ; n == 2 && len(z) >= 2; z = z[2:] {
		z[0], z[1] = z[0]+z[1], z[0]-z[1]
	}
}

func butterfly(a, b, c, d complex128) (p, q, r, s complex128) {
	turned := complex(imag(b)-imag(d), real(d)-real(b))
	return (a + c) + (b + d), (a + c) - (b + d), a - c + turned, a - c - turned
}
