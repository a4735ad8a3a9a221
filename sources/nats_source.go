package sources

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

const clientDropped = "messages came faster than they could be queued; each of those dropped is counted as one line"

type natsSource struct {
	broker broker
	health *health
	queue  *queue
	at     Position // zero unless a stream has been read
	// consumerName is ours on the server, which may outlive a connection.
	consumerName string
	refusedSince time.Time
}

func (n *natsSource) close() error { return nil }

func (n *natsSource) run(ctx context.Context, emit emitFunc) error {
	n.queue = newQueue(n.health)
	return keepTrying(ctx, n.health, func() error {
		s, err := connectNATS(ctx, n.broker)
		if err != nil {
			return err
		}
		defer s.abandon()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.lost, cancel)()

		err = n.read(ctx, s, emit)
		if s.client.IsClosed() {
			return lostBroker(s.client.LastError())
		}
		return err
	})
}

func (n *natsSource) read(ctx context.Context, s *natsSession, emit emitFunc) error {
	stream, err := s.findStream(ctx)
	resumes := n.at.Continues()
	if stream != nil {
		if err = n.readStream(ctx, s, stream, emit); !n.givesUpStream(err, resumes) {
			return err
		}
		n.health.warnForGood(err.Error() + "; reading live messages only")
	} else if err != nil && resumes {
		// Going on without the stream would lose what it has kept for us.
		return fmt.Errorf("JetStream does not answer: %w", err)
	}
	if resumes || errors.Is(err, errStreamFull) && n.health.status().State == Reading {
		n.queue.breakAll()
	}
	n.at = Position{}
	n.health.update(func(s *Status) { s.Watermark = time.Time{} })
	return n.queue.pump(ctx, emit, func(ctx context.Context) error { return n.subscribe(ctx, s) })
}

// givesUpStream is slow to give up a backlog, since the consumer that is in the
// way may be that of a run which crashed.
func (n *natsSource) givesUpStream(err error, resumes bool) bool {
	if !errors.Is(err, errNoConsumer) {
		return errors.Is(err, errStreamFull)
	}
	if n.refusedSince.IsZero() {
		n.refusedSince = time.Now()
	}
	return !resumes || errors.Is(err, errNotAllowed) || time.Since(n.refusedSince) > 2*consumerLife
}

func (n *natsSource) subscribe(ctx context.Context, s *natsSession) error {
	subscription, err := s.client.SubscribeSync(s.subject)
	if err != nil {
		return err
	}
	confirming, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if err := s.client.FlushWithContext(confirming); err != nil {
		return err
	}
	// A refusal comes before the answer to the flush, and is then the last error.
	if s.forbidsSubject(s.client.LastError()) {
		return hopeless{errForbidden}
	}
	n.health.enter(Reading)
	defer n.queue.breakAll()
	counted := 0
	take := func(message *nats.Msg, err error) error {
		if errors.Is(err, nats.ErrSlowConsumer) {
			if dropped, err := subscription.Dropped(); err == nil {
				n.health.dropUnseen(int64(dropped-counted), clientDropped)
				counted = dropped
			}
			n.queue.breakAll()
			return nil
		}
		if err == nil && len(message.Data) > 0 {
			n.queue.push(Chunk{Data: message.Data, Peer: message.Subject, Arrival: time.Now(), Whole: true})
		}
		return err
	}
	for err == nil {
		err = take(subscription.NextMsgWithContext(ctx))
	}
	if ctx.Err() != nil {
		// The answer comes after all that the server has sent.
		_ = s.client.FlushTimeout(lastWait)
		for pending, _, _ := subscription.Pending(); pending > 0 && take(subscription.NextMsg(lastWait)) == nil; {
			pending--
		}
	}
	return err
}
