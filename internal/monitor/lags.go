package monitor

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/output/alert"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// Between rounds the worker rests for a multiple of what the last one cost,
	// but no longer than keeps the findings a couple of seconds old.
	restFactor   = 20
	shortestRest = 250 * time.Millisecond
	longestCycle = 2 * time.Second
	// When batches wait, a round gets one slice for every three of theirs.
	slice = 50 * time.Millisecond
)

// lagsPart is the lag stage's share of a snapshot.
type lagsPart struct {
	base           sample.Timebase
	ticks          int64
	maxLag, window int64
	// budgeted says that maxLag is what memory allows, not what the user chose.
	budgeted  bool
	pairs     []finding.Finding
	warnings  []string
	cycles    []oscillation.Oscillation
	screening *finding.Screening
}

// lagStage turns rows into ticks and ticks into findings.
type lagStage struct {
	monitor *Monitor
	run     *run
	worker  worker
	part    atomic.Pointer[lagsPart]

	base    sample.Timebase
	config  finding.Config
	grid    *align.Grid // nil until the first rows
	engine  *finding.Engine
	watcher *finding.Watcher
	lull    finding.Lull
	// forgotten counts the ticks before the last reset.
	forgotten int64
	channels  int
	firsts    firstSamples
	pairs     []finding.Finding
	vigils    []*alert.Vigil
	notes     []string
	chronicle chronicle
	cycles    oscillations
	screening screening

	sweep              *finding.Sweep // nil between rounds
	swept              int64          // ticks at the start of the last round
	cost               time.Duration
	nextRound, stepped time.Time
	published          time.Time
}

func newLagStage(r *run) *lagStage {
	a := r.analysis.Load()
	s := &lagStage{monitor: r.monitor, run: r, worker: newWorker(r.alive), config: a.Lags, vigils: newVigils(a.Expect, nil)}
	s.publish()
	return s
}

func (s *lagStage) add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) {
	if s.run.alive.Err() != nil {
		return
	} else if s.base = base; s.grid == nil {
		s.config.MaxLag, _ = s.run.analysis.Load().MaxLag.In(base.Seconds) // The pipeline has waited for Seconds.
		s.config.Window, _ = s.run.analysis.Load().Window.In(base.Seconds)
		if err := s.begin(); err != nil {
			s.run.fail(err)
			return
		}
	}
	if !s.monitor.config.Live || math.IsNaN(b.Rows[0].Arrival) && s.monitor.config.Ingest.Pacer == nil {
		s.chronicle.unwatched = true
	}
	if s.forgotten+s.ticks() == 0 {
		s.firsts.note(b)
	}
	s.grid.Add(b, channels)
}

func (s *lagStage) begin() error {
	s.grid = align.NewGrid(s.base, s)
	return s.reset()
}

func (s *lagStage) reset() error {
	if s.grid == nil {
		return nil
	}
	engine, err := finding.NewEngine(s.config)
	if err != nil {
		return err
	}
	s.forgotten, s.lull = s.forgotten+s.ticks(), finding.Lull{}
	s.cycles, s.chronicle, s.screening = oscillations{}, chronicle{}, screening{}
	s.engine, s.watcher, s.sweep, s.swept, s.pairs, s.channels = engine, finding.NewWatcher(), nil, 0, nil, 0
	s.publish()
	return nil
}

// retune has the pairs judged again, by the settings that need no new run.
func (s *lagStage) retune() error {
	a := s.run.analysis.Load()
	s.config.Threshold, s.config.Rule, s.vigils = a.Lags.Threshold, a.Lags.Rule, newVigils(a.Expect, s.standings())
	if s.engine == nil {
		return nil
	}
	s.sweep, s.swept, s.nextRound = nil, 0, time.Time{}
	s.lull.Forget()
	return s.engine.Retune(s.config.Threshold, s.config.Rule)
}

// Append and Skip take the grid's ticks.
func (s *lagStage) Append(columns [][]float64) {
	if s.channels = len(columns); s.channels > 0 {
		s.lull.Count(len(columns[0]))
	}
	s.appendTicks(columns)
}

