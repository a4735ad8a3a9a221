package braid

import "math"

// probe is the running statistics of one lag, updated as by Welford. They are
// taken from its first cells, so that an offset costs no precision.
type probe struct {
	n                        float64
	originX, originY         float64
	meanX, meanY             float64
	devianceX, devianceY, co float64
	// weight is one over the root of the deviances' product, as of the last r.
	weight float64
	// knot is its place on the spline, from 1. A probe that counts never ceases to.
	knot int
}

// addTo gives each probe its own cell of the leader, and one of the follower.
func addTo(probes []probe, leaders []float64, y float64) {
	for k, x := range leaders[:len(probes)] {
		p := &probes[k]
		if math.IsNaN(x + y) {
			continue
		} else if p.n == 0 {
			p.originX, p.originY = x, y
		}
		dx, dy := x-p.originX-p.meanX, y-p.originY-p.meanY
		p.n++
		share := 1 / p.n
		stepX, stepY := dx*share, dy*share
		p.meanX += stepX
		p.meanY += stepY
		p.devianceX += dx * (dx - stepX)
		p.devianceY += dy * (dy - stepY)
		p.co += dx * (dy - stepY)
	}
}

func (p *probe) counts() bool { return p.n >= 3 && p.devianceX > 0 && p.devianceY > 0 }

// r keeps the weight by a step of Newton's method, which is exact to 1e-12 for the
// little that it moves in a long run, and spares a root and a division.
func (p *probe) r() float64 {
	if miss := p.devianceX*p.weight*p.devianceY*p.weight - 1; miss*miss < 1e-12 {
		p.weight -= p.weight * miss / 2
	} else {
		p.weight = 1 / (math.Sqrt(p.devianceX) * math.Sqrt(p.devianceY))
	}
	return p.co * p.weight
}
