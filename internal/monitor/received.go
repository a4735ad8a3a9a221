package monitor

import (
	"errors"
	"fmt"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

var errFixedDelta = errors.New("this channel's sender sets its δ; start `lagtop send` with --remote-delta to set it here")

// linkWarnings tells of received channels whose δ is coarse, or is not the one asked for.
func linkWarnings(channels []view.Channel, deviations []float64) (warnings []string) {
	var coarse, fixed, limited []view.Channel
	for i, c := range channels[:len(deviations)] {
		d := c.DKF
		if d == nil || !d.Received {
			continue
		}
		if c.Samples >= 256 && d.TypicalDelta > link.HarmlessShare*deviations[i] && len(channels) > 1 {
			coarse = append(coarse, c)
		}
		switch {
		case !d.IsAsked || d.Asked == d.Delta:
		case !d.Limits.Open:
			fixed = append(fixed, c)
		case d.Limits.Nearest(d.Asked) != d.Asked:
			limited = append(limited, c)
		}
	}
	some := func(list []view.Channel) string {
		return fmt.Sprintf("%s, such as %s", text.Count(len(list), "received channel"), list[0].Name)
	}
	if coarse != nil {
		warnings = append(warnings, "δ is over 5% of the standard deviation on "+some(coarse)+", which can shift lags; send with a smaller --delta")
	}
	if fixed != nil {
		warnings = append(warnings, "--delta cannot change "+some(fixed)+": that takes a sender started with --remote-delta")
	}
	if limited != nil {
		d := limited[0].DKF
		warnings = append(warnings, fmt.Sprintf("--delta is beyond the sender's limits on %s, which gets %v", some(limited), d.Limits.Nearest(d.Asked)))
	}
	return warnings
}

// setDelta changes a channel's δ from now on, or asks its sender to.
func (m *Monitor) setDelta(r *run, channel int, delta float64) (err error) {
	switch d := r.status.Load().Received[channel]; {
	case d == nil:
		err = r.channels.worker.post(func() error {
			if err := r.channels.checkFiltered(channel); err != nil {
				return err
			}
			r.channels.stale = true
			return r.channels.bank.SetDelta(channel, delta)
		})()
	case !d.Limits.Open:
		err = errFixedDelta
	case channel >= len(*r.roster.Load()):
		err = errNoData
	}
	if err != nil {
		return err
	}
	return m.pipeline.Amend([]string{fmt.Sprint("delta=", (*r.roster.Load())[channel].Name, "=", delta)})
}
