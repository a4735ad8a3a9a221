package align

import (
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// Time is cut into bins of binTicks. A bin is crowded if one channel
	// has crowding samples to the tick in it.
	binTicks = 4
	crowding = 2.5
	// Faster data is sustained once it has scored sustainedBins. A crowded
	// bin scores one, and a lull costs lullCost, so that bursts never add up.
	sustainedBins = 8
	lullCost      = 4
	// It is substantial with leastFastRows, and a share of all earlier rows. A
	// run that has no end must not take longer the older it is, so there
	// enoughFastRows always do.
	leastFastRows  = 512
	fastShare      = 0.25
	enoughFastRows = 1 << 14
	// floodSeconds is how long a backlog may pour in where arrivals are the clock.
	floodSeconds = 30
)

// haste notices that rows have come to be much faster than the tick.
type haste struct {
	// The current bin: its number from 1, its first row's time, its end, and
	// the rows of its busiest channel.
	Bin        int64
	First, End float64
	Busiest    float64
	Counts     byChannel[binCount]
	CountsFrom int32

	// The stretch of crowded bins, if Score is above 0. Rows and Earlier
	// count the busiest channel's rows within it and before it.
	Score         int
	Since         float64
	Rows, Earlier float64
	// Probe holds rows from its second half, when a new rate has steadied.
	Probe   queue
	Probing bool

	// Step is the finer tick in the timeline's unit, once one is found.
	Step float64
}

type binCount struct {
	Bin        int64
	Time, Rows float64
}

// pacing is what haste is told of the timeline.
type pacing struct {
	base sample.Timebase
	// flood is the longest that rows can seem fast and not be, in the timeline's unit.
	flood   float64
	endless bool
}

// observe takes the rows of a batch from the given one on.
func (h *haste) observe(b *sample.Batch, from int, p *pacing) {
	end := b.Start(from)
	for i := from; i < len(b.Rows); i++ {
		r, start := &b.Rows[i], end
		end = r.End
		// A row counts for its first channel with a value, as the others may be sparse.
		first := start
		for first < end && !known(b.Values[first]) {
			first++
		}
		if first == end || !known(r.Time) {
			continue
		}
		if r.Time >= h.End || h.Bin == 0 {
			if h.nextBin(r, p); h.Step > 0 {
				return
			}
		}
		if c := h.Counts.from(&h.CountsFrom, b.Channels[first]); c.Bin != h.Bin {
			*c = binCount{h.Bin, r.Time, 1}
		} else if r.Time > c.Time {
			if c.Time, c.Rows = r.Time, c.Rows+1; c.Rows > h.Busiest {
				h.Busiest = c.Rows
			}
		}
		if q := &h.Probe; h.Probing && len(q.Values) < tickSamples {
			n := int32(len(q.Values))
			q.Rows = append(q.Rows, row{Time: r.Time, From: n, To: n + end - start})
			q.Channels, q.Values = append(q.Channels, b.Channels[start:end]...), append(q.Values, b.Values[start:end]...)
		}
	}
}

// nextBin scores the bin that has ended, and starts one at a row.
func (h *haste) nextBin(r *sample.Row, p *pacing) {
	width := binTicks * p.base.Step
	crowded := h.Busiest >= crowding*binTicks
	switch {
	case crowded && h.Score == 0:
		h.Score, h.Since, h.Rows = 1, h.First, h.Busiest
	case crowded:
		h.Score, h.Rows = min(h.Score+1, 2*sustainedBins), h.Rows+h.Busiest
		h.weigh(p, known(r.Arrival))
	default:
		h.Earlier += h.Busiest
	}
	if h.Score > 0 && h.Step == 0 && (!crowded || r.Time >= h.End+width) {
		if h.Score -= lullCost; h.Score <= 0 {
			h.dismiss()
		}
	}
	h.Bin, h.First, h.End, h.Busiest = h.Bin+1, r.Time, r.Time+width, 1
}

// weigh asks the tick's own rule about a stretch that is sustained and substantial.
func (h *haste) weigh(p *pacing, arriving bool) {
	needed := fastShare * h.Earlier
	if p.endless && arriving {
		needed = min(needed, enoughFastRows)
	}
	proof := min(float64(h.Score)/sustainedBins, h.Rows/max(needed, leastFastRows))
	if p.flood > 0 {
		proof = min(proof, (h.End-h.Since)/p.flood)
	}
	if h.Probing = h.Probing || proof >= 0.5; proof < 1 || len(h.Probe.Rows) == 0 {
		return
	}
	if step := tickFor(&h.Probe, h.Probe.Rows, p.base.Clock); step > 0 && crowding*step <= p.base.Step {
		h.Step, h.Probe, h.Counts = step, queue{}, nil
	} else {
		h.dismiss()
	}
}

func (h *haste) dismiss() {
	h.Score, h.Rows, h.Earlier, h.Probe, h.Probing = 0, 0, h.Earlier+h.Rows, queue{}, false
}

// FinerTick reports whether the rows drained so far have proved a tick that was
// chosen automatically much too coarse. It returns the tick that the faster rows
// call for, and the time of a row within a few old ticks of where they began.
// The first answer stands, however the rows were batched; the timeline itself
// keeps its tick.
func (t *Timeline) FinerTick() (seconds, since float64, ok bool) {
	h, base := &t.state.Haste, t.state.Base
	switch {
	case h.Step == 0:
		return 0, 0, false
	case base.Clock == sample.NoClock:
		seconds = h.Step * base.Seconds
		return roundest(seconds, seconds/200), h.Since, true
	}
	return h.Step, h.Since, true
}

// watchHaste shows haste the rows just drained.
func (t *Timeline) watchHaste(dst *sample.Batch, from int) {
	s := &t.state
	// Where a row is a tick, none can be faster.
	if t.config.Tick == 0 && s.Haste.Step == 0 && (s.Base.Clock != sample.NoClock || s.Line.Scale > 0) {
		endless := slices.ContainsFunc(s.Streams, func(s *stream) bool { return s.traits().current() })
		s.Haste.observe(dst, from, &pacing{s.Base, floodSeconds * s.Line.Scale, endless})
	}
}
