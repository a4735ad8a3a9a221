package audit

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// timer finds a word for time within a longer one.
var timer = regexp.MustCompile(`(?i)time|zeit|dauer|dur[aé]|tijd|julian`)

// counters tells of the channels that count time or rows, and measure nothing.
func (a channelChecks) counters() string {
	var found []string
	for i, c := range a.channels {
		if habit := c.counts(a.clockless && !a.Timed, i == 0, a.Layout.Separator != ""); habit != "" && len(found) < 6 {
			found = append(found, quote(c.name)+" "+habit)
		}
	}
	if list := strings.Join(found, ", and "); found != nil && a.clockless && !a.Timed {
		return "lags are in rows, though the channel " + list + "; name a clock with --time and --time-unit, or give --rate, and leave out a count with --ignore"
	} else if found != nil {
		return "the channel " + list + "; if that is a part of the time, say so with --layout, and if it is no reading, give --ignore"
	}
	return ""
}

// counts says how a channel behaves as a clock or a counter. Where a clock is
// wanted, less will do, most of all in the first channel.
func (c *series) counts(wanted, first, table bool) string {
	steps := c.steps(c.values, 1)
	rises, falls := share(steps, positive), share(steps, negative)
	named := c.title.Bare().Is(" year month day doy yday dayofyear hour minute week subframe ") && c.whole()
	timely := c.title.Has(vocab.TimeWords) && !c.title.Is(" ts tempo ")
	switch {
	case named && (wanted || slices.Min(c.values) < slices.Max(c.values)):
		return "is named as a part of a date"
	case wanted && timely && table && c.title.Only(vocab.TimeWords+vocab.TimeQualifiers+"delta diff remaining left "):
		return "is named as a time"
	case c.countsWithin():
		return "starts again with each step of the clock"
	case len(steps) < least-1 || c.title.Has(" total ") && !timely || min(rises, falls) > 0.35*(rises+falls): // as nearly all readings do
		return ""
	}
	moves := slices.DeleteFunc(slices.Clone(steps), func(step float64) bool { return step == 0 })
	step, restarts := median(moves), c.restarts()
	counter := timely || timer.MatchString(c.name) || c.title.Has(vocab.CounterWords+"cycle lap run segment sweep trial block period loop ")
	exact := near(moves, step, 0.04) > 0.9*max(rises, falls)/(rises+falls)
	oneWay := restarts >= 0 && (exact || min(rises, falls) <= 0.1*(rises+falls))
	switch {
	case restarts > 0 && step > 0 && len(distinct(c.values)) > 2 && oneWay && (rises+falls > 0.9 && (exact || near(moves, step, 0.2) > 0.8) || counter):
		return "rises evenly and starts again"
	case !oneWay || len(distinct(c.values)) < 3:
	case rises+falls > 0.9 && (exact || wanted && (first || near(moves, step, 0.2) > 0.8)) || c.keepsPace(),
		wanted && exact && len(moves) >= least && first, stamp.EpochUnit(c.values[0]) > 0 && c.whole():
		return map[bool]string{true: "rises steadily", false: "falls steadily"}[step > 0]
	case counter && falls == 0 && (timely || timer.MatchString(c.name) || c.whole() && slices.Max(c.values)-slices.Min(c.values) < 2*float64(len(distinct(c.values)))):
		return "only counts up"
	}
	return ""
}

// restarts counts the falls to near the lowest value, and is -1 if there are as many
// other moves against the run. Leaps are left out.
func (c *series) restarts() int {
	low, high := slices.Min(c.values), slices.Max(c.values)
	restarts, rises, falls := 0, 0, 0
	for i := 1; i < len(c.values); i++ {
		switch step, leap := c.values[i]-c.values[i-1], c.stretches[i] != c.stretches[i-1]; {
		case step < -(high-low)/2 && (leap || c.values[i] < low+(high-low)/8):
			restarts++
		case leap:
		case step > 0:
			rises++
		case step < 0:
			falls++
		}
	}
	if min(rises, falls)*20 > rises+falls {
		return -1
	}
	return restarts
}

// countsWithin reports whether the values rise while the time stands still, and fall when it moves on.
func (c *series) countsWithin() bool {
	steps := c.steps(c.values, 1)
	for i, passed := range c.steps(c.times, 1) {
		if passed != 0 {
			steps[i] = -steps[i]
		}
	}
	return c.coarse() && share(steps, positive) > 0.95 && len(distinct(c.values)) <= len(c.values)/4
}

// keepsPace reports whether the values are the row's time again, however uneven that is.
func (c *series) keepsPace() bool {
	rates := c.steps(c.values, 1)
	for i, passed := range c.steps(c.times, 1) {
		rates[i] /= passed
	}
	rate := median(rates)
	return rate != 0 && !math.IsInf(rate, 0) && near(rates, rate, 0.02) > 0.9
}

// repeatedTimes tells of a channel whose times are gone through again.
func (a channelChecks) repeatedTimes() string {
	const summerTime = 3600
	for _, c := range a.channels {
		way := c.way()
		for from, i := 0, 1; i+least/2 < len(c.times) && a.Layout.Clock.Kind == layout.Calendar && a.Layout.Notes == nil; i++ {
			back, again := way*(c.times[i-1]-c.times[i]), c.times[i+least/2]
			if !(back > 0) {
				continue
			} else if math.Abs(back-summerTime/2) > summerTime/2 || back > 0.9*math.Abs(c.times[i-1]-c.times[from]) {
				if i-from >= least && (again-c.times[from])*(again-c.times[i-1]) < 0 {
					return fmt.Sprintf("%s goes through the same times more than once, and is read as one series; if there are several, make what names them a key or a block with --layout", quote(c.name))
				}
			}
			from = i
		}
	}
	return ""
}

