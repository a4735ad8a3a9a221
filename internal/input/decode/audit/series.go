package audit

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// series is a channel's values. The sample leaps through a file, so only those of
// one stretch follow one another.
type series struct {
	name               string
	title              vocab.Title
	values, times      []float64
	records, stretches []int
}

func (s *Sample) series() (all []*series) {
	for _, name := range s.Channels {
		all = append(all, &series{name: name, title: vocab.TitleOf(vocab.Leaf(name))})
	}
	stretch := 0
	for i, r := range s.Records {
		const blanks = 4
		if last := s.Records[max(0, i-1)].Line; r.Line.Number == 0 || r.Line.Number > last.Number+last.Count()+blanks {
			stretch++
		}
		for j, channel := range r.Channels {
			if c := all[channel]; !math.IsNaN(r.Values[j]) {
				c.values, c.times = append(c.values, r.Values[j]), append(c.times, r.Time)
				c.records, c.stretches = append(c.records, i), append(c.stretches, stretch)
			}
		}
	}
	return slices.DeleteFunc(all, func(c *series) bool { return len(c.values) < least })
}

// steps returns the changes in a column of the series over so many rows.
func (c *series) steps(column []float64, rows int) (steps []float64) {
	for i := rows; i < len(column); i++ {
		if c.stretches[i] == c.stretches[i-rows] {
			steps = append(steps, column[i]-column[i-rows])
		}
	}
	return steps
}

// travel is how far the values move, on average, in so many rows.
func (c *series) travel(rows int) float64 { return c.distance(c, rows) }

// inStepWith reports whether two series are in the same records, but for a last that may be short.
func (c *series) inStepWith(other *series) bool {
	return slices.Equal(c.records, other.records) || slices.Equal(c.records[:len(c.records)-1], other.records)
}

// distance is how far the values are, on average, from those of a series in the same records, so many rows before.
func (c *series) distance(other *series, rows int) float64 {
	sum, n := 0.0, 0.0
	for i := rows; i < min(len(c.values), len(other.values)); i++ {
		if c.stretches[i] == c.stretches[i-rows] {
			sum, n = sum+math.Abs(c.values[i]-other.values[i-rows]), n+1
		}
	}
	return sum / n
}

// spread is how far apart values are that are picked as if at random.
func (c *series) spread() (mean float64) {
	for i, v := range c.values {
		mean += math.Abs(v-c.values[i*i%len(c.values)]) / float64(len(c.values))
	}
	return mean
}

func (c *series) whole() bool {
	return !slices.ContainsFunc(c.values, func(v float64) bool { return v != math.Trunc(v) })
}

// share is NaN for no items, and so passes no test.
func share[T any](items []T, holds func(T) bool) float64 {
	n := 0
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return float64(n) / float64(len(items))
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// near is the share of values that are within a fraction of a size.
func near(values []float64, size, fraction float64) float64 {
	return share(values, func(v float64) bool { return math.Abs(v-size) <= fraction*math.Abs(size) })
}

func distinct[T float64 | string](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func positive(v float64) bool { return v > 0 }
func negative(v float64) bool { return v < 0 }

// way is -1 if the newest values come first, and otherwise 1.
func (c *series) way() float64 {
	steps := c.steps(c.times, 1)
	if share(steps, negative) > share(steps, positive) {
		return -1
	}
	return 1
}

// coarse reports whether many values share their time with the last.
func (c *series) coarse() bool { return near(c.steps(c.times, 1), 0, 0) > 0.2 }

// alternatesWith reports whether two series take turns, value for value, as far as the first goes.
func (c *series) alternatesWith(other *series) bool {
	for i := range least - 1 {
		if c.records[i] > other.records[i] || other.records[i] > c.records[i+1] {
			return false
		}
	}
	return true
}
