package bank

import (
	"fmt"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/view"
)

// Summary returns a channel's figures, or nil if the bank does not run it.
func (b *Bank) Summary(channel int) *view.Suppression {
	f := b.filter(channel)
	if f == nil {
		return nil
	}
	s, counts := describe(f.Source.Status(), &f.Meter), f.Source.Counts()
	s.MaxDelta, s.DeadbandSent, s.Delay = f.MaxDelta, counts.DeadbandSent, b.config.Delay
	s.MeanError, s.MaxError = counts.SumError/float64(max(1, counts.Readings)), counts.MaxError
	return s
}

func describe(status dkf.Status, m *meter.Meter) *view.Suppression {
	active := status.Active
	if active == "seasonal" {
		active = fmt.Sprintf("seasonal %d", status.Period)
	}
	return &view.Suppression{Model: status.Model.String(), Active: active, Delta: status.Delta, Smoothed: status.Smoothed,
		Samples: int64(m.Samples), Sent: int64(m.Sent), Recent: m.Recent()}
}

func history(m *meter.Meter) view.ChannelDetail {
	return view.ChannelDetail{Estimates: meter.Latest(&m.Estimates, m.Samples), Sent: meter.Latest(&m.WasSent, m.Samples)}
}

// Detail returns a channel's latest samples.
func (b *Bank) Detail(channel int) view.ChannelDetail {
	f := b.filter(channel)
	if f == nil || f.Meter.Samples == 0 {
		return view.ChannelDetail{}
	}
	detail := history(&f.Meter)
	detail.Readings = meter.Latest(&f.Readings, f.Meter.Samples)
	return detail
}
