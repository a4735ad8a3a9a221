package view

import (
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/sample"
)

// Snapshot is the state of a monitor at one moment.
type Snapshot struct {
	Settings Settings
	Timebase sample.Timebase
	Ticks    int64
	// Arrived has the Unix times at which the first and the latest row came. They are 0 for a file.
	Arrived [2]float64
	Sources []Source
	// Channels is indexed by channel number, in order of first appearance.
	Channels []Channel
	// Simulated is what one sender of the channels that are filtered here would
	// have sent. It is nil unless Settings.FilterSet.
	Simulated *link.Traffic
	// Pairs comes best first. Verdict none is left out unless Settings.All.
	Pairs []finding.Finding
	// Stretches come in order of time, in a report that is split.
	Stretches []Part
	// Screening is nil unless the channels are too many for every pair to be judged.
	Screening *finding.Screening
	// Oscillations comes widest first.
	Oscillations []oscillation.Oscillation
	// Events holds up to a thousand, oldest first. EventsOmitted counts those that gave way.
	Events        []Event
	EventsOmitted int64
	// Warnings are standing matters that the user should know of.
	Warnings []string
	// Progress is the share of the past, 0 to 1, that a new run has gone through
	// again. It is 1 when there is none left.
	Progress float64
	// Partial says that the run began with the oldest rows still kept, at Timebase.Origin.
	Partial bool
	// Past is empty unless the monitor is live, or keeps its rows for a page.
	Past Past
	// Replay is nil unless a recording is being paced.
	Replay *Replay
	// Offline says why a remote monitor cannot be reached. The rest of the
	// snapshot is then the last that was heard.
	Offline string
}

// Settings are the ones in force. Lengths are in ticks, and 0 for no limit.
type Settings struct {
	Threshold      float64
	Probes         int
	MaxLag, Window int64
	Rule, Model    string
	All            bool
	// Values are all that were given, as key=value, and Sources the inputs as they
	// would be typed in any folder, without credentials.
	Values, Sources []string
	// FilterSet says that the user has chosen one of the DKF's settings.
	FilterSet bool
}

// SourceState is where a source stands.
type SourceState string

// The states of a source.
const (
	Opening   SourceState = "opening"
	Reading   SourceState = "reading"   // working through what was already there
	Following SourceState = "following" // open, and taking data as it comes
	Retrying  SourceState = "retrying"
	Ended     SourceState = "ended"
	Failed    SourceState = "failed"
)

// Source is the health of one input.
type Source struct {
	Name string
	// Address is where it reads from, without credentials.
	Address string
	State   SourceState
	// Problem is the cause of a bad state, with its likely cure.
	Problem string
	Format  string
	// Clock is "device", "arrival" or "row", and "" until it is known.
	Clock string
	// Offset is nil unless its clock is corrected.
	Offset *Offset
	// Link describes a DKF link's state, and is "" for any other input.
	Link string
	// Traffic is what such a link has carried.
	Traffic link.Traffic
	// Size is the length of a file in bytes, and 0 for other inputs.
	Size, Bytes, Lines int64
	// Received = Used + Skipped + Dropped, in lines or frames. Skipped ones could
	// not be read, and Dropped ones were lost before they could be. Those still
	// on their way through lagtop are in none of the four.
	Received, Used, Skipped, Dropped int64
	// Late counts used rows whose time had no place on the timeline, and Gaps
	// breaks in the stream, such as an unplug.
	Late, Gaps     int64
	LinesPerSecond float64
	// Layouts says, as TOML, how its lines are read: first as they began, then for
	// other senders or after a change.
	Layouts []string
	// Recent holds the last raw lines and Skips the last skipped ones, oldest first.
	Recent []string
	Skips  []Skip
	// Writable says that SendLine works.
	Writable bool
}

// Skip is a line that could not be read.
type Skip struct {
	Line         int64
	Reason, Text string
}

// Channel sums up the values read for one channel, without the missing ones.
type Channel struct {
	Name string
	// Source indexes Snapshot.Sources.
	Source               int
	Samples              int64
	Mean, Min, Max, Last float64
	// Silent says that the channel has stopped while time went on.
	Silent bool
	// Stuck says that it repeats one value, though it always moved.
	Stuck bool
	// DKF is nil under --model none.
	DKF *Suppression
}

// Constant reports whether the channel has had more than one sample, and only one value.
func (c *Channel) Constant() bool { return c.Samples > 1 && c.Min == c.Max }

// Replay is the state of a paced recording. Position and Length count from its
// Start, in the unit of Timebase.Step. Length is 0 until it is known.
type Replay struct {
	Start, Position, Length, Speed float64
	Paused, Seeking, Ended         bool
}
