package offset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	// MostChannels is how many that move a log may have.
	MostChannels = 64
	// Levels are searched until cheapShifts have been tried, and on to mostShifts while nothing is found.
	cheapShifts, mostShifts = 1 << 24, 1 << 29
	// Of each search, mostTried nominees are examined, and mostRefined pairs compete.
	mostTried, mostRefined = 12, 3
)

// Refusal says that the data do not give the offset.
type Refusal struct {
	// Period is the distance between shifts at which Pair matches equally, or 0.
	Period float64
	Pair   [2]string
	// Cell is the narrowest that was searched, if the logs were too long for narrower ones.
	Cell float64
}

func (*Refusal) Error() string { return "no pair is confirmed at one shift" }

// search is the state of one Find.
type search struct {
	nominees []nominee
	// A pair is settled once it has matched, or has proved to repeat. Until then it
	// is examined once for each width of cell.
	settled  map[pair]bool
	examined map[nominee]bool
	shifts   int
	refusal  Refusal
}

// Find returns how the moving log's clock stands to the fixed one's, or a *Refusal.
func Find(fixed, moving *Log) (*Match, error) {
	logs, traces := [2]*Log{fixed, moving}, [2][]*trace{fixed.lively(), moving.lively()}
	if fixed.Counted() != moving.Counted() {
		return nil, errors.New("one source has a clock and another has none; give that one its rate=")
	} else if most := max(len(traces[0]), len(traces[1])); most > MostChannels {
		return nil, fmt.Errorf("it slides up to %d channels against as many, and there are %d; choose some with --only, and give the offset that they show to the whole", MostChannels, most)
	}
	s := search{settled: map[pair]bool{}, examined: map[nominee]bool{}}
	cells := cellWidths(logs, traces)
	for i, cell := range cells {
		l := newLevel(cell, logs, traces)
		cost := l.shifts() * len(traces[0]) * len(traces[1])
		if s.shifts+cost > cheapShifts {
			if m := s.examine(logs); m != nil {
				return m, fixed.file.Err()
			}
		}
		if s.shifts+cost > mostShifts {
			s.refusal.Cell = cells[max(i-1, 0)]
			break
		}
		s.nominees, s.shifts = append(s.nominees, l.slide(traces)...), s.shifts+cost
	}
	if m := s.examine(logs); m != nil {
		return m, fixed.file.Err()
	}
	return nil, cmp.Or[error](fixed.file.Err(), &s.refusal)
}

// cellWidths returns those to search, widest first.
func cellWidths(logs [2]*Log, traces [2][]*trace) (cells []float64) {
	finest := 0.0
	for _, side := range traces {
		if len(side) == 0 {
			return nil
		}
		finest = max(finest, slices.MinFunc(side, func(a, b *trace) int { return cmp.Compare(a.pace, b.pace) }).pace)
	}
	shorter := min(logs[0].length(), logs[1].length())
	for cell := finest; cell == finest || shorter/cell >= 4*fewestCells; cell *= 4 {
		cells = slices.Insert(cells, 0, cell)
	}
	return cells
}

// examine returns the surest match among the best nominees, or nil.
func (s *search) examine(logs [2]*Log) *Match {
	slices.SortStableFunc(s.nominees, func(a, b nominee) int { return cmp.Compare(math.Abs(b.score), math.Abs(a.score)) })
	var matches []*Match
	tried, bar := 0, 0.0
	for _, n := range s.nominees {
		if tried == mostTried || len(matches) == mostRefined || math.Abs(n.score) < bar {
			break
		}
		kind := nominee{pair: n.pair, cell: n.cell}
		if s.settled[n.pair] || s.examined[kind] {
			continue
		}
		tried, s.examined[kind] = tried+1, true
		near, ok := n.acquire()
		if !ok {
			continue
		}
		confirmed := n.confirmed(near.line, float64(s.shifts))
		if !confirmed && (math.Abs(n.score) < 2*leastScore || s.refusal.Period > 0) {
			continue
		}
		f := n.follow(near)
		if period := n.rival(f, s.nominees); period > 0 {
			if s.settled[n.pair] = confirmed; s.refusal.Period == 0 {
				s.refusal.Period, s.refusal.Pair = period, [2]string{n.fixed.Name, n.moving.Name}
			}
		} else if confirmed {
			s.settled[n.pair], bar = true, max(bar, math.Abs(n.score)/2)
			matches = append(matches, newMatch(n.pair, n.refine(f), logs))
		}
	}
	return surest(matches)
}
