package bank

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/sample"
)

// Outlier is a reading far from its prediction.
type Outlier = meter.Outlier

// Bank runs a filter on each channel.
type Bank struct {
	config Config
	// rehearsal says that the updates go nowhere.
	rehearsal bool
	gauged    *gauged // nil unless its packets are counted
	// filters is by channel, and nil for one that the bank leaves alone.
	filters []*filter
	groups  []group
	warning string
	columns sample.Columns
	teams   []*team
}

// group gathers the samples of one row that make up a vector reading.
type group struct {
	channels []int32
	sources  dkf.Group
	readings [][]float64
}

// New returns a bank that counts what a link would save. The config must be valid.
func New(c Config) *Bank {
	b := &Bank{config: c, rehearsal: true, groups: make([]group, len(c.Groups))}
	if c.Gauged || c.Delay > 0 {
		b.gauged = newGauged(b)
	}
	return b
}

// NewSending returns a bank for a real link, to be driven by a
// Line. It runs received channels too, so that a link can be relayed.
func NewSending(c Config) *Bank {
	return &Bank{config: c, groups: make([]group, len(c.Groups))}
}

// Admit starts a filter for each channel that is new.
func (b *Bank) Admit(channels []sample.Channel, base sample.Timebase) {
	for _, channel := range channels[min(len(b.filters), len(channels)):] {
		if channel.Received && b.rehearsal {
			b.filters = append(b.filters, nil)
			continue
		}
		delta, given := b.config.DeltaOf(channel.Name)
		config := dkf.Config{Model: b.config.model(), Delta: delta, Smooth: b.config.Smooth}
		var err error
		if config.Period, err = b.config.period(base); err != nil {
			config.Model, b.warning = dkf.Auto, fmt.Sprintf("%v (the auto model runs without it)", err)
		}
		b.filters = append(b.filters, &filter{Source: newSource(config), Config: config,
			Group: b.config.groupOf(channel.Name), Estimated: !given, MaxDelta: delta, delay: b.config.Delay})
	}
}

// Warnings returns the settings that the input turned out not to suit.
func (b *Bank) Warnings() []string {
	if b.warning == "" {
		return nil
	}
	return []string{b.warning}
}

// Add takes a batch, without its missing samples and its received channels.
func (b *Bank) Add(batch *sample.Batch, channels []sample.Channel, base sample.Timebase) {
	if b.gauged != nil {
		b.gauged.add(batch, channels, base)
		return
	}
	b.Admit(channels, base)
	if len(batch.Values) >= largeBatch {
		b.addByChannel(batch)
		return
	}
	for i, row := range batch.Rows {
		start := batch.Start(i)
		b.StepRow(batch.Channels[start:row.End], batch.Values[start:row.End], row.Time)
	}
}

// StepRow takes the samples of one row, whose channels have been admitted.
func (b *Bank) StepRow(channels []int32, values []float64, time float64) {
	for i, channel := range channels {
		if f := b.filters[channel]; f != nil && f.Group < 0 && !math.IsNaN(values[i]) {
			b.conclude(channel, values[i], f.Source.StepAhead(f.ahead(values[i])), time)
		}
	}
	if len(b.groups) > 0 {
		b.stepGroups(channels, values, time)
	}
}

func (b *Bank) stepGroups(channels []int32, values []float64, time float64) {
	for i, channel := range channels {
		f := b.filters[channel]
		if f == nil || f.Group < 0 || math.IsNaN(values[i]) {
			continue
		}
		g := &b.groups[f.Group]
		if slices.Contains(g.channels, channel) {
			b.stepGroup(g, time)
		}
		g.channels, g.sources, g.readings = append(g.channels, channel), append(g.sources, f.Source), append(g.readings, f.ahead(values[i]))
	}
	for i := range b.groups {
		b.stepGroup(&b.groups[i], time)
	}
}

func (b *Bank) stepGroup(g *group, time float64) {
	sent := g.sources.StepAhead(g.readings)
	for i, channel := range g.channels {
		b.conclude(channel, g.readings[i][0], sent, time)
	}
	g.channels, g.sources, g.readings = g.channels[:0], g.sources[:0], g.readings[:0]
}

func (b *Bank) conclude(channel int32, reading float64, sent bool, time float64) {
	f := b.filters[channel]
	if f.record(reading, sent) {
		f.noteOutlier(int(channel), time, f.Source.Reading(), f.Source.Expected())
	}
	if f.isReviewDue() {
		f.review(b.rehearsal)
	}
}

// Restart makes each channel's next sample one that a new server can start from.
func (b *Bank) Restart() {
	for _, f := range b.filters {
		if f != nil {
			f.Source.Restart()
		}
	}
}

// Flush ends the input: a channel too short for an estimate of δ gets one now.
func (b *Bank) Flush() {
	if b.gauged != nil {
		b.gauged.end()
	}
	for _, f := range b.filters {
		if f != nil && f.Estimated && f.Group < 0 && f.Meter.Samples > 0 && f.Meter.Samples < warmUp {
			f.review(b.rehearsal)
		}
	}
}

func (b *Bank) filter(channel int) *filter {
	if channel < 0 || channel >= len(b.filters) {
		return nil
	}
	return b.filters[channel]
}

// SetDelta fixes a channel's δ from its next sample on.
func (b *Bank) SetDelta(channel int, delta float64) error {
	f := b.filter(channel)
	if f == nil {
		return errors.New("no filter runs here for that channel: a link's δ is set by its sender's --delta")
	}
	if err := f.setDelta(delta); err != nil {
		return err
	}
	f.Estimated = false
	return nil
}

// TakeOutliers returns those found since the last call, in order of time. A
// channel has at most one in 256 samples.
func (b *Bank) TakeOutliers() []Outlier {
	var all []Outlier
	for _, f := range b.filters {
		if f != nil {
			all, f.Outliers = append(all, f.Outliers...), f.Outliers[:0]
		}
	}
	slices.SortStableFunc(all, func(x, y Outlier) int { return cmp.Compare(x.Time, y.Time) })
	return all
}
