package oscillation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// aliasAmong reports whether averaging into cells could have made the line out of
// a faster one. That shrinks it by about the ratio of their periods.
func (l line) aliasAmong(lines []line) bool {
	return slices.ContainsFunc(lines, func(fast line) bool {
		return fast.period < l.period/2.5 && l.amplitude*l.period < 2*fast.amplitude*fast.period
	})
}

// harmonicOf reports whether the line is part of a slower cycle's shape. Any period
// is near some high multiple, so that counts only in a row of harmonics.
func (l line) harmonicOf(fundamentals, lines []line) bool {
	return slices.ContainsFunc(fundamentals, func(f line) bool {
		multiple := func(of line) float64 {
			ratio := f.period / of.period
			if whole := math.Round(ratio); math.Abs(ratio/whole-1) < 0.03 {
				return whole
			}
			return math.NaN()
		}
		m := multiple(l)
		inRow := func(other line) bool {
			below := m - multiple(other)
			return below >= 1 && below <= max(3, m/4)
		}
		return l.amplitude < 2*f.amplitude && slices.ContainsFunc(lines, inRow)
	})
}

// heldUp reports whether a spell that has ended shows in much finer cells too. It
// might be the alias of a cycle that is too long ago to be among the lines.
func (s spell) heldUp(p past) bool {
	const mostFiner, leastFiner = 6, 3
	own := levelFor(p, s.period)
	for level := max(0, own-mostFiner); level <= max(0, own-leastFiner); level++ {
		start, held := p.cells(level)
		cosine, sine := kernels(math.Ldexp(s.period, -level))
		end := min(len(held), int(math.Ldexp(s.until-s.period/2, -level))-int(start))
		if end < len(cosine) {
			continue
		}
		cells := slices.Clone(held[max(0, end-2*len(cosine)):end])
		kernel.Bridge(cells, len(cells))
		for ; len(cells) >= len(cosine); cells = cells[len(cosine)/2:] {
			if fit := cells[:len(cosine)]; math.Hypot(floats.Dot(cosine, fit), floats.Dot(sine, fit)) > s.size/2 {
				return true
			}
		}
		return false
	}
	return false
}
