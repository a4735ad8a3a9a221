package screen

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/parallel"
)

// Judge says, for each of some candidates, whether the histories hold evidence for it.
type Judge func(candidates []Candidate) []bool

// Screen takes in ticks, and keeps sums for the pairs that look related. What it admits
// depends only on the ticks so far, not on how they were cut into calls, on the number
// of cores or on when it was asked.
type Screen struct {
	*Histories
	judge    Judge
	followed Selection
	// pending are the looks of the last milestone, whose matches are admitted at the next.
	pending []*look
	// quietSince is the tick after the last value.
	quietSince int64
	// closing has, for each level, the last look that a Survey took since its milestone.
	closing       []*look
	lastSelection *selected
}

// New returns a Screen that carries on from a past, which may be empty.
func New(c Config, past Past, judge Judge) *Screen {
	s := newScreen(c, judge)
	s.adopt(past)
	s.quietSince = s.ticks
	for level := range s.levels {
		s.schedule(level)
	}
	return s
}

func newScreen(c Config, judge Judge) *Screen {
	return &Screen{Histories: &Histories{config: c, levels: make([]shelf, c.levels())}, judge: judge, closing: make([]*look, c.levels())}
}

// Config returns the settings in force.
func (s *Screen) Config() Config { return s.config }

// Append is as braid.Set's, but adds channels as they get values.
func (s *Screen) Append(columns [][]float64) {
	ticks := 0
	for _, column := range columns {
		ticks = max(ticks, len(column))
	}
	for from := 0; from < ticks; {
		n := min(ticks-from, int(blockCells-s.ticks%blockCells))
		for c := len(columns) - 1; c >= 0 && (c >= s.channels || s.quietSince < s.ticks+int64(n)); c-- {
			if last := lastPresent(columns[c], from, from+n); last >= 0 {
				s.grow(c + 1)
				s.quietSince = max(s.quietSince, s.ticks+int64(last-from+1))
			}
		}
		s.advance(columns, from, int64(n))
		s.passMilestone()
		from += n
	}
}

func lastPresent(column []float64, from, to int) int {
	for i := min(to, len(column)) - 1; i >= from; i-- {
		if !math.IsNaN(kernel.Finite(column[i])) {
			return i
		}
	}
	return -1
}

// Skip passes over n ticks that are missing in every channel, at a cost that grows
// with the logarithm of n.
func (s *Screen) Skip(n int64) {
	for end := s.ticks + min(n, maxTicks-s.ticks); s.ticks < end; {
		next := s.ticks + s.spacing(s.ticks) - s.ticks%s.spacing(s.ticks)
		s.advance(nil, 0, min(end, next)-s.ticks)
		s.passMilestone()
	}
}

// spacing is the ticks between milestones. In a long gap it doubles as each level runs
// out of cells that have yet to be looked at.
func (s *Screen) spacing(tick int64) int64 {
	return stride << bits.Len64(uint64(max(0, tick-s.quietSince)/(8*stride)))
}

// passMilestone does what is due at this tick, if it is a milestone. Each looks at level 0
// and at one more: level h at the odd multiples of 2^(h-1). So each level is looked at
// once in every stride of its cells, and no milestone has more to do than another.
func (s *Screen) passMilestone() {
	if s.ticks%s.spacing(s.ticks-1) != 0 {
		return
	}
	due := []int{0}
	if level := 1 + bits.TrailingZeros64(uint64(s.ticks/stride)); level < len(s.levels) {
		due = append(due, level)
	}
	s.Work(func() bool { return false })
	s.try()
	s.followed, s.pending = s.followed.with(s.pending, s.ticks, s.config.Places(s.channels)), nil
	s.sum(due)
	s.lastSelection = nil
	for _, level := range due {
		s.schedule(level)
	}
}

func (s *Screen) schedule(level int) {
	if l := newLook(s.Histories, level); l != nil {
		s.pending = append(s.pending, l)
	}
	s.closing[level] = nil
}

// Work gets ahead with what the next milestone would otherwise have to do, until stop
// says so. It reports whether nothing is left. It changes no result.
func (s *Screen) Work(stop func() bool) bool {
	for _, l := range s.pending {
		if !l.work(stop) {
			return false
		}
	}
	return true
}

// Idle reports whether there is no Work to do.
func (s *Screen) Idle() bool {
	return !slices.ContainsFunc(s.pending, func(l *look) bool { return !l.done() })
}

// try has the candidates that are longest due judged, ever more seldom as they age. One
// that has no evidence, and that the sketches no longer match, gives up its place.
func (s *Screen) try() {
	const mostAtOnce, longestRespite = 256, 64 * stride
	var due []Candidate
	for _, c := range s.followed.Candidates {
		if c.Trial <= s.ticks {
			due = append(due, c)
		}
	}
	// Those that the sketches still vouch for can wait.
	lapsed := func(c Candidate) int64 { return min(c.Until, s.ticks) }
	slices.SortStableFunc(due, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(lapsed(a), lapsed(b)), cmp.Compare(a.Trial, b.Trial), cmp.Compare(a.Score, b.Score))
	})
	if due = due[:min(len(due), mostAtOnce)]; len(due) > 0 {
		for i, evident := range s.judge(due) {
			c := s.followed.Find(due[i].First, due[i].Second)
			c.Failed, c.Trial = !evident, s.ticks+min(longestRespite, 2*(s.ticks-c.Admitted))
		}
	}
	s.followed.Candidates = slices.DeleteFunc(s.followed.Candidates, func(c Candidate) bool { return c.Failed && c.Until < s.ticks })
}

// sum brings some levels of the candidates' sums up to date, and fills in all of a new one's.
func (s *Screen) sum(due []int) {
	adders := make([]adder, parallel.Workers())
	parallel.Do(len(adders), len(s.followed.Candidates), func(worker, i int) {
		c := &s.followed.Candidates[i]
		isNew := c.sums == nil
		if isNew {
			c.sums = make([]levelSums, len(s.levels))
		}
		for level := range s.levels {
			if slices.Contains(due, level) || isNew && s.ticks>>level >= fewestCells {
				adders[worker].add(s.Histories, c, level)
			}
		}
	})
}
