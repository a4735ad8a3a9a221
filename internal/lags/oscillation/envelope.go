package oscillation

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// envelope is a channel's amplitude and phase at one period, through time. Each
// point is a least-squares fit of a line and a sinusoid to two periods, under a
// Hann window. It is NaN in a gap.
type envelope struct {
	period float64
	// Point i is centred on tick origin + i×step.
	origin, step float64
	phasors      []complex128
	sizes        []float64
	// drifts are how far the channel moves in one period, which a cycle leaves out.
	drifts []float64

	cells, sorted []float64
}

// perCycle is the number of points in a period.
func (e *envelope) perCycle() float64 { return e.period / e.step }

func (e *envelope) points(cycles float64) int { return int(math.Round(cycles * e.perCycle())) }

func (e *envelope) tick(point int) float64 { return e.origin + float64(point)*e.step }

// levelFor is the level on which a period is 8 to 16 cells.
func levelFor(p past, period float64) int {
	return min(max(0, bits.Len64(uint64(period))-4), p.Levels()-1)
}

// follow fills the envelope from a channel's history.
func (e *envelope) follow(p past, period float64) {
	const manyCells = 4096
	level := levelFor(p, period)
	start, held := p.cells(level)
	width := math.Ldexp(1, level)
	cycle := period / width
	e.cells = append(e.cells[:0], held...)
	kernel.Bridge(e.cells, int(cycle/3))

	cosine, sine := kernels(cycle)
	half, whole, hop := len(cosine)/2, int(math.Round(cycle)), max(1, int(cycle/8))
	if len(held) > manyCells {
		hop = int(cycle / 3)
	}
	e.period, e.origin, e.step = period, (float64(start)+float64(half)+0.5)*width, float64(hop)*width
	e.phasors, e.sizes, e.drifts = e.phasors[:0], e.sizes[:0], e.drifts[:0]
	for i := 0; i+len(cosine) <= len(e.cells); i += hop {
		cells := e.cells[i : i+len(cosine)]
		re, im := floats.Dot(cosine, cells), -floats.Dot(sine, cells)
		e.phasors, e.sizes = append(e.phasors, complex(re, im)), append(e.sizes, math.Sqrt(re*re+im*im))
		e.drifts = append(e.drifts, math.Abs(floats.Sum(cells[len(cells)-whole:])-floats.Sum(cells[:whole]))/float64(whole))
	}
}

// kernels returns the weights that give the fit's cosine and sine. The window is
// symmetric, so the cosine is confused only with the level and the sine with the slope.
func kernels(cycle float64) (cosine, sine []float64) {
	half := int(cycle)
	part := func(wave, nuisance func(t float64) float64) []float64 {
		weights, waves, others := make([]float64, 2*half+1), make([]float64, 2*half+1), make([]float64, 2*half+1)
		var shared, own float64
		for i := range weights {
			t := float64(i - half)
			weights[i], waves[i], others[i] = 1+math.Cos(math.Pi*t/cycle), wave(2*math.Pi*t/cycle), nuisance(t)
			shared, own = shared+weights[i]*waves[i]*others[i], own+weights[i]*others[i]*others[i]
		}
		floats.AddScaled(waves, -shared/own, others)
		floats.Mul(weights, waves)
		floats.Scale(1/floats.Dot(weights, waves), weights)
		return weights
	}
	return part(math.Cos, func(float64) float64 { return 1 }), part(math.Sin, func(t float64) float64 { return t })
}

// stretch is the points from one up to another.
type stretch struct{ from, to int }

// cycles is how many periods of a stretch are not in a gap.
func (e *envelope) cycles(s stretch) float64 {
	return float64(s.to-s.from-floats.Count(math.IsNaN, e.sizes[s.from:s.to])) / e.perCycle()
}

// median is that of a few hundred values spread over a stretch, or NaN.
func (e *envelope) median(values []float64, s stretch) float64 {
	const enough = 256
	e.sorted = e.sorted[:0]
	for i := s.from; i < s.to; i += 1 + (s.to-s.from)/enough {
		if !math.IsNaN(values[i]) {
			e.sorted = append(e.sorted, values[i])
		}
	}
	if len(e.sorted) == 0 {
		return math.NaN()
	}
	slices.Sort(e.sorted)
	return stat.Quantile(0.5, stat.Empirical, e.sorted, nil)
}
