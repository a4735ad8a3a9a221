package link

// A reply's first byte holds these flags.
const (
	wantsKey = 1 << iota
	wantsDeltas
)

// Ready reports whether another row may be added without swamping the receiver.
func (t *Transmitter) Ready() bool {
	if t.config.Lossy && t.isHeard() {
		return t.Unconfirmed() < window
	}
	return !t.config.Lossy || t.tokens > 0
}

// Done reports, after End, whether there is no more point in waiting for requests.
func (t *Transmitter) Done() bool {
	switch {
	case !t.config.Lossy || t.Unconfirmed() == 0:
		return true
	case t.isHeard():
		return t.now-t.progressAt >= replyTimeout/2.0
	}
	return t.closing >= secondRepeat && t.now-t.progressAt >= 0.3
}

// chase draws a reply when no new frame will come to reveal a loss.
func (t *Transmitter) chase() {
	switch {
	case t.isHeard() && t.Unconfirmed() > 0 && (t.ended || !t.Ready()) && t.now-t.heardAt >= 2*resendDelay:
		t.resend(t.next-1, 2*resendDelay)
		t.resend(t.acked, 2*resendDelay)
	case t.ended && t.closing < secondRepeat:
		t.repeat(t.next+t.closing, false)
		t.closing++
	case t.Unconfirmed() > 0 && t.now-t.sealedAt < 2.5*slowFrames && t.isWorthAPacket():
		t.resend(t.next-1, slowFrames)
	}
}

// isWorthAPacket reports whether a slow sender should repeat an unanswered frame
// at once, rather than with its next. A signed one could be stale by then.
func (t *Transmitter) isWorthAPacket() bool {
	return t.signed && t.cadence.promised > freshness/2 || t.isHeard() && t.saved > 0 && t.cadence.promised > 2*slowFrames
}

// Reply takes bytes from the receiver, and returns the end of them that may be
// the start of a frame.
func (t *Transmitter) Reply(data []byte) (rest []byte) {
	for {
		start, end := find(data)
		if end == 0 {
			return data[start:]
		}
		f, err := open(data[start:end], t.config.Key)
		if data = data[end:]; err == nil && f.Flags&flagReply != 0 && f.Stream == t.config.Stream && f.Sequence <= t.next {
			t.obey(f)
		}
	}
}

func (t *Transmitter) obey(reply frame) {
	t.confirm(reply.Sequence)
	c := cursor{rest: reply.Body}
	flags := c.byte()
	// A receiver that has not reached the last key frame needs no other.
	if flags&wantsKey != 0 && reply.Sequence > t.epoch.sequence {
		t.epoch.keyWanted = true
	}
	for range c.byte() {
		if offset := c.below(historyFrames); !c.failed {
			t.resend(reply.Sequence+offset, 0)
		}
	}
	if flags&wantsDeltas != 0 {
		t.grant(reply, &c)
	}
}
