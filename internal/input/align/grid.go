package align

import (
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

// Ticks receives a grid's output.
type Ticks interface {
	// Append takes columns[channel] of equal length, with NaN for a missing
	// value. They are reused after the call, and may grow in number.
	Append(columns [][]float64)
	// Skip passes over n ticks in which no channel has a value.
	Skip(n int64)
}

const (
	// gridWidth is the ticks held for a channel: room to bridge, and a block to
	// pass on. It is no power of two, which would crowd the columns in the cache.
	gridWidth = maxBridge + 1032
	// Of more than manyChannels, only narrowWidth are held until a slow one needs more.
	manyChannels, narrowWidth = 1024, 264
	// skipTicks is the shortest gap that is skipped rather than written out.
	skipTicks = 64
	// maxHold is how many ticks a held value outlasts the last row of all.
	maxHold = 1 << 16
	// maxTick keeps tick numbers exact in a float64.
	maxTick = 1 << 52
)

// Grid resamples rows in time order onto evenly spaced ticks. It averages a
// channel faster than the tick and interpolates a slower one.
type Grid struct {
	origin, step float64
	out          Ticks
	state        gridState
	// cells[channel][i] is tick start+i.
	cells [][]float64
	start int64
	width int64

	// Scratch space.
	columns [][]float64
	block   block
	visited []uint64
	visit   uint64
}

type gridState struct {
	Lanes []lane
	// Ticks before Sent have been passed on, no row can land before Open, and
	// none has at or after Top.
	Sent, Open, Top int64
	// The latest row's time and tick.
	Time float64
	Tick int64
}

// NewGrid returns a grid whose tick 0 is at base.Origin.
func NewGrid(base sample.Timebase, out Ticks) *Grid {
	return &Grid{origin: base.Origin, step: base.Step, out: out, width: gridWidth, state: gridState{Time: math.Inf(-1)}}
}

func (g *Grid) addColumn() []float64 {
	if len(g.cells) == manyChannels && g.state.Top-g.state.Sent < narrowWidth {
		g.slide()
		g.resize(narrowWidth)
	}
	cells := make([]float64, g.width)
	erase(cells)
	g.cells, g.visited = append(g.cells, cells), append(g.visited, 0)
	return cells
}

func (g *Grid) resize(width int64) {
	for i, old := range g.cells {
		g.cells[i] = make([]float64, width)
		erase(g.cells[i][copy(g.cells[i], old):])
	}
	g.width = width
}

func erase(cells []float64) {
	if len(cells) == 0 {
		return
	}
	cells[0] = math.NaN()
	for done := 1; done < len(cells); done *= 2 {
		copy(cells[done:], cells[:done])
	}
}

// Add takes rows in time order and passes on every tick that is final. It
// ignores a row with no time or one before tick 0.
func (g *Grid) Add(b *sample.Batch, channels []sample.Channel) {
	s := &g.state
	for _, c := range channels[min(len(s.Lanes), len(channels)):] {
		s.Lanes = append(s.Lanes, lane{Wraps: c.Wraps, Held: c.Held})
		g.addColumn()
	}
	for i := range channels {
		s.Lanes[i].Shifted = channels[i].Shifted && !channels[i].Held
	}
	opened, end := s.Open, int32(0)
	for i := range b.Rows {
		r, from := &b.Rows[i], end
		end = r.End
		ids := b.Channels[from:end]
		if r.Break || !g.block.takes(ids, from) {
			g.writeBlock(b.Values)
		}
		if r.Break {
			g.cut()
		}
		position := (r.Time - g.origin) / g.step
		placed := r.Time >= s.Time && position >= -0.5 && position < maxTick
		if !placed || int64(position+nudge) < s.Sent || len(ids) == 0 {
			continue
		}
		// Rows of one moment share a tick, whatever their own beats say.
		if r.Time != s.Time {
			s.Time, s.Tick = r.Time, s.Lanes[ids[0]].Beat.next(position)
			if s.Tick >= g.start+g.width || s.Tick >= s.Top+skipTicks {
				g.writeBlock(b.Values)
				g.makeRoom(position)
			}
			s.Open, s.Top = int64(position+nudge), max(s.Top, s.Tick+1)
		}
		g.block.add(ids, from, s.Tick, position)
	}
	g.writeBlock(b.Values)
	if s.Open > opened {
		g.send(g.final(s.Open))
	}
}

// write puts a sample in its tick, and fills the ticks since the last if it may.
func (g *Grid) write(id int32, tick int64, position, value float64) {
	if !known(value) {
		return
	}
	l, cells := &g.state.Lanes[id], g.cells[id]
	if l.Wraps > 0 {
		value = l.unwrap(value)
	}
	if step := position - l.Position; l.Shifted && l.Joined && step > 0.7 && (step <= shiftedReach || step <= l.reach()) {
		g.interpolate(l, cells, tick, position, value)
	} else if l.Count > 0 && tick <= l.Tick {
		l.Count++
		cell := &cells[l.Tick-g.start]
		*cell = mix(*cell, value, 1/l.Count)
	} else {
		switch {
		case !l.Joined || tick == l.Tick+1:
		case l.Held:
			g.hold(l, cells, tick)
		case position-l.Position <= l.reach():
			l.bridge(cells[l.Tick+1-g.start:tick-g.start], position, value)
		}
		cells[tick-g.start] = value
		l.Tick, l.Count = tick, 1
	}
	if !l.Joined {
		l.Position, l.Joined = position, true
	}
	l.moveTo(position)
	l.Value, l.Reach = value, -1
}

// hold repeats a channel's value up to the given tick.
func (g *Grid) hold(l *lane, cells []float64, until int64) {
	for tick := max(l.Tick+1, g.state.Sent); tick < until; tick++ {
		cells[tick-g.start] = l.Value
	}
}

// cut stops every channel from being carried across lost data.
func (g *Grid) cut() {
	for i := range g.state.Lanes {
		l := &g.state.Lanes[i]
		if l.Held && l.Joined {
			g.hold(l, g.cells[i], g.state.Top)
		}
		l.Joined = false
	}
}

// final returns the first tick that could still change, given that no row can
// land before open.
func (g *Grid) final(open int64) int64 {
	final := open
	for i := range g.state.Lanes {
		l := &g.state.Lanes[i]
		if l.Tick+1 < final && l.Joined && !l.Held && float64(open)-nudge-l.Position <= l.reach() {
			final = l.Tick + 1
		}
	}
	return final
}

// makeRoom passes on what it can before a row that lies beyond the cells or
// after a gap.
func (g *Grid) makeRoom(position float64) {
	s := &g.state
	open := int64(position + nudge)
	final := g.final(open)
	written := final
	if final >= s.Top+skipTicks-1 {
		written = s.Top
		for i := range s.Lanes {
			if s.Lanes[i].Held && s.Lanes[i].Joined {
				written = min(final, s.Top+maxHold)
			}
		}
	}
	for s.Sent < written {
		if written > g.start+g.width {
			g.send(g.start + g.width)
			g.slide()
		} else {
			g.send(written)
		}
	}
	if written < final {
		g.slide()
		g.out.Skip(final - written)
		s.Sent, g.start = final, final
		g.cut()
	}
	if s.Tick >= g.start+g.width {
		if g.slide(); s.Tick >= g.start+g.width*3/4 && g.width < gridWidth {
			g.resize(gridWidth)
		}
	}
}

// slide moves the ticks not yet passed on to the front of the cells.
func (g *Grid) slide() {
	from, to := g.state.Sent-g.start, max(g.state.Top, g.state.Sent)-g.start
	for _, cells := range g.cells {
		erase(cells[copy(cells, cells[from:to]):to])
	}
	g.start = g.state.Sent
}

// send passes on the ticks before until.
func (g *Grid) send(until int64) {
	s := &g.state
	if until <= s.Sent {
		return
	}
	g.columns = g.columns[:0]
	for i, cells := range g.cells {
		if l := &s.Lanes[i]; l.Held && l.Joined {
			g.hold(l, cells, until)
		}
		g.columns = append(g.columns, cells[s.Sent-g.start:until-g.start])
	}
	g.out.Append(g.columns)
	s.Sent = until
}

// Flush passes on all remaining ticks at the end of input.
func (g *Grid) Flush() {
	g.send(g.state.Top)
	g.cut()
}
