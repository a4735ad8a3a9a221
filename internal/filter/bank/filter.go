package bank

import (
	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/meter"
)

const (
	// warmUp is how many samples an estimate of δ rests on. It divides meter.Depth.
	warmUp = 256
	// An estimate is checked this often, and revised when two checks running
	// find it out by this factor.
	reviewEvery, reviewFactor = 4096, 4
)

// filter is one channel's source half. Its fields are exported for checkpoints.
type filter struct {
	Source *dkf.Source
	Config dkf.Config
	Group  int // an index in Config.Groups, or -1
	// Estimated says that the user gave no δ.
	Estimated bool
	MaxDelta  float64
	// Doubt is 1 if the last review wanted a larger δ, and -1 for a smaller one.
	Doubt int
	Meter meter.Meter
	// Readings is a ring of the latest raw samples, in step with Meter's.
	Readings [meter.Depth]float64
	Outliers []Outlier

	// waiting has the readings of a wait that is ending, of which so many have been stepped.
	waiting        []float64
	stepped, delay int
	budget         budget // of a real sender
}

// newSource is for settings that have been checked.
func newSource(c dkf.Config) *dkf.Source {
	source, err := dkf.NewSource(c)
	if err != nil {
		panic(err)
	}
	return source
}

// record notes the step that Source has just taken, and reports an outlier.
func (f *filter) record(reading float64, sent bool) bool {
	f.Readings[f.Meter.Samples%meter.Depth] = reading
	f.Meter.Add(f.Source.Published(), sent)
	return sent && f.Meter.IsOutlier(f.Source.Reading()-f.Source.Expected(), f.Config.Delta)
}

// recordRun is record for a run that ends at a review or before. It returns the
// index of the outlier, or -1.
func (f *filter) recordRun(run dkf.Run) int {
	copy(f.Readings[f.Meter.Samples%meter.Depth:], run.Readings)
	return f.Meter.AddRun(run.Outcomes, f.Config.Delta)
}

func (f *filter) noteOutlier(channel int, time, value, expected float64) {
	if len(f.Outliers) < outliersPerChannel {
		f.Outliers = append(f.Outliers, Outlier{Channel: channel, Time: time, Value: value, Expected: expected})
	}
}

// outliersPerChannel is more than a batch can hold, so how rows are batched loses none.
const outliersPerChannel = 256

func (f *filter) setDelta(delta float64) error {
	if err := f.Source.SetDelta(delta); err != nil {
		return err
	}
	f.Config.Delta, f.MaxDelta = delta, max(f.MaxDelta, delta)
	return nil
}

func (f *filter) untilReview() int { return int(warmUp - f.Meter.Samples%warmUp) }

func (f *filter) isReviewDue() bool { return f.Estimated && f.Meter.Samples%warmUp == 0 }

// review estimates δ, or revises an estimate that the signal has outgrown. A
// rehearsal then takes its first samples again, so that its figures are those
// of a run that was given this δ.
func (f *filter) review(rehearsal bool) {
	if !rehearsal {
		f.reviewForLink()
		return
	}
	delta, changed := f.reconsider(f.Config.Delta)
	if !changed {
		return
	}
	_ = f.setDelta(delta) // a suggestion is always a valid δ
	if count := f.Meter.Samples; count <= warmUp && f.Group < 0 {
		f.Source, f.Meter = newSource(f.Config), meter.Meter{}
		f.retake(f.Readings[:count], f.delay)
	}
}

// reconsider returns the δ that the latest readings suggest, if it should replace the current one.
func (f *filter) reconsider(current float64) (delta float64, changed bool) {
	count := f.Meter.Samples
	if current > 0 && count%reviewEvery != 0 {
		return 0, false
	}
	end := (count-1)%meter.Depth + 1
	delta = dkf.SuggestDelta(f.Readings[end-min(end, warmUp) : end])
	doubt := 0
	if delta > reviewFactor*current {
		doubt = 1
	} else if delta > 0 && delta < current/reviewFactor {
		doubt = -1
	}
	if doubt == 0 || current > 0 && doubt != f.Doubt {
		f.Doubt = doubt
		return 0, false
	}
	f.Doubt = 0
	return delta, true
}
