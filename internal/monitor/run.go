package monitor

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
)

var errStartedAgain = errors.New("the analysis has started again")

// run is one pass of an Analysis over the rows, with all that it has built up.
type run struct {
	monitor  *Monitor
	channels *channelStage
	lags     *lagStage
	batches  sync.Pool

	analysis atomic.Pointer[settings.Analysis]
	roster   atomic.Pointer[[]sample.Channel]
	status   atomic.Pointer[ingest.Status]

	// alive ends with the monitor's, or when the run fails or is replaced.
	alive   context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup
}

func newRun(m *Monitor, a settings.Analysis) *run {
	r := &run{monitor: m}
	r.alive, r.end = context.WithCancelCause(m.alive)
	r.batches.New = func() any { return new(sharedBatch) }
	r.analysis.Store(&a)
	r.roster.Store(new([]sample.Channel))
	r.channels, r.lags = newChannelStage(r), newLagStage(r)
	return r
}

func (r *run) start() {
	r.channels.worker.start(r, r.channels.tend)
	r.lags.worker.start(r, r.lags.tend)
}

// fail stops the monitor, unless the cause may be a setting that can be changed back.
func (r *run) fail(cause error) {
	if r.end(cause); len(r.analysis.Load().Changes) == 0 {
		r.monitor.kill(cause)
	}
}

// sharedBatch is a copy that both workers read; the second returns it.
type sharedBatch struct {
	sample.Batch
	readers atomic.Int32
}

func (r *run) add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if len(channels) > len(*r.roster.Load()) {
		r.roster.Store(new(channels))
	}
	if m := r.monitor; m.config.Plots && !m.config.Live {
		m.past.add(b, channels, base, r.status.Load())
	}
	shared := r.batches.Get().(*sharedBatch)
	shared.Reset()
	shared.AppendRows(b, 0, len(b.Rows))
	shared.readers.Store(2)
	job := func(add func(*sample.Batch, []sample.Channel, sample.Timebase)) func() {
		return func() {
			if add(&shared.Batch, channels, base); shared.readers.Add(-1) == 0 {
				r.batches.Put(shared)
			}
		}
	}
	return errors.Join(r.channels.worker.enqueue(job(r.channels.add)), r.lags.worker.enqueue(job(r.lags.add)))
}

// analyst is the monitor as the pipeline sees it.
type analyst Monitor

func (m *analyst) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	return m.current.Load().add(b, channels, base)
}

// Begin frees the old run before the new one has taken any memory.
func (m *analyst) Begin(a settings.Analysis) {
	old, next := m.current.Load(), newRun((*Monitor)(m), a)
	old.end(errStartedAgain)
	old.workers.Wait()
	next.status.Store(&ingest.Status{Sources: old.status.Load().Sources})
	m.events.begin(!old.status.Load().Forgetful)
	m.surprises.begin()
	next.start()
	m.past.begin(a)
	m.current.Store(next)
}

func (m *analyst) Adjust(a settings.Analysis, channels []sample.Channel) error {
	r := m.current.Load()
	r.roster.Store(&channels)
	return r.lags.worker.post(func() error {
		r.analysis.Store(&a)
		return r.lags.retune()
	})()
}

// Finish leaves a resumable run open, and has it saved.
func (m *analyst) Finish() error {
	if m.keeper != nil {
		m.keeper.hurry()
		return nil
	}
	r := m.current.Load()
	(*Monitor)(m).tellMarks()
	summed, found := r.channels.worker.post(r.channels.finish), r.lags.worker.post(r.lags.finish)
	return errors.Join(summed(), found())
}
