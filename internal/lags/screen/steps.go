package screen

import (
	"cmp"
	"math"
	"slices"
)

// A sketch has between fewestSteps and mostSteps steps, or none.
const fewestSteps, mostSteps = 4, 16

// step is a change that stands out. Its Size is a share of the sketch's largest.
type step struct {
	At   int16
	Size float32
}

type contender struct {
	at          int
	size, merit float64
}

// pickSteps lists the changes that stand out from the typical size. Of too many, it keeps
// the large ones that end a long quiet spell, as a delayed copy of the channel will too.
func (k *sketcher) pickSteps(typical float64) []step {
	const standsOut = 4.5 // three standard deviations of Gaussian changes
	all, largest := k.contenders[:0], 0.0
	for i, quietSince := 0, 0; i < len(k.changes); i++ {
		first, tallest := i, 0.0
		for ; i < len(k.changes) && math.Abs(k.changes[i]) > standsOut*typical; i++ {
			tallest = max(tallest, math.Abs(k.changes[i]))
		}
		if i == first {
			continue
		}
		// A run is one event: a step across two cells, a spike, or a sluggish rise.
		for math.Abs(k.changes[first]) < tallest/2 {
			first++
		}
		all = append(all, contender{first, math.Copysign(tallest, k.changes[first]), tallest * math.Sqrt(float64(first-quietSince+1))})
		quietSince, largest = i, max(largest, tallest)
	}
	if k.contenders = all; len(all) < fewestSteps {
		return nil
	}
	slices.SortStableFunc(all, func(a, b contender) int { return cmp.Compare(b.merit, a.merit) })
	steps := make([]step, min(len(all), mostSteps))
	for i := range steps {
		steps[i] = step{int16(all[i].at), float32(all[i].size / largest)}
	}
	slices.SortFunc(steps, func(a, b step) int { return int(a.At - b.At) })
	return steps
}

// matchSteps weighs the steps of y that come lag cells after one of x, or a cell sooner.
// It returns the lag that most have, and the standard score that is as unlikely as their
// number, were the steps scattered over so many cells. Channels that are merely lively at
// the same times score 0, as their steps do not agree in sign and size.
func matchSteps(x, y []step, lag, cells int) (likeliest int, score float64) {
	var matched, exact int
	var xy, sizes, xx, yy float64
	// Square roots keep one wild step from outweighing the rest.
	for _, b := range y {
		yy += math.Abs(float64(b.Size))
	}
	rest := y
	for _, a := range x {
		xx += math.Abs(float64(a.Size))
		for len(rest) > 0 && int(rest[0].At-a.At) < lag-1 {
			rest = rest[1:]
		}
		if len(rest) > 0 && int(rest[0].At-a.At) <= lag {
			product := float64(a.Size) * float64(rest[0].Size)
			size := math.Sqrt(math.Abs(product))
			xy, sizes, matched = xy+math.Copysign(size, product), sizes+size, matched+1
			exact += int(rest[0].At-a.At) - (lag - 1)
		}
	}
	if math.Abs(xy) < 0.85*sizes || xy*xy < 0.16*xx*yy {
		return lag, 0
	}
	slots, odds := float64(cells)/2, 1.0
	if exact == matched || exact == 0 {
		slots *= 2
	}
	if 2*exact < matched {
		lag--
	}
	for i := range matched {
		odds *= float64(i+1) * max(1, slots-float64(i)) / float64((len(x)-i)*max(1, len(y)-i))
	}
	return lag, math.Sqrt(2 * max(0, math.Log(odds)))
}
