package trial

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// pair is the channel on trial, number 0, and one partner.
type pair struct {
	rows     *sample.Batch
	channels []sample.Channel
	base     sample.Timebase
	config   finding.Config
	partner  int
	// raw is the lag of the samples as they were read.
	raw     int64
	verdict finding.Verdict
}

// pairs leaves out one whose lag does not show in so short a stretch, and an
// unconfirmed one if another is confirmed.
func (e Excerpt) pairs(config finding.Config) (pairs []pair) {
	first := slices.IndexFunc(e.rows.Rows, func(row sample.Row) bool { return !math.IsNaN(row.Time) })
	if first < 0 {
		return nil
	}
	base := e.base
	base.Origin = base.TimeOf(int64(max(0, math.Floor((e.rows.Rows[first].Time-base.Origin)/base.Step))))
	for i := 1; i < len(e.channels); i++ {
		p := pair{rows: keep(&e.rows, 0, 0, int32(i)), channels: []sample.Channel{e.channels[0], e.channels[i]}, base: base, config: config, partner: int(e.numbers[i])}
		if p.raw, p.verdict = p.lag(); p.verdict != finding.None {
			pairs = append(pairs, p)
		}
	}
	if slices.ContainsFunc(pairs, func(p pair) bool { return p.verdict == finding.Confirmed }) {
		return slices.DeleteFunc(pairs, func(p pair) bool { return p.verdict != finding.Confirmed })
	}
	return pairs
}

// lag is positive if the channel on trial leads.
func (p pair) lag() (ticks int64, verdict finding.Verdict) {
	engine, err := finding.NewEngine(p.config)
	if err != nil {
		return 0, finding.None
	}
	grid := align.NewGrid(p.base, engine)
	grid.Add(p.rows, p.channels)
	grid.Flush()
	switch found := engine.Findings(finding.Query{Spacing: grid.Spacings()}); {
	case len(found) == 0:
		return 0, finding.None
	case found[0].Leader == 0:
		return found[0].Lag, found[0].Verdict
	default:
		return -found[0].Lag, found[0].Verdict
	}
}

// worstShift overwrites the pairs' samples of the channel on trial.
func worstShift(pairs []pair, rebuilt []float64) (worst view.LagEffect) {
	for _, p := range pairs {
		rest := rebuilt
		for i, channel := range p.rows.Channels {
			if channel == 0 {
				p.rows.Values[i], rest = rest[0], rest[1:]
			}
		}
		lag, verdict := p.lag()
		effect := view.LagEffect{Measured: true, Confirmed: p.verdict == finding.Confirmed, Partner: p.partner}
		effect.Lost = verdict != p.verdict && verdict != finding.Confirmed
		if effect.Shift = lag - p.raw; p.raw < 0 {
			effect.Shift = -effect.Shift
		}
		if effect.Lost {
			effect.Shift = 0
			return effect
		} else if !worst.Measured || max(effect.Shift, -effect.Shift) > max(worst.Shift, -worst.Shift) {
			worst = effect
		}
	}
	return worst
}
