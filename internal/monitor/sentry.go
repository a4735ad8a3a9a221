package monitor

import (
	"cmp"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// sentry raises the events of single channels, each at the row that shows it.
type sentry struct {
	stage    *channelStage
	channels []sample.Channel
	// patience is the longest pause that is no silence on any channel.
	patience float64
	live     bool

	mu   sync.Mutex // guards what follows, which the pipeline asks for
	base sample.Timebase
	tick int64
}

// begin comes before a batch is tallied.
func (w *sentry) begin(b *sample.Batch, channels []sample.Channel) {
	s := w.stage
	w.channels, w.live = channels, b.Rows[0].Arrival > 0
	w.patience = max(silentIntervals*s.base.Step, max(silentSeconds, 2*s.listener.pause.Seconds())*perSecond(s.base))
}

// notable is the quick test of a sample that is about to be tallied. Few are.
func (w *sentry) notable(t *tally, v, at float64) bool {
	return v == t.Last || t.Hold.Repeats > 0 || at-t.LastTime > w.patience || t.Silent
}

// notice takes a notable sample.
func (w *sentry) notice(channel int32, v, at float64) {
	t, c := &w.stage.tallies[channel], &w.channels[channel]
	if t.Count == 0 || c.Held {
		return
	}
	w.noticeReturn(c, t, at)
	// What a link rebuilds stands still by design, for as long as it is within δ.
	switch hold := &t.Hold; {
	case c.Received:
	case v == t.Last:
		if hold.repeat(t, at) {
			w.raise(hold.Since, view.Event{Kind: view.ChannelStuck, Channel: c.Name, Value: v, Text: c.Name + " is stuck at " + text.Number(v, 6)})
		}
	case hold.release():
		w.raise(at, view.Event{Kind: view.ChannelMoving, Channel: c.Name, Text: c.Name + " is moving again" + w.after(at-hold.Since)})
	}
}

// end comes after a batch is tallied.
func (w *sentry) end(b *sample.Batch) {
	s := w.stage
	if last := b.Rows[len(b.Rows)-1].Arrival; last > 0 && w.live {
		s.listener.arrived = [2]float64{cmp.Or(s.listener.arrived[0], b.Rows[0].Arrival), last}
	}
	w.mu.Lock()
	w.base, w.tick = s.base, s.tickAt(s.listener.newest)
	w.mu.Unlock()
	s.monitor.surprises.find(b, w)
}

// reached returns the newest row's tick.
func (w *sentry) reached() (sample.Timebase, int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.base, w.tick
}

func (w *sentry) raise(at float64, e view.Event) {
	e.Tick = w.stage.tickAt(at)
	w.stage.monitor.raiseIn(w.stage.base, e)
}

func (w *sentry) after(length float64) string {
	base := w.stage.base
	return " after " + text.Ticks(int64(length/base.Step+0.5), base.Seconds)
}

func (w *sentry) raiseOutlier(channel string, o meter.Outlier) {
	w.raise(o.Time, view.Event{
		Kind: view.Outlier, Channel: channel, Value: o.Value,
		Text: channel + " read " + text.Number(o.Value, 4) + " where " + text.Number(o.Expected, 4) + " was expected",
	})
}

// surprises are the latest outliers of links. A receiver finds them before their rows
// have a place on the timeline, so each waits for its reading to come by.
type surprises struct {
	mu      sync.Mutex
	waiting []surprise
}

type surprise struct {
	channel string
	meter.Outlier
	// told is for this run.
	told bool
}

func (s *surprises) add(channel string, o meter.Outlier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.waiting, func(known surprise) bool { return known.channel == channel && known.Outlier == o }) {
		s.waiting = append(s.waiting[max(0, len(s.waiting)+1-16*meter.MaxOutliers):], surprise{channel: channel, Outlier: o})
	}
}

func (s *surprises) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.waiting {
		s.waiting[i].told = false
	}
}

func (s *surprises) find(b *sample.Batch, w *sentry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	byValue := map[float64][]*surprise{}
	for i := range s.waiting {
		if next := &s.waiting[i]; !next.told {
			byValue[next.Value] = append(byValue[next.Value], next)
		}
	}
	for row := 0; row < len(b.Rows) && len(byValue) > 0; row++ {
		for i := b.Start(row); i < b.Rows[row].End; i++ {
			for _, next := range byValue[b.Values[i]] {
				if !next.told && next.channel == w.channels[b.Channels[i]].Name {
					next.told = true
					w.raiseOutlier(next.channel, meter.Outlier{Time: b.Rows[row].Time, Value: next.Value, Expected: next.Expected})
					break
				}
			}
		}
	}
}
