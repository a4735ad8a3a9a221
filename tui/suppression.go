package tui

import (
	"image"
	"slices"

	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// minSuppressionWidth holds a name and the filter's and deadband's shares.
const minSuppressionWidth = 23

// suppressionPane is the table of what the filter saves on each channel.
type suppressionPane struct {
	snap   *shown
	filter *nameFilter
	chosen *channelChoice
	// choiceIsDrawn says that another pane on view depends on the chosen row.
	choiceIsDrawn func() bool
	top           scroll
}

func (w *suppressionPane) keys() []binding { return w.chosen.keys() }

func (w *suppressionPane) draw(b box) {
	chosen := slices.Index(w.filter.matching, w.chosen.number)
	from, to := w.top.window(chosen, len(w.filter.matching), b.H-1)
	status := ""
	if to-from < len(w.filter.matching) {
		status = position(chosen, len(w.filter.matching))
	}
	total, filtering := w.totalSuppression()
	if filtering {
		b.title("Suppression", status, "samples a Dual Kalman Filter need not send, to stay within ±δ", "samples that need not be sent", "samples saved")
	} else {
		b.title("Channels", status)
	}
	if len(w.filter.matching) == 0 {
		explain(b.Canvas, w.filter.noMatch())
		return
	}
	if !b.focused && !w.choiceIsDrawn() {
		chosen = -1
	}
	rows := w.filter.matching[from:to]
	if !filtering {
		drawTable(b.Canvas, w.valueColumns(b.Canvas, rows), len(rows), chosen-from)
		b.legend([]canvas.Span{span(muted, "suppression is off")})
	} else {
		drawTable(b.Canvas, w.suppressionColumns(b.Canvas, rows), len(rows), chosen-from)
		saved := "of samples unsent"
		if b.W < 24 {
			saved = "unsent"
		}
		legend := [][]canvas.Span{entry(good, percent(shareUnsent(total.Sent, total.Samples)), saved)}
		if total.DeadbandSent >= 0 {
			legend = append(legend, entry(plain, percent(shareUnsent(total.DeadbandSent, total.Samples)), "by deadband"))
		}
		if t := w.snap.Traffic(); t.Packets > 0 {
			legend = append(legend, entry(plain, text.Number(float64(t.Packets), 3), "packets"), entry(plain, text.Number(float64(t.Bytes), 3), "bytes"))
		}
		b.legend(legend...)
	}
	b.onClick(b.Sub(0, 1, b.W, len(rows)), func(at image.Point) { w.chosen.pin(from + at.Y) })
}

// totalSuppression adds up the channels' counts, and reports whether any of
// them has a filter.
func (w *suppressionPane) totalSuppression() (total view.Suppression, ok bool) {
	for _, channel := range w.snap.Channels {
		if s := channel.DKF; s != nil {
			ok, total.Samples, total.Sent = true, total.Samples+s.Samples, total.Sent+s.Sent
			if total.DeadbandSent < 0 || s.DeadbandSent < 0 {
				total.DeadbandSent = -1
			} else {
				total.DeadbandSent += s.DeadbandSent
			}
		}
	}
	return total, ok
}

// valueColumns are all there is to say of channels without a filter.
func (w *suppressionPane) valueColumns(c canvas.Canvas, rows []int) []column {
	figure := func(title string, need int, of func(*view.Channel) float64) column {
		return textColumn(c, title, need, 7, true, cellsOf(rows, func(i int) canvas.Span {
			return span(plain, text.Number(of(&w.snap.Channels[i]), 4))
		}))
	}
	return []column{
		w.snap.nameColumn(c, "channel", rows),
		figure("latest", 0, func(c *view.Channel) float64 { return c.Last }),
		figure("min", 1, func(c *view.Channel) float64 { return c.Min }),
		figure("mean", 3, func(c *view.Channel) float64 { return c.Mean }),
		figure("max", 2, func(c *view.Channel) float64 { return c.Max }),
	}
}

func (w *suppressionPane) suppressionColumns(c canvas.Canvas, rows []int) []column {
	words := func(title string, need, width int, right bool, style canvas.Style, word func(*view.Suppression) string) column {
		return textColumn(c, title, need, width, right, cellsOf(rows, func(i int) canvas.Span {
			if s := w.snap.Channels[i].DKF; s != nil {
				return span(style, word(s))
			}
			return span(muted, "-")
		}))
	}
	drawing := func(title string, need, width, most int, draw func(canvas.Canvas, *view.Suppression)) column {
		return column{title: title, need: need, width: width, most: most, draw: func(cell canvas.Canvas, row int) {
			if channel := &w.snap.Channels[rows[row]]; channel.Silent {
				cell.Text(0, 0, "silent", caution)
			} else if channel.Stuck {
				cell.Text(0, 0, "stuck", caution)
			} else if channel.DKF != nil {
				draw(cell, channel.DKF)
			}
		}}
	}
	deadband := "deadband"
	if c.W < 23 {
		deadband = "band"
	}
	columns := []column{
		w.snap.nameColumn(c, "channel", rows),
		words("DKF", 0, 4, true, good, func(s *view.Suppression) string { return percent(shareUnsent(s.Sent, s.Samples)) }),
		drawing("", 1, 6, 16, func(cell canvas.Canvas, s *view.Suppression) { bar(cell, shareUnsent(s.Sent, s.Samples), good) }),
		words(deadband, 0, 4, true, plain, func(s *view.Suppression) string { return percent(shareUnsent(s.DeadbandSent, s.Samples)) }),
		words("±δ", 2, 6, true, plain, deltaOf),
		words("now", 3, 4, true, plain, func(s *view.Suppression) string {
			if len(s.Recent) == 0 {
				return "-"
			}
			return percent(s.Recent[len(s.Recent)-1])
		}),
		drawing("lately", 4, 6, 24, func(cell canvas.Canvas, s *view.Suppression) { sparkline(cell, s.Recent, accent) }),
		words("model", 5, 8, false, plain, func(s *view.Suppression) string { return modelOf(s, c.W >= 110) }),
		words("mean err", 7, 6, true, plain, func(s *view.Suppression) string { return text.Number(s.MeanError, 2) }),
		words("worst", 6, 6, true, plain, func(s *view.Suppression) string { return text.Number(s.MaxError, 3) }),
		w.valueColumns(c, rows)[1],
	}
	columns[len(columns)-1].need = 8
	if c.W >= 70 { // among the full figures, the gauge is the first to go
		columns[2].need = 9
	}
	return columns
}

func deltaOf(s *view.Suppression) string {
	if s.Delta == 0 {
		return "exact"
	}
	return text.Number(s.Delta, 3)
}

// modelOf names the model that predicts, and in full how it came to.
func modelOf(s *view.Suppression, full bool) string {
	name := s.Active
	if name == "" {
		name = s.Model
	}
	if full && s.Model != name {
		name = s.Model + ": " + name
	}
	if full && s.Received {
		name += ", link"
	}
	return name
}
