package ingest

import "github.com/lagtop/lagtop/internal/filter/bank"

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
			lateness := frames.Lateness()
			if s.mostLateness = max(s.mostLateness, lateness); r.replaying() {
				lateness = s.mostLateness
			}
			r.feed.Timeline.Expect(int(s.number), lateness)
		}
	}
}
