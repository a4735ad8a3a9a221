package monitor

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/filter/trial"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

// channelsPart is the channel stage's share of a snapshot.
type channelsPart struct {
	channels   []view.Channel
	deviations []float64
	warnings   []string
	traffic    *link.Traffic
	arrived    [2]float64
}

// channelStage sees each channel's own samples: it sums them up, runs the DKF
// on them and notices when they stop.
type channelStage struct {
	monitor *Monitor
	run     *run
	worker  worker
	part    atomic.Pointer[channelsPart]

	base      sample.Timebase
	tallies   []tally
	bank      *bank.Bank   // nil under --model none
	recent    trial.Recent // empty unless a trial of δ can be asked for
	lastTrial lastTrial
	listener  listener
	sentry    sentry
	stale     bool
	published time.Time
}

func newChannelStage(r *run) *channelStage {
	s := &channelStage{monitor: r.monitor, run: r, worker: newWorker(r.alive)}
	s.sentry.stage = s
	s.part.Store(&channelsPart{})
	s.reset()
	return s
}

func (s *channelStage) reset() {
	s.tallies, s.recent, s.stale = make([]tally, len(s.tallies)), trial.Recent{}, true
	if filter := s.run.analysis.Load().DKF; filter.Model != settings.NoModel {
		s.bank = bank.New(filter)
	}
}

func (s *channelStage) add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) {
	s.base, s.stale = base, true
	s.tallies = append(s.tallies, make([]tally, len(channels)-len(s.tallies))...)
	s.sentry.begin(b, channels)
	var start int32
	for _, row := range b.Rows {
		if !math.IsNaN(row.Time) {
			s.listener.newest = row.Time
		}
		for i := start; i < row.End; i++ {
			if i += int32(s.tallyOrdinary(b.Channels[i:row.End], b.Values[i:row.End])); i < row.End {
				t, v := &s.tallies[b.Channels[i]], b.Values[i]
				s.sentry.notice(b.Channels[i], v, s.listener.newest)
				t.Hold.move(v - t.Last)
				t.add(v, s.listener.newest)
			}
		}
		start = row.End
	}
	s.listener.heard(!math.IsNaN(b.Rows[len(b.Rows)-1].Arrival), time.Now())
	s.sentry.end(b)
	if s.bank == nil {
		return
	}
	if s.bank.Add(b, channels, base); s.monitor.config.Live || s.run.analysis.Load().DKF.Gauged {
		s.recent.Add(b, channels, base)
	}
	for _, o := range s.bank.TakeOutliers() {
		s.sentry.raiseOutlier(channels[o.Channel].Name, o)
	}
}

// tallyOrdinary takes a row's samples up to the first that is notable, and counts
// them. It calls nothing, so that its values stay in registers.
func (s *channelStage) tallyOrdinary(channels []int32, values []float64) int {
	tallies, at, channels := s.tallies, s.listener.newest, channels[:len(values)]
	for i, v := range values {
		if math.IsNaN(v) {
			continue
		}
		t := &tallies[channels[i]]
		if s.sentry.notable(t, v, at) {
			return i
		}
		t.Hold.move(v - t.Last)
		t.add(v, at)
	}
	return len(values)
}

func (s *channelStage) tickAt(t float64) int64 {
	if math.IsNaN(t) {
		t = s.listener.newest
	}
	return int64(math.Round((t - s.base.Origin) / s.base.Step))
}

func (s *channelStage) finish() error {
	if s.bank != nil {
		s.bank.Flush()
	}
	s.listener.live = false
	s.noticeSilence(time.Time{})
	s.publish()
	return nil
}

func (s *channelStage) tend(now time.Time) time.Duration {
	if !s.monitor.config.Live {
		return forever
	} else if wait := publishEvery - now.Sub(s.published); wait > 0 {
		return wait
	}
	if s.noticeSilence(now); s.stale {
		s.publish()
	}
	if s.listener.live {
		return time.Second
	}
	return forever
}

func (s *channelStage) publish() {
	part := &channelsPart{arrived: s.listener.arrived}
	for i, c := range (*s.run.roster.Load())[:len(s.tallies)] {
		t := &s.tallies[i]
		summary := t.summary(c)
		if s.bank != nil {
			summary.DKF = s.bank.Summary(i)
		}
		part.channels, part.deviations = append(part.channels, summary), append(part.deviations, t.deviation())
	}
	if s.bank != nil {
		part.warnings, part.traffic = s.bank.Warnings(), s.bank.Traffic()
	}
	s.part.Store(part)
	s.stale, s.published = false, time.Now()
}

// tally sums up one channel. Its fields are part of the checkpoint format.
type tally struct {
	Count int64
	// Sum and Squares are of the distance from First, so an offset costs no precision.
	First, Sum, Squares float64
	Min, Max, Last      float64
	FirstTime, LastTime float64
	Silent              bool
	Hold                hold
	// spoke says that a sample has come since lagtop started. It is not stored.
	spoke bool
}

func (t *tally) add(v, at float64) {
	if t.Count == 0 {
		t.First, t.Min, t.Max, t.FirstTime, t.Hold = v, v, v, at, hold{}
	}
	d := v - t.First
	t.Count++
	t.Sum += d
	t.Squares += d * d
	if v < t.Min {
		t.Min = v
	} else if v > t.Max {
		t.Max = v
	}
	t.Last, t.LastTime, t.spoke = v, at, true
}

func (t *tally) summary(c sample.Channel) view.Channel {
	if t.Count == 0 {
		nan := math.NaN()
		return view.Channel{Name: c.Name, Source: c.Source, Mean: nan, Min: nan, Max: nan, Last: nan}
	}
	return view.Channel{
		Name: c.Name, Source: c.Source, Samples: t.Count, Silent: t.Silent, Stuck: t.Hold.Stuck,
		Mean: t.First + t.Sum/float64(t.Count), Min: t.Min, Max: t.Max, Last: t.Last,
	}
}

func (t *tally) deviation() float64 {
	n := float64(t.Count)
	return math.Sqrt(t.Squares/n - t.Sum/n*t.Sum/n)
}
