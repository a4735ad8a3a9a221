package ingest

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lagtop/lagtop/internal/synth/demo"
	"github.com/lagtop/lagtop/sources"
)

const storedRate = 10 // rows a second

// storedStream gives a backlog as JetStream does, taking some time over each message.
type storedStream struct {
	demo.Rig
	backlog   []sources.Chunk
	each      time.Duration
	down      bool
	watermark atomic.Int64
}

func (s *storedStream) Kind() sources.Kind { return sources.NATS }

func (s *storedStream) Status() sources.Status {
	status := sources.Status{State: sources.Reading, Watermark: time.Unix(0, s.watermark.Load())}
	if s.down {
		status.State = sources.Retrying
	}
	return status
}

func (s *storedStream) Run(ctx context.Context, emit func(sources.Chunk) error) error {
	for _, c := range s.backlog {
		time.Sleep(s.each)
		if err := emit(c); err != nil {
			return err
		}
		s.watermark.Store(c.Arrival.UnixNano())
	}
	for ; ctx.Err() == nil; time.Sleep(time.Second + 7*time.Millisecond) { // a fetch and a look at the stream
		if !s.down {
			s.watermark.Store(time.Now().UnixNano())
		}
	}
	return nil
}

// stored gives a subject's rows for the last ten minutes. Each reached the server
// after a delay, but those of an outage when the sender had reconnected.
func stored(subject string, delay, reconnecting time.Duration) (chunks []sources.Chunk) {
	began := time.Now().Add(-10 * time.Minute)
	failed, mended := began.Add(4*time.Minute), began.Add(5*time.Minute+reconnecting)
	for at := began; at.Add(delay).Before(time.Now().Add(-time.Second)); at = at.Add(time.Second / storedRate) {
		arrival := at.Add(delay)
		if arrival.After(failed) && arrival.Before(mended) {
			arrival = mended
		}
		chunks = append(chunks, sources.Chunk{Data: fmt.Appendf(nil, `{"time":%d,"x":%d}`, at.UnixMilli(), len(chunks)), Peer: subject, Arrival: arrival, Whole: true})
	}
	return chunks
}

func inStoredOrder(subjects ...[]sources.Chunk) []sources.Chunk {
	all := slices.Concat(subjects...)
	slices.SortStableFunc(all, func(a, b sources.Chunk) int { return a.Arrival.Compare(b.Arrival) })
	return all
}

// follow runs for two minutes, and gives what had come through before the stop.
func follow(t *testing.T, streams ...*storedStream) (rows int, late int64) {
	var inputs []Input
	for i, s := range streams {
		inputs = append(inputs, Input{Address: fmt.Sprint("nats://hub/", i), Transport: s})
	}
	p, status := opened(t, Config{Inputs: inputs, Follow: true})
	ctx, stop := context.WithCancel(t.Context())
	c, result := newCollector(), make(chan error)
	go func() { result <- p.Run(ctx, c) }()
	expectCatchingUp := func(after time.Duration, want bool) {
		time.Sleep(after)
		p.Do(func() {
			if status.CatchingUp != want {
				t.Errorf("after %v, CatchingUp is %t", after, !want)
			}
		})
	}
	expectCatchingUp(time.Second, true)
	expectCatchingUp(2*time.Minute, false)
	p.Do(func() {
		for _, values := range c.values {
			rows += len(values)
		}
		for _, s := range status.Sources {
			late += s.Late
		}
	})
	stop()
	if err := <-result; err != nil {
		t.Fatal(err)
	}
	return rows, late
}

func TestABacklogLosesNoRowAsLate(t *testing.T) {
	for _, each := range []time.Duration{0, 50 * time.Microsecond, time.Millisecond, 4 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			group := &storedStream{each: each, backlog: inStoredOrder(stored("a", 0, 0), stored("b", 900*time.Millisecond, 2*time.Second))}
			reference := &storedStream{each: time.Millisecond, backlog: stored("r", 100*time.Millisecond, time.Second)}
			if rows, late := follow(t, group, reference); rows != len(group.backlog)+len(reference.backlog) || late != 0 {
				t.Errorf("at %v a message, %d rows of %d came through, and %d were late", each, rows, len(group.backlog)+len(reference.backlog), late)
			}
		})
	}
}

func TestAStreamThatStaysDownHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		up := &storedStream{each: time.Millisecond, backlog: stored("a", 0, 0)}
		if rows, late := follow(t, up, &storedStream{down: true}); rows != len(up.backlog) || late != 0 {
			t.Errorf("%d rows of %d came through, and %d were late", rows, len(up.backlog), late)
		}
	})
}
