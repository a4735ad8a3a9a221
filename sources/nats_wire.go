package sources

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// unansweredFrames may be on their way to a stream. A server discards a flood.
const unansweredFrames = 256

var errNotStored = errors.New("the stream did not answer for a frame; reconnecting")

// dialNATS gives a wire that hears of each frame's fate, if a stream keeps the subject.
func dialNATS(ctx context.Context, b broker, kept *unstored) (wire, error) {
	s, err := connectNATS(ctx, b)
	if err != nil {
		return nil, err
	}
	stream, err := s.findStream(ctx)
	if _, _, waiting := kept.from(0); err != nil && waiting {
		s.abandon()
		return nil, fmt.Errorf("JetStream does not answer: %w", err)
	} else if stream == nil || stream.CachedInfo().Config.NoAck {
		// A live subscriber would take old frames for new ones.
		kept.giveUp()
		return natsWire{s}, nil
	}
	w := &streamWire{natsWire: natsWire{s}, kept: kept, inbox: s.client.NewInbox() + ".", answers: make(chan *nats.Msg, 4*unansweredFrames)}
	if _, err := s.client.ChanSubscribe(w.inbox+"*", w.answers); err != nil {
		s.abandon()
		return nil, err
	}
	kept.resume()
	return w, nil
}

// natsWire publishes each frame once.
type natsWire struct{ *natsSession }

func (w natsWire) write(frame []byte) error { return w.client.Publish(w.subject, frame) }

func (w natsWire) listen(ctx context.Context, _ func([]byte)) error {
	_, err := w.await(ctx, nil)
	return err
}

// await gives the next answer, or else why there will be none: nil if ctx is done.
func (w natsWire) await(ctx context.Context, answers <-chan *nats.Msg) (*nats.Msg, error) {
	select {
	case answer := <-answers:
		return answer, nil
	case <-w.lost.Done():
		return nil, context.Cause(w.lost)
	case <-w.forbidden:
		return nil, errForbidden
	case <-ctx.Done():
		return nil, nil
	}
}

func (w natsWire) interrupt() { w.conn.Close() }

// close waits for the server to have all that was published.
func (w natsWire) close() error {
	defer w.abandon()
	err := w.client.FlushTimeout(closeTimeout)
	if w.forbidsSubject(w.client.LastError()) {
		return errForbidden
	} else if err != nil {
		return err
	}
	// The stream may be younger than the connection, and then has told us nothing.
	if stream, _ := w.findStream(context.Background()); stream != nil {
		if info, err := w.streamInfo(context.Background(), stream, true); err == nil && isFull(info) {
			return fmt.Errorf("stream %s %w, so the last frames may not have been stored", info.Config.Name, errStreamFull)
		}
	}
	return nil
}

// streamWire publishes the frames that are kept, in order, each with its number
// in the subject for the stream's answer. The next connection starts again from
// the first that had none.
type streamWire struct {
	natsWire
	kept    *unstored
	inbox   string
	answers chan *nats.Msg

	mu         sync.Mutex
	next       uint64 // the first frame not yet published
	unanswered int
}

func (w *streamWire) write(frame []byte) error {
	if int64(len(frame)) > w.client.MaxPayload() {
		w.kept.health.drop(1) // It would hold up all that follow.
		return nil
	}
	w.kept.add(frame)
	w.publish(0)
	return nil
}

// publish fills the window, once so many more frames have been answered.
func (w *streamWire) publish(answered int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.unanswered -= answered; w.unanswered < unansweredFrames; w.unanswered++ {
		frame, number, ok := w.kept.from(w.next)
		// A broken connection is for listen to report.
		if !ok || w.client.PublishRequest(w.subject, w.inbox+strconv.FormatUint(number, 10), frame) != nil {
			return
		}
		w.next = number + 1
	}
}

func (w *streamWire) listen(ctx context.Context, _ func([]byte)) error {
	for w.publish(0); ctx.Err() == nil; {
		if err := w.hear(ctx, dialTimeout); err != nil {
			return err
		}
	}
	return nil
}

// hear takes one answer, and fails if one was due for all that time.
func (w *streamWire) hear(ctx context.Context, patience time.Duration) error {
	_, _, due := w.kept.from(0)
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := w.await(waiting, w.answers)
	if answer == nil {
		if err == nil && due && ctx.Err() == nil {
			return errNotStored
		}
		return err
	}
	var ack struct {
		Stream string
		Error  *jetstream.APIError
	}
	number, err := strconv.ParseUint(strings.TrimPrefix(answer.Subject, w.inbox), 10, 64)
	switch {
	case answer.Header.Get("Status") != "": // Nobody is there to store it.
		return errNotStored
	case err != nil || json.Unmarshal(answer.Data, &ack) != nil || ack.Stream == "" && ack.Error == nil:
		return nil // A subscriber may answer too.
	case !w.kept.release(number):
		return errNotStored
	case ack.Error != nil:
		w.kept.health.warnForGood("the stream refused frames (" + ack.Error.Description + "), which only live subscribers got")
	}
	w.publish(1)
	return nil
}

// close goes on for as long as the stream takes what is kept.
func (w *streamWire) close() error {
	for w.publish(0); ; {
		if _, _, waiting := w.kept.from(0); !waiting || w.hear(context.Background(), closeTimeout) != nil {
			return w.natsWire.close()
		}
	}
}
