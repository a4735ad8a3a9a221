package align

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/sample"
)

// startsAgain reports whether a clock goes back only to where it began, with new readings each
// time, as one does that a board sets at every start. Sorting would shuffle the runs together.
// A logger's memory that is read out again repeats its readings, and sorting mends that.
func (q *queue) startsAgain(clock sample.Clock) bool {
	const least, bootSteps = 8, 3
	rows := q.Rows[q.Checked:]
	var first []*row // of the first row's kind, up to the first fall
	falls, place, differ := 0, 0, false
	previous := math.Inf(-1)
	for i := range rows {
		r := &rows[i]
		if !r.stamped(clock) || len(first) > 0 && q.kind(r) != q.kind(first[0]) {
			continue
		}
		if r.Time < previous {
			if falls++; falls > len(rows)/least || math.Abs(r.Time-first[0].Time) > bootSteps*(first[len(first)-1].Time-first[0].Time)/float64(len(first)) {
				return false
			}
			place = 0
		}
		if previous = r.Time; falls == 0 {
			first = append(first, r)
		} else if place++; place <= len(first) {
			differ = differ || !slices.EqualFunc(q.Values[r.From:r.To], q.Values[first[place-1].From:first[place-1].To], sameValue)
		}
	}
	return differ && len(first) > bootSteps
}

func sameValue(a, b float64) bool { return a == b || !known(a) && !known(b) }
