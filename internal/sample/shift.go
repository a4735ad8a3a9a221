package sample

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// MostDrift is how fast or slow a clock can be said to run.
const MostDrift = 0.05

// Shift corrects a source's clock. Its zero value means that none was given.
type Shift struct {
	// By is added to the time of the first row. It is in seconds, or else in Rows.
	By          float64
	Given, Rows bool
	// Drift is the share by which the clock runs fast.
	Drift float64
}

// Apply corrects a time, given that of the first row.
func (s Shift) Apply(time, first float64) float64 {
	return time + (s.By - (time-first)*s.Drift/(1+s.Drift))
}

// SetOffset parses a time or a number of rows, with or without a sign.
func (s *Shift) SetOffset(spelling string) error {
	size, negative := strings.CutPrefix(spelling, "-")
	if !negative {
		size = strings.TrimPrefix(size, "+")
	}
	by, err := strconv.ParseFloat(size, 64)
	if s.Rows = err == nil && by != 0; err != nil {
		by, err = ParseSeconds(size)
	}
	if err != nil || !(by >= 0 && by < 1e15) {
		return errors.New("want auto, a time such as -2h or 1.5s, or a number of rows if there is no clock")
	}
	if s.By, s.Given = by, true; negative {
		s.By = -by
	}
	return nil
}

// SetDrift parses parts per million.
func (s *Shift) SetDrift(spelling string) error {
	number, hasUnit := strings.CutSuffix(spelling, "ppm")
	ppm, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !hasUnit || !(math.Abs(ppm) <= MostDrift*1e6) {
		return errors.New("want how fast the clock runs, such as 35ppm or -35ppm, up to 50000ppm")
	}
	s.Drift = ppm / 1e6
	return nil
}

// Settings spells the shift as SetOffset and SetDrift read it, after their keys.
func (s Shift) Settings() []string {
	all := []string{"offset=" + strconv.FormatFloat(s.By+0, 'f', -1, 64)}
	if !s.Rows {
		all[0] += "s"
	}
	if s.Drift != 0 {
		all = append(all, "drift="+strconv.FormatFloat(s.Drift*1e6, 'g', 12, 64)+"ppm")
	}
	return all
}
