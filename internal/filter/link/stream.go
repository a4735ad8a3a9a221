package link

import (
	"cmp"
	"math"

	"github.com/lagtop/lagtop/internal/sample"
)

const (
	maxStreams = 32
	// maxHeld is how many frames of all streams may wait behind missing ones.
	maxHeld = historyFrames
	// A missing frame is awaited for this many seconds, and for the longer
	// time if its last repeat is not yet due.
	patience, longPatience = 3, (secondRepeat + 3) * heartbeat
	// A receiver asks for the start of a stream that is younger than this many frames.
	youngStream = 64
	// maxRequests is how many frames one reply asks for.
	maxRequests = 32
)

// stream puts the frames of one run of one sender in order.
type stream struct {
	ID, Origin uint32
	// Next is the frame that is needed, and Newest the highest seen.
	Next, Newest, KeySequence uint64
	Held                      map[uint64]heldFrame
	// Decoder is nil while a key frame is awaited.
	Decoder *decoder
	// Joining says that a live stream has yet to give its first.
	Joining bool
	// Broken says that data was lost before the next row.
	Repairs, Broken, Ended        bool
	Tunable                       bool
	Heartbeat, HeardAt, AppliedAt float64

	RepliedAt float64
	// Unanswered counts the frames since then, and Prompted says that one calls for a reply now.
	Unanswered int
	Prompted   bool
	// LongestPause is the most seconds that a live stream has had between frames, or could have promised.
	LongestPause float64
	// turn is the place of the last wish that was sent.
	turn int
}

type heldFrame struct {
	Frame frame
	At    float64
}

// isUnreachable holds a live sender that promises nothing to its own habits.
func (s *stream) isUnreachable(now float64) bool {
	allowed := cmp.Or(s.Heartbeat, s.LongestPause)
	return allowed > 0 && now-s.HeardAt > 3*allowed+0.5
}

// lateness is how long after its time the stream may tell of a row. A frame goes
// with a reading, so the last interval of a silence holds no row back.
func (s *stream) lateness() float64 {
	d := s.Decoder
	if d == nil {
		return 0
	} else if d.Clock == sample.NoClock || len(d.Schedule.Layouts) == 0 {
		return s.Heartbeat
	}
	return max(0, s.Heartbeat-float64(d.Schedule.Layouts[d.Schedule.Current].Step)/math.Pow10(d.Decimals))
}
