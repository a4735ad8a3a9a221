// Package trial helps to choose δ and the delay, by trying some on a channel's
// latest samples.
//
// Each choice goes through a real filter and transmitter, as if the channel had a
// sensor to itself. What a receiver would rebuild is then put beside the raw
// samples of the channels that it is most strongly linked to, and the lags are
// found again by the usual method. The shift is taken against the lags of the
// same stretch unfiltered, so it is δ's doing alone. Only one side is filtered:
// that is the worse case for a bias, as two filters that trail alike cancel.
package trial

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// Run tries some values of δ round the one in force at the filter's delay, and
// some delays at that δ. They come in order of δ, then of delay. A channel that
// has never moved has none.
func (e Excerpt) Run(filter bank.Config, delta float64, lags finding.Config) []view.Alternative {
	own := keep(&e.rows, 0, 0)
	if len(own.Values) == 0 || slices.Min(own.Values) == slices.Max(own.Values) {
		return nil
	}
	pairs := e.pairs(lags)
	var tried []view.Alternative
	for _, a := range choices(own.Values, delta, filter.Delay) {
		var rebuilt []float64
		filter.Delay = a.Delay
		a.Traffic, a.DeadbandSent, rebuilt = bank.Try(filter, a.Delta, own, e.channels[0], e.base)
		a.Lag = worstShift(pairs, rebuilt)
		tried = append(tried, a)
	}
	return tried
}

func choices(values []float64, delta float64, delay int) (all []view.Alternative) {
	middle := delta
	if delta == 0 {
		all, middle = append(all, view.Alternative{Delay: delay}), dkf.SuggestDelta(values)
	}
	// The least is always small enough to leave lags alone, by the rule of thumb.
	harmless, _ := strconv.ParseFloat(strconv.FormatFloat(0.8*link.HarmlessShare*stat.PopStdDev(values, nil), 'e', 1, 64), 64)
	for _, other := range []float64{min(middle/4, harmless), middle / 2, middle, 2 * middle, 4 * middle} {
		delays := []int{delay}
		if other == middle {
			delays = slices.Compact(slices.Sorted(slices.Values([]int{0, 8, 32, delay})))
		}
		for _, delay := range delays {
			if other > 0 && other <= math.MaxFloat64 {
				all = append(all, view.Alternative{Delta: other, Delay: delay})
			}
		}
	}
	return all
}

// keep returns the samples of some channels, numbered as they are listed, in
// those rows from the first on that have any.
func keep(b *sample.Batch, first int, channels ...int32) *sample.Batch {
	kept := new(sample.Batch)
	broken := false
	for i := first; i < len(b.Rows); i++ {
		row, before := b.Rows[i], len(kept.Values)
		for at := b.Start(i); at < row.End; at++ {
			if place := slices.Index(channels, b.Channels[at]); place >= 0 && !math.IsNaN(b.Values[at]) {
				kept.Add(int32(place), b.Values[at])
			}
		}
		if broken = broken || row.Break; len(kept.Values) > before {
			row.Break, broken = broken, false
			kept.EndRow(row)
		}
	}
	return kept
}
