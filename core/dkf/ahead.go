package dkf

import "math"

// StepAhead is [Source.Step] on readings[0], for a source that has waited for
// the readings after it. They must be finite, and are only looked at: each has
// its own step later. If an update is needed, the auto model gives it the course
// that stays within δ of the most of them. The other models ignore them.
//
// The course is whichever reaches furthest of the longest level, the longest
// line and the shape that Step would have chosen. It runs on past the readings
// that it was fitted to until one misses. A server needs to know nothing of this.
func (s *Source) StepAhead(readings []float64) bool {
	if len(readings) == 0 || !isFinite(readings[0]) {
		s.state.Sent = false
		return false
	}
	missed, moved := s.state.begin(readings[0])
	s.state.end(missed, moved, readings[1:])
	return missed
}

// StepAhead is [Source.StepAhead] for one coordinate a source. An empty list leaves one out.
func (g Group) StepAhead(readings [][]float64) bool {
	var anyMissed, anyMoved bool
	for i, s := range g {
		if s.state.Sent = false; len(readings[i]) > 0 && isFinite(readings[i][0]) {
			missed, moved := s.state.begin(readings[i][0])
			anyMissed, anyMoved = anyMissed || missed, anyMoved || moved
		}
	}
	for i, s := range g {
		if len(readings[i]) > 0 && isFinite(readings[i][0]) {
			s.state.end(anyMissed, anyMoved, readings[i][1:])
		}
	}
	return anyMissed
}

// WouldSend reports what a step on this reading would, without taking one. A
// source that may wait has no reason to while this is false.
func (s *Source) WouldSend(reading float64) bool {
	state := &s.state
	if !isFinite(reading) || state.Sets&(setsModel|setsDelta) != 0 {
		return isFinite(reading)
	}
	var predicted [1]float64
	if state.Config.Model == Auto {
		course := state.Mirror.Course // Predicting leaves the profile, which is shared, alone.
		predicted[0] = course.predict()
	} else {
		(&Server{state.Mirror}).Forecast(predicted[:0], 1)
	}
	return !within(predicted[0], state.smoothed([]float64{reading})[0], state.Config.Delta)
}

// smoothed returns the targets that the coming readings will give.
func (s *sourceState) smoothed(readings []float64) []float64 {
	if s.Config.Smooth == 0 {
		return readings
	}
	ahead := sourceState{Config: s.Config, Counts: s.Counts, Target: s.Target, TargetVariance: s.TargetVariance}
	targets := make([]float64, len(readings))
	for i, reading := range readings {
		ahead.Target = ahead.smooth(reading)
		ahead.Counts.Readings++
		targets[i] = ahead.Target
	}
	return targets
}

// lengthen replaces the course that the chooser gave an update, if another holds
// for more of the readings after it.
func (s *sourceState) lengthen(u *update, readings []float64) {
	r := run{s.smoothed(readings), u.Value, s.Config.Delta}
	chosen, most := *u, -1
	// Of two that reach as far, the earlier is cheaper to send.
	try := func(shape shape, offset, slope float64) {
		candidate := chosen
		candidate.Shape, candidate.Offset, candidate.Slope = shape, whole(offset), whole(slope)
		if reach := s.reach(&candidate, r); reach > most {
			*u, most = candidate, reach
		}
	}
	try(level, r.longestLevel()/offsetUnit, 0)
	if most < len(readings) && s.reach(&update{Value: u.Value}, r) >= most {
		u.Shape, u.Offset = hold, 0
	}
	if len(readings) >= 2 {
		// A level travels in whole units, so the slope is fitted again to each neighbour.
		centre, _ := r.longestLine()
		nearest := math.Round(centre.level / offsetUnit)
		for _, offset := range []float64{nearest, nearest + math.Copysign(1, centre.level/offsetUnit-nearest)} {
			try(line, offset, r.slopeFrom(offset*offsetUnit)/slopeUnit)
		}
	}
	// Where the readings rule out neither, the chooser's trend has the longer past behind it.
	if reach := s.reach(&chosen, r); reach > most || reach == len(readings) && chosen.Shape >= line {
		*u = chosen
	}
	if u.Shape != resonant && u.Sets&setsTaps != 0 {
		u.Sets, s.Auto.NewTaps = u.Sets&^setsTaps, true
	}
}

// reach counts the readings of a run that an update's course would predict. It
// only guides the choice: each reading is still tested in its own step.
func (s *sourceState) reach(u *update, r run) int {
	c := s.Mirror.Course
	if u.Sets&(setsModel|setsPeriod) != 0 {
		c.Profile = nil
	}
	c.set(u, r.delta)
	for i, reading := range r.readings {
		if len(c.Profile) > 0 {
			c.Phase = (c.Phase + 1) % len(c.Profile)
		}
		if !within(c.predict(), reading, r.delta) {
			return i
		}
	}
	return len(r.readings)
}
