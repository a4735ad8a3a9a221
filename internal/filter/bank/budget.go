package bank

import (
	"math"
	"strconv"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/filter/meter"
)

// budget keeps the δ that a sender picks for itself from shifting lags.
//
// That takes errors which are small beside the signal over the whole stream, and
// the first samples say little of it: they may hold a warming-up that never comes
// again. But the published values' sum of squares about their mean can only grow.
// So δ² is spent, sample by sample, out of a fixed share of that sum, and the
// root mean square of δ is within the share of the standard deviation at every moment.
type budget struct {
	// wanted is the δ that the noise calls for.
	wanted        float64
	count         uint64
	mean, squares float64
	spent         link.Bound
}

const (
	// budgetShare leaves room for a receiver that has missed some of the stream.
	budgetShare = 0.9 * link.HarmlessShare
	// δ is set this far below what can be afforded, and raised only by this
	// factor or more, as each change costs an update.
	headroom, leastRise = 0.85, 1.3
)

// next takes the values published since the last call, and returns the δ for as many again.
func (b *budget) next(published []float64) float64 {
	for _, v := range published {
		b.count++
		step := v - b.mean
		b.mean += step / float64(b.count)
		b.squares += step * (v - b.mean)
	}
	n, allowed := float64(b.count), budgetShare*budgetShare*b.squares
	// What is left must last a quarter as long again, so that δ changes rarely.
	affordable := math.Sqrt(min(allowed/n, (allowed-b.spent.SumOfSquares(b.count))/max(float64(len(published)), n/4)))
	if !(affordable <= math.MaxFloat64) {
		affordable = 0
	}
	best, _ := strconv.ParseFloat(strconv.FormatFloat(min(b.wanted, headroom*affordable), 'e', 1, 64), 64)
	if current := b.spent.Delta; current > affordable || current > b.wanted || best > leastRise*current {
		b.spent.Set(best, b.count)
	}
	return b.spent.Delta
}

// reviewForLink is review for a real sender, whose first samples have gone exactly.
func (f *filter) reviewForLink() {
	if wanted, changed := f.reconsider(f.budget.wanted); changed {
		f.budget.wanted = wanted
	}
	end := (f.Meter.Samples-1)%meter.Depth + 1
	_ = f.setDelta(f.budget.next(f.Meter.Estimates[end-warmUp : end])) // It is finite and not negative.
}
