package link

import "encoding/binary"

// leastReply is the size of a reply's flags and its count of missing frames.
const leastReply = 2

// replier writes a receiver's replies.
type replier struct {
	state   *receiverState
	key     []byte
	replies [][]byte
}

// answer acknowledges frames and asks for what is missing or wished. It never
// spends more bytes than have been received, so that a receiver is no use as an amplifier.
func (r *replier) answer(s *stream) {
	waited, needsKey := r.state.Now-s.RepliedAt, s.Decoder == nil && len(s.Held) == 0 && !s.Ended
	wishes, fresh := r.unmet(s)
	due := fresh || len(s.Held) > 0 && waited >= 2*resendDelay || s.Unanswered > 0 && ((needsKey || wishes != nil) && waited >= 0.25 ||
		s.Repairs && (s.Prompted || s.Unanswered >= window/8 || waited >= heartbeat))
	if !due || len(r.replies) == 2*maxStreams {
		return
	}
	body := make([]byte, leastReply)
	if needsKey {
		body[0] = wantsKey
	}
	for n := s.Next; n < min(s.Newest, s.Next+historyFrames) && body[1] < maxRequests; n++ {
		if _, held := s.Held[n]; !held {
			body = binary.AppendUvarint(body, n-s.Next)
			body[1]++
		}
	}
	reply := frame{flagReply, s.ID, s.Next, uint32(int64(r.state.Now)), body, s.Tunable}
	sealed := reply.seal(r.key)
	room := r.state.Bytes - r.state.Replied - int64(len(sealed))
	if wishes != nil {
		// Replies without the wish would use up the room for it as fast as a quiet sender makes any.
		var fits bool
		if reply.Body, fits = r.appendWishes(body, s, wishes, int(min(room, maxBody))); !fits {
			return
		}
		sealed = reply.seal(r.key)
	}
	if room >= 0 {
		r.replies, r.state.Replied = append(r.replies, sealed), r.state.Replied+int64(len(sealed))
		s.RepliedAt, s.Unanswered, s.Prompted = r.state.Now, 0, false
	}
}
