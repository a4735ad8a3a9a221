package link

import (
	"cmp"
	"errors"
	"math"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// A byte can stand for hundreds of samples, so a call stops at the first
	// frame past this many. See Pending.
	samplesPerCall = 1 << 20
	// maxUnread is how many bytes of a live source may then wait.
	maxUnread = 4 << 20
)

// ReceiverConfig describes where frames come from.
type ReceiverConfig struct {
	// Key, unless it is nil, must have signed every frame.
	Key []byte
	// Backlog marks a file: it should be whole, and may be old.
	Backlog bool
	// Ledger should be shared by all the receivers of one Key. Nil gives this one its own.
	Ledger *Ledger
	// Since is the Unix second from which the Ledger, with any saved state, knows
	// all that was used. A signed frame from before it could be a replay, and is refused.
	Since int64
}

// Receiver rebuilds the samples of any senders on one source. It gives out only
// samples that are guaranteed, each sender's in order of time.
//
// It finds frames and checks them. Its parts, which share its state, do the rest.
type Receiver struct {
	config    ReceiverConfig
	state     receiverState
	roster    roster
	sequencer sequencer
	replier   replier
}

// NewReceiver returns a receiver that has heard nothing.
func NewReceiver(c ReceiverConfig) *Receiver {
	r := &Receiver{config: c}
	r.roster, r.replier = roster{state: &r.state, numbers: map[string]int32{}}, replier{state: &r.state, key: c.Key}
	r.sequencer = sequencer{state: &r.state, backlog: c.Backlog, rebuilder: rebuilder{&r.state, &r.roster, math.NaN()}}
	r.state.Overflow = &Channel{Server: new(dkf.Server)}
	if c.Key != nil && !c.Backlog {
		r.sequencer.ledger = cmp.Or(c.Ledger, new(Ledger))
	}
	return r
}

// Feed takes a datagram or any piece of a byte stream, and appends rows to dst.
// The arrival time is NaN for bytes that were already on disk. It fails only for
// a file that begins with frames of another version or key.
func (r *Receiver) Feed(dst *sample.Batch, data []byte, arrival float64) error {
	if r.sequencer.rebuilder.arrival = arrival; !math.IsNaN(arrival) {
		r.state.Now = max(r.state.Now, arrival)
	}
	if !r.config.Backlog && len(r.state.Unread) > maxUnread {
		r.Break()
	}
	r.state.Unread = append(r.state.Unread, data...)
	frames := r.state.Frames
	err := r.read(dst)
	if math.IsNaN(arrival) || r.config.Backlog {
		r.state.Packets += r.state.Frames - frames
	} else if r.state.Frames > frames {
		r.state.Packets++
	}
	for _, s := range r.state.Streams {
		if !math.IsNaN(arrival) {
			r.replier.answer(s)
		}
	}
	return err
}

// Pending reports whether the last call stopped early to bound its output. Feed
// with no data goes on from there, as do Pulse and Finish.
func (r *Receiver) Pending() bool { return r.state.Pending }

func (r *Receiver) read(dst *sample.Batch) (fatal error) {
	rest, limit := r.state.Unread, len(dst.Values)+samplesPerCall
	for r.state.Pending = false; !r.state.Pending && fatal == nil; r.state.Pending = len(dst.Values) >= limit {
		start, end := find(rest)
		if start > 0 && !r.state.Skipping {
			r.state.Damaged++
		}
		r.state.Skipping = end == 0 && (start > 0 || r.state.Skipping)
		if end == 0 {
			rest = rest[start:]
			break
		}
		var refused refusal
		if err := r.take(dst, rest[start:end]); errors.As(err, &refused) {
			r.state.Refused++
			if r.state.warn(refused); r.config.Backlog && r.state.Frames == 0 && refused != errMalformed {
				fatal = err
			}
		}
		rest = rest[end:]
	}
	r.state.Unread = append(r.state.Unread[:0], rest...)
	return fatal
}

func (r *Receiver) take(dst *sample.Batch, raw []byte) error {
	f, err := open(raw, r.config.Key)
	switch {
	case err != nil:
		return err
	case f.Flags&flagReply != 0: // a shared line echoes replies
		r.state.Refused++
		return nil
	case r.sequencer.ledger != nil && math.Abs(r.sequencer.rebuilder.arrival-float64(f.Stamp)) > freshness:
		return errStale
	case r.sequencer.ledger != nil && int64(f.Stamp) < r.config.Since:
		// Should its stream go on, neither it nor any before it is worth waiting for.
		r.sequencer.ledger.note(f.Stream, f.Sequence+1, r.state.Now)
		return errEarly
	case r.config.Key == nil && f.Flags&flagSigned != 0:
		r.state.warn(errUnchecked)
	}
	s := r.state.stream(f.Stream)
	if s == nil {
		if s = r.sequencer.admit(f); s == nil {
			return errStreams
		}
	}
	r.state.Frames++
	r.state.Bytes += int64(len(raw))
	r.sequencer.accept(dst, s, f)
	return nil
}

// Pulse tells the time, about every 100 ms, so that repairs are asked for and
// waits run out.
func (r *Receiver) Pulse(dst *sample.Batch, now float64) {
	r.state.Now = max(r.state.Now, now)
	if r.state.Pending {
		_ = r.read(dst) // only a first frame can be fatal
	}
	for _, s := range r.state.Streams {
		r.sequencer.release(dst, s, false)
		r.replier.answer(s)
	}
	r.roster.estimateProvisional()
}

// Break says that bytes were lost, so that an unfinished frame is void.
func (r *Receiver) Break() {
	if r.state.Pending && len(r.state.Unread) <= maxUnread {
		return // whole frames wait, and the checksum will expose the cut
	}
	for rest := r.state.Unread; len(rest) > 0; {
		start, end := find(rest)
		if start > 0 || end == 0 {
			r.state.Damaged++
		}
		if end == 0 {
			break
		}
		r.state.Refused++
		rest = rest[end:]
	}
	r.state.Unread, r.state.Pending = r.state.Unread[:0], false
}

// Finish ends the input, and appends all that can still be rebuilt.
func (r *Receiver) Finish(dst *sample.Batch) {
	for r.state.Pending {
		_ = r.read(dst) // as in Pulse
	}
	r.Break()
	for _, s := range r.state.Streams {
		r.sequencer.release(dst, s, true)
		r.state.Torn = r.state.Torn || r.config.Backlog && !s.Ended
	}
	for _, ch := range r.state.Channels {
		ch.Provisional = 0
	}
}

// Promised returns the most seconds for which a sender that is still there has said
// that it may be silent, and so may keep a row back.
func (r *Receiver) Promised() (silence, lateness float64) {
	for _, s := range r.state.Streams {
		if !r.config.Backlog && !s.Ended && !s.isUnreachable(r.state.Now) {
			silence, lateness = max(silence, s.Heartbeat), max(lateness, s.lateness())
		}
	}
	return silence, lateness
}

// TakeReplies returns the frames to send back, if the source can answer.
func (r *Receiver) TakeReplies() [][]byte {
	replies := r.replier.replies
	r.replier.replies = nil
	return replies
}
