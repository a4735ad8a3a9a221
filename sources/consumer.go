package sources

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	fetchMessages = 1000
	fetchWait     = time.Second
)

var errOutOfStep = errors.New("JetStream's messages did not come in order")

// consumer reads a stream in batches, and looks at the stream between them. It
// needs no queue: the stream keeps what emit is not ready for.
type consumer struct {
	*natsSource
	session *natsSession
	stream  jetstream.Stream
	losses  streamLosses
	skew    time.Duration // of our clock, against the server's

	puller    jetstream.Consumer // nil when a new one is needed
	delivered uint64             // by it
	asked     time.Time
	bytes     int // emitted
}

// readStream returns errNoConsumer or errStreamFull if a plain subscription would do better.
func (n *natsSource) readStream(ctx context.Context, s *natsSession, stream jetstream.Stream, emit emitFunc) error {
	info := stream.CachedInfo()
	c := &consumer{natsSource: n, session: s, stream: stream, losses: newStreamLosses(n, s, stream)}
	if !info.TimeStamp.IsZero() {
		c.skew = time.Since(info.TimeStamp)
	}
	fresh := !n.at.Continues()
	if n.placeIn(info); fresh {
		// Without a place, a restart before the first message would pass over those that came meanwhile.
		if err := emit(Chunk{Position: n.at}); err != nil {
			return err
		}
		n.health.reach(time.Now())
	}
	defer c.remove(ctx)
	for failed := false; ctx.Err() == nil; {
		info, err := c.losses.review(ctx)
		if err != nil {
			return err
		} else if c.losses.nothingAfter(info) && isFull(info) {
			return fmt.Errorf("stream %s %w", info.Config.Name, errStreamFull)
		}
		if c.puller == nil || time.Since(c.asked) > c.life()/2 {
			if err := c.renew(ctx); err != nil {
				return err
			}
		}
		n.health.enter(Reading)
		got, err := c.fetch(ctx, ctx.Done(), fetchMessages, emit)
		if err != nil && (failed && got == 0 || errors.Is(err, errNoConsumer) || errors.Is(err, errStopped)) {
			return err
		} else if failed = err != nil; failed {
			c.puller = nil
		} else if got < fetchMessages {
			c.losses.examined = int64(info.State.LastSeq)
			// Of a longer wait, the server has vouched only for the start.
			n.health.reach(c.asked.Add(min(time.Since(c.asked), fetchWait)))
		}
	}
	return c.finish(ctx, emit)
}

// finish emits what the stream holds now.
func (c *consumer) finish(ctx context.Context, emit emitFunc) error {
	if info, err := c.losses.review(ctx); err != nil || c.losses.nothingAfter(info) {
		return err
	} else if err := c.renew(ctx); err != nil {
		return err
	}
	c.bytes = 0
	for left := int(c.puller.CachedInfo().NumPending); left > 0 && c.bytes < lastBytes; {
		got, err := c.fetch(ctx, nil, min(left, fetchMessages), emit)
		if err != nil || got == 0 {
			return err
		}
		left -= got
	}
	return nil
}

// fetch emits up to so many messages, and says how many came.
func (c *consumer) fetch(ctx context.Context, stop <-chan struct{}, most int, emit emitFunc) (got int, err error) {
	c.asked = time.Now()
	batch, err := c.puller.Fetch(most, jetstream.FetchMaxWait(fetchWait), jetstream.FetchHeartbeat(fetchWait*2/5))
	if err != nil {
		return 0, err
	}
	for messages := batch.Messages(); ; got++ {
		select {
		case message, open := <-messages:
			if !open {
				return got, batch.Error()
			} else if err := c.pass(ctx, message, emit); err != nil {
				return got, err
			}
		case <-c.session.denied:
			return got, c.refused(errNotAllowed)
		case <-stop:
			return got, errOutOfStep
		}
	}
}

func (c *consumer) pass(ctx context.Context, message jetstream.Msg, emit emitFunc) error {
	stored, err := message.Metadata()
	if err != nil {
		return err
	}
	if c.delivered++; stored.Sequence.Consumer != c.delivered {
		return errOutOfStep
	}
	if err := c.losses.reach(ctx, stored); err != nil {
		return err
	}
	chunk := Chunk{Data: message.Data(), Peer: message.Subject(), Arrival: stored.Timestamp.Add(c.skew), Position: c.at, Whole: true}
	if c.bytes += max(len(chunk.Data), 64); len(chunk.Data) > 0 && c.queue.admit(&chunk) {
		if err := emit(chunk); err != nil {
			return err
		}
	}
	c.health.reach(chunk.Arrival)
	return nil
}
