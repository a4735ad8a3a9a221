package dkf

import "math"

// rehearsal is what a server would predict if one candidate alone set its course.
type rehearsal struct {
	Level float64
	// Cost is a sum over its misses, in which later ones weigh more.
	Cost float64
}

// tracker is a fixed-gain filter that sees every reading.
type tracker struct {
	Level, Slope float64
	Server       rehearsal
	ServerSlope  float64
}

func (t *tracker) track(reading, gain, slopeGain, damping float64) {
	slope := float64(t.Slope * damping)
	miss := reading - t.Level - slope
	t.Level, t.Slope = t.Level+slope+float64(gain*miss), slope+float64(slopeGain*miss)
}

func (t *tracker) rehearse(reading, delta, damping, weight float64) {
	t.ServerSlope = float64(t.ServerSlope * damping)
	if t.Server.Level += t.ServerSlope; !(math.Abs(t.Server.Level-reading) <= delta) {
		t.Server.Level, t.ServerSlope = t.Level, t.Slope
		t.Server.Cost += weight
	}
}

// Rehearsals are most of the work when misses are common, and the scores then
// settle soon. So once a stream is long, each trial is followed by a rest.
const restlessReadings, trialUpdates, restReadings = 4096, 48, 512

const (
	// The trackers' gains.
	levelGain                 = 0.06
	longGain, longSlopeGain   = 0.6, 0.05
	shortGain, shortSlopeGain = 0.3, 0.03
	// resonantLead is the share of another's cost that a resonant course must beat.
	resonantLead = 0.95
	// A miss weighs more after each update, until all are scaled down.
	weightGrowth, heaviest = 1 + 1.0/20, 1e9
	tidyEvery              = 64
	largestWhole           = 1 << 53
)

// chooser is the part of the auto model that only the source runs. It scores
// each candidate by the updates that it would lately have needed. A change here
// must be made in lanes_amd64.s too, which computes the same bits.
type chooser struct {
	// Trackers has one for each shape from level to shortArc.
	Trackers           [shortArc]tracker
	Seasonal, Resonant rehearsal
	// Changes are the latest in the readings, and ServerChanges those of the Resonant rehearsal.
	Changes, ServerChanges [order]float64
	// Taps are the latest fit, in whole units, and NewTaps says that the server lacks them.
	Taps             [order]float64
	NewTaps          bool
	HoldCost, Weight float64
	Winner           shape
	// Rest counts down the readings until rehearsals resume, and Trials counts the updates since they did.
	Rest, Trials int
	Period       int
	PeriodGiven  bool
	History      *history
}

func newChooser(period float64) chooser {
	c := chooser{Weight: 1, History: new(history)}
	if period = math.Round(period); period >= 2 && period <= MaxPeriod {
		c.Period, c.PeriodGiven = int(period), true
	}
	return c
}

// observe takes every reading, and reports whether the period has changed.
func (c *chooser) observe(reading, delta float64, deadbandMoved bool, shared *course) bool {
	if c.History.Count%tidyEvery == 0 {
		c.tidy(reading)
	}
	c.Trackers[level-1].Level += float64(levelGain * (reading - c.Trackers[level-1].Level))
	t := &c.Trackers[line-1]
	t.Level, t.Slope = reading, reading-t.Level
	c.Trackers[longArc-1].track(reading, longGain, longSlopeGain, longDamping)
	c.Trackers[shortArc-1].track(reading, shortGain, shortSlopeGain, shortDamping)
	push(&c.Changes, c.History.add(reading))
	if c.Rest == 0 {
		c.rehearse(reading, delta, deadbandMoved, shared)
	} else if c.Rest--; c.Rest == 0 {
		c.resume(reading)
	}
	return c.History.Count%firstStudy == 0 && c.History.isStudyDue() && c.study()
}

