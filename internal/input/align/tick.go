package align

import (
	"math"
	"slices"
	"strconv"

	"github.com/lagtop/lagtop/internal/sample"
)

// tickSamples is how much of a stream's start the tick is chosen from.
const tickSamples = 1 << 14

// interval returns the time between samples of the stream's fastest channel,
// on its own clock, or 0 if no channel has two.
func (s *stream) interval() float64 {
	if s.Rate > 0 {
		return 1 / s.Rate
	}
	q := &s.Queue
	return tickFor(q, prefix(q.Rows[q.Placed:q.Spread], tickSamples), s.Clock)
}

// tickFor is the rule that chooses a tick for some rows of a queue.
func tickFor(q *queue, rows []row, clock sample.Clock) float64 {
	var times byChannel[[]float64]
	most := 0
	for _, r := range rows {
		for i := r.From; i < r.To && !r.Lost; i++ {
			if list := times.at(q.Channels[i]); known(q.Values[i]) && (len(*list) == 0 || r.Time > (*list)[len(*list)-1]) {
				*list = append(*list, r.Time)
				most = max(most, len(*list))
			}
		}
	}
	// The channel with most samples stands for those that are nearly as fast.
	slices.SortStableFunc(times, func(a, b []float64) int { return len(b) - len(a) })
	if step := edgeStep(times, q, rows); step > 0 {
		return step
	}
	best := 0.0
	for _, list := range times {
		if len(list) < max(2, most/4) {
			break
		}
		if step := typicalStep(list, clock); best == 0 || step < 0.8*best {
			best = step
		}
	}
	return best
}

func sortedSteps(times []float64) []float64 {
	steps := make([]float64, len(times)-1)
	for i := range steps {
		steps[i] = times[i+1] - times[i]
	}
	slices.Sort(steps)
	return steps
}

// typicalStep estimates the period behind rising times, through jitter, missing
// samples and gaps, as the roundest figure that they allow.
func typicalStep(times []float64, clock sample.Clock) float64 {
	steps := sortedSteps(times)
	steps = below(steps, 8*quantile(steps, 0.9))
	unit := quantile(below(steps, 1.5*quantile(steps, 0.1)), 0.5)
	if onLattice(steps, unit) {
		// A step near halfway between two multiples cannot be counted either way.
		steps = slices.DeleteFunc(steps, func(step float64) bool { return math.Abs(step/unit-math.Round(step/unit)) > 0.4 })
	} else {
		unit = 0
		steps = below(steps, max(4*quantile(steps, 0.5), 2*quantile(steps, 0.9)))
	}
	periods := func(step float64) float64 {
		if unit == 0 {
			return 1
		}
		return math.Round(step / unit)
	}
	var span, count, scatter float64
	for _, step := range steps {
		span += step
		count += periods(step)
	}
	mean := span / count
	for _, step := range steps {
		scatter += math.Pow(step/mean-periods(step), 2)
	}
	jitter := mean * math.Sqrt(scatter/float64(len(steps)))
	// Jitter cancels along an unbroken stretch, all but at its ends.
	stretches := math.Sqrt(float64(len(times) - len(steps)))
	grain := 0x1p-51 * max(math.Abs(times[0]), math.Abs(times[len(times)-1]))
	doubt := (3*jitter + grain) * stretches / count
	if doubt += 1e-12 * mean; jitter <= grain+1e-9*mean {
		return roundest(mean, min(doubt, mean/20))
	}
	if months := math.Round(mean / sample.Month); clock == sample.Calendar && math.Abs(mean-months*sample.Month) < 1.5*day && months > 0 {
		return months * sample.Month
	}
	// A clock that wanders at all is likely to be aiming at a plain figure.
	if plain := toDigits(mean, 1, max(doubt, mean/400)); plain > 0 && doubt < mean/20 {
		return plain
	}
	return roundest(mean, min(doubt, mean/20))
}

// below returns the start of a sorted list, up to limit.
func below(sorted []float64, limit float64) []float64 {
	n, _ := slices.BinarySearch(sorted, math.Nextafter(limit, math.Inf(1)))
	return sorted[:n]
}

// onLattice reports whether nearly all steps are small multiples of unit.
func onLattice(steps []float64, unit float64) bool {
	var fits int
	var total float64
	for _, step := range steps {
		n := math.Round(step / unit)
		if total += n; n >= 1 && math.Abs(step/unit-n) <= 0.2 {
			fits++
		}
	}
	return 10*fits >= 9*len(steps) && total <= 4*float64(len(steps))
}

// roundest returns the figure with fewest digits within doubt of seconds.
func roundest(seconds, doubt float64) float64 {
	for digits := 1; digits <= 15; digits++ {
		if figure := toDigits(seconds, digits, doubt); figure > 0 {
			return figure
		}
	}
	return seconds
}

// toDigits rounds a time to so many digits of days, hours, minutes, seconds or
// hertz, whichever lies nearest. It returns 0 if that is not within doubt.
func toDigits(seconds float64, digits int, doubt float64) float64 {
	round := func(x float64) float64 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
		return x
	}
	best := round(seconds)
	consider := func(figure float64) {
		if math.Abs(figure-seconds) < math.Abs(best-seconds) && math.Abs(figure-best) > 1e-12*best {
			best = figure
		}
	}
	if seconds < 1 {
		consider(1 / round(1/seconds))
	}
	for _, unit := range []float64{60, hour, day} {
		if seconds > 0.9*unit {
			consider(unit * round(seconds/unit))
		}
	}
	if math.Abs(best-seconds) > doubt {
		return 0
	}
	return best
}
