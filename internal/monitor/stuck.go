package monitor

import "math"

const (
	// A sensor is known by its noise: it has turned round this often, and in one move of so
	// many, by more than its resolution. With less noise than that, it may truly be at rest.
	fewestTurns, movesPerTurn = 50, 40
	// After this many turns there is no more to learn, and a sample costs next to nothing.
	enoughTurns = 1000
	// It is stuck after this many repeats, and this many times its longest run before.
	fewestRepeats, timesLongest = 30, 20
	// With fewer steps of its resolution in its range, it is a switch.
	fewestLevels = 6
)

// hold learns how a channel moves, to know a frozen sensor from a channel at rest.
// Its field names are part of the checkpoint format.
type hold struct {
	// Turns counts the Moves that went the other way than the one before. Step is the
	// latest, and Finest the least, which is the resolution.
	Moves, Turns int64
	Step, Finest float64
	// Repeats is the length of the present run of one value, whose first repeat came at Since.
	Repeats, Longest int64
	Since            float64
	Stuck            bool
}

// move takes the step from the last sample, which is 0 for a repeat.
func (h *hold) move(step float64) {
	if step != 0 {
		if h.Turns < enoughTurns {
			h.learn(step)
		}
		h.Step = step
	}
}

func (h *hold) learn(step float64) {
	size := math.Abs(step)
	if h.Moves++; size < h.Finest || h.Moves == 1 {
		h.Finest = size
	}
	if step*h.Step < 0 && size > 1.5*h.Finest {
		h.Turns++
	}
}

// repeat takes a sample that equals the last, and reports whether the channel is now stuck.
func (h *hold) repeat(t *tally, at float64) bool {
	if h.Repeats++; h.Repeats == 1 {
		h.Since = at
	}
	if h.Repeats != max(fewestRepeats, timesLongest*h.Longest) {
		return false
	}
	noisy := h.Turns >= max(fewestTurns, h.Moves/movesPerTurn)
	fine := t.Max-t.Min >= fewestLevels*h.Finest
	h.Stuck = noisy && fine && (t.Last != t.Min && t.Last != t.Max && t.Last != 0 || h.leapt(t))
	return h.Stuck
}

// leapt reports whether the run began with a leap far out of the channel's usual range.
// A saturated sensor, or the sun at night, comes to its limit by way of usual values.
func (h *hold) leapt(t *tally) bool {
	const deviations = 5
	held, n := t.Last-t.First, float64(t.Count-h.Repeats)
	mean := (t.Sum - float64(h.Repeats)*held) / n
	variance := (t.Squares-float64(h.Repeats)*held*held)/n - mean*mean
	return math.Abs(held-mean) > deviations*math.Sqrt(variance) && math.Abs(h.Step) > math.Abs(held-mean)/2
}

// release ends a run, and reports whether the channel was stuck. A fault teaches little,
// so that the next of its length is told as well.
func (h *hold) release() (wasStuck bool) {
	if wasStuck = h.Stuck; wasStuck {
		h.Repeats /= 2 * timesLongest
	}
	h.Longest, h.Repeats, h.Stuck = max(h.Longest, h.Repeats), 0, false
	return wasStuck
}
