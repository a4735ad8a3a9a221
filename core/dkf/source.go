package dkf

import "math"

// Source is the half that runs beside the sensor.
type Source struct{ state sourceState }

type sourceState struct {
	Config Config
	Mirror mirror
	// Sets holds the settings that the next update must carry.
	Sets uint8
	// Target is the latest reading, smoothed if that is asked for.
	Target, TargetVariance float64
	// Held is the value of a ±δ deadband that runs beside the filter.
	Held   float64
	Counts Counts
	Update update
	Sent   bool
	Auto   chooser
}

// Counts sums up a source's work.
type Counts struct {
	Readings, Sent int64
	// DeadbandSent is what a plain deadband of ±δ would have sent.
	DeadbandSent int64
	// The errors are between published values and readings, after smoothing.
	SumError, MaxError float64
}

// NewSource returns a source whose first reading will be sent.
func NewSource(c Config) (*Source, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	s := &Source{sourceState{Config: c}}
	if c.Model == Auto {
		s.state.Auto = newChooser(c.Period)
	}
	s.Restart()
	return s, nil
}

// Step takes a reading and reports whether an update must be sent; see
// AppendUpdate. A reading that is NaN or infinite is no step for either half.
func (s *Source) Step(reading float64) bool {
	if !isFinite(reading) {
		s.state.Sent = false
		return false
	}
	missed, moved := s.state.begin(reading)
	s.state.end(missed, moved, nil)
	return missed
}

// begin reports whether the filter and the deadband miss the reading.
func (s *sourceState) begin(reading float64) (missed, moved bool) {
	if s.Config.Smooth > 0 {
		reading = s.smooth(reading)
	}
	s.Target = reading
	delta := s.Config.Delta
	// A restart or a new δ must be announced, and a deadband would have to as well.
	due := s.Sets&(setsModel|setsDelta) != 0
	return !within(s.Mirror.predict(), reading, delta) || due, !within(s.Held, reading, delta) || due
}

// smooth is the paper's third filter: a constant model with Q = F.
func (s *sourceState) smooth(reading float64) float64 {
	variance := s.TargetVariance + s.Config.Smooth
	gain := variance / (variance + noise)
	smoothed := s.Target + gain*(reading-s.Target)
	if s.Counts.Readings == 0 || !isFinite(smoothed) {
		gain, smoothed = 1, reading
	}
	s.TargetVariance = gain * noise
	return flush(smoothed)
}

// end may be told the readings that come next.
func (s *sourceState) end(send, moved bool, next []float64) {
	s.Sent = send
	s.Counts.Readings++
	if moved {
		s.Held = s.Target
		s.Counts.DeadbandSent++
	}
	if s.Config.Model == Auto && s.Auto.observe(s.Target, s.Config.Delta, moved, &s.Mirror.Course) {
		s.Sets |= setsPeriod
	}
	if send {
		s.send(next)
	} else {
		s.Mirror.accept(s.Mirror.Predicted)
	}
	off := math.Abs(s.Mirror.Published - s.Target)
	s.Counts.SumError += off
	if off > s.Counts.MaxError {
		s.Counts.MaxError = off
	}
}

// spareUpdates is how far the auto model may fall behind a deadband, beyond a hundredth.
const spareUpdates = 8

func (s *sourceState) send(next []float64) {
	s.Counts.Sent++
	u := &s.Update
	u.Value, u.Shape, u.Offset, u.Slope = s.Target, hold, 0, 0
	u.Sets, s.Sets = s.Sets, 0
	if u.Sets != 0 {
		u.Model, u.Smoothed, u.Delta, u.Period = s.Config.Model, s.Config.Smooth > 0, s.Config.Delta, s.Auto.Period
		if u.Model == Sinusoidal {
			u.Sin, u.Cos = math.Sincos(2 * math.Pi / s.Config.Period)
		}
	}
	if s.Config.Model == Auto {
		// Leaving the deadband's course may cost one update to return to it.
		if s.Counts.Sent < s.Counts.DeadbandSent+s.Counts.DeadbandSent/100+spareUpdates && s.Config.Delta > 0 {
			if s.Auto.choose(u, s.Config.Delta); len(next) > 0 {
				s.lengthen(u, next)
			}
		} else {
			u.Value = s.Held
		}
		s.Auto.age()
	}
	s.Mirror.apply(u)
}

// AppendUpdate appends the latest step's update, for [Server.Update]. It
// appends nothing if the reading was suppressed.
func (s *Source) AppendUpdate(dst []byte) []byte {
	if !s.state.Sent {
		return dst
	}
	return s.state.Update.append(dst)
}

// Published returns the server's value for the latest reading.
func (s *Source) Published() float64 { return s.state.Mirror.Published }

// Expected is as [Server.Expected].
func (s *Source) Expected() float64 { return s.state.Mirror.Predicted }

// Reading returns the latest reading, after any smoothing.
func (s *Source) Reading() float64 { return s.state.Target }

// Counts returns the totals so far.
func (s *Source) Counts() Counts { return s.state.Counts }

// Status describes the filter, with the δ that the next reading will get.
func (s *Source) Status() Status {
	status, c := s.state.Mirror.status(), s.state.Config
	status.Model, status.Delta, status.Smoothed = c.Model, c.Delta, c.Smooth > 0
	return status
}

// SetDelta changes δ. The next reading is sent, to announce it.
func (s *Source) SetDelta(delta float64) error {
	if err := checkDelta(delta); err != nil {
		return err
	}
	if delta != s.state.Config.Delta {
		s.state.Config.Delta = delta
		s.state.Sets |= setsDelta
	}
	return nil
}

// Restart makes the next reading an update that any server can start from,
// whether it is new or has lost updates.
func (s *Source) Restart() {
	s.state.Sets, s.state.Auto.NewTaps = setsModel|setsDelta, true
	if s.state.Auto.Period > 0 {
		s.state.Sets |= setsPeriod
	}
}

// Group is sources that make up one vector reading, such as the coordinates of
// a point: all are sent when any misses. Each keeps its own Server. Their
// deadbands are tied in the same way, and Auto's promise holds as long as no
// coordinate is left out.
type Group []*Source

// Step is [Source.Step] for one coordinate a source. NaN leaves one out.
func (g Group) Step(reading []float64) bool {
	var anyMissed, anyMoved bool
	for i, s := range g {
		if s.state.Sent = false; isFinite(reading[i]) {
			missed, moved := s.state.begin(reading[i])
			anyMissed, anyMoved = anyMissed || missed, anyMoved || moved
		}
	}
	for i, s := range g {
		if isFinite(reading[i]) {
			s.state.end(anyMissed, anyMoved, nil)
		}
	}
	return anyMissed
}
