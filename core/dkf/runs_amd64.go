//go:build !noasm

package dkf

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	// longestStride bounds the steps of one call of the kernel.
	longestStride = 64
	// shortestStride is the fewest that repay moving a source into a lane and back.
	shortestStride = 4
	cacheLine      = 64
)

// workspace is all that the kernel touches. It holds only vectors.
type workspace struct {
	state     lanes
	constants laneConstants
	steps     [longestStride]laneStep
}

// laneStep is what the kernel reads and writes at one step.
type laneStep struct {
	reading, usualChange, expected, published floats
	sent                                      integers
}

// stepLanesAVX2 is Source.Step for each lane, short of the history and the profile.
//
//go:noescape
func stepLanesAVX2(l *lanes, c *laneConstants, steps []laneStep)

func stepAll(runs []Run) {
	if !cpu.X86.HasAVX2 {
		stepAllPlainly(runs)
		return
	}
	var (
		storage [laneCount]Run
		room    [unsafe.Sizeof(workspace{}) + cacheLine]byte
	)
	// A vector that lay across two cache lines would be slow to store and load again.
	w := (*workspace)(unsafe.Pointer(&room[-uintptr(unsafe.Pointer(&room))%cacheLine]))
	w.constants = newLaneConstants()
	state, steps := &w.state, &w.steps
	for busy := storage[:0]; ; {
		for i := range busy {
			busy[i].stepUntilOrdinary()
		}
		busy = slices.DeleteFunc(busy, func(r Run) bool { return len(r.Readings) == 0 })
		if free := min(laneCount-len(busy), len(runs)); free > 0 {
			busy, runs = append(busy, runs[:free]...), runs[free:]
			continue
		}
		if len(busy) < 2 {
			stepAllPlainly(busy)
			return
		}
		n := longestStride
		for _, r := range busy {
			n = min(n, r.ordinarySteps())
		}
		for lane := range laneCount { // a spare lane repeats another
			r := &busy[lane%len(busy)]
			state.load(lane, &r.Source.state)
			n = r.stage(lane, steps[:n])
		}
		stepLanesAVX2(state, &w.constants, steps[:n])
		for lane := range busy {
			busy[lane].collect(lane, steps[:n])
			state.store(lane, &busy[lane].Source.state)
		}
	}
}

// ordinarySteps is how many of the coming steps the kernel may take. It leaves
// out other models, smoothing, changes of settings and studies of the history.
func (r *Run) ordinarySteps() int {
	s := &r.Source.state
	if s.Config.Model != Auto || s.Config.Smooth > 0 || s.Sets != 0 {
		return 0
	}
	n := min(len(r.Readings), s.Auto.History.untilStudy()-1)
	if period := len(s.Mirror.Course.Profile); period > 0 {
		return min(n, period) // so that no step needs what another has learnt
	}
	return n
}

func (r *Run) stepUntilOrdinary() {
	for len(r.Readings) > 0 && (r.ordinarySteps() < shortestStride || !isFinite(r.Readings[0])) {
		r.step()
	}
}

// stage fills in a lane of the steps, and returns how many have finite readings.
func (r *Run) stage(lane int, steps []laneStep) int {
	lane &= laneCount - 1 // spares the checks of bounds
	c := &r.Source.state.Mirror.Course
	if len(c.Profile) > 0 {
		phase := c.Phase
		for i := range steps {
			steps[i].usualChange[lane] = c.Profile[phase]
			if phase++; phase == len(c.Profile) {
				phase = 0
			}
		}
	}
	for i, reading := range r.Readings[:len(steps)] {
		if math.IsNaN(0 * reading) { // not finite
			return i
		}
		steps[i].reading[lane] = reading
	}
	return len(steps)
}

// collect takes a lane of the steps off the run, and does what the kernel left.
func (r *Run) collect(lane int, steps []laneStep) {
	lane &= laneCount - 1 // spares the checks of bounds
	s, outcomes := &r.Source.state, r.Outcomes[:len(steps)]
	h := s.Auto.History
	count, previous := h.Count, h.Previous
	for i := range steps {
		step, o := &steps[i], &outcomes[i]
		reading := step.reading[lane]
		o.Reading, o.Expected, o.Published, o.Sent = reading, step.expected[lane], step.published[lane], step.sent[lane] != 0
		h.Changes[count%historySize] = float32(reading - previous)
		count, previous = count+1, reading
	}
	h.Count, h.Previous = count, previous
	for i := 0; i < len(outcomes) && len(s.Mirror.Course.Profile) > 0; i++ {
		s.Mirror.accept(outcomes[i].Published)
	}
	last := outcomes[len(outcomes)-1]
	s.Target, s.Mirror.Predicted, s.Mirror.Published = last.Reading, last.Expected, last.Published
	s.Counts.Readings += int64(len(steps))
	r.skip(len(steps))
}

// untilStudy is how many readings it takes to reach one that a study may follow.
func (h *history) untilStudy() int {
	span := uint64(1) << bits.Len64(min(max(h.Count, firstStudy-1), studyEvery-1))
	return int(span - h.Count&(span-1))
}
