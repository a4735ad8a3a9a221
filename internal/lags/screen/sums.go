package screen

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// probe is BRAID's sufficient statistics at one lag: the count, the mean and the
// deviance of the leader and of the follower, and the co-moment.
type probe [6]float64

const (
	probeBytes = 8 * int64(len(probe{}))
	// With a window, sums start afresh every half of it, and mostEpochs of them count.
	mostEpochs = 2
)

func (p *probe) moments() kernel.Moments {
	return kernel.Moments{X: kernel.Margin{N: p[0], Mean: p[1], Deviance: p[2]}, Y: kernel.Margin{N: p[0], Mean: p[3], Deviance: p[4]}, Co: p[5]}
}

func merge(m *kernel.Moments, more kernel.Moments) {
	m.Co += more.Co + m.X.Merge(more.X)*m.Y.Merge(more.Y)
}

// levelSums covers a pair's cells on one level, up to to.
type levelSums struct {
	to     int64
	epochs []epoch
}

// epoch has the probes in which the first channel leads, and then those in which the second does.
type epoch struct {
	from   int64
	probes []probe
}

// eachProbe works out a level's probes over some of the follower's cells, numbered as in an epoch.
func (c Config) eachProbe(level int, first, second *kernel.Series, during kernel.Span, visit func(i int, m *kernel.Moments)) {
	nearest, width := c.probes(level)
	var moments [kernel.Lanes]kernel.Moments
	for way, sides := range [...][2]*kernel.Series{{first, second}, {second, first}} {
		for at := 0; at < width; at += kernel.Lanes {
			kernel.Pairing{X: sides[0], Y: sides[1], First: nearest + int64(at), During: during}.Moments(&moments)
			for k := range min(kernel.Lanes, width-at) {
				visit(way*width+at+k, &moments[k])
			}
		}
	}
}

// adder is a worker's scratch space for bringing sums up to date.
type adder struct {
	cells []float64
	sides [2]kernel.Series
}

// add takes in what a level's histories hold and a candidate's sums do not.
func (a *adder) add(h *Histories, c *Candidate, level int) {
	s, end := &c.sums[level], h.ticks>>level
	if !h.config.summed(level) || end <= s.to {
		return
	}
	nearest, width := h.config.probes(level)
	fresh := kernel.Span{From: max(s.to, end-h.config.keep(level)), To: end}
	window := h.config.Window >> level
	if window > 0 {
		fresh.From = max(fresh.From, end-window)
	}
	for i, channel := range [...]int{c.First, c.Second} {
		var start int64
		start, a.cells = h.Read(a.cells, channel, level, kernel.Span{From: fresh.From - nearest - int64(width), To: end})
		a.sides[i].Load(start, a.cells)
	}
	if n := len(s.epochs); n == 0 || window > 0 && fresh.From-s.epochs[n-1].from >= window/2 {
		s.epochs = append(slices.Delete(s.epochs, 0, max(0, n+1-mostEpochs)), epoch{fresh.From, make([]probe, 2*width)})
	}
	probes := s.epochs[len(s.epochs)-1].probes
	h.config.eachProbe(level, &a.sides[0], &a.sides[1], fresh, func(i int, more *kernel.Moments) {
		m := probes[i].moments()
		merge(&m, *more)
		probes[i] = probe{m.X.N, m.X.Mean, m.X.Deviance, m.Y.Mean, m.Y.Deviance, m.Co}
	})
	s.to = end
}

// Curve is as braid.Set's, at a tick. It rests on the candidate's sums, if there is
// one that has any, and on the two channels' histories, which sides gives for so many levels.
func (h *Histories) Curve(dst []braid.Point, c *Candidate, ticks int64, levels int, sides func(level int) (first, second *kernel.Series)) []braid.Point {
	start, maxLag := len(dst), min(h.config.MaxLag, ticks/2)
	for level := range levels {
		nearest, width := h.config.probes(level)
		if nearest<<level > maxLag {
			break
		}
		var s levelSums
		if c != nil && c.sums != nil {
			s = c.sums[level]
		}
		for window := h.config.Window >> level; window > 0 && len(s.epochs) > 0 && s.epochs[0].from < ticks>>level-2*window; {
			s.epochs = s.epochs[1:]
		}
		first, second := sides(level)
		h.config.eachProbe(level, first, second, kernel.Span{From: s.to, To: ticks >> level}, func(i int, m *kernel.Moments) {
			lag := (nearest + int64(i%width)) << level
			if lag > maxLag || lag == 0 && i >= width {
				return
			} else if i >= width {
				lag = -lag
			}
			for _, e := range s.epochs {
				merge(m, e.probes[i].moments())
			}
			if r := m.R(); !math.IsNaN(r) {
				dst = append(dst, braid.Point{Lag: lag, R: r, Level: level, Cells: int64(m.X.N)})
			}
		})
	}
	slices.SortFunc(dst[start:], func(a, b braid.Point) int { return int(min(1, max(-1, a.Lag-b.Lag))) })
	return dst
}
