package link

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
	// Broken says that data was lost before the next row.
	Repairs, Broken, Ended        bool
	Heartbeat, HeardAt, AppliedAt float64

	RepliedAt float64
	// Unanswered counts the frames since then, and Prompted says that one calls for a reply now.
	Unanswered int
	Prompted   bool
}

type heldFrame struct {
	Frame frame
	At    float64
}

func (s *stream) isUnreachable(now float64) bool {
	return s.Heartbeat > 0 && now-s.HeardAt > 3*s.Heartbeat+0.5
}