func (c *chooser) rehearse(reading, delta float64, deadbandMoved bool, shared *course) {
	weight := c.Weight
	if deadbandMoved {
		c.HoldCost += weight
	}
	c.Trackers[level-1].rehearse(reading, delta, 1, weight)
	c.Trackers[line-1].rehearse(reading, delta, 1, weight)
	c.Trackers[longArc-1].rehearse(reading, delta, longDamping, weight)
	c.Trackers[shortArc-1].rehearse(reading, delta, shortDamping, weight)
	if c.Period > 0 {
		if c.Seasonal.Level += shared.usualChange(); !within(c.Seasonal.Level, reading, delta) {
			c.Seasonal = rehearsal{reading, c.Seasonal.Cost + weight}
		}
	}
	if c.Resonant.Level += resonate(&c.ServerChanges, &c.Taps); !within(c.Resonant.Level, reading, delta) {
		c.Resonant, c.ServerChanges = rehearsal{reading, c.Resonant.Cost + weight}, c.Changes
	}
}

func (c *chooser) resume(reading float64) {
	for i := range c.Trackers {
		t := &c.Trackers[i]
		t.Server.Level, t.ServerSlope = t.Level, t.Slope
	}
	c.Seasonal.Level, c.Resonant.Level, c.ServerChanges = reading, reading, c.Changes
}

// tidy starts the trackers, and keeps them clear of overflow and of subnormal numbers.
func (c *chooser) tidy(reading float64) {
	for i := range c.Trackers {
		t := &c.Trackers[i]
		if c.History.Count == 0 || !isFinite(t.Level+t.Slope) {
			t.Level, t.Slope = reading, 0
		}
		t.Level, t.Slope, t.ServerSlope = flush(t.Level), flush(t.Slope), flush(t.ServerSlope)
	}
}

func (c *chooser) study() (newPeriod bool) {
	if taps := c.History.fitTaps(); taps != c.Taps {
		c.Taps, c.NewTaps = taps, true
	}
	old := c.Period
	if !c.PeriodGiven {
		c.Period = c.History.findPeriod(old)
	}
	if old == 0 {
		c.Seasonal.Cost = c.HoldCost
	}
	return c.Period != old
}

func (c *chooser) cheapest() shape {
	// Any other shape takes more bytes, so it must be clearly ahead.
	best, cost := hold, c.HoldCost-c.Weight/2
	for i := range c.Trackers {
		if c.Trackers[i].Server.Cost < cost {
			best, cost = shape(i)+1, c.Trackers[i].Server.Cost
		}
	}
	if c.Period > 0 && c.Seasonal.Cost < cost {
		best, cost = seasonal, c.Seasonal.Cost
	}
	if c.Resonant.Cost < resonantLead*cost {
		best = resonant
	}
	return best
}

// choose gives an update the course of the cheapest candidate.
func (c *chooser) choose(u *update, delta float64) {
	if c.Rest == 0 {
		c.Winner = c.cheapest()
	}
	switch u.Shape = c.Winner; u.Shape {
	case hold, seasonal:
	case resonant:
		for i, change := range c.Changes {
			u.Changes[i] = whole(change / (delta * offsetUnit))
		}
		if c.NewTaps {
			u.Sets, u.Taps, c.NewTaps = u.Sets|setsTaps, c.Taps, false
		}
	default:
		t := &c.Trackers[u.Shape-1]
		u.Offset, u.Slope = whole((t.Level-u.Value)/(delta*offsetUnit)), whole(t.Slope/(delta*slopeUnit))
	}
}

// whole rounds v, or gives 0 if it is too large to send.
func whole(v float64) int64 {
	if math.Abs(v) < largestWhole {
		return int64(math.RoundToEven(v))
	}
	return 0
}

// age makes the misses so far count for a little less. It is called at each
// update, so that the scores remember some dozens of updates however rare.
func (c *chooser) age() {
	if c.Rest > 0 {
		return
	}
	if c.Trials++; c.Trials >= trialUpdates && c.History.Count > restlessReadings {
		c.Rest, c.Trials = restReadings, 0
	}
	if c.Weight *= weightGrowth; c.Weight < heaviest {
		return
	}
	shrink := func(cost *float64) { *cost = flush(*cost / c.Weight) }
	for i := range c.Trackers {
		shrink(&c.Trackers[i].Server.Cost)
	}
	shrink(&c.Seasonal.Cost)
	shrink(&c.Resonant.Cost)
	shrink(&c.HoldCost)
	c.Weight = 1
}
