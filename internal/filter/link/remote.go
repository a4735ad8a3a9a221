package link

import (
	"encoding/binary"
	"math"
)

// maxWishes is how many channels one reply asks a δ of.
const maxWishes = 32

// Limits are the values of δ that a sender lets its receiver choose from. The
// zero value lets it choose none.
type Limits struct {
	Open bool
	// Max may be infinite.
	Min, Max float64
}

// Nearest returns the δ within the limits that is nearest to one.
func (l Limits) Nearest(delta float64) float64 { return min(max(delta, l.Min), l.Max) }

func appendFloat(dst []byte, v float64) []byte {
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v))
}

func (c *cursor) float() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(c.take(8))) }

func (l Limits) operands() []byte { return appendFloat(appendFloat(nil, l.Min), l.Max) }

func (c *cursor) limits() Limits {
	l := Limits{Open: true, Min: c.float(), Max: c.float()}
	c.failed = c.failed || !(l.Min >= 0 && isFinite(l.Min) && l.Min <= l.Max)
	return l
}

// wish is the δ that a receiver's user wants of a channel.
//
// It is asked for in each reply until an update shows it in force. So nothing
// needs acknowledging, and a loss or a restart at either end mends itself.
type wish struct {
	delta float64
	// made is false if there is none, and fresh until a reply has carried it.
	made, fresh bool
}

// Ask has the sender asked for a δ, if it allows that, from now on.
func (c *Channel) Ask(delta float64) {
	if !c.wish.made || c.wish.delta != delta {
		c.wish = wish{delta: delta, made: true, fresh: true}
	}
}

// StopAsking leaves the sender with the δ that it has.
func (c *Channel) StopAsking() { c.wish = wish{} }

// Asked returns the δ that is wanted, if one is.
func (c *Channel) Asked() (delta float64, ok bool) { return c.wish.delta, c.wish.made }

// unmet lists a stream's channels, by its own numbers, whose δ is still to be asked for.
func (r *replier) unmet(s *stream) (numbers []int, fresh bool) {
	if s.Decoder == nil || !s.Decoder.Limits.Open || s.Ended {
		return nil, false
	}
	for number, own := range s.Decoder.Channels {
		if own < 0 {
			continue
		}
		if ch := r.state.Channels[own]; ch.wish.made && ch.Limits.Nearest(ch.wish.delta) != ch.Bound.Delta {
			numbers, fresh = append(numbers, number), fresh || ch.wish.fresh
		}
	}
	return numbers, fresh
}

// appendWishes adds as many as fit in so many bytes, and reports whether any did.
// They take turns, as a channel that has stopped never meets its own.
func (r *replier) appendWishes(body []byte, s *stream, numbers []int, room int) ([]byte, bool) {
	const largest = 2 + 8
	count := min(len(numbers), maxWishes, (room-1)/largest)
	if count <= 0 {
		return body, false
	}
	body[0] |= wantsDeltas
	body = append(body, byte(count))
	for range count {
		s.turn = (s.turn + 1) % len(numbers)
		ch := r.state.Channels[s.Decoder.Channels[numbers[s.turn]]]
		body = appendFloat(binary.AppendUvarint(body, uint64(numbers[s.turn])), ch.Limits.Nearest(ch.wish.delta))
		ch.wish.fresh = false
	}
	return body, true
}

// grant passes on the wishes in a reply, kept within the limits.
//
// The channels' numbers mean something only to a receiver that has reached the
// last key frame. And a reply must have come further than any before it that was
// granted, so one that is delayed or replayed cannot bring back an old δ.
func (t *Transmitter) grant(reply frame, c *cursor) {
	if !t.config.Limits.Open || !reply.Tunable || reply.Sequence <= max(t.epoch.sequence, t.granted) || reply.Sequence < t.acked {
		return
	}
	t.granted = reply.Sequence
	for range c.byte() {
		number, delta := c.below(uint64(len(t.encoder.named))), c.float()
		if !c.failed && delta >= 0 && isFinite(delta) {
			t.config.Obey(t.encoder.named[number], t.config.Limits.Nearest(delta))
		}
	}
}
