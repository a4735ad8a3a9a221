package link

import "encoding/binary"

// replier writes a receiver's replies.
type replier struct {
	state   *receiverState
	key     []byte
	replies [][]byte
}

// answer acknowledges frames and asks for what is missing. It never spends more
// bytes than have been received, so that a receiver is no use as an amplifier.
func (r *replier) answer(s *stream) {
	waited, needsKey := r.state.Now-s.RepliedAt, s.Decoder == nil && len(s.Held) == 0 && !s.Ended
	due := len(s.Held) > 0 && waited >= 2*resendDelay || s.Unanswered > 0 && (needsKey && waited >= 0.25 ||
		s.Repairs && (s.Prompted || s.Unanswered >= window/8 || waited >= heartbeat))
	if !due || len(r.replies) == 2*maxStreams {
		return
	}
	body := []byte{0, 0}
	if needsKey {
		body[0] = wantsKey
	}
	for n := s.Next; n < min(s.Newest, s.Next+historyFrames) && body[1] < maxRequests; n++ {
		if _, held := s.Held[n]; !held {
			body = binary.AppendUvarint(body, n-s.Next)
			body[1]++
		}
	}
	reply := frame{flagReply, s.ID, s.Next, uint32(int64(r.state.Now)), body}.seal(r.key)
	if spent := r.state.Replied + int64(len(reply)); spent <= r.state.Bytes {
		r.replies, r.state.Replied = append(r.replies, reply), spent
		s.RepliedAt, s.Unanswered, s.Prompted = r.state.Now, 0, false
	}
}
