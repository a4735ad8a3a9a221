package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// Stream describes one source of rows with a clock of its own.
type Stream struct {
	// Rate, in hertz, puts row n at n/Rate whatever its stamp. Zero means none.
	Rate float64
	// Unordered input is held until its end and sorted.
	Unordered bool
	// Backlog marks a file or pipe: others wait for it until CaughtUp or End.
	Backlog bool
	// Piped says that its sender waits for the reader, so that a flood of rows
	// arrives at the reader's rate and not at any sensor's.
	Piped bool
	// Shift corrects its clock, once its stamps have been repaired.
	Shift sample.Shift
}

// placement is how a stream's times become the timeline's.
type placement uint8

const (
	undecided placement = iota
	byStamps            // as they are, plus a constant
	byHost              // through the host's clock
)

type stream struct {
	Stream
	Queue queue

	// What the opening rows showed.
	Opened  bool
	Clock   sample.Clock
	Counted bool // there are no stamps, so rows are numbered
	Live    bool // rows arrive as they are measured

	Counter    counter
	Cadence    cadence
	Repair     repair
	Order      order
	Spreader   spreader
	Host       hostMap
	Strides    strides
	Deliveries deliveries

	Placement placement
	Offset    float64 // added under byStamps
	Pivot     float64 // the first row's time before the Shift
	// First and Last are the span of the rows placed, once Started.
	First, Last float64
	Started     bool

	CaughtUp, Ended bool
	Followed        bool // it has caught up at some time
	// Began and Heard are the host's time at the first and the latest rows.
	Began, Heard float64
	Late         int64
	Warnings     warnings

	// These describe the present process, and are not stored. listening is when
	// it began to await the stream's live rows, and NaN before the pulse that tells.
	listening float64
	suspended bool
	// expected is the lateness that its sender has announced.
	expected float64
}

// moment is what a stream needs to know of the world to move its rows on.
type moment struct {
	now      float64 // the host's time, or NaN before the first pulse
	pulse    bool    // time has passed, so waits may have run out
	flush    bool    // no more rows are at hand, so nothing is worth waiting for
	several  bool    // there are other streams
	forwards bool    // as in Config
}

// waited reports whether a row has been here for the given time. One that was
// already on disk waits for a flush.
func (m moment) waited(r *row, seconds float64) bool {
	return m.flush || m.pulse && m.now-r.Arrival >= seconds
}

// traits is what the stages are told of their stream. It is not stored.
type traits struct {
	*Stream
	clock                             sample.Clock
	counted, live, followed, caughtUp bool
}

func (s *stream) traits() *traits {
	return &traits{&s.Stream, s.Clock, s.Counted, s.Live, s.Followed, s.CaughtUp}
}

// current reports whether the stream's arrival times say when things happened.
func (t *traits) current() bool { return t.live || t.followed }

// advance takes rows as far as they can go on the stream's own clock.
func (s *stream) advance(m moment) {
	if !s.Opened && !s.open(m) {
		return
	}
	q, t := &s.Queue, s.traits()
	if s.Counted {
		s.Counter.number(q, t, &s.Cadence)
		return
	}
	if s.Unordered {
		// A socket has no end, and a followed file may have reached it already.
		if quiet := m.pulse && (!s.Backlog || s.CaughtUp) && m.now-s.Heard >= longSortSeconds; !m.flush && !quiet {
			return
		}
		if !q.startsAgain(s.Clock) {
			s.Repair.Reordered += sortWhole(q, s.Clock)
		}
		s.learnPace(examine(q, prefix(q.Rows[q.Checked:], openingSamples)))
		s.Unordered = false // What is added afterwards is taken to be in order.
	}
	for p := (repairer{&s.Repair, t, q, &s.Order, &s.Cadence, &s.Warnings}); p.fillWindow(m); {
		s.Repair.Last = s.Order.releaseHalf(q, s.Repair.Last)
		s.Spreader.spread(q, moment{}, s.Repair.Pace, t.window(), s.Heard)
	}
	if s.forward(m); m.pulse || m.flush {
		s.Repair.Last = s.Order.releaseWaited(q, m, s.Repair.Last, s.Order.wait(s.Repair.KindCount), s.CaughtUp)
		s.Spreader.spread(q, m, s.Repair.Pace, t.window(), s.Heard)
	}
}

// applyRate discards the stamps of new rows, but for the row numbers of a link.
func applyRate(rows []row, rate float64) {
	for i := range rows {
		r := &rows[i]
		if r.Clock != sample.NoClock {
			r.Time = math.NaN()
		}
		r.Time, r.Clock = r.Time/rate, sample.Elapsed
	}
}

// reading reports whether the stream is a recording with more to come at once,
// as any followed file is after a restart.
func (s *stream) reading() bool {
	return s.Backlog && (!s.Live || s.Followed) && !s.CaughtUp && !s.Ended
}

func (s *stream) empty() bool { return !s.Started && len(s.Queue.Rows) == 0 }

type warnings []string

func (w *warnings) add(text string) {
	if !slices.Contains(*w, text) {
		*w = append(*w, text)
	}
}
