package ingest

import (
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/sample"
)

// replayShare is about how many samples of the ring one round of the loop gives
// to a new run, which is far more than a round takes in.
const replayShare = 1 << 18

// relay is the seam between what was read and how it is analysed. It carries
// decoded rows to the run in progress, and keeps those that cannot be read
// again for the next.
type relay struct {
	streams  []*stream // by number
	feed     *feed.Feed
	sink     feed.Sink
	ring     *history.Ring // nil if nothing is kept
	keepsAll bool          // of files too
	outlier  func(channel string, o meter.Outlier)

	// rows gathers those of owner, so that a run of datagrams makes one batch.
	rows     sample.Batch
	owner    *stream
	replayed sample.Batch

	// changed says that the run has settings that were given since the start.
	changed bool
	failure error
	// again is true of every run but the first, and partial says that the ring
	// did not reach back to the start.
	again, partial bool
}

// begin turns to a new run, which starts with each source's first stream.
func (r *relay) begin(f *feed.Feed, sources int) {
	r.feed, r.failure, r.again = f, nil, true
	r.open(sources)
	if r.ring != nil {
		r.partial = r.forgetful()
		f.SetPartial(r.partial)
		r.ring.Rewind()
	}
}

// forgetful reports whether a new run would lack the first rows.
func (r *relay) forgetful() bool {
	return r.ring != nil && (r.ring.Forgot() || slices.ContainsFunc(r.streams, func(s *stream) bool { return s.resumed }))
}

// open tells the feed of the first n streams.
func (r *relay) open(n int) {
	for r.feed.Streams() < n {
		r.feed.Open(r.streams[r.feed.Streams()].description())
	}
}

// over reports whether neither the run nor its watcher wants more rows.
func (r *relay) over() bool { return r.failure != nil || r.feed.Complete() && r.feed.Watch == nil }

func (r *relay) replaying() bool { return r.ring != nil && r.ring.Replaying() }

// wantsFiles is false while they would only push rows out of the ring, or be of no use.
func (r *relay) wantsFiles() bool { return !r.over() && (!r.keepsAll || !r.replaying()) }

// batchFor returns the batch that a stream decodes into.
func (r *relay) batchFor(s *stream) (*sample.Batch, error) {
	var err error
	if r.owner != s {
		err, r.owner = r.flush(), s
	}
	return &r.rows, err
}

// flush passes on the rows that have gathered.
func (r *relay) flush() error {
	s := r.owner
	if len(r.rows.Rows) == 0 {
		return nil
	}
	defer r.rows.Reset()
	s.yielded = s.yielded || slices.ContainsFunc(r.rows.Values, func(v float64) bool { return !math.IsNaN(v) })
	s.sniffer.stop()
	return r.pass(history.Entry{Stream: s.number, Channels: int32(len(s.reader.Channels()))}, !s.source.rereadable)
}

// mark says that a stream has caught up or ended.
func (r *relay) mark(s *stream, kind history.Kind) error {
	if err := r.flush(); err != nil {
		return err
	}
	return r.pass(history.Entry{Kind: kind, Stream: s.number}, !s.source.rereadable)
}

func (r *relay) pulse(now float64) error {
	if err := r.flush(); err != nil {
		return err
	}
	return r.pass(history.Entry{Kind: history.Pulse, Time: now}, true)
}

func (r *relay) pass(e history.Entry, keep bool) error {
	if (keep || r.keepsAll) && r.ring != nil {
		if r.ring.Add(e, &r.rows); r.ring.Replaying() {
			return nil // It has joined the queue.
		}
	}
	return r.deliver(e, &r.rows)
}

func (r *relay) deliver(e history.Entry, rows *sample.Batch) error {
	if r.over() {
		return nil
	}
	s, number := r.streams[e.Stream], int(e.Stream)
	var err error
	switch r.open(number + 1); e.Kind {
	case history.Rows:
		r.feed.Declare(number, s.peer, s.reader.Channels()[:e.Channels])
		err = r.feed.Add(number, rows)
	case history.Pulse:
		r.awaitSenders()
		return r.fail(r.feed.Pulse(e.Time))
	case history.CaughtUp:
		err = r.feed.Flush(number)
		r.feed.Timeline.CaughtUp(number)
	case history.Suspend:
		err = r.feed.Flush(number)
		r.feed.Timeline.Suspend(number)
	case history.End:
		err = r.feed.Flush(number)
		r.feed.Timeline.End(number)
	}
	if err != nil {
		return r.fail(fmt.Errorf("%s: %w", s.source.Address, err))
	}
	return nil
}

// replay gives the run about so many samples from the ring, or more to make room.
func (r *relay) replay(samples int) error {
	for r.replaying() && (samples > 0 || r.ring.Full()) {
		e := r.ring.Next(&r.replayed)
		samples -= len(r.replayed.Values) + 1
		if err := r.deliver(e, &r.replayed); err != nil {
			return err
		} else if err := r.release(false); err != nil {
			return err
		}
	}
	return nil
}

// advance moves all decoded rows as far as they can go.
func (r *relay) advance() error {
	if err := r.flush(); err != nil {
		return err
	} else if err := r.replay(replayShare); err != nil {
		return err
	}
	return r.release(false)
}

func (r *relay) release(atEnd bool) error {
	if r.over() {
		return nil
	}
	return r.fail(r.feed.Release(r.sink, atEnd))
}

// fail ends only the run if it was changed: a setting that does not suit must not cost what has been read.
func (r *relay) fail(err error) error {
	if err == nil || !r.changed && !r.feed.Complete() {
		return err
	}
	r.failure = err
	return nil
}

// tell passes on a link's outlier, unless the run has yet to reach the present.
func (r *relay) tell(s *stream, o meter.Outlier) {
	if r.outlier == nil || r.replaying() {
		return
	}
	r.open(int(s.number) + 1)
	r.feed.Declare(int(s.number), s.peer, s.reader.Channels())
	if number := r.feed.Numbers(int(s.number))[o.Channel]; number >= 0 && int(number) < len(r.feed.Channels()) {
		r.outlier(r.feed.Channels()[number].Name, o)
	}
}

func (r *relay) warnings() []string {
	all := r.feed.Warnings()
	if r.failure != nil {
		all = append(all, "the analysis has stopped until a setting is changed: "+r.failure.Error())
	}
	if r.partial {
		all = append(all, "this analysis began with the oldest rows that were still kept; --record keeps them all")
	}
	return all
}
