// Package bank runs the source half of the Dual Kalman Filter on every
// channel, and sums up what it saves there or on a real link.
package bank

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/sample"
)

// Config holds the DKF flags. A name in Deltas or Groups matches a channel's
// full name, or its end after a "/".
type Config struct {
	// Model is one of Models, and "" for auto.
	Model string
	// Delta is for the channels that Deltas leaves out, and 0 to estimate each one's.
	Delta float64
	// Deltas may hold 0, for a channel that must be exact.
	Deltas map[string]float64
	Period sample.Length
	Smooth float64
	Groups [][]string
	// Delay is the samples for which an update may wait.
	Delay int
	// Heartbeat is the silence allowed, in seconds, or 0 to follow the readings' pace.
	Heartbeat float64
	// Gauged has a rehearsal count packets and bytes, as it does with any Delay.
	Gauged bool
}

// Models lists the models by name, the default first.
func Models() []string {
	var names []string
	for model := range dkf.Sinusoidal + 1 {
		names = append(names, model.String())
	}
	return names
}

func (c Config) model() dkf.Model { return dkf.Model(max(0, slices.Index(Models(), c.Model))) }

func isSize(v float64) bool { return v >= 0 && v <= math.MaxFloat64 }

// Validate reports a flag whose value cannot work.
func (c Config) Validate() error {
	model := c.model()
	switch {
	case c.Model != "" && c.Model != model.String():
		return fmt.Errorf("--model %q is unknown: choose from %s", c.Model, strings.Join(Models(), ", "))
	case !isSize(c.Delta):
		return fmt.Errorf("--delta %v cannot be a bound: give a number above 0, in the channel's own unit", c.Delta)
	case !isSize(c.Smooth):
		return fmt.Errorf("--smooth %v cannot be a variance: give a small number above 0, such as 1e-5", c.Smooth)
	case c.Delay < 0 || c.Delay > MaxDelay:
		return fmt.Errorf("--delay %d is out of range: give a count of samples from 0 to %d", c.Delay, MaxDelay)
	case c.Heartbeat != 0 && !(c.Heartbeat >= 0.1 && isSize(c.Heartbeat)):
		return fmt.Errorf("--heartbeat %vs is too short: frames are at least 100ms apart", c.Heartbeat)
	case model == dkf.Sinusoidal && c.Period.IsZero():
		return errors.New("--model sinusoidal needs --period, such as --period 24h; --model auto finds a period itself")
	case model != dkf.Sinusoidal && model != dkf.Auto && !c.Period.IsZero():
		return fmt.Errorf("--model %s has no use for --period: choose sinusoidal or auto", model)
	}
	if c.Period.Ticks != 0 {
		if _, err := c.period(sample.Timebase{}); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Deltas)) {
		if !isSize(c.Deltas[name]) {
			return fmt.Errorf("--delta %v for %q cannot be a bound: give a number that is not negative", c.Deltas[name], name)
		}
	}
	grouped := map[string]bool{}
	for _, group := range c.Groups {
		if len(group) < 2 || slices.Contains(group, "") {
			return errors.New("--group needs two or more channel names, such as --group x,y")
		}
		for _, name := range group {
			if grouped[name] {
				return fmt.Errorf("--group names %q twice: a channel can be in one group only", name)
			}
			grouped[name] = true
		}
	}
	return nil
}

// period returns Period in samples, taking a channel to have one a tick.
func (c Config) period(base sample.Timebase) (float64, error) {
	period := float64(c.Period.Ticks)
	switch {
	case c.Period.IsZero():
		return 0, nil
	case c.Period.Seconds > 0 && base.Seconds <= 0:
		return 0, fmt.Errorf("--period %v is a time, but the input has no clock: give it in ticks, or add --rate", c.Period)
	case c.Period.Seconds > 0:
		period = c.Period.Seconds / base.Seconds
	}
	if !(period > 2 && isSize(period)) {
		return 0, fmt.Errorf("--period %v is too short to follow: it must be more than 2 ticks", c.Period)
	}
	if c.model() == dkf.Auto && math.Round(period) > dkf.MaxPeriod {
		return 0, fmt.Errorf("--period %v is over the %d ticks that auto can learn: use --model sinusoidal", c.Period, dkf.MaxPeriod)
	}
	return period, nil
}

func matches(channel, name string) bool {
	return channel == name || strings.HasSuffix(channel, "/"+name)
}

// DeltaOf returns the δ given for a channel, by the fullest name that matches.
func (c Config) DeltaOf(channel string) (delta float64, given bool) {
	for name, more := channel, true; more; _, name, more = strings.Cut(name, "/") {
		if delta, ok := c.Deltas[name]; ok {
			return delta, true
		}
	}
	return c.Delta, c.Delta > 0
}

// groupOf returns the index in Groups of a channel's group, or -1.
func (c Config) groupOf(channel string) int {
	return slices.IndexFunc(c.Groups, func(group []string) bool {
		return slices.ContainsFunc(group, func(name string) bool { return matches(channel, name) })
	})
}

// Unmatched returns the names in Deltas and Groups that match no channel.
func (c Config) Unmatched(channels []sample.Channel) []string {
	names := slices.AppendSeq(slices.Concat(c.Groups...), maps.Keys(c.Deltas))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.ContainsFunc(channels, func(ch sample.Channel) bool { return matches(ch.Name, name) })
	})
}
