package link

import (
	"math"
	"slices"
)

const (
	// Unless it is told otherwise, a sender may keep quiet for this many readings,
	// but for no less than a heartbeat and no more than longestQuiet seconds. A
	// receiver holds its other sources back for as long.
	quietReadings, longestQuiet = 10, 10
	// longestPromise is the most seconds that a key frame can state.
	longestPromise = 255
	// spareFrames are the packets that may go beyond one a reading. The last frame makes three.
	spareFrames = 2
	// shortestWait outlasts the pauses within a burst of input.
	shortestWait = 0.25
)

// Pace is how fast readings come. Its fields are exported for checkpoints.
type Pace struct {
	Intervals [16]float64 // a ring
	Rounds    int
	At        float64
	// Seconds is the mean interval, or 0 before the second round. It leaves out
	// the longest, so that one pause is no change of pace.
	Seconds float64
}

func (p *Pace) note(at float64) {
	if p.Rounds > 0 {
		p.Intervals[(p.Rounds-1)%len(p.Intervals)] = max(0, at-p.At)
		latest, sum := p.Intervals[:min(p.Rounds, len(p.Intervals))], 0.0
		for _, interval := range latest {
			sum += interval
		}
		if p.Seconds = sum / float64(len(latest)); len(latest) >= 4 {
			p.Seconds = max(0, sum-slices.Max(latest)) / float64(len(latest)-1)
		}
	}
	p.At = at
	p.Rounds++
}

// cadence decides how long a sender may be silent. A packet costs a sensor far
// more than a byte, so by default the silence follows the pace of the readings,
// and a heartbeat is sent only if an earlier reading has saved a packet for it.
// A sender with none saved stays silent, and is taken to be unreachable.
type cadence struct {
	// given is the silence that the user allows, or 0, and delay the rounds that a row may wait.
	given float64
	delay int
	pace  Pace
	// promised is the longest silence, by the last key frame.
	promised float64
}

// wait is how long the delay lasts at the present pace, if rows stop coming.
func (c *cadence) wait() float64 {
	if c.delay == 0 {
		return 0
	}
	return max(shortestWait, float64(c.delay+1)*c.pace.Seconds)
}

// usualQuiet is never less than the delay, for which the user has agreed to wait.
func (c *cadence) usualQuiet() float64 {
	if c.pace.Rounds < 2 {
		return longestQuiet
	}
	return max(min(max(heartbeat, math.Round(quietReadings*c.pace.Seconds)), longestQuiet), float64(c.delay)*c.pace.Seconds)
}

// quiet is how long suppressed samples may go untold.
func (c *cadence) quiet() float64 {
	if c.given > 0 {
		return c.given
	}
	return max(heartbeat, min(c.usualQuiet(), c.promised-c.wait()))
}

// promise gives the longest silence that will do with a margin on the pace, in
// whole seconds. No row is told of later than that.
func (c *cadence) promise(quiet, margin float64) float64 {
	if c.given > 0 {
		return math.Ceil(c.given)
	}
	return math.Ceil(max(quiet, margin*c.pace.Seconds) + margin*c.wait())
}

// wanted is the promise that suits the pace. It is infinite if no key frame can state one.
func (c *cadence) wanted() float64 {
	if c.promise(heartbeat, 1.05) > longestPromise {
		return math.Inf(1)
	}
	return min(c.promise(c.usualQuiet(), 1.25), longestPromise)
}

// renew makes a key frame's promise, and returns its byte.
func (c *cadence) renew() byte {
	if c.promised = c.wanted(); c.promised > longestPromise {
		return 0
	}
	return byte(c.promised)
}

// isStale reports whether the pace calls for a new promise. One that can still
// be kept stands for a while, as a key frame undoes the filters' learning.
func (c *cadence) isStale(rowsSinceKey int64) bool {
	wanted, settled := c.wanted(), rowsSinceKey >= 16 || c.pace.Rounds <= 4
	return c.promised < c.promise(heartbeat, 1.05) ||
		settled && (c.promised > 2*wanted && wanted < longestPromise || c.promised < wanted && 2*c.quiet() < c.usualQuiet())
}
