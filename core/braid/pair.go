package braid

import (
	"errors"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// Pair follows two channels for a caller that wants the lag after every tick. It
// has the curve that a Set would, but keeps each probe current, where a Set sums
// in blocks. On average two levels change at a tick, and only they are refitted.
// To read lags now and then, a Set is quicker. It is not safe for concurrent use.
type Pair struct {
	config Config
	ticks  int64
	levels []pairLevel

	spline spline
	// changed counts the levels that have taken a cell since the spline was fitted
	// for threshold.
	changed   int
	threshold float64
}

type pairLevel struct {
	first int64
	// recent holds each channel's latest cells, newest first.
	recent [2][]float64
	// probes are those in which each channel leads. Lag 0 is among the first's only.
	probes [2][]probe
}

// NewPair returns a Pair with no ticks. It cannot have a Window, and keeps no History.
func NewPair(c Config) (*Pair, error) {
	if err := c.check(); err != nil {
		return nil, err
	} else if c.Window > 0 {
		return nil, errors.New("braid: a Pair has no Window; use a Set")
	}
	return &Pair{config: c.settled()}, nil
}

// Append takes the next tick of both channels. Values are missing as in Set.Append.
func (p *Pair) Append(x, y float64) {
	p.ticks++
	cells := [2]float64{kernel.Finite(x), kernel.Finite(y)}
	for h := 0; ; h++ {
		if h == len(p.levels) {
			p.levels = append(p.levels, newPairLevel(p.config.shape(h)))
		}
		l := &p.levels[h]
		l.add(cells)
		if p.changed = max(p.changed, h+1); p.ticks>>h&1 == 1 {
			return
		}
		for c, recent := range l.recent {
			cells[c] = kernel.Mean(recent[1], recent[0])
		}
	}
}

func newPairLevel(s shape) pairLevel {
	l := pairLevel{first: s.first}
	for c := range l.recent {
		l.recent[c] = slices.Repeat([]float64{math.NaN()}, max(2, int(s.first)+s.width))
		l.probes[c] = make([]probe, s.width)
	}
	return l
}

func (l *pairLevel) add(cells [2]float64) {
	for c, recent := range l.recent {
		copy(recent[1:], recent)
		recent[0] = cells[c]
	}
	for c, probes := range l.probes {
		addTo(probes, l.recent[c][l.first:], cells[1-c])
	}
}

// inRange returns the probes of a level that count now in one direction, and the
// lag of the first of them, in cells.
func (p *Pair) inRange(h, leader int) (probes []probe, first int64) {
	l := &p.levels[h]
	probes = l.probes[leader]
	probes = probes[:max(0, min(int64(len(probes)), p.ticks/2>>h-l.first+1))]
	if l.first == 0 && leader == 1 {
		return probes[1:], 1
	}
	return probes, l.first
}

// Curve appends the probes to dst, as Set.Curve does for channels x and y.
func (p *Pair) Curve(dst []Point) []Point {
	p.each(func(_ *probe, point Point) { dst = append(dst, point) })
	return dst
}

// each visits the probes that have a coefficient, in order of lag.
func (p *Pair) each(visit func(*probe, Point)) {
	for h := range slices.Backward(p.levels) {
		probes, first := p.inRange(h, 1)
		for k := range slices.Backward(probes) {
			if pr := &probes[k]; pr.counts() {
				visit(pr, Point{-(first + int64(k)) << h, kernel.Clamp(pr.r()), h, int64(pr.n)})
			}
		}
	}
	for h := range p.levels {
		probes, first := p.inRange(h, 0)
		for k := range probes {
			if pr := &probes[k]; pr.counts() {
				visit(pr, Point{(first + int64(k)) << h, kernel.Clamp(pr.r()), h, int64(pr.n)})
			}
		}
	}
}

// Earliest returns what the function Earliest would for the Curve.
func (p *Pair) Earliest(threshold float64) (Peak, bool) {
	first, last, ok := p.moveKnots()
	if !ok {
		var curve []Point
		p.each(func(pr *probe, point Point) {
			curve = append(curve, point)
			pr.knot = len(curve)
		})
		p.spline.pass(curve)
	}
	if !ok || threshold != p.threshold {
		first, last = 0, len(p.spline.knots)-1
	}
	p.changed, p.threshold = 0, threshold
	return p.spline.earliest(first, last, threshold)
}

// moveKnots gives the spline the coefficients that have changed, and returns the
// span of their knots. It reports false if a probe that counts has no knot yet.
func (p *Pair) moveKnots() (first, last int, ok bool) {
	first, last = p.spline.centre, p.spline.centre
	for h := range p.changed {
		for leader := range 2 {
			probes, _ := p.inRange(h, leader)
			for k := range probes {
				if pr := &probes[k]; pr.knot > 0 {
					p.spline.knots[pr.knot-1].r = pr.r()
					first, last = min(first, pr.knot-1), max(last, pr.knot-1)
				} else if pr.counts() {
					return 0, 0, false
				}
			}
		}
	}
	return first, last, true
}
