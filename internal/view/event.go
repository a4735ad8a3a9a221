package view

import (
	"time"

	"github.com/lagtop/lagtop/internal/sample"
)

// EventKind names what happened.
type EventKind string

// The kinds of event. Users' programs match on these.
const (
	PairFound     EventKind = "pair_found"
	PairLost      EventKind = "pair_lost"
	LagChanged    EventKind = "lag_changed"
	LinkFound     EventKind = "link_found"
	LinkLost      EventKind = "link_lost"
	ChannelSilent EventKind = "channel_silent"
	ChannelBack   EventKind = "channel_back"
	ChannelStuck  EventKind = "channel_stuck"
	ChannelMoving EventKind = "channel_moving"
	SourceDown    EventKind = "source_down"
	SourceUp      EventKind = "source_up"
	Outlier       EventKind = "outlier"
	ExpectFailed  EventKind = "expect_failed"
	ExpectMet     EventKind = "expect_met"
	Marked        EventKind = "mark"

	OscillationBegan EventKind = "oscillation_began"
)

// Event is something worth telling. Fields that its kind lacks are zero.
type Event struct {
	// Time is the data's, where that has a date, and otherwise the host's when it was
	// noticed. It is zero in a report on data with no date.
	Time time.Time
	// At is the time on the rows' Clock, if they have one.
	At    float64
	Clock sample.Clock
	Tick  int64
	Kind  EventKind
	Text  string

	Leader, Follower, Channel, Source string
	Lag                               int64
	LagSeconds, R, Value              float64
}
