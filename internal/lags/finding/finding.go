package finding

import "github.com/lagtop/lagtop/internal/lags/response"

// Verdict says how far a lag can be trusted.
type Verdict string

// The verdicts, from most to least trusted.
const (
	Confirmed   Verdict = "confirmed"
	Unconfirmed Verdict = "unconfirmed"
	None        Verdict = "none"
)

// Basis says what was correlated.
type Basis string

// A lag is found in the values, or in their changes where drift hides it.
const (
	Values  Basis = "values"
	Changes Basis = "changes"
)

// Link says how the channels of a confirmed pair are joined. It is empty where
// the data cannot tell.
type Link string

// The kinds of link.
const (
	// Direct survives an allowance for the follower's other leaders and its own past.
	Direct Link = "direct"
	// Indirect is a chain, seen from end to end.
	Indirect Link = "indirect"
	// CommonCause is two channels that follow a third.
	CommonCause Link = "common_cause"
)

// Note qualifies a finding. Code is fixed, for programs; Text is for people.
type Note struct {
	Code, Text string
}

// The codes of notes.
const (
	NotePeriodic    = "periodic"
	NoteInverse     = "inverse"
	NoteSharedTrend = "shared_trend"
	NoteOneEvent    = "one_event"
	NoteTooFewTicks = "too_few_ticks"
	NoteAtEdge      = "at_edge"
	NoteApproximate = "approximate"
	NoteChanges     = "changes"
	NoteMoved       = "moved"
	NoteFeedback    = "feedback"
	NoteWeak        = "weak"
	NoteEnded       = "ended"
	NoteSharedNoise = "shared_noise"
	NoteDirection   = "direction"

	NoteResponseChanged = "response_changed"
)

// Estimate is a figure and its 95% interval.
type Estimate struct {
	Value float64
	Range [2]float64
}

// Response is that of Gain × exp(-DeadTime × s) ÷ (1 + TimeConstant × s), with
// the leader held between ticks.
type Response struct {
	Gain, DeadTime, TimeConstant Estimate
	// Fit is the share of the follower's variance that it explains.
	Fit float64
}

// OtherPeak is a further path between a pair's channels. Either may lead it.
type OtherPeak struct {
	Leader int
	Lag    int64
	R      float64
}

// Finding is the answer for one pair of channels. Lengths are in ticks.
type Finding struct {
	// Leader and Follower are channel numbers. At lag 0 the lower one leads.
	Leader, Follower int
	Lag              int64
	// Range is the span of lags that the data cannot tell from Lag. It starts
	// below 0 when even the direction is in doubt.
	Range [2]int64
	// Fine is the lag between ticks, if HasFine. It is negative if the follower leads.
	Fine Estimate
	// Onset is the dead time of a sluggish response, if HasOnset.
	Onset int64
	// Response is nil unless a first-order lag explains the follower.
	Response *Response
	// NoResponse says why Response is nil, if the pair was considered for one.
	NoResponse response.Reason
	// R is Pearson's coefficient at Lag, or NaN when there is none.
	R       float64
	Basis   Basis
	Verdict Verdict
	Notes   []Note
	// OtherPeaks are tallest first.
	OtherPeaks []OtherPeak
	// PValue is the chance that unrelated channels give such evidence at any lag
	// tried. It is NaN if the pair was not weighed.
	PValue float64
	// Evidence is how far a confirmed pair clears the bar, as the natural
	// logarithm of a ratio of p-values.
	Evidence float64
	// Recent is a linked pair's lag in the latest stretch of time, if that
	// shows one and so HasRecent. It is Lag unless the lag has clearly moved, and
	// negative if the follower now leads.
	Recent int64
	// Link is about the direction from Leader to Follower.
	Link Link
	// Via lists the channels that explain the pair: those between an Indirect pair,
	// from the leader's end, or the nearest that a CommonCause pair both follow.
	Via []int

	HasFine, HasOnset, HasRecent bool
	// Ended says that the follower has stopped following, at about tick EndedAt.
	Ended   bool
	EndedAt int64
}

// CurvePoint is the correlation at one lag, which is positive when the pair's
// first channel leads.
type CurvePoint struct {
	Lag int64
	R   float64
}

// TrackPoint is a pair's lag in the stretch of time that ends at Tick, signed
// as in CurvePoint.
type TrackPoint struct {
	Tick, Lag int64
	R         float64
}

// Trace is a channel's recent past: Values[i] is the mean of the Stride ticks
// from Start + i×Stride, or NaN in a gap.
type Trace struct {
	Start, Stride int64
	Values        []float64
}

// Detail is what there is to draw for a pair of channels, first and second.
type Detail struct {
	Finding Finding
	// Values and Changes are the two curves, in order of lag. Lags are spaced
	// unevenly, closest round 0 and round the finding. No R is NaN.
	Values, Changes []CurvePoint
	// Track is the lag over time, oldest first.
	Track []TrackPoint
	// Traces share a Start and a Stride, and span several times the lag.
	Traces [2]Trace
	// Overlay is nil unless the finding has a response.
	Overlay *Overlay
}
