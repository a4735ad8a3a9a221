package dkf

import (
	"math"
	"slices"
	"strconv"
)

// SuggestDelta returns a δ that suits a few hundred successive readings: three
// times their noise, or half their resolution if that is more, but at most a
// quarter of their standard deviation. It is rounded to two digits. It is 0 for
// readings that never change, are fewer than three or are not all finite.
func SuggestDelta(readings []float64) float64 {
	if len(readings) < 3 {
		return 0
	}
	var mean, squares float64
	resolution := math.Inf(1)
	for i, v := range readings {
		step := v - mean
		mean += step / float64(i+1)
		squares += step * (v - mean)
		if i > 0 && v != readings[i-1] {
			resolution = min(resolution, math.Abs(v-readings[i-1]))
		}
	}
	if !(squares > 0) {
		return 0
	}
	bends := make([]float64, 0, 256)
	for i := 2; i < len(readings); i++ {
		bends = append(bends, math.Abs(readings[i]-2*readings[i-1]+readings[i-2]))
	}
	// The second difference of white noise has six times its variance, and
	// 1.4826 turns a median deviation into a standard one.
	sigma := 1.4826 * nth(bends, len(bends)/2) / math.Sqrt(6)
	delta := min(max(3*sigma, resolution/2), math.Sqrt(squares/float64(len(readings)))/4)
	var digits [32]byte
	delta, err := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], delta, 'e', 1, 64)), 64)
	if err != nil || !isFinite(delta) {
		return 0
	}
	return delta
}

// nth returns what would be values[n] if they were sorted, and spoils them. It
// counts where a sort would branch, as no comparison here can be predicted.
func nth(values []float64, n int) float64 {
	for round := 0; round < 16 && len(values) > 8; round++ {
		pivot, below, above := values[len(values)/2], 0, 0
		for _, v := range values {
			below, above = below+oneIf(v < pivot), above+oneIf(v > pivot)
		}
		side := -1.0
		if n >= len(values)-above {
			side, n = 1, n-(len(values)-above)
		} else if n >= below {
			return pivot
		}
		kept := 0
		for _, v := range values {
			values[kept] = v
			kept += oneIf(side*v > side*pivot)
		}
		values = values[:kept]
	}
	slices.Sort(values)
	return values[n]
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
