package bank

import (
	"math"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/view"
)

// Received returns the figures of a channel that comes over a link, or nil if
// there is none. Only the sender knows the errors and a deadband's count.
func Received(r *link.Receiver, channel int) *view.Suppression {
	ch := r.Channel(channel)
	if ch == nil {
		return nil
	}
	s := describe(ch.Server.Status(), &ch.Meter)
	s.Received, s.MaxDelta, s.Provisional = true, ch.MaxDelta, ch.Provisional
	s.TypicalDelta, s.Limits = ch.Bound.Typical(ch.Meter.Samples), ch.Limits
	s.Asked, s.IsAsked = ch.Asked()
	s.DeadbandSent, s.MeanError, s.MaxError = -1, math.NaN(), math.NaN()
	return s
}

// ReceivedDetail returns such a channel's latest samples, ending with the provisional ones.
func ReceivedDetail(r *link.Receiver, channel int) view.ChannelDetail {
	ch := r.Channel(channel)
	if ch == nil {
		return view.ChannelDetail{}
	}
	detail := history(&ch.Meter)
	detail.Provisional = int(min(ch.Provisional, meter.Depth/4))
	detail.Estimates = ch.Server.Forecast(detail.Estimates, detail.Provisional)
	detail.Sent = append(detail.Sent, make([]bool, detail.Provisional)...)
	return detail
}
