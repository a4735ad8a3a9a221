// Package view is what the screen and the reports see of a monitor, whether it
// runs in this process or behind a socket.
//
// Names, lines and messages here are users' text, unescaped: whoever shows
// them escapes them. An unknown figure is NaN.
package view

import "github.com/lagtop/lagtop/internal/lags/finding"

// Monitor is safe for concurrent use. Snapshot returns at once; the other
// methods may wait for the pipeline, so a screen calls them in the background.
type Monitor interface {
	// Snapshot returns the latest state, never nil. Nobody may change it, and
	// the same pointer comes back until something has changed.
	Snapshot() *Snapshot
	// Pair returns the curves and traces of two channels, related or not.
	Pair(first, second int) (finding.Detail, error)
	// Channel returns a channel's recent samples as the DKF saw them.
	Channel(channel int) (ChannelDetail, error)
	// Alternatives tries other values of δ and the delay on a channel that is filtered
	// here. They come in order of both, and include those in force. It can take a second.
	Alternatives(channel int) ([]Alternative, error)
	// Plot returns each line's columns, from what Snapshot.Past says there is.
	Plot(PlotRequest) ([]Plotted, error)
	Do(Command) error
}

// Action is a thing that a viewer can ask of the monitor.
type Action string

// The actions, with the fields of Command that each reads.
const (
	Reset    Action = "reset"     // forget all statistics
	Set      Action = "set"       // Text is settings of the analysis, as lines of key=value
	Stretch  Action = "stretch"   // analyse from position Value to just before End; infinite ends are open
	Mark     Action = "mark"      // Value is a position, Text the note
	SetDelta Action = "set-delta" // Target is a channel, Value its new δ
	SendLine Action = "send-line" // Target is a source, Text the line
	Pause    Action = "pause"     // replay only, as are those below
	Resume   Action = "resume"
	Step     Action = "step"      // pause, then advance by Value ticks
	SetSpeed Action = "set-speed" // Value is a multiple of real time
	Seek     Action = "seek"      // Value is a Replay.Position
)

// Command is an action with its arguments.
type Command struct {
	Action     Action
	Target     int
	Value, End float64
	Text       string
}
