package monitor

import (
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// A channel is silent when it has missed this many of its usual intervals, and
// these seconds have passed.
const (
	silentIntervals = 20
	silentSeconds   = 5
	// A logger that flushes now and then pauses for up to this long.
	longestUsualPause = time.Minute
)

// listener knows how far time has gone on, even while nothing arrives.
type listener struct {
	newest    float64 // the time of the latest row
	live      bool    // that row arrived, rather than lay on disk
	lastBatch time.Time
	pause     time.Duration // the longest usual one between batches
	arrived   [2]float64    // the first arrival and the latest
}

// savedListener lets a restart notice a sensor that died while lagtop was down.
// Its field names are part of the checkpoint format.
type savedListener struct {
	Live    bool
	Pause   time.Duration
	Arrived [2]float64
}

func (l *listener) save() savedListener { return savedListener{l.live, l.pause, l.arrived} }

// resume counts the quiet from now, as nothing is known of the downtime.
func (l *listener) resume(saved savedListener) {
	l.live, l.pause, l.arrived, l.lastBatch = saved.Live, saved.Pause, saved.Arrived, time.Now()
}

func (l *listener) heard(live bool, now time.Time) {
	if pause := now.Sub(l.lastBatch); l.live && pause < longestUsualPause {
		l.pause = max(l.pause, pause)
	}
	l.live, l.lastBatch = live, now
}

// now returns the present on the rows' clock, which has perSecond units a second.
func (l *listener) now(wall time.Time, perSecond float64) float64 {
	if quiet := wall.Sub(l.lastBatch); l.live && quiet > 2*l.pause {
		return l.newest + quiet.Seconds()*perSecond
	}
	return l.newest
}

// perSecond is how many units of the rows' clock make a second, or 0 if that is unknown.
func perSecond(base sample.Timebase) float64 {
	if base.Seconds == 0 {
		return 0
	}
	return base.Step / base.Seconds
}

func (t *tally) overdue(now float64, base sample.Timebase) bool {
	interval := max(base.Step, (t.LastTime-t.FirstTime)/float64(t.Count-1))
	return t.Count >= silentIntervals && now-t.LastTime > max(silentIntervals*interval, silentSeconds*perSecond(base))
}

// noticeSilence tells of the channels that are silent now.
func (s *channelStage) noticeSilence(wall time.Time) {
	status := s.run.status.Load()
	now, awaited := s.listener.now(wall, perSecond(s.base)), status.Awaited
	if status.CatchingUp {
		now = s.listener.newest
	}
	for i, c := range (*s.run.roster.Load())[:len(s.tallies)] {
		// A channel whose rows wait for another source's is not silent.
		if t := &s.tallies[i]; !t.Silent && !c.Held && (len(awaited) == 0 || slices.Contains(awaited, c.Source)) && t.overdue(now, s.base) {
			s.sentry.raiseSilence(&c, t)
		}
	}
}

func (w *sentry) raiseSilence(c *sample.Channel, t *tally) {
	t.Silent, w.stage.stale = true, true
	w.raise(t.LastTime, view.Event{Kind: view.ChannelSilent, Channel: c.Name, Text: c.Name + " has gone silent"})
}

// noticeReturn takes a sample that may end a silence, whether or not that was noticed
// while it lasted. Nothing is known of the time for which lagtop itself was down.
func (w *sentry) noticeReturn(c *sample.Channel, t *tally, at float64) {
	long := at-t.LastTime > w.patience
	if !t.Silent && long && (t.spoke || !w.live) && t.overdue(at, w.stage.base) {
		w.raiseSilence(c, t)
	}
	if t.Silent {
		event := view.Event{Kind: view.ChannelBack, Channel: c.Name, Text: c.Name + " is back"}
		if t.Silent = false; long { // A device's clock may have stood still.
			event.Text += w.after(at - t.LastTime)
		}
		w.raise(at, event)
	}
}
