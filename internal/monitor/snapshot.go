package monitor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/paths"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

var errNoData = errors.New("no data yet")

// parts are what the stages have published. Each is immutable, so the same
// pointers mean the same snapshot.
type parts struct {
	analysis    *settings.Analysis
	lags        *lagsPart
	channels    *channelsPart
	roster      *[]sample.Channel
	status      *ingest.Status
	events      *eventsPart
	saveFailure *string
	past        *view.Past
}

type composer struct {
	mu       sync.Mutex
	parts    parts
	snapshot *view.Snapshot
}

// Snapshot returns the latest state.
func (m *Monitor) Snapshot() *view.Snapshot {
	c := &m.composer
	c.mu.Lock()
	defer c.mu.Unlock()
	// The roster is loaded after the stages' parts, so it covers their channels.
	r := m.current.Load()
	p := parts{analysis: r.analysis.Load(), lags: r.lags.part.Load(), channels: r.channels.part.Load(), past: m.past.part()}
	if p.roster, p.status, p.events = r.roster.Load(), r.status.Load(), m.events.part(); m.keeper != nil {
		p.saveFailure = m.keeper.failure.Load()
	}
	if p != c.parts {
		c.parts, c.snapshot = p, p.compose()
		c.snapshot.Settings.Sources = m.spellings
	}
	return c.snapshot
}

func (p parts) compose() *view.Snapshot {
	config := p.analysis
	s := &view.Snapshot{
		Settings: view.Settings{
			Threshold: config.Lags.Threshold, Probes: config.Lags.Probes, Rule: string(config.Lags.Rule),
			MaxLag: p.lags.maxLag, Window: p.lags.window, Model: config.DKF.Model, All: config.All,
			Values:    config.Values.MapPaths(paths.Absolute),
			FilterSet: config.DKF.Gauged,
		},
		Progress: p.status.Progress, Partial: p.status.Partial,
		Timebase: p.lags.base, Ticks: p.lags.ticks, Pairs: p.lags.pairs, Screening: p.lags.screening, Oscillations: p.lags.cycles, Past: *p.past,
		Sources: p.status.Sources, Channels: slices.Clone(p.channels.channels), Warnings: slices.Concat(p.status.Warnings, p.channels.warnings, p.lags.warnings),
	}
	s.Events, s.EventsOmitted, s.Arrived = p.events.events, p.events.omitted, p.channels.arrived
	for i, c := range *p.roster {
		if i == len(s.Channels) {
			s.Channels = append(s.Channels, new(tally).summary(c))
		}
		s.Channels[i].Name = c.Name // It may have been renamed since.
	}
	for i := range p.channels.channels {
		s.Channels[i].DKF = cmp.Or(p.status.Received[i], s.Channels[i].DKF)
	}
	s.Simulated, s.Warnings = p.channels.traffic, append(s.Warnings, linkWarnings(s.Channels, p.channels.deviations)...)
	if unmatched := config.DKF.Unmatched(*p.roster); len(unmatched) > 0 && len(*p.roster) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("--delta or --group names no channel: %q", unmatched))
	}
	if unmatched := config.Drivers.Unmatched(*p.roster); len(unmatched) > 0 && len(*p.roster) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("--driver matches no channel: %q", unmatched))
	}
	s.Warnings = append(s.Warnings, screeningWarnings(s)...)
	if p.lags.budgeted {
		s.Warnings = append(s.Warnings, fmt.Sprintf("with this many channels, memory allows lags up to %s; set --max-lag, or go further with --only or --memory",
			text.Ticks(p.lags.maxLag, p.lags.base.Seconds)))
	}
	if p.saveFailure != nil {
		s.Warnings = append(s.Warnings, *p.saveFailure)
	}
	return s
}

// Pair returns the curves and traces of two channels.
func (m *Monitor) Pair(first, second int) (finding.Detail, error) {
	r := m.current.Load()
	return ask(r.lags.worker, func() (finding.Detail, error) { return r.lags.detail(first, second) })
}

// Channel returns a channel's recent samples as the DKF saw them.
func (m *Monitor) Channel(channel int) (view.ChannelDetail, error) {
	r := m.current.Load()
	if r.status.Load().Received[channel] != nil {
		return m.pipeline.ReceivedDetail(channel), nil
	}
	return ask(r.channels.worker, func() (view.ChannelDetail, error) {
		if err := r.channels.checkFiltered(channel); err != nil {
			return view.ChannelDetail{}, err
		}
		return r.channels.bank.Detail(channel), nil
	})
}

func (s *channelStage) checkFiltered(channel int) error {
	switch {
	case channel < 0 || channel >= len(s.tallies):
		return errNoData
	case (*s.run.roster.Load())[channel].Received:
		return errFixedDelta
	case s.bank == nil:
		return errors.New("the filter is off (--model none)")
	}
	return nil
}

// Do carries out a viewer's command.
func (m *Monitor) Do(c view.Command) error {
	switch r := m.current.Load(); c.Action {
	case view.Set:
		return m.pipeline.Change(strings.Split(c.Text, "\n"))
	case view.Stretch:
		span, err := m.past.stretch(c.Value, c.End, r.status.Load().Forgetful)
		if err != nil {
			return err
		}
		return m.pipeline.Change(span)
	case view.Mark:
		return m.mark(c.Value, c.Text)
	case view.Reset:
		channels := r.channels.worker.post(func() error {
			r.channels.reset()
			return nil
		})
		return cmp.Or(r.lags.worker.post(r.lags.reset)(), channels())
	case view.SetDelta:
		return m.setDelta(r, c.Target, c.Value)
	case view.SendLine:
		return m.pipeline.SendLine(c.Target, c.Text)
	}
	return errors.New("that works only in `lagtop replay`")
}
