package finding

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"sort"

	"github.com/lagtop/lagtop/core/braid"
)

// Rule is how a lag is picked from a curve.
type Rule string

// The rules.
const (
	// Best weighs the evidence for each peak, and refines the winner to the tick.
	Best Rule = "best"
	// Paper takes the earliest peak above the threshold, as BRAID was published.
	Paper Rule = "paper"
)

// The defaults of Config.
const (
	DefaultThreshold = 0.4
	DefaultMemory    = 768 << 20
)

// assuredLag is the lag that every channel within Capacity can be followed to.
// Longer lags are probed as far as memory allows.
const assuredLag = 1<<13 - 1

// Config sets up an Engine. Lengths are in ticks. Zero means the default.
type Config struct {
	Probes         int
	MaxLag, Window int64
	// Threshold is the least |r| that counts as a peak.
	Threshold float64
	Rule      Rule
	// Memory is the bytes allowed for the pairs' state and the histories.
	Memory int64
}

// Validate says what is wrong, in the terms of the command line.
func (c Config) Validate() error {
	switch {
	case c.Probes < 0 || c.Probes > braid.MaxProbes:
		return fmt.Errorf("--probes is %d: want 1 to %d", c.Probes, braid.MaxProbes)
	case c.MaxLag < 0:
		return errors.New("--max-lag is negative: want a length, such as 500 or 90s")
	case c.Window < 0 || c.Window > 0 && c.Window < fewestCells:
		return fmt.Errorf("--window is %d ticks, too few to find a lag in: want %d or more", c.Window, fewestCells)
	case !(c.Threshold >= 0 && c.Threshold < 1):
		return fmt.Errorf("--threshold is %v: want a correlation between 0 and 1", c.Threshold)
	case c.Rule != "" && c.Rule != Best && c.Rule != Paper:
		return fmt.Errorf("--rule is %q: want %s or %s", c.Rule, Best, Paper)
	case c.Memory < 0 || c.Unscreened() < 2:
		return fmt.Errorf("the memory allowed is too little for two channels: want --memory %dMiB or more", c.bytes(2, c.assured())>>20+1)
	}
	return nil
}

func (c Config) settled() Config {
	c.Probes, c.Threshold = cmp.Or(c.Probes, braid.DefaultProbes), cmp.Or(c.Threshold, DefaultThreshold)
	c.Rule, c.Memory = cmp.Or(c.Rule, Best), cmp.Or(c.Memory, DefaultMemory)
	return c
}

// weakest is the least |r| that plain evidence can make a finding of. Whoever raises
// the threshold wants nothing under it.
func (c Config) weakest() float64 {
	if c.Threshold > DefaultThreshold {
		return c.Threshold
	}
	return c.Threshold / 2
}

// Capacity is how many channels fit in Memory, with screening if need be.
func (c Config) Capacity() int { return max(c.Unscreened(), c.settled().screenedCapacity()) }

// Unscreened is how many channels fit in Memory with sums for every pair.
func (c Config) Unscreened() int {
	const most = 1 << 15
	c = c.settled()
	// Histories shorten as channels grow, so the bytes do not rise at every step.
	for channels := 1; channels <= most; channels++ {
		if c.bytes(channels, c.assured()) > c.Memory {
			return channels - 1
		}
	}
	return most
}

func (c Config) assured() int64 { return cmp.Or(c.MaxLag, assuredLag) }

// affordableLag is the largest lag that Memory has room for.
func (c Config) affordableLag(channels int) int64 {
	if c.MaxLag > 0 {
		return c.MaxLag
	}
	longer := func(doublings int) int64 { return (assuredLag+1)<<doublings - 1 }
	return longer(sort.Search(27, func(i int) bool { return c.bytes(channels, longer(i+1)) > c.Memory }))
}

func (c Config) braid(channels int, maxLag int64) braid.Config {
	history := effortFor(channels).history
	if c.Window > 0 {
		history = min(history, c.Window)
	}
	return braid.Config{Probes: c.Probes, MaxLag: maxLag, Window: c.Window, History: history}
}

// bytes estimates the most that an Engine holds during a round.
func (c Config) bytes(channels int, maxLag int64) int64 {
	const bytesPerValue, bytesPerChange, bytesPerFinding = 5, 16, 200
	config, n := c.braid(channels, maxLag), int64(channels)
	levels, cells := int64(max(9, bits.Len64(uint64(maxLag))-4)), effortFor(channels).evidence
	profile := bytesPerValue*(2*config.History+levels*braid.LeastHistory) + bytesPerChange*levels*cells
	return config.Memory(channels) + n*profile + n*n/2*bytesPerFinding
}

// effort is how hard each pair is looked at. Pairs grow with the square of the
// channels, so each gets less as there are more. Lengths are in cells.
type effort struct {
	// history is how many ticks are kept at full resolution.
	history int64
	// leastHistory is how many cells every level keeps.
	leastHistory int64
	// evidence is how many of each level's latest changes are weighed.
	evidence int64
	// reach is how far either side of lag 0 those changes are scanned.
	reach int64
	// zooms is how many narrow peaks beyond that reach are followed up.
	zooms int
	// spells is how many stretches of time are searched for a lag that moves.
	spells int64
	// thorough also refines the pairs that lack evidence.
	thorough bool
	// crowded looks for a closed loop only where the curve is plainly lopsided.
	crowded bool
}

const mostSpells = 12

func effortFor(channels int) effort {
	e := effort{history: 1 << min(16, max(12, 21-bits.Len(uint(max(channels, 1)-1)))), leastHistory: braid.LeastHistory}
	if channels <= 4 {
		e.history *= 2
	}
	switch {
	case channels <= 8:
		e.evidence, e.reach, e.zooms, e.thorough = 4096, 256, 16, true
	case channels <= 32:
		e.evidence, e.reach, e.zooms, e.thorough = 4096, 128, 8, true
	case channels <= 128:
		e.evidence, e.reach, e.zooms = 2048, 32, 4
	default:
		e.evidence, e.reach, e.zooms = 1024, 32, 2
	}
	e.crowded = channels > 12
	if e.spells = 3; e.thorough {
		e.spells = mostSpells
	}
	return e
}
