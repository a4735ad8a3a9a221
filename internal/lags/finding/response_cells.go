package finding

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/lags/response"
)

// frame is the cells of one level that a fit or a glance rests on.
type frame struct {
	level int
	cells kernel.Span
}

// read returns a channel's cells in a frame, with NaN where none is held.
func (r *round) read(channel int, f frame) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, int(f.cells.Len()))
	if start, held := r.held(channel, f.level, f.cells); len(held) > 0 {
		copy(values[start-f.cells.From:], held)
	}
	return values
}

// prepare reads a channel for a fit. Averaging would hide the level that a step in the
// first cell came from, so the run's first sample goes in front as one more cell. A
// frame that starts later gets a gap there: the plant may not have been at rest.
func (r *round) prepare(channel int, f frame, grain float64) *response.Channel {
	values := append([]float64{math.NaN()}, r.read(channel, f)...)
	if f.cells.From == 0 && len(values) > 1 && !math.IsNaN(values[1]) {
		values[0] = r.read(channel, frame{0, kernel.Span{To: 1}})[0]
		if firsts := r.query.Firsts; channel < len(firsts) && !math.IsNaN(firsts[channel]) {
			values[0] = firsts[channel]
		}
	}
	return response.NewChannel(values, 1<<f.level, grain)
}

// sampledLevel is the coarsest level whose cells are no longer than a channel's samples.
func (r *round) sampledLevel(channel int) int {
	return min(r.levels-1, max(0, bits.Len64(uint64(r.query.spacing(channel)))-1))
}

// grain is that of a channel's latest ticks.
func (r *round) grain(channel int) float64 {
	_, ticks := r.held(channel, 0, r.span)
	return response.Grain(ticks[max(0, len(ticks)-int(r.fitCells)):])
}

// glimpse is a channel's latest cells on a level, prepared once for all its pairs.
type glimpse struct {
	once    sync.Once
	channel *response.Channel
}

func (r *round) glimpse(channel, level int) *response.Channel {
	g := &r.glimpses[channel*r.levels+level]
	g.once.Do(func() {
		cells := r.cells(level)
		cells.From = max(cells.From, cells.To-r.glanceCells)
		g.channel = r.prepare(channel, frame{level, cells}, 0)
	})
	return g.channel
}

// overview is the finest level on which a glimpse covers the whole span.
func (r *round) overview() int { return r.levelHolding(r.span, r.glanceCells) }

// switches counts the jumps of a channel that only jumps.
func (r *round) switches(channel int) int {
	return r.glimpse(channel, max(r.overview(), r.sampledLevel(channel))).Switches()
}

// levelHolding is the finest level that holds some ticks in so many cells, or
// failing that the coarsest.
func (r *round) levelHolding(ticks kernel.Span, cells int64) int {
	level := 0
	for level < r.levels-1 && (cellsIn(ticks, level).Len() > cells || r.span.To-ticks.From > r.depth(level)<<level) {
		level++
	}
	return level
}

// depth is how many of a level's latest cells are sure to be held.
func (r *round) depth(level int) int64 { return max(r.history>>level, r.leastHistory) }

// extent is the ticks from a channel's first value to its last.
func (r *round) extent(channel int) kernel.Span {
	present := func(v float64) bool { return !math.IsNaN(v) }
	level := r.finestWhole()
	start, cells := r.held(channel, level, r.cells(level))
	first := slices.IndexFunc(cells, present)
	if first < 0 {
		return kernel.Span{}
	}
	for !present(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	ticks := kernel.Span{From: (start + int64(first)) << level, To: (start + int64(len(cells))) << level}
	if ticks.To>>level == r.cells(level).To { // the last cell is not yet whole
		ticks.To = r.span.To
	}
	return ticks
}

// levelResolving is the level that suits a plant: cells short for its time
// constant, in a frame long for its dead time.
func (r *round) levelResolving(dead, tau float64) int {
	const cellsPerTau, leastSettlings = 8, 8
	short, long := uint64(tau/cellsPerTau), uint64(leastSettlings*(dead+tau)/float64(r.fitCells))
	return max(bits.Len64(short)-1, bits.Len64(long))
}

// frameFor chooses a fit's cells on a level: the latest, unless the leaders moved far
// more in some earlier ones.
func (r *round) frameFor(level int, ticks kernel.Span, leaders []int) frame {
	all := cellsIn(ticks, level)
	all.From = max(all.From, r.cells(level).To-r.depth(level))
	if all.Len() <= r.fitCells {
		return frame{level, all}
	}
	var options []kernel.Span
	for to := all.To; to-r.fitCells/2 > all.From; to -= r.fitCells / 2 {
		from := max(all.From, to-r.fitCells)
		options = append(options, kernel.Span{From: from, To: from + r.fitCells})
	}
	shares := make([]float64, len(options))
	for _, leader := range leaders {
		moved, most := make([]float64, len(options)), math.SmallestNonzeroFloat64
		for i, cells := range options {
			_, held := r.held(leader, level, cells)
			moved[i] = movement(held)
			most = max(most, moved[i])
		}
		for i := range shares {
			shares[i] += moved[i] / most
		}
	}
	enough := slices.Max(shares) / 2
	return frame{level, options[max(0, slices.IndexFunc(shares, func(share float64) bool { return share >= enough }))]}
}

// movement is the sum of the squared changes over eight cells, which a step that is
// averaged or a little noise hardly alters.
func movement(cells []float64) (sum float64) {
	const step = 8
	for i := step; i < len(cells); i += step {
		if change := cells[i] - cells[i-step]; !math.IsNaN(change) {
			sum += change * change
		}
	}
	return sum
}
