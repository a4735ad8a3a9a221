package offset

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// Match is how one log's clock stands to another's. Times are on the moving log's own clock.
type Match struct {
	// Pair names the fixed channel and the moving one.
	Pair [2]string
	// Stray is the share of the overlap in which the pair is lively and does not match.
	Stray float64
	// Other is another confirmed pair, which gives an offset that differs by OtherBy, if that is not 0.
	Other   [2]string
	OtherBy float64

	fit
	// first is the time of the moving log's first row, and pace the slower channel's.
	first, pace float64
	// drifts says that the slope is too large for chance.
	drifts bool
}

func newMatch(p pair, f fit, logs [2]*Log) *Match {
	m := &Match{Pair: [2]string{p.fixed.Name, p.moving.Name}, Stray: f.strayShare(), fit: f, first: logs[1].first, pace: p.finest()}
	// Stamps are no finer than a float64, and two copies of one file leave no scatter at all.
	grain := max(1e-4*m.pace, 0x1p-51*max(math.Abs(logs[0].last), math.Abs(logs[1].last)))
	m.shiftDoubt, m.slopeDoubt = max(f.shiftDoubt, grain), max(f.slopeDoubt, grain/logs[1].length())
	if m.drifts = math.Abs(f.slope) > 1.5*m.slopeDoubt && math.Abs(f.slope) < sample.MostDrift/2; math.IsNaN(m.slopeDoubt) {
		m.slopeDoubt = math.Inf(1)
	}
	m.at, m.shift = f.at+m.first, f.shift+(logs[0].first-m.first)
	return m
}

// surest returns the match with the narrowest interval, or nil.
func surest(matches []*Match) *Match {
	if len(matches) == 0 {
		return nil
	}
	slices.SortStableFunc(matches, func(a, b *Match) int { return cmp.Compare(a.shiftDoubt, b.shiftDoubt) })
	m := matches[0]
	for _, other := range matches[1:] {
		by := other.shift - m.shiftAt(other.at)
		if m.OtherBy == 0 && math.Abs(by) > 2*(other.shiftDoubt+m.doubtAt(other.at))+other.pace {
			m.Other, m.OtherBy = other.Pair, by
		}
	}
	return m
}

// Estimate is a figure, and half the width of its 95% interval.
type Estimate struct{ Value, Doubt float64 }

// Range returns the interval.
func (e Estimate) Range() [2]float64 { return [2]float64{e.Value - e.Doubt, e.Value + e.Doubt} }

// Offset is what to add to the time of the first row. If no drift shows, it is that of the
// middle of the evidence.
func (m *Match) Offset() Estimate {
	if !m.drifts {
		return Estimate{m.shift, m.shiftDoubt}
	}
	return Estimate{m.shiftAt(m.first), m.doubtAt(m.first)}
}

// Drift is the share by which the moving clock runs fast, and shows says that it is more than chance.
func (m *Match) Drift() (e Estimate, shows bool) {
	return Estimate{-m.slope / (1 + m.slope), m.slopeDoubt}, m.drifts
}

// Through returns the match with a third log, given that of this match's fixed log with it.
func (m *Match) Through(via *Match) *Match {
	both, there := *m, m.at+m.shift
	slope, doubt, shift := 0.0, via.shiftDoubt, via.shift
	if via.drifts {
		slope, doubt, shift = via.slope, via.doubtAt(there), via.shiftAt(there)
	}
	both.shift, both.shiftDoubt = m.shift+shift, math.Hypot(m.shiftDoubt, doubt)
	both.slope, both.slopeDoubt = (1+m.slope)*(1+slope)-1, math.Hypot(m.slopeDoubt, via.slopeDoubt)
	both.drifts = (m.drifts || via.drifts) && math.Abs(both.slope) > both.slopeDoubt
	return &both
}

// FindAll returns how each log's clock stands to the first's, which has no match itself. One
// that shares nothing with the first may match another that does. On failure it names the log.
func FindAll(logs []*Log) (matches []*Match, failed int, err error) {
	matches = make([]*Match, len(logs))
	refusals := make([]*Refusal, len(logs))
	for placed := []int{0}; len(placed) > 0; placed = placed[1:] {
		for i := 1; i < len(logs); i++ {
			if matches[i] != nil {
				continue
			}
			m, err := Find(logs[placed[0]], logs[i])
			if r, refused := errors.AsType[*Refusal](err); refused {
				if refusals[i] == nil || r.Period > 0 {
					refusals[i] = r
				}
				continue
			} else if err != nil {
				return nil, i, err
			} else if via := matches[placed[0]]; via != nil {
				m = m.Through(via)
			}
			matches[i], placed = m, append(placed, i)
		}
	}
	if i := slices.Index(matches[1:], nil); i >= 0 {
		return nil, i + 1, refusals[i+1]
	}
	return matches, 0, nil
}
