package history

import (
	"math"
	"slices"
	"sort"
)

// Column is what one channel did in a slice of time.
type Column struct {
	// Min and Max are of the samples in it, and NaN if it has none.
	Min, Max float64
	// Low and High also cover the line that joins them to their neighbours. They
	// are NaN in a gap.
	Low, High float64
}

// Cover widens the line to a value that is no sample.
func (c *Column) Cover(v float64) { widen(&c.Low, &c.High, v, v) }

// Trace is a channel over a range of time.
type Trace struct {
	Columns []Column
	// Thinned says that the range is narrow enough to miss the samples that are no longer kept.
	Thinned bool
}

// Trace cuts the time from start on into count columns of a width. Its cost
// depends on the columns and the budget, but not on the number of samples.
func (l *Levels) Trace(channel int, start, width float64, count int) Trace {
	nan := math.NaN()
	pen := pen{start: start, width: width, columns: slices.Repeat([]Column{{nan, nan, nan, nan}}, count)}
	trace := Trace{Columns: pen.columns}
	if channel < 0 || channel >= len(l.series) {
		return trace
	}
	strips := l.series[channel].inOrder()
	pen.held = l.series[channel].held
	from := sort.Search(len(strips), func(i int) bool { return strips[i].last().Time >= start })
	for _, s := range strips[max(from-1, 0):] {
		first, last := pen.columnOf(s.points[0].Time), pen.columnOf(s.last().Time)
		if first == last {
			pen.moveTo(s.points[0], s.gapBefore(0))
			pen.sample(first, s.min, s.max)
			pen.at = s.last()
		} else {
			for i, p := range s.points[:s.n] {
				pen.moveTo(p, s.gapBefore(i))
				pen.sample(pen.column, p.Value, p.Value)
			}
			across := (s.last().Time - s.points[0].Time) / width
			trace.Thinned = trace.Thinned || s.thinned && across > stripPoints/4
		}
		if pen.down = !s.gapAfter; last == count {
			return trace
		}
	}
	if pen.held {
		pen.moveTo(Point{l.newest, pen.at.Value}, !pen.down)
	}
	return trace
}

// Around returns a channel's last sample at or before a time, and the next. If
// there is only one of them it is given twice.
func (l *Levels) Around(channel int, t float64) (before, after Point, ok bool) {
	if channel < 0 || channel >= len(l.series) || l.series[channel].open == nil {
		return before, after, false
	}
	strips := l.series[channel].inOrder()
	at := sort.Search(len(strips)-1, func(i int) bool { return strips[i].last().Time > t })
	points := slices.Clone(strips[at].points[:strips[at].n])
	if at > 0 {
		points = slices.Insert(points, 0, strips[at-1].last())
	}
	next := sort.Search(len(points), func(i int) bool { return points[i].Time > t })
	return points[max(next-1, 0)], points[min(next, len(points)-1)], true
}

// pen draws a line through points into columns.
type pen struct {
	columns      []Column
	start, width float64
	held, down   bool
	at           Point
	column       int
}

// columnOf is -1 or the count of columns for a time outside them.
func (p *pen) columnOf(t float64) int {
	return int(max(-1, min(math.Floor((t-p.start)/p.width), float64(len(p.columns)))))
}

func (p *pen) moveTo(to Point, gap bool) {
	column := p.columnOf(to.Time)
	for edge := p.column + 1; edge <= column && p.down && !gap; edge++ {
		value := p.at.Value
		if !p.held {
			share := max(0, min((p.start+float64(edge)*p.width-p.at.Time)/(to.Time-p.at.Time), 1))
			value = max(min(value, to.Value), min((1-share)*value+share*to.Value, max(value, to.Value)))
		}
		p.cover(edge-1, value, value)
		p.cover(edge, value, value)
	}
	p.at, p.column, p.down = to, column, true
}

func (p *pen) cover(column int, low, high float64) {
	if column >= 0 && column < len(p.columns) {
		widen(&p.columns[column].Low, &p.columns[column].High, low, high)
	}
}

func (p *pen) sample(column int, low, high float64) {
	if p.cover(column, low, high); column >= 0 && column < len(p.columns) {
		widen(&p.columns[column].Min, &p.columns[column].Max, low, high)
	}
}

// widen takes bounds that are NaN for none.
func widen(least, greatest *float64, low, high float64) {
	if !(*least <= low) {
		*least = low
	}
	if !(*greatest >= high) {
		*greatest = high
	}
}
