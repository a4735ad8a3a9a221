// Package braid finds which of many streams follow which, and by how long. It
// is the enhanced BRAID of Sakurai, Papadimitriou and Faloutsos, "BRAID: Stream
// Mining through Group Lag Correlations" (SIGMOD 2005), sections 3 and 4.
//
// Level h of a channel holds its averages over cells of 2^h ticks. For each pair
// of channels, and in both directions, the correlation is probed at lags of 0 to
// 2b-1 ticks on level 0, and of b to 2b-1 cells on each level above. So a pair
// takes O(log n) memory and O(1) amortised work a tick, while the largest lag
// grows to n/2.
//
// A missing tick is left out of the sums. A cell is the mean of those of its two
// halves that are present. Each level tells 16 patterns of gaps apart; a channel
// that would need one more has its gaps bridged with its local mean.
//
// Results depend only on the ticks so far, not on how they were cut into calls
// or on the number of cores. Coefficients are good to about 1e-6, whatever the
// channels' offsets and however long they run.
package braid

import (
	"fmt"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/parallel"
)

// LeastHistory is how many cells each level keeps, whatever Config.History is.
const LeastHistory = 2 * blockCells

// Limits of Config.Probes.
const (
	DefaultProbes = 16
	MaxProbes     = 1024
)

const (
	// blockCells is how many cells of a level join the pairs' sums at a time.
	blockCells = 1024
	// pieceTicks and pieceBlocks bound how much is taken in at a time, so that it
	// is still in the processor's cache when it is summed.
	pieceTicks, pieceBlocks = 8 * blockCells, 64
	// maxTicks stops the clock well short of overflow.
	maxTicks = 1 << 60
)

// Config sets up a Set. Lengths are in ticks. Zero means the default.
type Config struct {
	// Probes is b, the number of lags probed on each level.
	Probes int
	// MaxLag is the largest lag probed. It is never more than half the ticks so
	// far, or half the Window.
	MaxLag int64
	// Window makes curves cover only about that many of the latest ticks: at
	// least half as many, and none that is twice as old. The default is all.
	Window int64
	// History is how many of the latest ticks Set.History should cover on every
	// level.
	History int64
}

func (c Config) check() error {
	if c.Probes < 0 || c.Probes > MaxProbes {
		return fmt.Errorf("braid: %d probes a level: want 1 to %d", c.Probes, MaxProbes)
	}
	if c.MaxLag < 0 || c.Window < 0 || c.History < 0 {
		return fmt.Errorf("braid: a length is negative in %+v", c)
	}
	return nil
}

// Set follows every pair of some channels. Its methods that only read may be
// called concurrently with each other.
type Set struct {
	config   Config
	channels int
	ticks    int64
	levels   []*level
	// edition changes whenever the pairs' sums do.
	edition int64
	// benches are scratch space: one for level 0, one for the levels above.
	benches [2]bench
}

// New returns a Set with no channels.
func New(c Config) (*Set, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	s := &Set{config: c.settled()}
	for h := range s.config.levels() {
		s.levels = append(s.levels, &level{shape: s.config.shape(h)})
	}
	return s, nil
}

// Config returns the settings in force, with the defaults filled in.
func (s *Set) Config() Config { return s.config }

// Channels is the number of channels.
func (s *Set) Channels() int { return s.channels }

// Ticks is the number of ticks appended or skipped.
func (s *Set) Ticks() int64 { return s.ticks }

// MaxLag is the largest lag that is probed now.
func (s *Set) MaxLag() int64 { return min(s.config.MaxLag, s.ticks/2) }

// AddChannel returns the number of a new channel, whose past is missing.
func (s *Set) AddChannel() int {
	for _, l := range s.levels {
		l.histories = append(l.histories, history{})
	}
	s.channels++
	s.edition++
	return s.channels - 1
}

// Shrink lowers Config.MaxLag and Config.History to save memory, as when
// channels have been added. A value that is not positive, or no lower than the
// one in force, changes nothing.
func (s *Set) Shrink(maxLag, history int64) {
	if maxLag > 0 {
		s.config.MaxLag = min(s.config.MaxLag, maxLag)
	}
	if history > 0 {
		s.config.History = min(s.config.History, history)
	}
	clear(s.levels[s.config.levels():])
	s.levels = s.levels[:s.config.levels()]
	for h, l := range s.levels {
		l.reshape(s.config.shape(h))
	}
	s.edition++
}

