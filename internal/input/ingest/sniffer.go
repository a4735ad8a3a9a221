package ingest

import (
	"slices"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/sources"
)

// sniffWindow holds a whole frame, wherever in one the stream was joined.
const sniffWindow = 16 << 10

// sniffer watches a stream for DKF frames.
type sniffer struct {
	// stopped says that the stream has given rows, or is known to be frames.
	stopped bool
	latest  []byte
	// garbled counts the bytes that were not text either.
	garbled int64
}

func (s *sniffer) stop() { s.stopped = true }

// findsFrames reports whether a valid frame has been seen, and then gives the
// chunk all the bytes that the frame may have begun in.
func (s *sniffer) findsFrames(c *sources.Chunk) bool {
	if s.stopped && len(s.latest) == 0 && !link.MayBegin(c.Data) {
		return false
	}
	for _, b := range c.Data[:min(len(c.Data), sniffWindow)] {
		if b >= 0x7f || b < '\t' {
			s.garbled++
		}
	}
	earlier := len(s.latest)
	s.latest = append(s.latest, c.Data[:min(len(c.Data), 4*sniffWindow)]...)
	if link.Sniff(s.latest) {
		c.Data, *s = append(s.latest[:earlier], c.Data...), sniffer{stopped: true}
		return true
	}
	if c.Whole || s.stopped && !link.MayBegin(s.latest) {
		s.latest = nil
	} else {
		s.latest = slices.Delete(s.latest, 0, max(0, len(s.latest)-sniffWindow))
	}
	return false
}