func (s *lagStage) Skip(n int64) {
	s.lull.Skip(n, s.engine, s.query)
	s.engine.Skip(n)
}

func (s *lagStage) ticks() int64 {
	if s.engine == nil {
		return 0
	}
	return s.engine.Ticks()
}

func (s *lagStage) query() finding.Query {
	a := s.run.analysis.Load()
	return finding.Query{
		All: a.All, TickSeconds: s.base.Seconds, Spacing: s.grid.Spacings(),
		Drivers: a.Drivers.Among(*s.run.roster.Load()), Firsts: s.firsts.before(s.forgotten),
	}
}

func (s *lagStage) finish() error {
	if s.grid != nil {
		s.grid.Flush()
		if !s.monitor.config.Live {
			round := s.screening.begin(s.run, true)
			s.pairs, _ = round.Step(s.engine, s.query(), func() bool { return false })
			s.screening.latest = round.Screening
			s.pairs = s.lull.Over(s.pairs, s.base.Seconds)
			s.findOscillations()
			s.raiseEvents()
		}
	}
	s.publish()
	return nil
}

func (s *lagStage) tend(now time.Time) time.Duration {
	if part := s.part.Load(); s.monitor.config.Live && now.Sub(s.published) >= longestCycle && part.ticks != s.ticks() {
		s.publish()
	}
	busy := len(s.worker.jobs) > 0 && now.Sub(s.stepped) < 3*slice
	stop := func() bool { return s.run.alive.Err() != nil || len(s.worker.jobs) > 0 && time.Since(now) > slice }
	live, atRest := s.monitor.config.Live, s.ticks() == s.swept
	roundDue := live && (s.sweep != nil || (!atRest || s.screening.hurried) && !now.Before(s.nextRound))
	if task := s.screening.task(s.engine, now, live, roundDue); task != nil {
		if busy {
			return slice
		}
		task(stop)
		s.stepped = time.Now()
		return 0
	} else if !live {
		return forever
	}
	if s.sweep == nil {
		if atRest && !s.screening.hurried {
			return s.tellExpectations(now)
		} else if now.Before(s.nextRound) {
			return s.nextRound.Sub(now)
		}
		s.sweep, s.swept, s.cost = s.screening.begin(s.run, atRest), s.ticks(), 0
	}
	if s.sweep.Hurried = s.sweep.Hurried || !atRest; busy {
		return slice
	}
	pairs, done := s.sweep.Step(s.engine, s.query(), stop)
	if done {
		pairs = s.lull.Over(pairs, s.base.Seconds)
		s.findOscillations()
	}
	s.stepped = time.Now()
	if s.cost += s.stepped.Sub(now); done {
		rest := max(min(restFactor*s.cost, longestCycle-s.cost), shortestRest, s.screening.end(s.sweep, s.cost))
		s.pairs, s.sweep, s.nextRound = pairs, nil, s.stepped.Add(rest)
		s.publish()
		s.raiseEvents()
	}
	return 0
}

// timebase has its tick 0 at the last reset.
func (s *lagStage) timebase() sample.Timebase {
	base := s.base
	base.Origin = base.TimeOf(s.forgotten)
	return base
}

func (s *lagStage) publish() {
	part := &lagsPart{base: s.timebase(), ticks: s.ticks(), maxLag: s.config.MaxLag, window: s.config.Window, pairs: s.pairs, warnings: append(s.expectWarnings(), s.notes...)}
	if s.engine != nil && s.engine.BudgetedLag() > 0 {
		part.maxLag, part.budgeted = s.engine.BudgetedLag(), true
	}
	part.cycles, part.screening = s.cycles.found, s.screening.latest
	s.part.Store(part)
	s.published = time.Now()
}

func (s *lagStage) detail(first, second int) (finding.Detail, error) {
	if first == second || min(first, second) < 0 || max(first, second) >= s.channels {
		return finding.Detail{}, errNoData
	}
	return s.engine.Detail(first, second, s.query()), nil
}
