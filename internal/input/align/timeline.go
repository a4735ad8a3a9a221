package align

import (
	"errors"
	"fmt"
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

// maxQueueBytes is the most that one stream may hold back, at 32 bytes a row
// and 12 a sample.
const maxQueueBytes = 256 << 20

// Config holds the settings of a Timeline.
type Config struct {
	// Tick is the time between ticks in seconds. Zero lets the data choose.
	Tick float64
	// ChosenTick stands in for the data's choice, as when FinerTick has asked
	// for a new run. Unlike Tick, it may be found too coarse in its turn.
	ChosenTick float64
	// Forwards says that the rows go on over a link, so that they must not be kept waiting.
	Forwards bool
}

// Timeline merges streams into rows in time order on one clock. Every sample
// added is drained exactly once.
type Timeline struct {
	config Config
	limit  int // bytes a stream may hold
	state  timelineState
	// awaited is the laggard that held up the last Drain, if one did.
	awaited *stream
	pulsed  bool

	// Scratch space.
	heap    slots
	barrier barrier
}

// timelineState is the streams and how their clocks relate.
type timelineState struct {
	Streams []*stream
	Base    sample.Timebase
	Line    line
	Now     float64 // the host's time, as last told
	Reached float64 // the time of the last row drained
	Failure string
	Haste   haste
	Front   front
}

// NewTimeline returns a timeline with no streams.
func NewTimeline(config Config) *Timeline {
	return &Timeline{config: config, limit: maxQueueBytes, state: timelineState{Now: math.NaN(), Reached: math.Inf(-1)}}
}

// AddStream returns the number of a new stream. All Backlog streams must be
// added before the first rows; others may be at any time.
func (t *Timeline) AddStream(config Stream) int {
	t.state.Streams = append(t.state.Streams, &stream{Stream: config, Began: math.NaN(), Heard: t.state.Now, listening: math.NaN()})
	return len(t.state.Streams) - 1
}

// Add takes a stream's next rows. An error is fatal.
func (t *Timeline) Add(stream int, b *sample.Batch) error {
	if len(b.Rows) == 0 || t.state.Failure != "" {
		return t.Err()
	}
	s := t.state.Streams[stream]
	q := &s.Queue
	q.compact()
	old := len(q.Rows)
	q.push(b)
	if s.Rate > 0 {
		applyRate(q.Rows[old:], s.Rate)
	}
	s.Ended, s.suspended, s.Heard = false, false, t.state.Now
	if arrival := b.Rows[len(b.Rows)-1].Arrival; known(arrival) {
		s.Heard, s.CaughtUp = arrival, s.Followed
	}
	if !known(s.Began) {
		if s.Began = b.Rows[0].Arrival; !known(s.Began) {
			s.Began = s.Heard
		}
	}
	opened, spread, m := s.Opened, q.Spread, t.moment()
	s.advance(m)
	if s.Placement == undecided && (s.Opened != opened || q.Spread != spread) {
		t.relate(m)
	}
	t.place(s, m)
	if q.bytes() > t.limit && q.Drained == q.Placed {
		t.refuse(s)
	}
	return t.Err()
}

func (t *Timeline) refuse(s *stream) {
	if s.Unordered {
		t.state.Failure = fmt.Sprintf("the rows are not in time order, and sorting them would take over %d MiB; "+
			"sort them oldest first, or read fewer channels with --only", t.limit>>20)
		return
	}
	t.state.Failure = fmt.Sprintf("over %d MiB of rows are waiting for another source to be read; give --time none or read the sources apart", t.limit>>20)
}

// CaughtUp says that a followed file has reached its end and is live from now on.
func (t *Timeline) CaughtUp(stream int) {
	s := t.state.Streams[stream]
	s.CaughtUp, s.Followed = true, true
	t.flush(s)
}

// Suspend says that a stream has no more rows until a restart from a checkpoint.
func (t *Timeline) Suspend(stream int) {
	t.CaughtUp(stream)
	t.state.Streams[stream].suspended = true
}

// End says that a stream has no more rows.
func (t *Timeline) End(stream int) {
	s := t.state.Streams[stream]
	s.Ended = true
	t.flush(s)
}

func (t *Timeline) flush(s *stream) {
	m := t.moment()
	m.flush = true
	s.advance(m)
	t.relate(t.moment())
	t.place(s, m)
}

// Pulse tells the host's Unix time. Call it about ten times a second while any
// source is live: it ends the waits for rows that may never come.
func (t *Timeline) Pulse(now float64) {
	t.state.Now = now
	m := t.moment()
	m.pulse = true
	for _, s := range t.state.Streams {
		// Before the first pulse after a restart, Now was the time of the checkpoint.
		if !known(s.Heard) || s.reading() && s.Followed && !t.pulsed {
			s.Heard = now
		}
		if !known(s.listening) && !s.reading() {
			s.listening = now
		}
		if !known(s.Began) && !s.empty() {
			s.Began = now
		}
		s.advance(m)
	}
	t.pulsed = true
	t.relate(m)
}

func (t *Timeline) place(s *stream, m moment) {
	rows := s.place(m, t.state.Line)
	t.state.Base.Mapped = t.state.Base.Mapped || s.Placement == byHost && !s.Counted
	if m.several {
		t.state.noteDelivery(s, rows)
	}
	if len(rows) > 0 {
		t.state.reconsider(s, &rows[len(rows)-1])
	}
}

func (t *Timeline) moment() moment {
	return moment{now: t.state.Now, several: len(t.state.Streams) > 1, forwards: t.config.Forwards}
}

// relate finds each stream its placement, and places what rows it can.
func (t *Timeline) relate(m moment) {
	if !t.state.Base.Settled() && t.state.Failure == "" {
		t.state.settle(t.config)
	}
	if !t.state.Base.Settled() {
		return
	}
	for _, newcomers := range []bool{false, true} {
		for _, s := range t.state.Streams {
			if (s.Placement == undecided) != newcomers {
				continue
			}
			if newcomers && s.Queue.Spread > 0 {
				t.state.join(s)
			}
			m.flush = s.Ended
			t.place(s, m)
		}
	}
}

// Timebase returns the clock and the tick. It is settled before the first row
// is drained, and only Seconds, Latest and Mapped can change after that.
func (t *Timeline) Timebase() sample.Timebase { return t.state.timebase() }

func (t *timelineState) timebase() sample.Timebase {
	base := t.Base
	if !base.Settled() {
		return sample.Timebase{}
	}
	if base.Clock == sample.NoClock && t.Line.Scale == 0 {
		for _, s := range t.Streams {
			if s.Started && s.Cadence.Seconds > 0 {
				base.Seconds = s.Cadence.Seconds
			}
		}
	}
	return base
}

// Err returns the fatal error, if there has been one.
func (t *Timeline) Err() error {
	if t.state.Failure == "" {
		return nil
	}
	return errors.New(t.state.Failure)
}
