package response

// Estimate is a figure with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// Response is how a follower answers one leader. Times are in ticks, and the
// gain is in the follower's unit for one of the leader's.
type Response struct {
	Gain, DeadTime, TimeConstant Estimate
	// Fit is the share of the follower's variance that the model explains, with
	// all the leaders that were fitted together.
	Fit float64
}

// Reason says why there is no response.
type Reason string

// The reasons.
const (
	TooFewTicks Reason = "too_few_ticks"
	// PoorFit is a model that explains under half of the variance.
	PoorFit Reason = "poor_fit"
	// NoGain is a gain that cannot be told from 0.
	NoGain Reason = "no_gain"
	// TooSlow is a time constant longer than the run.
	TooSlow Reason = "too_slow"
	// PureDelay is a time constant that cannot be told from none.
	PureDelay Reason = "pure_delay"
	// Early is a follower that moves before its leader.
	Early Reason = "early"
	// AddsNothing is a leader that the other leaders make needless.
	AddsNothing Reason = "adds_nothing"
	// Inseparable is a leader that always moved with another.
	Inseparable Reason = "inseparable"
)

// Result is what a fit says of one leader: a Response, or else a Reason.
type Result struct {
	Response *Response
	Reason   Reason
	// Surprise is the negative logarithm of the p-value of the leader's switches,
	// and 0 if they are no evidence.
	Surprise float64
}

// Model is a follower fitted to its leaders.
type Model struct {
	// Results has one entry for each leader, in the order given.
	Results []Result

	follower *Channel
	offset   float64
	paths    []path
}

// Fitted returns the follower as the model has it, cell by cell, or nil if no
// leader has a response.
func (m Model) Fitted() []float64 {
	if m.paths == nil {
		return nil
	}
	fitted := predict(m.paths, m.offset, len(m.follower.level))
	for t, v := range fitted {
		fitted[t] = m.follower.first + m.follower.scale*v
	}
	return fitted
}

// inTicks converts a path's estimates from cells and scaled values.
//
// The mean of a cell stands for its middle, while a leader is held from a cell's
// start, so averaging takes half a cell off the dead time. It also blurs the
// first bend, by an amount that no residual shows.
func inTicks(p path, s spans, follower *Channel, fit float64) *Response {
	stride := float64(follower.stride)
	blur := (stride - 1) / 8
	r := &Response{
		Gain:         s.gain.times(follower.scale/p.leader.scale, 0, 0),
		DeadTime:     s.dead.times(stride, (stride-1)/2, blur),
		TimeConstant: s.tau.times(stride, 0, blur),
		Fit:          fit,
	}
	r.DeadTime = Estimate{max(0, r.DeadTime.Value), max(0, r.DeadTime.Low), max(0, r.DeadTime.High)}
	r.TimeConstant.Low = max(0, r.TimeConstant.Low)
	return r
}

func (e Estimate) times(factor, shift, slack float64) Estimate {
	return Estimate{e.Value*factor + shift, e.Low*factor + shift - slack, e.High*factor + shift + slack}
}

func (e Estimate) holding(v float64) Estimate {
	return Estimate{e.Value, min(e.Low, v), max(e.High, v)}
}
