package links

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// longestBridge is the longest gap that a line across it makes no worse than noise.
const longestBridge = 4

// mostSeries bounds the memory that thousands of linked channels take. Any can be made again.
const mostSeries = 1024

// store prepares each channel's levels once, for all the followers that ask.
type store struct {
	Data
	// reach is the largest lag, in cells, at which covariances are known.
	reach  int
	mu     sync.Mutex
	held   map[[2]int]func() *series
	tables map[[3]int]func() table
	ffts   sync.Pool
}

func newStore(data Data, longestLag int64) *store {
	s := &store{Data: data, reach: 512, held: map[[2]int]func() *series{}, tables: map[[3]int]func() table{}}
	for s.reach < 2048 && longestLag > int64(s.longestLag()) {
		s.reach *= 2
	}
	return s
}

// longestDelay leaves room within the reach for a parent's boxes.
func (s *store) longestDelay() int { return s.reach - parentSpan }

// longestLag leaves room for a delay that is somewhat longer than the pair's lag.
func (s *store) longestLag() int { return s.longestDelay() - 32 }

func (s *store) series(channel, level int) *series {
	s.mu.Lock()
	get := s.held[[2]int{channel, level}]
	if get == nil {
		if len(s.held) == mostSeries {
			clear(s.held)
		}
		get = sync.OnceValue(func() *series { return newSeries(s.Read(channel, level)) })
		s.held[[2]int{channel, level}] = get
	}
	s.mu.Unlock()
	return get()
}

// series is a channel's changes: centred, tapered, 0 where missing, and of unit length.
type series struct {
	changes []float32
	missing []bool
	// present counts the changes that are not missing. It is 0 for a flat channel.
	present int
	// peak is the largest change's share of the variance.
	peak float64

	transform      sync.Once
	blocks, padded []complex64
}

func newSeries(cells []float64) *series {
	dropWild(cells)
	kernel.Bridge(cells, longestBridge)
	s := &series{changes: make([]float32, len(cells)), missing: make([]bool, len(cells))}
	var sum float64
	for t := len(cells) - 1; t >= 0; t-- {
		if t > 0 {
			cells[t] -= cells[t-1]
		}
		if s.missing[t] = t == 0 || math.IsNaN(cells[t]) || math.IsInf(cells[t], 0); !s.missing[t] {
			sum, s.present = sum+cells[t], s.present+1
		}
	}
	// An abrupt end would leave unexplained whatever is in transit there.
	ramp := float64(len(cells)) / 20
	for t := range cells {
		if cells[t] -= sum / float64(s.present); s.missing[t] {
			cells[t] = 0
		} else if edge := float64(min(t, len(cells)-t)); edge < ramp {
			cells[t] *= (1 - math.Cos(math.Pi*edge/ramp)) / 2
		}
	}
	length := floats.Norm(cells, 2)
	if !(length > 0) || math.IsInf(length, 0) {
		s.present = 0
		return s
	}
	for t := range cells {
		s.changes[t] = float32(cells[t] / length)
		s.peak = max(s.peak, float64(s.changes[t]*s.changes[t]))
	}
	return s
}

// dropWild blanks a few lone cells that would outweigh all the rest of a channel.
func dropWild(cells []float64) {
	const mostChanges, times = 16, 20
	var largest [mostChanges]float64 // squares, rising
	var rest, count float64
	for t := 1; t < len(cells); t++ {
		square := (cells[t] - cells[t-1]) * (cells[t] - cells[t-1])
		if square > largest[0] {
			square, largest[0] = largest[0], square
			slices.Sort(largest[:])
		}
		if !math.IsNaN(square) {
			rest, count = rest+square, count+1
		}
	}
	bar := max(times*times*rest/count, rest/100)
	for t := 1; t+1 < len(cells); t++ {
		if in, out := cells[t]-cells[t-1], cells[t]-cells[t+1]; in*out > 0 && min(in*in, out*out) > bar {
			cells[t] = math.NaN()
		}
	}
}

// lacks is the share of another series' changes that this one is missing.
func (s *series) lacks(other *series) float64 {
	if s.present == 0 {
		return 1
	}
	lacking := 0
	for t, missing := range s.missing {
		if missing && !other.missing[t] {
			lacking++
		}
	}
	return float64(lacking) / float64(other.present)
}

// match is the size of the correlation with a leader's changes so many cells before.
func (s *series) match(leader *series, lag int) float64 {
	var sum float64
	for t := lag; t < len(s.changes); t++ {
		sum += float64(s.changes[t] * leader.changes[t-lag])
	}
	return math.Abs(sum)
}
