package braid

import "math"

// probe is the running statistics of one lag, updated as by Welford. They are
// taken from its first cells, so that an offset costs no precision.
type probe struct {
	n                        float64
	originX, originY         float64
	meanX, meanY             float64
	devianceX, devianceY, co float64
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

func (p *probe) r() float64 {
	if product := p.devianceX * p.devianceY; product > 1e-300 && product < 1e300 {
		return p.co / math.Sqrt(product)
	}
	return p.co / math.Sqrt(p.devianceX) / math.Sqrt(p.devianceY)
}
