// Package codes blanks the numbers that sensors and loggers write in place of a
// reading, such as a DS18B20's 85 or a buoy's 999, where they stand apart from a
// channel's readings.
package codes

import "math"

// known reports whether some device writes v for no reading, and whether v is
// one that no switch or set point would take.
func known(v float64) (code, sure bool) {
	switch v {
	case 85, 185, -127, -196.6, // a DS18B20 that has just reset or does not answer, in °C and °F
		99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 9999.999, 99999, 999999, 9999999, 99999999, 999999999,
		-273, -273.1, -273.15, // 0 K, in °C
		-99, -200, 32767, -32767, -32768, 65535, 4294967295, 3276.7, 6553.5, 327.67, 655.35: // a full register, perhaps in tenths or hundredths
		return true, false
	case -99.9, -99.99, -999, -999.9, -999.25, -999.99, -6999, -7999, -9900, -9999, -9999.9, -9999.99, -99999, -999999, -1e30, -1e31, -3276.8, -3276.7, -327.68,
		9.9e37, -9.9e37, 9.91e37: // SCPI's overload and not-a-number
		return true, true
	}
	// NetCDF's fill value and the largest float32, to however many digits.
	size := math.Abs(v)
	sure = size >= 9.96e36 && size <= 9.97e36 || size >= 3.4e38 && size <= 3.403e38
	return sure, sure
}

// Known reports whether some device writes v for no reading.
func Known(v float64) bool {
	code, _ := known(v)
	return code
}

// readings describes a channel's values, less those that may be codes.
type readings struct {
	Low, High, Last float64
	Leap            float64 // the largest step from one to the next
	Count, Changes  int64
}

func (r *readings) add(v float64) {
	if r.Count == 0 {
		r.Low, r.High, r.Last = v, v, v
	}
	step := math.Abs(v - r.Last)
	if step > 0 {
		r.Changes++
	}
	r.Low, r.High, r.Leap, r.Last = min(r.Low, v), max(r.High, v), max(r.Leap, step), v
	r.Count++
}

// offGrid reports whether the readings are seen not to be multiples of a step.
func (r *readings) offGrid(step float64) bool {
	return math.Mod(r.Low, step) != 0 || math.Mod(r.High, step) != 0 || math.Mod(r.Last, step) != 0
}

// briefRun is how many times running a code may come and still be a glitch, not a setting.
const briefRun = 2

// scene is what is known round a run of one code.
type scene struct {
	readings
	code float64
	run  int64
	// distance is to the nearer of the readings on either side.
	distance float64
}

// apart reports whether the code stands apart from the readings.
func (s *scene) apart() bool {
	_, sure := known(s.code)
	unplugged := (s.code == -127 || s.code == -196.6) && s.High != -s.code // and not a motor in reverse
	if s.Count == 0 {
		return sure || unplugged || s.run <= briefRun
	}
	// A switch or a set point takes a few round values, and dwells on each.
	varied := s.Changes >= 3
	measured := varied && (s.Changes*8 >= s.Count || s.offGrid(0.5))
	glitch := (unplugged || s.run <= briefRun) && (varied || s.offGrid(1))
	size, gap := math.Abs(s.code), max(s.Low-s.code, s.code-s.High)
	switch {
	case !sure && !measured && !glitch, s.distance <= size/5:
		return false
	case sure && gap > size/2, s.code < 0 && gap > 0.9*size: // the channel keeps to the other side of zero, or near it
		return true
	}
	return gap > max(1.5*(s.High-s.Low), size/5) || s.distance > 4*s.Leap
}
