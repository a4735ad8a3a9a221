// Package monitor runs the pipeline and presents it as a view.Monitor. It is
// the one wiring behind every command that finds lags.
//
//	ingest ─┬─▶ channels worker: statistics, DKF ──┬─▶ Snapshot
//	        └─▶ lags worker: grid, BRAID, findings ┘
package monitor

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// RingBytes is how much of its live sources' rows a monitor keeps for a new run.
const RingBytes = 64 << 20

// Config is everything that a monitor can be told.
type Config struct {
	Ingest ingest.Config
	// Live keeps the findings up to date and lets the analysis be changed. Without
	// it the findings are worked out once, at the end.
	Live bool
	// Plots keeps the rows of the span for Plot, as Live does all rows.
	Plots bool
	// OnEvent must not block.
	OnEvent func(view.Event)
	// State is the path of a checkpoint to resume from and to keep.
	State string
}

// Monitor is a view.Monitor in this process.
type Monitor struct {
	config   Config
	pipeline *ingest.Pipeline
	current  atomic.Pointer[run]
	events   *eventLog
	keeper   *keeper // nil without a State
	composer composer
	// spellings are the inputs as they would be typed.
	spellings []string
	past      past
	surprises surprises

	// alive ends when the monitor is closed, or has failed with a cause.
	alive context.Context
	kill  context.CancelCauseFunc
}

var errClosed = errors.New("the monitor has stopped")

// Open opens the sources. Nothing is read until Run.
func Open(config Config) (*Monitor, error) {
	m := &Monitor{config: config, events: &eventLog{deliver: config.OnEvent}}
	m.alive, m.kill = context.WithCancelCause(context.Background())
	in := config.Ingest
	for _, input := range in.Inputs {
		m.spellings = append(m.spellings, input.Spelling())
	}
	in.Publish, in.Resumable, in.Lasting = m.takeStatus, config.State != "", config.Live
	if config.Live {
		in.RingBytes = RingBytes
	} else if in.Analysis.Feed.Tick == 0 {
		in.RingBytes = RingBytes / 4 // A report starts again only if its rows speed up.
	}
	if config.Live {
		in.Watch = func(b *sample.Batch, channels []sample.Channel, base sample.Timebase) {
			m.past.add(b, channels, base, m.current.Load().status.Load())
		}
	}
	in.Outlier, in.Marked = m.surprises.add, m.takeMark
	var err error
	if m.current.Store(newRun(m, in.Analysis)); config.State != "" {
		err = m.resume(in)
	} else {
		m.pipeline, err = ingest.Open(in, nil)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	r := m.current.Load()
	m.past.begin(*r.analysis.Load())
	r.roster.Store(new(m.pipeline.Channels()))
	r.start()
	return m, nil
}

// Run reads until ctx ends or, if it is not Live, until the sources do. It leaves
// the final findings in the snapshot. The monitor goes on answering until it is closed.
func (m *Monitor) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(m.alive, stop)()
	var saving sync.WaitGroup
	if m.keeper != nil {
		if m.config.Ingest.Record != "" {
			m.keeper.hurry() // Only a checkpoint lets the same command take up the recording.
		}
		saving.Go(func() { m.keeper.saveRegularly(ctx) })
	}
	var err error
	m.guard(func() { err = m.pipeline.Run(ctx, (*analyst)(m)) })
	stop()
	saving.Wait()
	if m.alive.Err() != nil {
		return context.Cause(m.alive)
	} else if err == nil && m.keeper != nil {
		return m.keeper.save()
	}
	return err
}

// Abandon gives up the backlog that Run works through once its context has ended.
func (m *Monitor) Abandon() (dropped int64) { return m.pipeline.Abandon() }

// CheckYield explains, after Run, input that gave no numbers.
func (m *Monitor) CheckYield() error { return m.pipeline.CheckYield() }

// Close releases everything, and reports a failure that Run has not. Run must
// have returned.
func (m *Monitor) Close() error {
	m.kill(errClosed)
	m.current.Load().workers.Wait()
	var errs []error
	if cause := context.Cause(m.alive); !errors.Is(cause, errClosed) {
		errs = append(errs, cause)
	}
	if m.pipeline != nil {
		errs = append(errs, m.pipeline.Close())
	}
	if m.keeper != nil {
		errs = append(errs, m.keeper.file.Close())
	}
	return errors.Join(errs...)
}

// guard turns a panic into a failure, so that the terminal is restored first.
func (m *Monitor) guard(f func()) {
	defer func() {
		if cause := recover(); cause != nil {
			m.kill(fmt.Errorf("internal error, please report it: %v\n%s", cause, debug.Stack()))
		}
	}()
	f()
}
