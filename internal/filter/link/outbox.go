package link

import (
	"math"
	"slices"
)

// outbox queues a transmitter's frames, and keeps them until they are confirmed.
type outbox struct {
	lossy, signed bool
	// discards says that frames are counted and no more.
	discards bool
	now      float64
	out      [][]byte
	traffic  Traffic
	// saved counts the readings that have had no packet.
	saved int64

	history [historyFrames]sentFrame
	// next is the sequence number of the frame being filled, and acked that of
	// the first which the receiver still needs.
	next, acked         uint64
	heardAt, progressAt float64
	// owedSince is when a reply began to be owed, and infinite while none is.
	owedSince float64
}

type sentFrame struct {
	bytes                   []byte
	sealedAt, sentAt, delay float64
}

func (o *outbox) isHeard() bool { return o.now-o.owedSince < replyTimeout }

// WasHeard reports whether any receiver has ever replied.
func (o *outbox) WasHeard() bool { return !math.IsInf(o.heardAt, -1) }

// Unconfirmed counts the frames that a lossy link's receiver has not acknowledged.
func (o *outbox) Unconfirmed() uint64 { return o.next - o.acked }

// confirm takes a reply's word that the frames before one have arrived.
func (o *outbox) confirm(sequence uint64) {
	if sequence > o.acked {
		o.acked, o.progressAt = sequence, o.now
	}
	if o.lossy {
		if o.heardAt, o.owedSince = o.now, o.now; o.Unconfirmed() == 0 {
			o.owedSince = math.Inf(1)
		}
	}
}

func (o *outbox) kept(sequence uint64) *sentFrame {
	if !o.lossy || sequence >= o.next || o.next-sequence >= historyFrames {
		return nil
	}
	return &o.history[sequence%historyFrames]
}

// send queues a frame. An old one joins the last datagram if that has room.
func (o *outbox) send(bytes []byte, old bool) {
	o.traffic.Bytes += int64(len(bytes))
	o.owedSince = min(o.owedSince, o.now)
	if last := len(o.out) - 1; old && last >= 0 && len(o.out[last])+len(bytes) <= maxFrame {
		o.out[last] = append(slices.Clip(o.out[last]), bytes...)
		return
	}
	o.traffic.Packets++
	if o.saved = max(0, o.saved-1); !o.discards {
		o.out = append(o.out, bytes)
	}
}

// repeat sends the frames that go with frame n when nobody can ask for repairs.
// A slow sender's are the latest that are unconfirmed, which costs it no packet.
func (o *outbox) repeat(n uint64, slow bool) {
	backs := []uint64{firstRepeat, secondRepeat}
	if slow {
		backs = []uint64{2, 1}
	}
	for _, back := range backs {
		if old := o.kept(n - back); old != nil && (!o.isHeard() || slow) && n-back >= o.acked && o.isFresh(old) {
			o.send(old.bytes, true)
		}
	}
}

// isFresh is false of a signed frame that would be taken for a replay.
func (o *outbox) isFresh(f *sentFrame) bool {
	return !o.signed || o.now-f.sealedAt < freshness-replyTimeout
}

func (o *outbox) resend(sequence uint64, soonest float64) {
	if old := o.kept(sequence); old != nil && o.now-old.sentAt >= max(soonest, old.delay) && o.isFresh(old) {
		old.sentAt, old.delay = o.now, min(max(resendDelay, 2*old.delay), 0.4)
		o.send(old.bytes, true)
	}
}

// Take returns the datagrams to write, each one or more whole frames. The list
// is valid until the next call of any method.
func (o *outbox) Take() [][]byte {
	out := o.out
	o.out = o.out[:0]
	return out
}

// Traffic returns what has been sent.
func (o *outbox) Traffic() Traffic { return o.traffic }
