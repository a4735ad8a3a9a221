package offset

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/spool"
	"github.com/lagtop/lagtop/internal/sample"
)

// A channel's pace is judged from its first paceSamples intervals, and an interval
// of over gapPaces times its longer ones is a gap.
const paceSamples, gapPaces = 4096, 2.5

// Log is the samples of sources that share a clock.
type Log struct {
	file   *spool.File
	traces []*trace
	clock  sample.Clock
	// first and last are the times of the rows. Traces count from first, which spares their digits.
	first, last float64
	started     bool
}

// NewLog returns an empty log that keeps its samples in a file.
func NewLog(file *spool.File) *Log { return &Log{file: file} }

// Add takes rows in time order.
func (l *Log) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	l.clock = base.Clock
	for _, c := range channels[len(l.traces):] {
		l.traces = append(l.traces, &trace{Channel: c, series: l.file.NewSeries()})
	}
	for i, row := range b.Rows {
		if math.IsNaN(row.Time) {
			continue
		} else if l.last = row.Time; !l.started {
			l.first, l.started = row.Time, true
		}
		for at := b.Start(i); at < row.End; at++ {
			l.traces[b.Channels[at]].add(row.Time-l.first, b.Values[at])
		}
	}
	return l.file.Err()
}

// Counted reports whether the rows have numbers in place of times.
func (l *Log) Counted() bool { return l.clock == sample.NoClock }

func (l *Log) length() float64 { return l.last - l.first }

// lively returns the channels that could show a shift.
func (l *Log) lively() []*trace {
	var all []*trace
	for _, t := range l.traces {
		if t.moves && len(t.intervals) >= 8 {
			t.settle()
			all = append(all, t)
		}
	}
	return all
}

// trace is one channel.
type trace struct {
	sample.Channel
	series *spool.Series
	// latest is the last sample. Values count from the first one's, which is zero.
	latest    spool.Point
	zero      float64
	started   bool
	moves     bool
	intervals []float64
	// stored is the value before the latest, and stride the usual size of a change.
	stored, stride float64
	// pace is the usual time between samples, and reach the longest that is no gap.
	pace, reach float64
}

func (t *trace) add(time, value float64) {
	if math.IsNaN(value) || t.started && time <= t.latest.Time {
		return
	} else if !t.started {
		t.zero = value
	}
	if value -= t.zero; t.Wraps > 0 {
		value += t.Wraps * math.Round((t.latest.Value-value)/t.Wraps)
	}
	if t.started && len(t.intervals) < paceSamples {
		t.intervals = append(t.intervals, time-t.latest.Time)
	}
	if t.started {
		t.store(value)
	}
	t.latest, t.started, t.moves = spool.Point{Time: time, Value: value}, true, t.moves || value != 0
}

// store keeps the latest sample, once the next value is known. A lone wild one is drawn
// in, and not dropped: averages would spread it, and yet it may be a flash that both saw.
func (t *trace) store(next float64) {
	const wild, memory = 10, 64
	p, low, high := t.latest, min(t.stored, next), max(t.stored, next)
	if reach := wild * t.stride; reach > 0 && len(t.intervals) > 8 {
		p.Value = max(low-reach, min(high+reach, p.Value))
	}
	step := min(math.Abs(p.Value-t.stored), high-low)
	t.stored, t.stride = p.Value, t.stride+(step-t.stride)/float64(min(len(t.intervals), memory))
	t.series.Add(p)
}

// settle ends the trace, the first time that it is called.
func (t *trace) settle() {
	if t.pace > 0 {
		return
	}
	t.series.Add(t.latest)
	slices.Sort(t.intervals)
	n := len(t.intervals)
	if t.pace, t.reach = t.intervals[n/2], gapPaces*t.intervals[n*9/10]; t.Held {
		t.pace, t.reach = t.intervals[n/10]/4, math.Inf(1)
	}
}

// means returns the channel's mean over n cells from start on. It runs straight from sample
// to sample, so the means move smoothly with start. A cell that is mostly gap is NaN.
func (t *trace) means(start, cell float64, n int) []float64 {
	sums, shares := make([]float64, n), make([]float64, n)
	before, perCell := spool.Point{Time: math.NaN()}, 1/cell
	for p := range t.series.From(start) {
		from, to := (before.Time-start)*perCell, (p.Time-start)*perCell
		if p.Time-before.Time <= t.reach && to > from {
			slope := (p.Value - before.Value) / (to - from)
			if t.Held {
				slope = 0
			}
			for i, at := int(min(max(from, 0), float64(n))), max(from, 0); at < to && i < n; i++ {
				end := min(to, float64(i+1))
				sums[i] += (end - at) * (before.Value + slope*((at+end)/2-from))
				shares[i] += end - at
				at = end
			}
		}
		if before = p; to >= float64(n) {
			break
		}
	}
	// Part of a narrow cell is at another time than the whole; of a wide one, hardly.
	least := 0.999
	if cell > 8*t.pace {
		least = 0.5
	}
	for i, share := range shares {
		if sums[i] /= share; share < least {
			sums[i] = math.NaN()
		}
	}
	return sums
}

// next returns the time of the channel's first sample at or after a time, or +Inf.
func (t *trace) next(time float64) float64 {
	for p := range t.series.From(time) {
		if p.Time >= time {
			return p.Time
		}
	}
	return math.Inf(1)
}
