package finding

import (
	"math"
	"slices"
	"sort"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/lags/screen"
	"github.com/lagtop/lagtop/internal/parallel"
)

// A screened pair gets the effort of one among screenedLike channels, and a round's
// allowance for responses grows no further than for mostAllowedFor.
const screenedLike, mostAllowedFor = 512, 2048

// Screening says how much of the pairs a round has judged, when that is not all.
type Screening struct {
	// Pairs is how many were sketched, and Candidates how many of those were judged.
	Pairs      int64
	Candidates int
	// Crowded lists the channels that have had a likely partner which got no place.
	Crowded []int
}

func (r *round) screening() *Screening {
	if r.sieve == nil {
		return nil
	}
	n := len(r.channels)
	return &Screening{Pairs: int64(n) * int64(n-1) / 2, Candidates: len(r.sieve.Candidates), Crowded: r.sieve.Crowded}
}

// Of Memory, a screening Engine gives an eighth to the candidates' sums, a sixteenth
// to a round's profiles, and the rest to the channels.
func (c Config) screen() screen.Config {
	maxLag := c.assured()
	if c.Window > 0 {
		maxLag = max(1, min(maxLag, c.Window/2))
	}
	return screen.Config{Probes: c.Probes, MaxLag: maxLag, Window: c.Window, SumsMemory: c.Memory / 8}
}

func (c Config) profilesAtHand() int {
	const bytesPerProfile, fewest, most = 160 << 10, 16, 512
	return int(min(most, max(fewest, c.Memory/16/bytesPerProfile)))
}

// screenedCapacity leaves room for every second channel to have a partner. It also
// counts what a channel's filter and plot take, which in their thousands is no small part.
func (c Config) screenedCapacity() int {
	const most, elsewhere = 1 << 15, 48 << 10
	return sort.Search(most, func(fewer int) bool {
		return c.screen().Memory(fewer+1)+int64(fewer+1)*elsewhere+c.Memory/16 > c.Memory || 2*c.screen().Places(fewer+1) <= fewer
	})
}

func (e *Engine) effort() effort {
	if e.screen == nil {
		return effortFor(e.set.Channels())
	}
	own := effortFor(screenedLike)
	own.history, own.leastHistory = screen.FinestHistory, screen.LeastHistory
	return own
}

// appendUntilScreening takes the ticks before the first value of a channel that does not
// fit, and returns the rest. So the tick at which screening begins does not depend on how
// the ticks were cut into calls.
func (e *Engine) appendUntilScreening(columns [][]float64) (rest [][]float64) {
	first := math.MaxInt
	for _, column := range columns[e.unscreened:] {
		if at := slices.IndexFunc(column, func(v float64) bool { return !math.IsNaN(kernel.Finite(v)) }); at >= 0 {
			first = min(first, at)
		}
	}
	if first == math.MaxInt {
		return columns[:e.unscreened]
	}
	head, rest := make([][]float64, len(columns)), make([][]float64, len(columns))
	for c, column := range columns {
		head[c], rest[c] = column[:min(first, len(column))], column[min(first, len(column)):]
	}
	e.appendUnscreened(head[:e.unscreened])
	e.set, e.screen = nil, screen.New(e.config.screen(), e.set, e.try)
	return rest
}

// Idle reports whether there is no Work to do.
func (e *Engine) Idle() bool { return e.screen == nil || e.screen.Idle() }

// Work gets ahead with screening until stop says so, so that Append need not wait for
// it. It changes no finding.
func (e *Engine) Work(stop func() bool) {
	if e.screen != nil {
		e.screen.Work(stop)
	}
}

// Survey starts a look at the latest ticks, whose matches hurried rounds will then
// include. It returns nil unless the Engine screens.
func (e *Engine) Survey() *screen.Survey {
	if e.screen == nil {
		return nil
	}
	return e.screen.Survey()
}

// sift works towards the pairs that a screening Engine's round is to judge.
func (s *Sweep) sift(e *Engine, stop func() bool) (selection screen.Selection, ready bool) {
	if e.screen == nil {
		return selection, true
	} else if s.survey == nil {
		s.survey = e.screen.Survey()
	}
	if s.Hurried && e.screen.TakingOver() && !e.screen.Work(stop) || !s.Hurried && !s.survey.Step(stop) {
		return selection, false
	}
	s.survey, selection = nil, e.screen.Selection()
	for _, named := range s.Named {
		if low, high := min(named[0], named[1]), max(named[0], named[1]); low < high && high < e.screen.Channels() {
			selection = selection.Including(low, high)
		}
	}
	return selection, true
}

// selectionOf has a pair in it, whether or not that is a candidate.
func (e *Engine) selectionOf(low, high int) screen.Selection {
	if e.screen == nil {
		return screen.Selection{}
	}
	return screen.Select([]screen.Candidate{*e.screen.Selection().Including(low, high).Find(low, high)})
}

// try is the Screen's judge. It goes by the default threshold and rule, since those in
// force can be changed with no new run.
func (e *Engine) try(candidates []screen.Candidate) []bool {
	plain, selection := *e, screen.Select(candidates)
	plain.config.Threshold, plain.config.Rule = DefaultThreshold, Best
	r, judges := newRound(&plain, Query{}, everyChannel(e.screen), selection), make([]judge, parallel.Workers())
	evident := make([]bool, len(candidates))
	parallel.Do(len(judges), len(candidates), func(worker, i int) {
		j, c := &judges[worker], &candidates[i]
		j.begin(r, c.First, c.Second)
		evident[i] = j.finding(scanPair(nil, &j.pair)).Verdict == Confirmed || len(j.contest.hits) > 0
	})
	return evident
}
