package link

import (
	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/sample"
)

// Channel is the server half of one received channel. Only its receiver may change its fields.
type Channel struct {
	Info     sample.Channel
	Server   *dkf.Server
	Meter    meter.Meter
	MaxDelta float64
	Bound    Bound
	// Limits are its sender's.
	Limits Limits
	wish   wish
	// Provisional estimates how many samples the sender has taken since the
	// last guaranteed one.
	Provisional int64

	// Owner is the stream that feeds it, and Claimed that stream's key frame then.
	Owner   uint32
	Claimed uint64
	// Rate is samples a second on the host's clock, measured up to the mark.
	Rate, MarkTime float64
	MarkSamples    uint64
}

// Channels returns the channels so far, indexed by their numbers in batches.
func (r *Receiver) Channels() []sample.Channel { return r.roster.channels }

// Channel returns a channel's state, or nil if there is no such channel.
func (r *Receiver) Channel(number int) *Channel {
	if number < 0 || number >= len(r.state.Channels) {
		return nil
	}
	return r.state.Channels[number]
}

// TakeOutliers returns those found since the last call.
func (r *Receiver) TakeOutliers() []meter.Outlier {
	outliers := r.state.Outliers
	r.state.Outliers = nil
	return outliers
}
