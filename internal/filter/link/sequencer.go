package link

import (
	"maps"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// sequencer puts each stream's frames in order, and decides when one is lost.
type sequencer struct {
	state     *receiverState
	rebuilder rebuilder
	ledger    *Ledger // nil if replays are not looked for
	backlog   bool
}

// admit starts a stream, in place of the longest silent one if there are too many.
func (q *sequencer) admit(f frame) *stream {
	if streams := q.state.Streams; len(streams) == maxStreams {
		oldest := 0
		for i, s := range streams {
			if !streams[oldest].Ended && (s.Ended || s.HeardAt < streams[oldest].HeardAt) {
				oldest = i
			}
		}
		if s := streams[oldest]; !s.Ended && !q.backlog && q.state.Now-s.HeardAt < patience {
			return nil
		}
		q.state.Unusable += int64(len(streams[oldest].Held))
		q.state.Streams = slices.Delete(streams, oldest, oldest+1)
	}
	s := &stream{ID: f.Stream, Next: f.Sequence, Prompted: true, Tunable: f.Tunable}
	if !q.backlog {
		s.LongestPause, s.Joining = longestPromise, true
	}
	if q.backlog || f.Flags&flagRepairs != 0 && f.Sequence < youngStream {
		s.Next = 0
	}
	q.state.Streams = append(q.state.Streams, s)
	return s
}

func (q *sequencer) accept(dst *sample.Batch, s *stream, f frame) {
	if q.ledger != nil {
		// These frames have been used already, from another address.
		if used := q.ledger.next(s.ID); used > s.Next {
			s.Next, s.Decoder, s.Broken = used, nil, true
			held := len(s.Held)
			maps.DeleteFunc(s.Held, func(sequence uint64, _ heldFrame) bool { return sequence < used })
			q.state.Repeated += int64(held - len(s.Held))
		}
	}
	if f.Sequence == 0 && s.Next > 1 && f.Flags&(flagKey|flagRepairs|flagSigned) == flagKey {
		q.restart(s)
	}
	s.Unanswered++
	if _, held := s.Held[f.Sequence]; held || f.Sequence < s.Next {
		q.state.Repeated++
		s.Prompted = true // the sender is unsure of us
		return
	}
	s.Prompted = s.Prompted || f.Sequence > s.Newest+1 || f.Sequence < s.Newest || f.Flags&flagEnd != 0
	if !q.backlog && s.HeardAt > 0 {
		s.LongestPause = max(s.LongestPause, q.state.Now-s.HeardAt)
	}
	s.Newest, s.HeardAt, s.Repairs = max(s.Newest, f.Sequence), q.state.Now, f.Flags&flagRepairs != 0
	if f.Sequence == s.Next {
		q.apply(dst, s, f)
	} else if !s.Repairs || q.state.held() < maxHeld {
		if s.Held == nil {
			s.Held = map[uint64]heldFrame{}
		}
		f.Body = slices.Clone(f.Body)
		s.Held[f.Sequence] = heldFrame{f, q.state.Now}
	} else {
		q.state.Unusable++
	}
	q.release(dst, s, false)
}

// restart is for a first frame that comes again from a sender that repeats
// nothing: a board has reset with no new stream number. Were its frames taken
// for repeats, the first new one would carry on from the old run's filters.
func (q *sequencer) restart(s *stream) {
	*s = stream{ID: s.ID, Tunable: s.Tunable, LongestPause: s.LongestPause, Broken: true}
	for _, ch := range q.state.Channels {
		if ch.Owner == s.ID {
			ch.Claimed = 0
		}
	}
}

// release applies the held frames that are in order, and gives up on missing
// ones that will not come.
func (q *sequencer) release(dst *sample.Batch, s *stream, final bool) {
	for len(s.Held) > 0 {
		next, ok := s.Held[s.Next]
		if !ok {
			first := s.Newest
			for sequence := range s.Held {
				first = min(first, sequence)
			}
			next = s.Held[first]
			waited := q.state.Now - next.At
			if !final && s.Repairs && q.state.held() < maxHeld && waited < longPatience &&
				(waited < patience || s.Newest-first <= secondRepeat) {
				return
			}
			q.lose(s)
		}
		delete(s.Held, next.Frame.Sequence)
		q.apply(dst, s, next.Frame)
	}
}

// lose counts no gap before a live stream's first sample: the receiver may not have been there.
func (q *sequencer) lose(s *stream) {
	if s.Joining {
		q.state.warn(errJoined)
	} else if !s.Broken || s.Decoder != nil {
		q.state.Gaps++
	}
	s.Decoder, s.Broken, s.Prompted = nil, true, true
}

func (q *sequencer) apply(dst *sample.Batch, s *stream, f frame) {
	s.Next, s.Ended, s.AppliedAt = f.Sequence+1, f.Flags&flagEnd != 0, q.state.Now
	if q.ledger != nil {
		q.ledger.note(s.ID, s.Next, q.state.Now)
	}
	if f.Flags&flagKey != 0 {
		s.KeySequence, s.Joining = f.Sequence, false
	} else if s.Decoder == nil {
		if q.state.Unusable++; s.Joining {
			q.state.warn(errJoined)
		}
		return
	}
	if !q.rebuilder.decode(dst, s, f) {
		q.state.Unusable++
		q.state.warn(errMalformed)
		q.lose(s)
	}
}
