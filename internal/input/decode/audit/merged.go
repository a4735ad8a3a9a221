package audit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
)

// repeatedTimes tells of a channel whose times are gone through again.
func (a seriesChecks) repeatedTimes() string {
	const summerTime = 3600
	const sameTimes = "%s goes through the same times more than once, and is read as one series; if there are several, make what names them a key or a block with --layout"
	for _, c := range a.channels {
		way := c.way()
		if a.Layout.Clock.Kind != layout.Calendar && a.Whole && a.Layout.Notes == nil && way > 0 && c.runsAgain() {
			return fmt.Sprintf(sameTimes, quote(c.name))
		}
		for from, i := 0, 1; i+least/2 < len(c.times) && a.Layout.Clock.Kind == layout.Calendar && a.Layout.Notes == nil; i++ {
			back, again := way*(c.times[i-1]-c.times[i]), c.times[i+least/2]
			if !(back > 0) {
				continue
			} else if math.Abs(back-summerTime/2) > summerTime/2 || back > 0.9*math.Abs(c.times[i-1]-c.times[from]) {
				if i-from >= least && (again-c.times[from])*(again-c.times[i-1]) < 0 {
					return fmt.Sprintf(sameTimes, quote(c.name))
				}
			}
			from = i
		}
	}
	return ""
}

// runsAgain reports whether the clock starts again, and last runs as far as it did at first. After a reboot it would only by chance.
func (c *series) runsAgain() bool {
	first, last := c.times[0], c.times[len(c.times)-1]
	for i, end := range c.times[:len(c.times)-1] {
		if c.times[i+1] < (first+end)/2 && i >= least {
			return math.Abs(last-end) < (end-first)/10
		}
	}
	return false
}

// numberedRuns tells of a channel that changes just when the clock goes back.
func (a seriesChecks) numberedRuns() string {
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
func (a seriesChecks) interleaved() string {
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
func (a seriesChecks) wrapped() string {
	stem := func(c *series) string { return strings.Trim(strings.Map(dropDigit, c.name), ":.[]() ") }
	if months := share(a.Channels, func(name string) bool { return stamp.Month([]byte(name)) > 0 }); months*float64(len(a.Channels)) > 6 {
		return fmt.Sprintf("the channels %s are named as months; if they are one series, it needs a row for each month", a.firstNames())
	}
	var groups [][]*series
	for _, c := range a.channels {
		// The fields of a list's objects take turns.
		if at := slices.IndexFunc(groups[max(0, len(groups)-8):], func(g []*series) bool { return stem(g[0]) == stem(c) }); at >= 0 {
			at += max(0, len(groups)-8)
			groups[at] = append(groups[at], c)
		} else {
			groups = append(groups, []*series{c})
		}
	}
	for _, group := range groups {
		for _, c := range group[:min(4, max(0, len(group)-2))] { // a time may come first
			before, last := group[len(group)-2], group[len(group)-1]
			if !c.inStepWith(last) || !c.inStepWith(before) || len(c.steps(c.values, 1)) < least {
				continue
			}
			// In one series, the next sample is nearer than one a row away, or than the next but one.
			across := c.distance(last, 1)
			smooth := a.Layout.Header == nil && across < c.spread() && across < last.spread() && across*1.25 < c.distance(before, 1) && math.Abs(across/last.distance(before, 0)-1) < 0.2
			if across > 0 && (smooth || across*1.45 < min(c.travel(1), last.travel(1))) {
				return fmt.Sprintf("%s carries on from %s in the row before; if the channels between them are one series, it needs a row for each sample, or flow with --layout", quote(c.name), quote(last.name))
			}
		}
	}
	return ""
}

// mixedLines tells of a name that lines of different kinds give in turn, each with a level or with other channels of its own.
func (a seriesChecks) mixedLines() string {
	if a.Layout.Separator != "" {
		return ""
	}
	kinds := make([]string, len(a.Records))
	for i, r := range a.Records {
		for _, c := range r.Cells[:min(len(r.Cells), 8)] {
			kinds[i] += c.Name + "\x00"
		}
	}
	for _, c := range a.channels[:min(len(a.channels), 64)] {
		last := map[string]int{}
		var own, other float64
		var returns, at int
		for i, record := range c.records {
			if before, known := last[kinds[record]]; known && before < i-1 && c.stretches[before] == c.stretches[i] {
				own, other, returns, at = own+math.Abs(c.values[i]-c.values[before]), other+math.Abs(c.values[i]-c.values[i-1]), returns+1, i
			}
			last[kinds[record]] = i
		}
		if returns >= least && returns*4 > len(c.values) && (2*own < other || a.Prose && a.partsOthers(c, at)) {
			line := func(i int) string { return quote(scan.Trim(a.Records[c.records[i]].Line.Text)) }
			return fmt.Sprintf("%s is read as one series from lines as unlike as %s and %s; if they are two, give patterns or captures with --layout", quote(c.name), line(at-1), line(at))
		}
	}
	return ""
}

// partsOthers reports whether a value and the one before stand among channels of which their lines share none.
func (a *audit) partsOthers(c *series, at int) bool {
	these, those := a.Records[c.records[at]].Channels, a.Records[c.records[at-1]].Channels
	shared := len(slices.DeleteFunc(slices.Clone(these), func(channel int32) bool { return !slices.Contains(those, channel) }))
	return shared < min(len(these), len(those)) && len(distinct(c.values)) > 2 && share(c.steps(c.values, 1), negative) > 0.1 && !slices.ContainsFunc(a.channels, func(other *series) bool {
		return other != c && len(other.values)*4 > len(c.values)*3 && len(other.values) < len(c.values)
	})
}
