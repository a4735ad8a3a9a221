//go:build !noasm

package dkf

import "math"

// laneCount is how many sources the kernel steps at once.
const laneCount = 4

// A vector has one value for each lane. A condition is all ones where it holds.
type (
	floats   [laneCount]float64
	integers [laneCount]int64
)

// lanes is the state of some sources of the auto model, side by side. Its
// fields are those of sourceState, course and chooser.
type lanes struct {
	delta, held, sumError, maxError floats
	sent, deadbandSent              integers
	// An update may leave the deadband's course if credit covers its cost, and
	// broke says that at this step it does not.
	credit, broke integers

	shape                 integers
	level, slope, damping floats
	courseChanges         [order]floats
	courseTaps            [order]floats

	trackers                     [shortArc]trackerLanes
	seasonalLevel, seasonalCost  floats
	resonantLevel, resonantCost  floats
	changes, serverChanges, taps [order]floats
	previous, holdCost, weight   floats
	count, winner, rest, trials  integers
	newTaps, hasPeriod           integers
}

type trackerLanes struct{ level, slope, serverLevel, serverSlope, cost floats }

// In credit, a deadband's update earns a hundredth more than an update costs.
const updateCost, deadbandEarning = 100, 101

func condition(holds bool) int64 { return -int64(oneIf(holds)) }

func (l *lanes) load(i int, s *sourceState) {
	i &= laneCount - 1 // spares the checks of bounds
	c, a, counts := &s.Mirror.Course, &s.Auto, &s.Counts
	l.delta[i], l.held[i], l.sumError[i], l.maxError[i] = s.Config.Delta, s.Held, counts.SumError, counts.MaxError
	l.sent[i], l.deadbandSent[i] = counts.Sent, counts.DeadbandSent
	if l.credit[i] = deadbandEarning*counts.DeadbandSent - updateCost*(counts.Sent-spareUpdates+1); s.Config.Delta == 0 {
		l.credit[i] = math.MinInt64 / 2
	}
	l.shape[i], l.level[i], l.slope[i], l.damping[i] = int64(c.Shape), c.Level, c.Slope, c.Damping
	for k := range order {
		l.courseChanges[k][i], l.courseTaps[k][i] = c.Changes[k], c.Taps[k]
		l.changes[k][i], l.serverChanges[k][i], l.taps[k][i] = a.Changes[k], a.ServerChanges[k], a.Taps[k]
	}
	for k := range a.Trackers {
		v, t := &l.trackers[k], &a.Trackers[k]
		v.level[i], v.slope[i], v.serverLevel[i], v.serverSlope[i], v.cost[i] = t.Level, t.Slope, t.Server.Level, t.ServerSlope, t.Server.Cost
	}
	l.seasonalLevel[i], l.seasonalCost[i] = a.Seasonal.Level, a.Seasonal.Cost
	l.resonantLevel[i], l.resonantCost[i] = a.Resonant.Level, a.Resonant.Cost
	l.previous[i], l.holdCost[i], l.weight[i] = a.History.Previous, a.HoldCost, a.Weight
	l.count[i], l.winner[i], l.rest[i], l.trials[i] = int64(a.History.Count), int64(a.Winner), int64(a.Rest), int64(a.Trials)
	l.newTaps[i], l.hasPeriod[i] = condition(a.NewTaps), condition(len(c.Profile) > 0)
}

func (l *lanes) store(i int, s *sourceState) {
	i &= laneCount - 1 // spares the checks of bounds
	c, a, counts := &s.Mirror.Course, &s.Auto, &s.Counts
	s.Held, counts.SumError, counts.MaxError = l.held[i], l.sumError[i], l.maxError[i]
	counts.Sent, counts.DeadbandSent = l.sent[i], l.deadbandSent[i]
	c.Shape, c.Level, c.Slope, c.Damping = shape(l.shape[i]), l.level[i], l.slope[i], l.damping[i]
	for k := range order {
		c.Changes[k], c.Taps[k] = l.courseChanges[k][i], l.courseTaps[k][i]
		a.Changes[k], a.ServerChanges[k] = l.changes[k][i], l.serverChanges[k][i]
	}
	for k := range a.Trackers {
		v, t := &l.trackers[k], &a.Trackers[k]
		t.Level, t.Slope, t.Server.Level, t.ServerSlope, t.Server.Cost = v.level[i], v.slope[i], v.serverLevel[i], v.serverSlope[i], v.cost[i]
	}
	a.Seasonal, a.Resonant = rehearsal{l.seasonalLevel[i], l.seasonalCost[i]}, rehearsal{l.resonantLevel[i], l.resonantCost[i]}
	a.HoldCost, a.Weight, a.NewTaps = l.holdCost[i], l.weight[i], l.newTaps[i] != 0
	a.Winner, a.Rest, a.Trials = shape(l.winner[i]), int(l.rest[i]), int(l.trials[i])
}

// laneConstants hands the kernel the package's constants, the same in each lane.
type laneConstants struct {
	one, half, tiny, largest, largestWhole            floats
	levelGain, longGain, longSlopeGain, longDamping   floats
	shortGain, shortSlopeGain, shortDamping           floats
	offsetUnit, slopeUnit                             floats
	resonantLead, weightGrowth, heaviest              floats
	level, line, longArc, shortArc                    integers
	seasonal, resonant                                integers
	updateCost, deadbandEarning, tidyMask             integers
	trialUpdates, restReadings, restlessReadings, abs integers
}

func newLaneConstants() laneConstants {
	f := func(v float64) floats { return floats{v, v, v, v} }
	i := func(v int64) integers { return integers{v, v, v, v} }
	return laneConstants{
		f(1), f(0.5), f(tiny), f(math.MaxFloat64), f(largestWhole),
		f(levelGain), f(longGain), f(longSlopeGain), f(longDamping),
		f(shortGain), f(shortSlopeGain), f(shortDamping),
		f(offsetUnit), f(slopeUnit),
		f(resonantLead), f(weightGrowth), f(heaviest),
		i(int64(level)), i(int64(line)), i(int64(longArc)), i(int64(shortArc)),
		i(int64(seasonal)), i(int64(resonant)),
		i(updateCost), i(deadbandEarning), i(tidyEvery - 1),
		i(trialUpdates), i(restReadings), i(restlessReadings), i(math.MaxInt64),
	}
}
