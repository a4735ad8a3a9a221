package dkf

import "math"

// shape is the kind of course that an update of the auto model sets.
type shape uint8

// The values travel in updates.
const (
	hold     shape = iota // stay at the value sent
	level                 // stay at a level near it
	line                  // follow a slope
	longArc               // follow a slope that fades slowly
	shortArc              // or quickly
	seasonal              // repeat the changes of earlier periods
	resonant              // let each change follow from the last few
	shapes
)

func (s shape) String() string {
	return [shapes]string{"hold", "smoothed", "linear", "damped", "damped", "seasonal", "resonant"}[s]
}

func (s shape) hasOffset() bool { return s >= level && s <= shortArc }

func (s shape) hasSlope() bool { return s >= line && s <= shortArc }

const longDamping, shortDamping = 31.0 / 32, 13.0 / 16

func (s shape) damping() float64 {
	return [shapes]float64{line: 1, longArc: longDamping, shortArc: shortDamping}[s]
}

// A course travels as whole numbers of these units. The first two are parts of δ.
const (
	offsetUnit = 1.0 / 16 // also of a change
	slopeUnit  = 1.0 / 4096
	tapUnit    = 1.0 / 65536
)

// order is how many changes a resonant course looks back on.
const order = 4

func push(changes *[order]float64, change float64) {
	changes[3], changes[2], changes[1], changes[0] = changes[2], changes[1], changes[0], change
}

// resonate steps an autoregression on the changes, newest first.
func resonate(changes, taps *[order]float64) float64 {
	change := flush(float64(changes[3]*taps[3]) + float64(changes[2]*taps[2]) + float64(changes[1]*taps[1]) + float64(changes[0]*taps[0]))
	push(changes, change)
	return change
}

const tiny = 0x1p-600

// flush cuts off a decay before it reaches the subnormal numbers, on which
// processors are very slow.
func flush(v float64) float64 {
	if math.Abs(v) < tiny {
		return 0
	}
	return v
}

// course is the predictor that both halves run under the auto model.
type course struct {
	Shape                 shape
	Level, Slope, Damping float64
	Changes, Taps         [order]float64
	// Profile is the usual change in the published value at each phase of the
	// period. It is empty without one.
	Profile      []float64
	Phase, Turns int
	Gain         float64
}

// usualChange is what the profile expects of the coming step.
func (c *course) usualChange() float64 {
	if len(c.Profile) == 0 {
		return 0
	}
	return c.Profile[c.Phase]
}

func (c *course) predict() float64 {
	switch c.Shape {
	case hold, level:
	case seasonal:
		c.Level += c.usualChange()
	case resonant:
		c.Level += resonate(&c.Changes, &c.Taps)
	default:
		c.Slope = flush(float64(c.Slope * c.Damping))
		c.Level += c.Slope
	}
	return c.Level
}

func (c *course) set(u *update, delta float64) {
	c.Shape, c.Damping = u.Shape, u.Shape.damping()
	c.Level = u.Value + float64(float64(float64(u.Offset)*offsetUnit)*delta)
	c.Slope = float64(float64(float64(u.Slope)*slopeUnit) * delta)
	if u.Sets&setsTaps != 0 {
		c.Taps = u.Taps
	}
	for i := 0; i < order && u.Shape == resonant; i++ {
		c.Changes[i] = float64(float64(float64(u.Changes[i])*offsetUnit) * delta)
	}
}

// learn folds a step's change in the published value into the profile.
func (c *course) learn(change float64) {
	usual := &c.Profile[c.Phase]
	if *usual = flush(*usual + float64(c.Gain*(change-*usual))); !isFinite(*usual) {
		*usual = 0
	}
	if c.Phase++; c.Phase == len(c.Profile) {
		c.Phase, c.Turns = 0, min(c.Turns+1, profileTurns)
		c.Gain = 1 / float64(c.Turns)
	}
}

// profileTurns is about how many periods a profile remembers.
const profileTurns = 8

func (c *course) setPeriod(period int) {
	c.Profile = append(c.Profile[:0], make([]float64, period)...)
	c.Phase, c.Turns, c.Gain = 0, 1, 1
}
