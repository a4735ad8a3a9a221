package audit

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// timer finds a word for time within a longer one.
var timer = regexp.MustCompile(`(?i)time|zeit|dauer|dur[aé]|tijd|julian`)

var placeName = regexp.MustCompile(`^col\d+$`)

// counters tells of the channels that count time or rows, and measure nothing.
func (a clockChecks) counters() string {
	var found []string
	remedy := "name a clock with --time and --time-unit"
	for i, c := range a.channels {
		habit := c.counts(a.clockless && !a.Timed, i == 0, a.Layout.Separator != "")
		if cell := a.firstCell(c.name); habit == "" && a.clockless && c.whole() && c.restarts() >= 0 && c.travel(1) > 0 && vocab.SecondsIn(string(number.Read(cell, number.Either).Unit)) > 0 {
			habit = "counts in a unit of time"
		}
		if habit != "" && len(found) < 6 {
			if step := median(c.steps(c.values, 1)); found == nil && step > 0 && placeName.MatchString(c.name) {
				remedy = fmt.Sprintf("if its steps of %.4g are time, give --time %s and a --time-unit such as ms", step, c.name)
			}
			found = append(found, quote(c.name)+" "+habit)
		}
	}
	if list := strings.Join(found, ", and "); found != nil && a.clockless && !a.Timed {
		return "lags are in rows, though the channel " + list + "; " + remedy + ", or give --rate, and leave out a count with --ignore"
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
	const parts = " year month day doy yday dayofyear weekday hour minute week subframe "
	named := (c.title.Bare().Is(parts) || c.title.Has(parts) && !c.title.Has(" per ") && min(rises, falls) <= 0.1*(rises+falls)) && c.whole() || c.title.EndsIn(vocab.DateWords)
	timely := c.title.Has(vocab.TimeWords) && !c.title.Is(" ts tempo ")
	switch {
	case named && (c.title.Bare().Is(parts) || slices.Min(c.values) < slices.Max(c.values)):
		return "is named as a part of a date"
	case len(c.title) == 1 && c.title.Unit() > 0 && c.title.Unit() <= 1 && len(c.name) > 1 && c.name != "us" && c.whole() && slices.Min(c.values) < slices.Max(c.values): // "us" is a processor's user time
		return "is named as a unit of time"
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
		wanted && falls == 0 && rises > 0.9 && c.whole(), wanted && exact && len(moves) >= least && first, stamp.EpochUnit(c.values[0]) > 0 && c.whole():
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
