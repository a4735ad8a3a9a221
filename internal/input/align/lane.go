package align

import (
	"math"
	"slices"
)

const (
	// maxBridge is the most ticks between two samples that are interpolated,
	// and so the most that a slow channel can delay the others.
	maxBridge = 2048
	// laneMemory is how many intervals say what is usual for a channel.
	laneMemory = 16
)

// lane is what the grid knows of one channel.
type lane struct {
	// The latest sample: its tick, position in ticks and unwrapped value.
	Tick     int64
	Position float64
	Value    float64
	Count    float64 // samples averaged in Tick; 0 before the first
	Wraps    float64
	Held     bool
	Shifted  bool
	// Joined says that no break has come since the latest sample.
	Joined    bool
	Samples   uint32 // cycles through Intervals
	Intervals [laneMemory]float32
	// Reach caches reach() if it is not negative.
	Reach float64
	// Beat belongs to the rows that begin with this channel.
	Beat beat
}

// moveTo notes the position of a new sample.
func (l *lane) moveTo(position float64) {
	if position > l.Position {
		l.Intervals[l.Samples%laneMemory] = float32(position - l.Position)
		l.Samples++
		l.Position = position
	}
}

// reach returns the longest interval, in ticks, that is the channel's own
// rhythm. A longer one is missing data.
func (l *lane) reach() float64 {
	if l.Reach < 0 {
		if l.Reach = l.measureReach(); l.Shifted {
			l.Reach = max(l.Reach, shiftedReach)
		}
	}
	return l.Reach
}

func (l *lane) measureReach() float64 {
	var store [laneMemory]float64
	intervals := store[:0]
	whole, single := true, false
	for _, stored := range l.Intervals {
		if interval := float64(stored); interval > 0 {
			intervals = append(intervals, interval)
			whole = whole && math.Abs(interval-math.Round(interval)) < 0.2 && interval > 0.5
			single = single || interval < 1.2
		}
	}
	// A channel that comes on every tick, but for some, is not a slow one.
	if whole && single {
		return 1.5
	}
	if len(intervals) == 0 {
		return 0
	}
	slices.Sort(intervals)
	usual := quantile(intervals, 0.5)
	// One long interval is too little reason to keep the others waiting.
	if usual > maxBridge || len(intervals) == 1 && usual > 64 {
		return 0
	}
	high := intervals[(len(intervals)-1)-(len(intervals)-1)/4]
	return min(1.5*usual+3*(high-quantile(intervals, 0.25)), 3*high, 8*max(usual, 1), maxBridge)
}

// unwrap returns the angle nearest the last that means the same as value.
func (l *lane) unwrap(value float64) float64 {
	if turned := value + l.Wraps*math.Round((l.Value-value)/l.Wraps); l.Count > 0 && math.Abs(turned) <= math.MaxFloat64 {
		return turned
	}
	return value
}

// bridge fills the cells between the latest sample and a new one, the first of
// which is tick l.Tick+1, with a straight line.
func (l *lane) bridge(cells []float64, position, value float64) {
	for i := range cells {
		share := min(max((float64(l.Tick+1+int64(i))-l.Position)/(position-l.Position), 0), 1)
		cells[i] = mix(l.Value, value, share)
	}
}

// mix returns the value a share of the way from a to b. It is exact for equal
// values, so that a flat channel stays flat, and it cannot overflow.
func mix(a, b, share float64) float64 {
	if step := b - a; !math.IsInf(step, 0) {
		return a + share*step
	}
	return a*(1-share) + b*share
}
