package finding

import (
	"math"
	"slices"
)

// Detail returns what there is to draw for a pair. Its Finding is the one that
// Findings gives, less its Link, which takes the other pairs. For a channel that does not exist, or one paired with itself,
// the verdict is None and there is nothing to draw.
func (e *Engine) Detail(first, second int, q Query) Detail {
	low, high := min(first, second), max(first, second)
	if low < 0 || low == high || high >= e.Histories().Channels() {
		return Detail{Finding: Finding{Leader: low, Follower: high, R: math.NaN(), PValue: math.NaN(), Basis: Values, Verdict: None}}
	}
	j := judgeOf(e, q, low, high)
	var d Detail
	d.Finding, d.Overlay = j.alone()

	p := peak{lag: d.Finding.Lag, r: d.Finding.R}
	if d.Finding.Leader != low {
		p.lag = -p.lag
	}
	if i := slices.IndexFunc(j.contest.peaks, func(other peak) bool { return other.lag == p.lag }); i >= 0 {
		p.level = j.contest.peaks[i].level
	}
	d.Values, d.Changes = valuesCurve(&j.values, &j.outline, p), changesCurve(&j.changes, p.lag)
	switch {
	case d.Finding.Basis == Changes:
		d.Track = j.tracker().changesTrack(p)
	case d.Finding.Verdict != None:
		d.Track = j.tracker().track(p)
	}
	d.Traces = tracesOf(j.pair.round, d.Finding.Lag)
	if first > second {
		d.mirror()
	}
	return d
}

// judgeOf returns a judge that has turned to one pair, and scanned it.
func judgeOf(e *Engine, q Query, low, high int) *judge {
	r, j := newRound(e, q, []int{low, high}, e.selectionOf(low, high)), new(judge)
	r.profiles[0], r.profiles[1] = r.profile(0, &j.cells), r.profile(1, &j.cells)
	if r.sieve == nil {
		r.group(0)
	}
	j.scanner.scan(r, strip{})
	j.begin(r, 0, 1)
	return j
}

// mirror swaps the first channel and the second.
func (d *Detail) mirror() {
	for _, curve := range [][]CurvePoint{d.Values, d.Changes} {
		slices.Reverse(curve)
		for i := range curve {
			curve[i].Lag *= -1
		}
	}
	for i := range d.Track {
		d.Track[i].Lag *= -1
	}
	d.Traces[0], d.Traces[1] = d.Traces[1], d.Traces[0]
}

// tracesOf returns the two channels' latest stretch, several lags long. It ends
// where the first of them to stop did so.
func tracesOf(r *round, lag int64) (traces [2]Trace) {
	const most, shortest = 1024, 400
	length, level := max(shortest, 8*lag), 0
	empty := func(p *profile) bool { return p.levels[level].values.Len() == 0 }
	for level < r.levels-1 && (length>>level > most || slices.ContainsFunc(r.profiles, empty) && !r.whole(level)) {
		level++
	}
	cells := r.cells(level)
	for _, p := range r.profiles {
		if !empty(p) {
			cells.To = min(cells.To, p.levels[level].values.To+lag>>level)
		}
	}
	cells.From = max(cells.From, cells.To-min(most, max(length>>level, shortest)))
	for i := range traces {
		values := slices.Repeat([]float64{math.NaN()}, int(cells.Len()))
		if start, held := r.held(r.channels[i], level, cells); len(held) > 0 {
			copy(values[start-cells.From:], held)
		}
		traces[i] = Trace{Start: cells.From << level, Stride: 1 << level, Values: values}
	}
	return traces
}
