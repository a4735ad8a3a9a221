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

// Detail returns a channel's latest samples and what other values of δ would
// save on them. Each value, the one in force too, is tried on a fresh filter.
func (b *Bank) Detail(channel int) view.ChannelDetail {
	f := b.filter(channel)
	if f == nil || f.Meter.Samples == 0 {
		return view.ChannelDetail{}
	}
	detail := history(&f.Meter)
	detail.Readings = meter.Latest(&f.Readings, f.Meter.Samples)
	config, middle := f.Config, f.Config.Delta
	if config.Model == dkf.Auto {
		config.Period = float64(f.Source.Status().Period)
	}
	if middle == 0 {
		detail.Alternatives = append(detail.Alternatives, try(config, detail.Readings))
		middle = dkf.SuggestDelta(detail.Readings)
	}
	for _, factor := range []float64{0.25, 0.5, 1, 2, 4} {
		if config.Delta = middle * factor; config.Delta > 0 && isSize(config.Delta) {
			detail.Alternatives = append(detail.Alternatives, try(config, detail.Readings))
		}
	}
	return detail
}

func try(config dkf.Config, readings []float64) view.Alternative {
	source := newSource(config)
	for _, reading := range readings {
		source.Step(reading)
	}
	counts, n := source.Counts(), float64(len(readings))
	return view.Alternative{Delta: config.Delta,
		Suppressed: 1 - float64(counts.Sent)/n, DeadbandSuppressed: 1 - float64(counts.DeadbandSent)/n}
}
