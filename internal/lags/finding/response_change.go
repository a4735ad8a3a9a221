package finding

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/lags/response"
	"github.com/lagtop/lagtop/internal/text"
)

// A plant that changed during the run still gives one good fit, with narrow
// intervals that are true of neither part. So its first and last thirds are fitted
// alone too: wherever the change came, one of them is clear of it.

// plainChange is the ratio by which a term must differ between the ends. Two
// stretches of one real plant often differ by a fifth, as it is not quite linear.
const plainChange = 1.3

// endsOf returns a leader's response at each end of a fit's frame, or nil
// unless some end's own fit is better there than the whole one.
func (q *inquiry) endsOf(r *round, leader int) (before, after *response.Response) {
	if q.ends == nil {
		for _, cells := range q.outerThirds() {
			end := frame{q.frame.level, cells}
			own, recorded := q.fitOn(r, end), r.read(q.follower, end)
			q.ends = append(q.ends, own)
			q.bettered = q.bettered || misfit(own, 0, recorded) < 0.8*misfit(q.model, q.frame.cells.To-cells.To, recorded)
		}
	}
	if !q.bettered {
		return nil, nil
	}
	i := slices.Index(q.leaders, leader)
	return q.ends[0].Results[i].Response, q.ends[1].Results[i].Response
}

// misfit is a model's sum of squared errors on cells that stop so many before its end.
func misfit(m response.Model, before int64, recorded []float64) (sum float64) {
	fitted := m.Fitted()
	if fitted == nil {
		return math.Inf(1)
	}
	for t, v := range fitted[len(fitted)-int(before)-len(recorded):][:len(recorded)] {
		if miss := recorded[t] - v; !math.IsNaN(miss) {
			sum += miss * miss
		}
	}
	return sum
}

// outerThirds cuts the frame by how far the modelled follower has travelled.
func (q *inquiry) outerThirds() [2]kernel.Span {
	fitted := q.model.Fitted()
	fitted = fitted[len(fitted)-int(q.frame.cells.Len()):]
	travelled := make([]float64, len(fitted))
	for t := 1; t < len(fitted); t++ {
		if travelled[t] = travelled[t-1]; !math.IsNaN(fitted[t] - fitted[t-1]) {
			travelled[t] += math.Abs(fitted[t] - fitted[t-1])
		}
	}
	cells := q.frame.cells
	cut := func(share float64) int64 {
		return cells.From + int64(sort.SearchFloat64s(travelled, share*travelled[len(travelled)-1]))
	}
	return [2]kernel.Span{{From: cells.From, To: cut(1.0 / 3)}, {From: cut(2.0 / 3), To: cells.To}}
}

// noteChange says which terms of a confirmed response differ plainly between the
// ends, and widens their intervals to hold both.
func (q *inquiry) noteChange(r *round, f *Finding) {
	if f.Verdict != Confirmed || f.Response == nil || f.Ended {
		return
	}
	before, after := q.endsOf(r, f.Leader)
	if before == nil || after == nil {
		return
	}
	length := func(ticks float64) string { return text.Ticks(int64(math.Round(ticks)), r.query.TickSeconds) }
	blur := 2 * max(float64(int64(1)<<q.frame.level), r.query.spacing(f.Leader), r.query.spacing(f.Follower))
	var changes []string
	for _, term := range []struct {
		name  string
		whole *Estimate
		a, b  response.Estimate
		blur  float64
		word  func(float64) string
	}{
		{"dead time", &f.Response.DeadTime, before.DeadTime, after.DeadTime, blur, length},
		{"time constant", &f.Response.TimeConstant, before.TimeConstant, after.TimeConstant, blur, length},
		{"gain", &f.Response.Gain, before.Gain, after.Gain, 0, func(gain float64) string { return text.Number(gain, 2) }},
	} {
		if a, b := term.a, term.b; differ(a, b, term.blur) {
			term.whole.Range = [2]float64{min(term.whole.Range[0], a.Low, b.Low), max(term.whole.Range[1], a.High, b.High)}
			changes = append(changes, term.name+" "+term.word(a.Value)+", then "+term.word(b.Value))
		}
	}
	if changes != nil {
		f.note(NoteResponseChanged, "the response has changed: "+strings.Join(changes, "; "))
	}
}

// differ reports whether two estimates are apart by more than their intervals twice
// over, by more than the sampling's blur, and by a plain ratio.
func differ(a, b response.Estimate, blur float64) bool {
	apart := math.Abs(a.Value - b.Value)
	return apart > max(blur, math.Hypot(a.High-a.Low, b.High-b.Low)) && apart > (plainChange-1)*min(math.Abs(a.Value), math.Abs(b.Value))
}