// Append takes the next ticks: columns[c][i] is channel c at the i-th of them.
// NaN is missing, and so are infinities, values beyond ±1e140, and the ticks of
// a column that is absent or shorter than the longest. It panics if there are
// more columns than channels. It keeps no reference to columns.
func (s *Set) Append(columns [][]float64) {
	if len(columns) > s.channels {
		panic(fmt.Sprintf("braid: %d columns for %d channels", len(columns), s.channels))
	}
	n := 0
	for _, column := range columns {
		n = max(n, len(column))
	}
	if n == 1 {
		s.appendTick(columns)
		return
	}
	base := s.levels[0]
	piece := int(min(pieceTicks, roomFor(base.keep)-base.keep, blockCells*int64(max(1, pieceBlocks/max(1, s.channels)))))
	for at := 0; at < n; at += piece {
		s.appendPiece(columns, at, min(n, at+piece))
	}
}

// appendTick is appendPiece without the overheads that one tick cannot repay.
func (s *Set) appendTick(columns [][]float64) {
	base := s.levels[0]
	for c, column := range columns {
		if len(column) > 0 {
			base.histories[c].push(s.ticks, kernel.Finite(column[0]), base.keep)
		}
	}
	s.advance(1)
}

func (s *Set) appendPiece(columns [][]float64, from, to int) {
	if workers := workersFor((to - from) * len(columns)); workers > 1 {
		parallel.Do(workers, len(columns), func(_, c int) { s.copyIn(c, columns[c], from, to) })
	} else {
		for c, column := range columns { // spares the closure's allocation
			s.copyIn(c, column, from, to)
		}
	}
	s.advance(int64(to - from))
}

func (s *Set) copyIn(c int, column []float64, from, to int) {
	if base := s.levels[0]; from < len(column) {
		column = column[from:min(to, len(column))]
		kernel.CopyFinite(base.histories[c].extend(s.ticks, len(column), base.keep), column)
	}
}

// Skip passes over n ticks that are missing in every channel. Its cost does not
// grow with n.
func (s *Set) Skip(n int64) {
	if n = min(n, maxTicks-s.ticks); n > 0 {
		s.advance(n)
	}
}

// workersFor says how many workers are worth waking for that many cells.
func workersFor(cells int) int {
	if cells < 1<<15 {
		return 1
	}
	return parallel.Workers()
}

// advance moves time on by n ticks, which level 0 already holds.
func (s *Set) advance(n int64) {
	before := s.ticks
	s.ticks += n
	if s.ticks/blockCells == before/blockCells {
		s.average(before)
		return
	}
	s.edition++
	workers := workersFor(int(min(n, pieceTicks)) * s.channels)
	parallel.Do(workers, len(s.benches), func(_, job int) {
		if job == 0 {
			s.levels[0].sum(&s.benches[0], before, s.ticks)
			return
		}
		s.average(before)
		for h := 1; h < len(s.levels); h++ {
			s.levels[h].sum(&s.benches[1], before>>h, s.ticks>>h)
		}
	})
}

// average fills in the cells that have ended since an earlier tick.
func (s *Set) average(before int64) {
	for h := 1; h < len(s.levels) && s.ticks>>h > before>>h; h++ {
		l, from, to := s.levels[h], before>>h, s.ticks>>h
		for c := range l.histories {
			below := &s.levels[h-1].histories[c]
			if at := 2*from - below.Start; to == from+1 && at >= 0 && at+1 < int64(len(below.Cells)) {
				l.histories[c].push(from, kernel.Mean(below.Cells[at], below.Cells[at+1]), l.keep)
			} else {
				l.histories[c].average(below, from, to, l.keep)
			}
		}
	}
}

// Levels is the number of levels that are kept.
func (s *Set) Levels() int { return len(s.levels) }

// History returns a channel's latest cells on a level, of which the first is
// cell number start: the mean of the 2^level ticks from start×2^level. NaN is
// missing, and so is any cell outside the slice. The slice is the Set's own, and
// is valid until the Set next changes.
func (s *Set) History(channel, level int) (start int64, cells []float64) {
	l, end := s.levels[level], s.ticks>>level
	return l.histories[channel].between(end-l.keep, end)
}
