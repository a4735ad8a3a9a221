package ingest

import (
	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/sources"
)

// stream is one sender within a source, with its own format and clock.
type stream struct {
	source  *source
	number  int32 // among the streams of all sources
	peer    string
	reader  reader
	sniffer sniffer
	yielded bool
	// before is what its reader had counted when its recording began.
	before counts
	// interrupted says that data was lost before the next chunk, and resumed that
	// earlier rows went to a lagtop that has since been restarted.
	interrupted, resumed bool
	// A link's sender has said that it may be silent for so many seconds, and at
	// some time that it may keep rows back for so many.
	silence, mostLateness float64
}

func (s *stream) description() feed.Stream {
	src := s.source
	return feed.Stream{
		Source: src.index, Prefix: src.prefix, Topic: src.Topics, Pick: src.options.Pick,
		Clock: align.Stream{Rate: src.options.Rate, Unordered: src.options.Decode.Survey.Unordered, Backlog: src.Backlog, Piped: src.Piped, Shift: src.options.Shift},
	}
}

// reset makes the stream as it was before its first chunk.
func (s *stream) reset() {
	*s = stream{source: s.source, number: s.number, peer: s.peer, reader: s.source.newReader(s.peer, false)}
}

// sender returns what a checkpoint or a recording keeps of the stream.
func (s *stream) sender() (record.Sender, error) {
	state, err := s.reader.MarshalBinary()
	_, frames := s.reader.(frameReader)
	return record.Sender{Peer: s.peer, Frames: frames, State: state}, err
}

func (s *stream) become(sender record.Sender) error {
	s.peer, s.reader = sender.Peer, s.source.newReader(sender.Peer, sender.Frames)
	err := s.reader.UnmarshalBinary(sender.State)
	s.sniffer.stopped = len(s.reader.Channels()) > 0
	return err
}

func (s *stream) take(c *sources.Chunk, arrival float64) error {
	c.Break, s.interrupted = c.Break || s.interrupted, false
	if _, isText := s.reader.(*textReader); isText && (!s.sniffer.stopped || s.isLiveLine()) {
		hasRows := s.sniffer.stopped || len(s.reader.Channels()) > 0
		if s.sniffer.findsFrames(c) {
			if hasRows && s.isLiveLine() {
				return s.giveWay(c, arrival)
			}
			s.reader = s.source.newReader(s.peer, true)
		}
	}
	if err := s.decode(func(r reader, dst *sample.Batch) error { return r.feed(dst, c, arrival) }); err != nil {
		return err
	}
	return s.tendLink(arrival)
}

// isLiveLine is true where a board may print rows of text before its first frame is heard.
func (s *stream) isLiveLine() bool {
	return s.peer == "" && !s.source.Backlog && len(s.source.byPeer) == 1
}

// giveWay ends a stream of text, which keeps its channels, and gives its frames to a new one.
func (s *stream) giveWay(c *sources.Chunk, arrival float64) error {
	src := s.source
	if err := s.conclude(reader.abandon, history.End); err != nil {
		return err
	}
	delete(src.byPeer, s.peer)
	s.peer = "text"
	src.byPeer[s.peer] = s
	next := src.streamOf(c.Peer)
	next.reader = src.newReader(c.Peer, true)
	return next.take(c, arrival)
}

func (s *stream) pulse(now float64) error {
	if err := s.decode(func(r reader, dst *sample.Batch) error { return r.pulse(dst, now) }); err != nil {
		return err
	}
	return s.tendLink(now)
}

// conclude runs a last step, and then marks the stream as caught up or ended.
func (s *stream) conclude(last step, mark history.Kind) error {
	if err := s.decode(last); err != nil || s.source.failure != "" {
		return err
	}
	return s.source.relay.mark(s, mark)
}

// step is one thing that a reader can be asked to do.
type step func(reader, *sample.Batch) error

func (s *stream) decode(step step) error {
	dst, err := s.source.relay.batchFor(s)
	if err != nil || s.source.ended {
		return err
	}
	if err := step(s.reader, dst); err != nil {
		dst.Reset()
		return s.source.fail(err)
	}
	return nil
}

// tendLink does what a link asks for after each step: it lets a long run of
// rebuilt samples out in pieces, passes on outliers and answers the sender.
func (s *stream) tendLink(arrival float64) error {
	frames, isLink := s.reader.(frameReader)
	if !isLink {
		return nil
	}
	tell := func() {
		for _, o := range frames.TakeOutliers() {
			s.source.relay.tell(s, o)
		}
	}
	for tell(); frames.Pending() && !s.source.ended; tell() { // An outlier is told before its row is passed on.
		if err := s.source.relay.advance(); err != nil {
			return err
		}
		if err := s.decode(func(_ reader, dst *sample.Batch) error { return frames.Feed(dst, nil, arrival) }); err != nil {
			return err
		}
	}
	s.passOnSilence(frames)
	for _, reply := range frames.TakeReplies() {
		if s.source.transport != nil {
			_ = s.source.transport.Reply(s.peer, reply) // The link asks again, then gives up.
		}
	}
	return nil
}
