package screen

import "slices"

// stepIndex lists, for each cell, the sketches that step there, in rising order.
type stepIndex [][]int32

func indexSteps(sketches []*sketch, f frame) stepIndex {
	index := make(stepIndex, f.length())
	for i, s := range sketches {
		for _, own := range s.Steps {
			index[own.At] = append(index[own.At], int32(i))
		}
	}
	return index
}

// ballot is a worker's scratch space for counting steps that coincide.
type ballot struct {
	// votes counts, for each sketch, the steps that coincide at the lag in hand.
	votes []uint8
	// best is the most that it has had at any lag, for the sketches in matched.
	best    []tally
	matched []int32
	// later is the index without the sketches up to the one in hand, padded at both ends.
	later [][]int32
}

type tally struct {
	votes uint8
	lag   int16
}

// count finds the later sketches that have enough steps at one lag, or a cell sooner,
// after those of the first. It visits only steps that do coincide, not all pairs.
func (b *ballot) count(sketches []*sketch, index stepIndex, first, reach int, found func(second, lag int)) {
	steps := sketches[first].Steps
	if len(steps) == 0 {
		return
	}
	if b.votes == nil {
		b.votes, b.best, b.later = make([]uint8, len(sketches)), make([]tally, len(sketches)), make([][]int32, len(index)+2*reach)
	}
	for at, all := range index {
		from, _ := slices.BinarySearch(all, int32(first+1))
		b.later[reach+at] = all[from:]
	}
	for shift := 0; shift <= 2*reach+2; shift++ {
		for i := 0; i < len(steps) && shift >= 2; i++ {
			for _, second := range b.later[int(steps[i].At)+shift-2] {
				b.votes[second]--
			}
		}
		for i := 0; i < len(steps) && shift <= 2*reach; i++ {
			for _, second := range b.later[int(steps[i].At)+shift] {
				if b.votes[second]++; b.votes[second] >= fewestSteps {
					b.note(second, shift-reach)
				}
			}
		}
	}
	for _, second := range b.matched {
		found(int(second), int(b.best[second].lag))
		b.best[second] = tally{}
	}
	b.matched = b.matched[:0]
}

func (b *ballot) note(second int32, lag int) {
	if b.best[second].votes == 0 {
		b.matched = append(b.matched, second)
	}
	if b.votes[second] > b.best[second].votes {
		b.best[second] = tally{b.votes[second], int16(lag)}
	}
}