// numberedRuns tells of a channel that changes just when the clock goes back.
func (a channelChecks) numberedRuns() string {
	for _, c := range a.channels {
		runs, way := 0, c.way()
		for i := 1; i < len(c.values) && runs >= 0; i++ {
			if changed := c.values[i] != c.values[i-1]; changed != (way*c.times[i] < way*c.times[i-1]) {
				runs = -1
			} else if changed {
				runs++
			}
		}
		if runs > 0 {
			return fmt.Sprintf("the clock starts again whenever %s changes, and the runs are merged end to end; if they are several series, make it a key with --layout", quote(c.name))
		}
	}
	return ""
}

// interleaved tells of a channel that is far closer to its value a few rows ago than
// to any since.
func (a channelChecks) interleaved() string {
	for _, c := range a.channels[:min(len(a.channels), 16)] {
		nearest, shared := c.travel(1), share(c.steps(c.times, 1), func(step float64) bool { return step == 0 })
		for round := 2; round <= 16 && len(c.steps(c.values, round)) >= 3*least; round++ {
			far, times := c.travel(round), 4.0
			if math.Abs(shared*float64(round)-float64(round-1)) < 0.1 { // a round has one stamp
				times = 1.5
			} else if round <= 3 {
				times = 2
			}
			if far > 0 && times*far < nearest && len(distinct(c.values)) > 2*round+4 && c.takesTurns(round) {
				return fmt.Sprintf("%s nearly repeats itself every %d rows; if those are different sensors, they need a column that names them, made a key with --layout", quote(c.name), round)
			}
			nearest = min(nearest, far)
		}
	}
	return ""
}

// takesTurns tells sensors from a fast wave. Either each has a level of its own, and a long
// round is not smooth, or else neighbours are no further apart than values picked at random.
func (c *series) takesTurns(round int) bool {
	steps, levels := c.steps(c.values[:min(len(c.values), 128)], 1), make([]float64, round)
	turns := 0
	for i, step := range steps {
		if levels[i%round] += math.Copysign(float64(round), step) / float64(len(steps)); i > 0 && step*steps[i-1] < 0 {
			turns++
		}
	}
	if slices.Max(levels) > 0.6 {
		return round <= 8 || turns*round > 3*len(steps)
	}
	return round <= 3 && c.travel(1) < 1.2*c.spread()
}

// wrapped tells of numbered channels that are one series, with several samples to a line.
func (a channelChecks) wrapped() string {
	stem := func(c *series) string { return strings.Trim(c.name, "0123456789:.[]() ") }
	if months := share(a.Channels, func(name string) bool { return stamp.Month([]byte(name)) > 0 }); months*float64(len(a.Channels)) > 6 {
		return fmt.Sprintf("the channels %s are named as months; if they are one series, it needs a row for each month", a.firstNames())
	}
	for from, to := 0, 1; from < len(a.channels); from, to = to, to+1 {
		for to < len(a.channels) && stem(a.channels[to]) == stem(a.channels[from]) {
			to++
		}
		for first := from; first < min(from+4, to-2); first++ { // a time may come first
			c, last, across := a.channels[first], a.channels[to-1], 0.0
			if !slices.Equal(c.records, last.records) {
				continue
			}
			for i := 1; i < len(c.values); i++ {
				if c.stretches[i] == c.stretches[i-1] {
					across += math.Abs(c.values[i] - last.values[i-1])
				}
			}
			// Where nothing names or times them, less will do.
			margin := map[bool]float64{true: 1.2, false: 1.45}[a.clockless && a.Layout.Header == nil]
			if n := float64(len(c.steps(c.values, 1))); n >= least && across > 0 && across*margin < n*min(c.travel(1), last.travel(1)) {
				return fmt.Sprintf("%s carries on from %s in the row before; if the channels between them are one series, it needs a row for each sample, or flow with --layout", quote(c.name), quote(last.name))
			}
		}
	}
	return ""
}

// strayEnds tells of a first or last row that is far from all others in every
// channel, as a count, a rate or a row of totals is.
func (a channelChecks) strayEnds() string {
	apart := func(last bool) (found bool) {
		for _, c := range a.channels {
			rest, end := c.values[3:len(c.values)-3], c.values[0]
			if last {
				end = c.values[len(c.values)-1]
			}
			if low, high := slices.Min(rest), slices.Max(rest); high > low {
				if found = math.Abs(end-(low+high)/2) > 3*(high-low); !found {
					return false
				}
			}
		}
		return found
	}
	if a.Layout.Separator != "" && apart(false) {
		return "the first row stands far apart from the rest; if it is no reading, set skip with --layout"
	} else if a.Layout.Separator != "" && a.Whole && a.clockless && apart(true) {
		return "the last row stands far apart from the rest; if it is no reading, leave it out with --until"
	}
	var untimed []Record
	for _, r := range a.Records {
		if len(r.Values) > 0 && math.IsNaN(r.Time) {
			untimed = append(untimed, r)
		}
	}
	if len(untimed) > 0 && len(untimed)*50 < len(a.Records) && a.Layout.Separator != "" {
		return fmt.Sprintf("a few rows such as %s have no time, and are read as samples; if they are none, list them in notes with --layout", quote(untimed[0].Line.Text))
	}
	return ""
}
