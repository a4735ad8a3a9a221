package dkf

import (
	"errors"
	"fmt"
	"math"
)

// Model is a way to predict the next reading.
type Model uint8

// The values travel in updates.
const (
	// Auto picks a predictor at each update and looks for a period. It sends at
	// most 1.01 times the updates of a ±δ deadband, plus 8.
	Auto       Model = iota
	Constant         // a Kalman filter on the value
	Linear           // on the value and its slope
	Quadratic        // and its acceleration
	Cubic            // and its jerk
	Sinusoidal       // on a level and a sine of known period
)

func (m Model) String() string {
	if m > Sinusoidal {
		return fmt.Sprintf("Model(%d)", m)
	}
	return [...]string{"auto", "constant", "linear", "quadratic", "cubic", "sinusoidal"}[m]
}

// MaxPeriod is the longest period, in readings, whose shape Auto learns.
const MaxPeriod = 2048

// Config sets up a Source. A Server learns what it needs from the updates.
type Config struct {
	Model Model
	// Delta is the bound δ. At 0 every value is exact. See SuggestDelta.
	Delta float64
	// Period is in readings. Sinusoidal needs one above 2. Auto takes one from
	// 2 to MaxPeriod, and otherwise looks for its own.
	Period float64
	// Smooth is the paper's F, the process noise of a filter that smooths the
	// readings first; smaller is smoother, and 0 is off. The bound then holds
	// for the smoothed readings only.
	Smooth float64
}

func (c Config) validate() error {
	switch {
	case c.Model > Sinusoidal:
		return fmt.Errorf("dkf: unknown %v", c.Model)
	case !isSize(c.Period) || !isSize(c.Smooth):
		return errors.New("dkf: the period and the smoothing factor must be finite and not negative")
	case c.Model == Sinusoidal && c.Period <= 2:
		return errors.New("dkf: the sinusoidal model needs a period of more than 2 readings")
	}
	return checkDelta(c.Delta)
}

func checkDelta(delta float64) error {
	if !isSize(delta) {
		return fmt.Errorf("dkf: δ must be finite and not negative, not %v", delta)
	}
	return nil
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func isSize(v float64) bool { return v >= 0 && isFinite(v) }

// within is false of a NaN, so a predictor that has overflowed always misses.
func within(estimate, reading, delta float64) bool { return math.Abs(estimate-reading) <= delta }
