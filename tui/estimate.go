package tui

import (
	"math"
	"strconv"

	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// estimatePane draws the selected channel's latest samples against
// what a server would know of them.
type estimatePane struct{ channelView }

func (w *estimatePane) draw(b box) {
	detail, why := w.chosen.samples()
	if detail == nil {
		b.title("Estimate", "")
		explain(b.Canvas, why)
		return
	}
	filter := w.chosen.dkf()
	bound := "δ " + deltaOf(filter)
	if filter.Delay > 0 {
		bound += ", delay " + strconv.Itoa(filter.Delay)
	}
	if asked := askedOf(filter); asked != filter.Delta {
		bound += ", asking " + text.Number(asked, 3)
	} else if filter.MaxDelta > filter.Delta { // this explains a worst error beyond δ
		bound += ", once " + text.Number(filter.MaxDelta, 3)
	}
	b.title(b.Elide(w.snap.name(w.chosen.number), b.W/2, b.W/4), bound, "the signal and the server's estimate", "signal and estimate")

	const labelWidth = 8
	columns := b.W - labelWidth - 1
	// The fewer samples are sent, the more must be in view to see some that are.
	per := clamp(int(min(filter.Samples/max(filter.Sent, 1)/5, 8)), 1, len(detail.Estimates)/max(columns, 1))
	estimates, readings, sent := pickSamples(detail, filter.Samples, per, columns)
	low, high, ok := bounds(estimates, readings)
	if !ok {
		explain(b.Canvas, "No samples yet.")
		return
	}
	// Noise well within δ should look small.
	if spare := 2*filter.Delta - (high - low); spare > 0 {
		low, high = low-spare/2, high+spare/2
	}
	p, ok := newPlot(b.Canvas, labelWidth, low, high)
	if !ok {
		return
	}
	for _, value := range []float64{(low + high) / 2, low, high} {
		p.label(value, axisNumber(value, high-low, labelWidth), muted)
	}
	p.labelPast(text.Count(per*len(estimates), "sample"))

	p.dots(readings, "·", plain)
	p.line(estimates, direct)
	if guaranteed := max(0, len(estimates)-(detail.Provisional+per-1)/per); guaranteed < len(estimates) {
		p.line(append(gaps(guaranteed), estimates[guaranteed:]...), muted)
	}
	for x, wasSent := range sent {
		if wasSent && finite(estimates[x]) {
			p.Put(x, p.row(estimates[x]), "●", caution)
		}
	}

	legend := [][]canvas.Span{entry(caution, "●", "sent"), entry(direct, "──", "estimate")}
	if len(readings) > 0 {
		legend = append(legend, entry(plain, "··", "reading"))
	}
	if filter.Received {
		legend = append(legend, entry(muted, "──", text.Number(float64(filter.Provisional), 1)+" provisional"))
	}
	if filter.Smoothed {
		legend = append(legend, []canvas.Span{span(muted, "δ bounds the smoothed signal")})
	}
	b.legend(legend...)
}

// pickSamples fills up to so many columns with one sample out of each run of
// per: one that was sent, or else the last. Runs are cut at fixed counts out of
// the total, so that the picture scrolls without shimmering.
func pickSamples(d *view.ChannelDetail, total int64, per, columns int) (estimates, readings []float64, sent []bool) {
	n := len(d.Estimates)
	end := n + per - 1 - int((total+int64(per)-1)%int64(per))
	for from := end - min(columns, (end+per-1)/per)*per; from < n; from += per {
		pick := min(from+per, n) - 1
		for i := max(from, 0); i < min(from+per, len(d.Sent), n); i++ {
			if d.Sent[i] {
				pick = i
			}
		}
		estimates, sent = append(estimates, d.Estimates[pick]), append(sent, pick < len(d.Sent) && d.Sent[pick])
		if pick < len(d.Readings) {
			readings = append(readings, d.Readings[pick])
		}
	}
	return estimates, readings, sent
}

func lastOf[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// axisNumber gives a value with the digits that tell it from its neighbours
// on an axis of that span, or as many as fit.
func axisNumber(value, span float64, width int) string {
	digits := 3
	if ratio := math.Abs(value) / span; ratio > 1 {
		digits += int(min(math.Log10(ratio), 12))
	}
	for digits > 1 && len(text.Number(value, digits)) > width {
		digits--
	}
	return text.Number(value, digits)
}
