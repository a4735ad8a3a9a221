// Package ingest reads the sources of a command line. Each has a goroutine, and
// a single loop decodes what they give. That loop's input is all that --record
// keeps, which is why a replay comes out the same.
//
//	transport ▶ mailbox ▶ tape ▶ source ▶ stream ▶ relay ▶ feed.Feed ▶ sink
//	                playback ───┘                    ▼ ▲
//	                                             history.Ring
package ingest

import (
	"context"
	"fmt"
	"sync"

	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
)

// Config says what to read.
type Config struct {
	Inputs   []Input
	Analysis settings.Analysis
	// Follow keeps reading files as they grow.
	Follow bool
	// Tolerant lets the other sources carry on when one cannot be decoded.
	Tolerant bool
	// Resumable leaves half lines and open streams as they are at the end, for
	// a checkpoint to keep.
	Resumable bool
	// Lasting keeps Run going after the input has ended, for a new run to be asked for.
	Lasting bool
	// Settles takes followed files that are at rest as ended, so that their last rows
	// count as they do in a report. If one then grows, a new run begins.
	Settles bool
	// RingBytes is how much is kept, for a new run, of what cannot be read again.
	RingBytes int
	// Unticked says that the sink takes rows as they are, so that no tick is too coarse for it.
	Unticked bool
	Pacer    *Pacer
	// Record is the path of a recording to make.
	Record    string
	Overwrite bool
	// Publish is given each new status, on the pipeline's goroutine.
	Publish func(*Status)
	// Watch is shown every row, so reading goes on past --until.
	Watch feed.Watcher
	// Stretches, if set, is given the span's rows again, cut at the Splits.
	Stretches feed.StretchSink
	Splits    feed.Splits
	// Marked is told of each mark, whether it is made now or read from a recording.
	Marked func(position float64, note string)
	// Outlier is told of a reading that a link's sender did not foresee.
	Outlier func(channel string, o meter.Outlier)
}

// Restarter is a sink that can start again.
type Restarter interface {
	feed.Sink
	// Begin drops the run in progress. The rows that follow belong to a new one.
	Begin(settings.Analysis)
}

// Analyst is a sink that works things out from the rows, and need not have them all.
type Analyst interface {
	Restarter
	// Adjust takes a change that needs no new run, and the channels under their new names.
	Adjust(settings.Analysis, []sample.Channel) error
	// Finish says that the run has had all its rows.
	Finish() error
}

// Pipeline is a set of open sources.
type Pipeline struct {
	config  Config
	sources sourceSet
	relay   *relay
	tape    tape
	board   board
	clock   sample.HostClock
	present present

	sink feed.Sink
	// next is the analysis of a new run that is due.
	next     *settings.Analysis
	seeking  bool // next is the same analysis
	finished bool // the run has had all its rows
	stirred  bool // a file that was at rest has changed

	abandon context.CancelFunc
	posted  chan struct{}
	calls   chan func()
	done    chan struct{}
	idle    sync.Mutex // held by a call that runs after the loop has ended
}

// Open opens every input, and resumes from saved if that is not nil.
func Open(config Config, saved []byte) (_ *Pipeline, err error) {
	p := &Pipeline{config: config, posted: make(chan struct{}, 1), calls: make(chan func()), done: make(chan struct{})}
	p.relay = &relay{feed: p.newFeed(), outlier: config.Outlier, changed: len(config.Analysis.Changes) > 0}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	state, err := decodeState(saved, len(config.Inputs))
	if err != nil {
		return nil, err
	}
	if state == nil {
		if err := p.config.FindOffsets(nil); err != nil {
			return nil, err
		}
	}
	p.sources = sourceSet{config: &p.config, relay: p.relay, posted: p.posted}
	p.sources.intake, p.abandon = context.WithCancel(context.Background())
	if err := p.sources.open(state); err != nil {
		return nil, err
	}
	// A replay keeps its files' rows too, so that seeking back need not read them again.
	if p.relay.keepsAll = config.Pacer != nil && config.Lasting; config.RingBytes > 0 && (p.relay.keepsAll || !p.sources.rereadable()) {
		p.relay.ring = history.NewRing(config.RingBytes)
	}
	var mark record.Mark
	if state == nil {
		err = p.sources.addStreams()
	} else if mark, err = state.Recording, state.restore(p.sources.all, p.relay); err != nil {
		err = fmt.Errorf("%w: %w", ErrUnusableState, err)
	}
	if err == nil && config.Record != "" {
		err = p.tape.start(&config, p.sources.all, mark)
	}
	if err != nil {
		return nil, err
	}
	p.publish(true)
	return p, nil
}

// Close releases the sources and completes the recording.
func (p *Pipeline) Close() error {
	p.sources.close()
	return p.tape.close()
}

// Run feeds the sink until every source has ended or ctx has, and then gives
// it all that had been received.
func (p *Pipeline) Run(ctx context.Context, sink feed.Sink) error {
	defer close(p.done)
	defer p.publish(true)
	defer p.sources.stop()
	if p.sink, p.relay.sink = sink, sink; p.config.Pacer != nil {
		p.relay.sink = &pacedSink{pacer: p.config.Pacer, sink: sink, wait: p.waiter(ctx)}
	}
	for _, src := range p.sources.all {
		src.start(p.sources.intake)
	}
	err := p.loop(ctx)
	if err == nil && !p.finished {
		return p.windDown()
	}
	for _, src := range p.sources.all {
		if src.ended = src.ended || err == nil; src.resting { // Or else the span is complete.
			p.tape.keep(record.Entry{Kind: record.End, Source: src.index}, src)
		}
	}
	return err
}

// Do runs f between two chunks, when the pipeline and its sink are at rest.
func (p *Pipeline) Do(f func()) {
	ran := make(chan struct{})
	select {
	case p.calls <- func() { f(); close(ran) }:
		<-ran
	case <-p.done:
		p.idle.Lock()
		defer p.idle.Unlock()
		f()
	}
}

// Channels returns the channels so far. It must be called before Run or from within Do.
func (p *Pipeline) Channels() []sample.Channel { return p.relay.feed.Channels() }
