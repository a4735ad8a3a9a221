package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// startsAgain reports whether a clock goes back only to where it began, with new readings each
// time, as one does that a board sets at every start. Sorting would shuffle the runs together.
// It is right for a logger that is read out twice, and for channels that are listed in turn.
func (q *queue) startsAgain(clock sample.Clock) bool {
	var first []row // of the first row's kind, up to the first fall
	again, previous, slack := false, math.Inf(-1), 0.0
	var apart, moved [16]float64 // by place in the row: from the first run at the same time, and that from its start
	for _, r := range q.Rows[q.Checked:] {
		if !r.stamped(clock) || len(first) > 0 && q.kind(&r) != q.kind(&first[0]) {
			continue
		}
		if r.Time < previous {
			again, slack = true, (first[len(first)-1].Time-first[0].Time)/float64(len(first))/4
			if math.Abs(r.Time-first[0].Time) > slack {
				return false
			}
		}
		if previous = r.Time; !again {
			first = append(first, r)
			continue
		}
		at, _ := slices.BinarySearchFunc(first, row{Time: r.Time - slack}, byTime)
		if at == len(first) || first[at].Time > r.Time+slack {
			continue
		}
		for i := range int32(min(r.size(), first[at].size(), first[0].size(), len(apart))) {
			now, then, start := q.Values[r.From+i], q.Values[first[at].From+i], q.Values[first[0].From+i]
			if known(now + then + start) {
				apart[i], moved[i] = apart[i]+math.Abs(now-then), moved[i]+math.Abs(then-start)
			}
		}
	}
	for i := range apart {
		if apart[i] < moved[i]/4 { // no more than rounding or a mended cell would make
			return false
		}
	}
	return slices.Max(apart[:]) > 0
}
