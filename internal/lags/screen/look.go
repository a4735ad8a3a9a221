package screen

import (
	"cmp"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/parallel"
)

// A pair is shortlisted if its signs agree by hintScore standard deviations, and is a
// match if its surprises then do by matchScore. Chance gets so far in about 5 pairs
// of a million, and a confirmation among millions of pairs takes a score of about 7.
const hintScore, matchScore = 4.2, 5.75

// look is one comparison of all pairs on one level. Once its sketches are made it needs
// nothing else, so it can be worked at while ticks go on. The exported fields are stored.
type look struct {
	Frame frame
	// Sketches is indexed by channel. It is nil once Matches is known.
	Sketches []sketch
	Matches  []Match

	progress *comparison
}

// newLook sketches the latest cells of a level. It returns nil if they are too few.
func newLook(h *Histories, level int) *look {
	f, since := frame{Level: level, End: h.ticks >> level}, int64(0)
	if h.config.Window > 0 {
		since = max(0, f.End-h.config.Window>>level)
	}
	cells := f.End - since - 1
	if cells < fewestCells {
		return nil
	}
	f.Words = int(min(mostWords, (cells+63)/64*2))
	f.Reach = int(min(longestShift, cells/2, h.config.MaxLag>>level+1)) | 1
	l := &look{Frame: f, Sketches: make([]sketch, h.channels)}
	sketchers := make([]sketcher, parallel.Workers())
	parallel.Do(len(sketchers), h.channels, func(worker, c int) { l.Sketches[c] = sketchers[worker].sketch(h, c, f, since) })
	return l
}

func (l *look) done() bool { return l.Sketches == nil }

// work goes on until stop says so, and reports whether the look is done. It always makes
// some progress.
func (l *look) work(stop func() bool) bool {
	if l.done() {
		return true
	} else if l.progress == nil {
		l.progress = newComparison(l.Frame, l.Sketches)
	}
	for !l.progress.step() {
		if stop() {
			return false
		}
	}
	*l = look{Frame: l.Frame, Matches: l.progress.matches()}
	return true
}

// comparison is a look in progress. It numbers the originals from 0.
type comparison struct {
	frame
	channels []int
	sketches []*sketch
	copies   map[int][]int
	rack     *rack
	steps    stepIndex

	// next counts the originals that have been compared with all later ones, and
	// then those whose leads have been checked.
	next    int
	workers []comparer
	checked [][]Match
}

type comparer struct {
	peaks      []peak
	ballot     ballot
	shortlists shortlists
}

func newComparison(f frame, all []sketch) *comparison {
	c := &comparison{frame: f, workers: make([]comparer, parallel.Workers())}
	c.channels, c.copies = sortOutCopies(all)
	var latest [][]uint32
	for _, channel := range c.channels {
		c.sketches, latest = append(c.sketches, &all[channel]), append(latest, all[channel].Signs[f.Reach:])
	}
	c.rack, c.checked = newRack(latest, f.Words), make([][]Match, len(c.channels))
	c.steps = indexSteps(c.sketches, f)
	for i := range c.workers {
		c.workers[i] = comparer{peaks: make([]peak, c.rack.rows), shortlists: make(shortlists, len(c.channels))}
	}
	return c
}

// step does a few milliseconds of the work, and reports whether that was the last.
func (c *comparison) step() bool {
	const perWorker = 16
	n := len(c.channels)
	if c.next < n {
		jobs := min(n-c.next, perWorker*len(c.workers))
		parallel.Do(len(c.workers), jobs, func(worker, i int) { c.compare(&c.workers[worker], c.next+i) })
		if c.next += jobs; c.next == n {
			for _, w := range c.workers[1:] {
				c.workers[0].shortlists.merge(w.shortlists)
			}
		}
		return false
	}
	jobs := min(2*n-c.next, 8*perWorker*len(c.workers))
	parallel.Do(len(c.workers), jobs, func(_, i int) { c.check(c.next - n + i) })
	c.next += jobs
	return c.next == 2*n
}

func (c *comparison) compare(w *comparer, first int) {
	deviation := 3 * math.Sqrt(32*float64(c.Words)) / 2
	scan(w.peaks, c.sketches[first].Signs, c.rack, first+1)
	least := uint32(hintScore * deviation)
	for second := first + 1; second < len(c.channels); second++ {
		if p := w.peaks[second]; p.score() >= least {
			w.shortlists.offer(lead{first: int32(first), second: int32(second), lag: int16(c.Reach - p.shift()), score: float32(p.score())})
		}
	}
	w.ballot.count(c.sketches, c.steps, first, c.Reach, func(second, lag int) {
		if lag, score := matchSteps(c.sketches[first].Steps, c.sketches[second].Steps, lag, 32*c.Words); score >= matchScore {
			w.shortlists.offer(lead{int32(first), int32(second), int16(lag), true, float32(score)})
		}
	})
}

// check weighs an original's leads on the surprises themselves, which say more than their signs.
func (c *comparison) check(original int) {
	for _, l := range c.workers[0].shortlists.own(original) {
		lag, score := int(l.lag), float64(l.score)
		if !l.bySteps {
			x, y := c.sketches[l.first].Surprises, c.sketches[l.second].Surprises
			alone, shared := agree(x, y, lag, lag).score(), agree(x, y, lag, lag+1).score()
			if score = max(alone, shared); score >= matchScore && agree(x, y, lag+1, lag+1).score() > alone {
				lag++
			}
		}
		if score >= matchScore {
			m := Match{First: c.channels[l.first], Second: c.channels[l.second], Level: c.Level, Lag: int64(lag) << c.Level, Score: score}
			c.checked[original] = append(c.checked[original], m)
		}
	}
}

// matches adds, as spares, each copy's match with its original, and the original's best lagged one.
func (c *comparison) matches() []Match {
	matches := slices.Concat(c.checked...)
	best := map[int]Match{}
	for _, m := range matches {
		for _, channel := range [...]int{m.First, m.Second} {
			if m.Lag != 0 && m.Score > best[channel].Score {
				best[channel] = m
			}
		}
	}
	for _, original := range c.channels {
		for _, twin := range c.copies[original] {
			matches = append(matches, Match{First: original, Second: twin, Level: c.Level, Score: matchScore, Spare: true})
			if m, ok := best[original]; ok {
				matches = append(matches, m.inheritedBy(twin, original))
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}
