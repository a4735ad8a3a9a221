package finding

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/lags/screen"
)

// sieve is a round's part that only screening needs. The profiles of thousands of
// channels would not fit, so it makes them when asked and keeps the latest few.
type sieve struct {
	screen.Selection
	histories *screen.Histories

	mu     sync.Mutex
	atHand map[int]func() *profile
	// made is a ring of the numbers of the profiles at hand.
	made []int
	next int
}

func newSieve(h *screen.Histories, selection screen.Selection, profiles int) *sieve {
	return &sieve{Selection: selection, histories: h, atHand: map[int]func() *profile{}, made: slices.Repeat([]int{-1}, profiles)}
}

// strips lists those that hold a candidate, in an order that keeps related channels together.
func (s *sieve) strips() (strips []strip) {
	partners, place := map[int][]int{}, map[int]int{}
	for _, c := range s.Candidates {
		partners[c.First], partners[c.Second] = append(partners[c.First], c.Second), append(partners[c.Second], c.First)
	}
	for _, c := range s.Candidates {
		for queue := []int{c.First}; len(queue) > 0; queue = queue[1:] {
			if place[queue[0]] == 0 {
				place[queue[0]] = len(place) + 1
				queue = append(queue, partners[queue[0]]...)
			}
		}
	}
	ordered, listed := slices.Clone(s.Candidates), map[strip]bool{}
	slices.SortStableFunc(ordered, func(a, b screen.Candidate) int {
		return cmp.Compare(max(place[a.First], place[a.Second]), max(place[b.First], place[b.Second]))
	})
	for _, c := range ordered {
		if own := (strip{c.First, c.Second / kernel.Rows}); !listed[own] {
			strips, listed[own] = append(strips, own), true
		}
	}
	return strips
}

// judges reports whether the round is to judge the pair of two profiles.
func (r *round) judges(first, second int) bool {
	return first < second && second < len(r.profiles) && (r.sieve == nil || r.sieve.Find(r.channels[first], r.channels[second]) != nil)
}

func (r *round) profileAt(i int) *profile {
	if r.profiles[i] != nil {
		return r.profiles[i]
	}
	s := r.sieve
	s.mu.Lock()
	get := s.atHand[i]
	if get == nil {
		get = sync.OnceValue(func() *profile { return r.profile(i, new(make([]float64, 0, r.evidence))) })
		delete(s.atHand, s.made[s.next])
		s.atHand[i], s.made[s.next], s.next = get, i, (s.next+1)%len(s.made)
	}
	s.mu.Unlock()
	return get()
}

// curve appends BRAID's probes for the pair.
func (pr *pair) curve(dst []braid.Point) []braid.Point {
	if pr.sieve == nil {
		return pr.view.Curve(dst, pr.first, pr.second)
	}
	return pr.sieve.histories.Curve(dst, pr.sieve.Find(pr.first, pr.second), pr.span.To, pr.levels, func(level int) (first, second *kernel.Series) {
		x, y := pr.layers(level)
		return &x.values, &y.values
	})
}

// scanCandidates is scan for the few pairs of a strip that are candidates.
func (sc *scanner) scanCandidates(r *round, s strip) {
	for row := range sc.clues {
		if second := s.group*kernel.Rows + row; r.judges(s.first, second) {
			sc.clues[row] = scanPair(sc.clues[row], &pair{r, r.channels[s.first], r.channels[second], r.profileAt(s.first), r.profileAt(second)})
		}
	}
}

// scanPair appends a candidate's clues: those round the lag of its sketches, which reach
// further, and the best within reach on every level.
func scanPair(clues []clue, pr *pair) []clue {
	// A narrow peak shows best on whichever level has a cell nearest to its lag.
	const finer = 4
	hint := pr.sieve.Find(pr.first, pr.second)
	for level := max(0, hint.Level-finer); level <= min(hint.Level+1, pr.levels-1); level++ {
		cell, doubt := toCell(hint.Lag, level), max(1, toCell(1<<hint.Level, level))
		if abs(cell)+doubt < pr.reach-1 {
			break
		} else if c := bestClue(pr, level, cell-doubt, cell+doubt); c.sum != 0 {
			clues = append(clues, c)
		}
	}
	for level := range pr.levels {
		if c := bestClue(pr, level, 1-pr.reach, pr.reach-1); c.sum != 0 && abs(c.cell) < pr.reach-1 {
			clues = append(clues, c)
		}
	}
	return clues
}

// bestClue searches the lags from one cell to another, as far as they are allowed.
func bestClue(pr *pair, level int, from, to int64) (best clue) {
	x, y := pr.layers(level)
	limit, tallest := toCell(pr.maxLag, level), 0.0
	for first, last := max(from, -limit), min(to, limit); first <= last; first += kernel.Lanes {
		for k, sum := range (kernel.Pairing{X: &x.changes, Y: &y.changes, First: first, During: kernel.Always()}).Products() {
			cell := first + int64(k)
			if height := math.Abs(sum) / math.Sqrt(float64(max(1, pr.weighed(level).Len()-abs(cell)))); cell <= last && height > tallest {
				best, tallest = clue{level, cell, sum}, height
			}
		}
	}
	return best
}
