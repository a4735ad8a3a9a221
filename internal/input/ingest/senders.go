package ingest

import (
	"time"

	"github.com/lagtop/lagtop/internal/filter/bank"
)

// expecter is a transport that tells its senders apart by their pauses.
type expecter interface {
	Expect(peer string, pause time.Duration)
}

// passOnSilence keeps a quiet sender's name from going to the next one on its host.
func (s *stream) passOnSilence(frames frameReader) {
	silence, _ := frames.Promised()
	if transport, ok := s.source.transport.(expecter); ok && silence != s.silence {
		s.silence = silence
		transport.Expect(s.peer, time.Duration(silence)*time.Second)
	}
}

// askSenders has each link ask for the δ that the analysis gives its channels.
func (r *relay) askSenders(c bank.Config) {
	channels := r.feed.Channels()
	r.eachReceived(func(number int, frames frameReader, own int) {
		if ch := frames.Channel(own); ch == nil || number >= len(channels) {
			return
		} else if delta, given := c.DeltaOf(channels[number].Name); given {
			ch.Ask(delta)
		} else {
			ch.StopAsking()
		}
	})
}

// awaitSenders has the other sources' rows wait for those that a link's sender
// has said it may keep back. Left to learn that, the timeline would lose the first.
func (r *relay) awaitSenders() {
	for _, s := range r.streams[:r.feed.Streams()] {
		if frames, isLink := s.reader.(frameReader); isLink {
			_, lateness := frames.Promised()
			if s.mostLateness = max(s.mostLateness, lateness); r.replaying() {
				lateness = s.mostLateness
			}
			r.feed.Timeline.Expect(int(s.number), lateness)
		}
	}
}
