package ingest

import (
	"context"
	"fmt"
	"math"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/input/decode"
	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/sources"
)

// maxPeers bounds the senders or topics of one source.
const maxPeers = 8192

// Transport is where a source's bytes come from: a *sources.Source, or the demo.
type Transport interface {
	Run(ctx context.Context, emit func(sources.Chunk) error) error
	Status() sources.Status
	Kind() sources.Kind
	Reply(peer string, data []byte) error
	Close() error
}

// drainer is a transport that may hold more than it has given.
type drainer interface{ Drain() }

// source is one input, live or within a recording.
type source struct {
	record.Source
	index  int
	prefix string // of its channels' names
	input  Input
	// recorded are the settings that it had when it was recorded.
	recorded settings.Values
	options  settings.Source
	key      []byte
	// rereadable is true of a file on disk and of a recording.
	rereadable bool
	// tolerated says that the others carry on if it fails.
	tolerated, resumable bool

	relay     *relay
	ledger    *link.Ledger
	budget    *decode.Budget
	transport Transport // nil within a recording
	mailbox   *mailbox
	halt      func() // stops the transport's goroutine
	streams   []*stream
	byPeer    map[string]*stream
	progress
}

// progress is how far a source has been read.
type progress struct {
	bytes, gaps, turnedAway, droppedBefore int64
	position                               sources.Position
	lastArrival                            float64 // 0 before the first
	caughtUp, ended                        bool
	// draining says that it is giving the last of what it received, and cutShort
	// that a file was stopped with some left.
	draining, cutShort bool
	// resting says that it has ended only for want of growing.
	resting bool
	// grew says that data came after it caught up, midLine that the last was no line end.
	grew, midLine bool
	failure       string
	rate          rateGauge
	// offset counts the bytes since the file began. The next taped are in the recording already.
	offset, taped int64
	firstTaped    []byte // how those begin, if that is known
	lastTaped     tapedFile
	// passedOver is what a stream had discarded before position.
	passedOver int64
}

// start has the transport fill the mailbox.
func (s *source) start(ctx context.Context) {
	if s.transport == nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	s.halt = func() { cancel(); <-done }
	go func() {
		defer close(done)
		err := s.transport.Run(ctx, func(c sources.Chunk) error { return s.mailbox.post(ctx, c, s.discardedBefore(&c)) })
		if ctx.Err() == nil {
			s.mailbox.end(ctx, err)
		}
	}()
}

// discardedBefore must be called as the transport gives the chunk.
func (s *source) discardedBefore(c *sources.Chunk) int64 {
	if !c.Position.Continues() {
		return 0
	}
	return s.transport.Status().Dropped
}

// takesTurns is true of a file until it has been read to its end.
func (s *source) takesTurns() bool {
	return s.transport != nil && s.transport.Kind() == sources.File && !s.caughtUp && !s.ended
}

// wanted is false while a file is ahead of the others, or of no use to the run.
func (s *source) wanted() bool {
	if s.ended || s.rereadable && !s.relay.wantsFiles() {
		return false
	}
	return !s.Backlog || s.caughtUp || s.relay.feed.Timeline.Wants(int(s.streams[0].number))
}

// addStream makes a stream that has no peer yet.
func (s *source) addStream() *stream {
	st := &stream{source: s, number: int32(len(s.relay.streams))}
	st.reset()
	s.streams, s.relay.streams = append(s.streams, st), append(s.relay.streams, st)
	return st
}

// recall gives its streams what was known of them when its recording began.
func (s *source) recall() error {
	for _, sender := range s.Senders[:min(len(s.Senders), maxPeers)] {
		st := s.streamOf(sender.Peer)
		if err := st.become(sender); err != nil {
			return fmt.Errorf("the recording's header is damaged: %w", err)
		}
		st.before = st.reader.count()
	}
	return nil
}

// streamOf returns a peer's stream, or nil if there is no room for another.
func (s *source) streamOf(peer string) *stream {
	st := s.byPeer[peer]
	if st == nil && len(s.byPeer) < maxPeers {
		if st = s.streams[0]; len(s.byPeer) > 0 {
			st = s.addStream()
		}
		st.peer, st.reader, s.byPeer[peer] = peer, s.newReader(peer, false), st
	}
	return st
}

func (s *source) take(c *sources.Chunk) error {
	s.bytes += int64(len(c.Data))
	arrival := math.NaN()
	if !c.Arrival.IsZero() {
		arrival = sample.UnixSeconds(c.Arrival)
		s.lastArrival = arrival
	}
	if n := len(c.Data); n > 0 {
		s.grew, s.midLine = s.caughtUp, c.Data[n-1] != '\n'
	}
	if c.Break {
		s.gaps++
	}
	if len(c.Data) == 0 && c.Peer == "" && s.byPeer[""] == nil {
		// It speaks of the source as a whole, and must not pass for a sender.
		for _, st := range s.streams {
			st.interrupted = st.interrupted || c.Break
		}
	} else if st := s.streamOf(c.Peer); st == nil {
		s.turnedAway += linesOf(c)
	} else if err := st.take(c, arrival); err != nil {
		return err
	}
	if c.CaughtUp && !s.ended {
		return s.catchUp()
	}
	return nil
}

// quietAt reports whether data has come, but not for a while.
func (s *source) quietAt(now float64) bool {
	return s.lastArrival > 0 && now-s.lastArrival > quietSpell
}

func (s *source) eachStream(visit func(*stream) error) error {
	for _, st := range s.streams {
		if err := visit(st); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) catchUp() error {
	s.caughtUp = true
	return s.eachStream(func(st *stream) error { return st.conclude(reader.settle, history.CaughtUp) })
}

func (s *source) end(last step) error {
	mark := history.End
	if s.resumable {
		mark = history.Suspend // A checkpoint must leave room for the same pipe to speak again.
	}
	defer func() { s.ended = true }()
	return s.eachStream(func(st *stream) error { return st.conclude(last, mark) })
}

// fail ends the run, or only the source if others may carry on.
func (s *source) fail(cause error) error {
	if !s.tolerated {
		return fmt.Errorf("%s: %w", s.Address, cause)
	}
	s.failure, s.ended = cause.Error(), true
	return s.eachStream(func(st *stream) error { return s.relay.mark(st, history.End) })
}
