package tui

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/output/tree"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
)

// pairsPane shows the findings, as a matrix or as a ranked list.
type pairsPane struct {
	snap   *shown
	filter *nameFilter
	chosen *pairChoice
	// picked says that the user has chosen the view. Until then it is the
	// matrix whenever that fits.
	picked, asMatrix bool
	matrix           matrix
	list             scroll
}

func (w *pairsPane) keys() []binding {
	up, across := w.chosen.step, w.chosen.step
	if w.asMatrix {
		up, across = func(by int) { w.matrix.move(0, by) }, func(by int) { w.matrix.move(by, 0) }
	}
	rows := rowKeys("pair", up)
	return slices.Concat([]binding{rows[0].as(either(w.asMatrix, "←↑↓→", "↑↓")), columnKeys(across)}, rows[1:], []binding{
		bind(pairsGroup, "v", "matrix or ranked list", func() { w.picked, w.asMatrix = true, !w.asMatrix }, "v").
			evenUnfocused().hinted(paneHint, either(w.asMatrix, "list", "matrix")),
		bind(pairsGroup, "o", "grouped or input order", toggle(&w.matrix.inputOrder), "o").evenUnfocused(),
		bind(pairsGroup, "e", "hide explained pairs", w.toggleExplained, "e").evenUnfocused().
			hinted(paneHint, either(w.filter.hideExplained, "show all", either(w.anyExplained(), "hide *", ""))),
		w.chosen.bestKey().hinted(paneHint, "best").when(w.chosen.pinned != nil),
		groupKey(w.chosen),
		w.filter.key().hinted(paneHint, "filter"),
	})
}

func (w *pairsPane) anyExplained() bool {
	return slices.ContainsFunc(w.filter.ranked, func(i int) bool { return tree.Explained(&w.snap.Pairs[i]) })
}

// toggleExplained lets go of the selected pair if it hides it.
func (w *pairsPane) toggleExplained() {
	w.filter.hideExplained = !w.filter.hideExplained
	if w.filter.changed(); w.chosen.rank < 0 && w.chosen.listed != nil {
		w.chosen.followBest()
	}
}

func (w *pairsPane) draw(b box) {
	channels := w.matrix.channels()
	if !w.picked {
		w.asMatrix = len(channels) < b.H && matrixWidth(len(channels)) <= b.W
	}
	b.title("Pairs", w.tally(), "who leads whom, and by how long", "who leads whom")
	switch {
	case w.asMatrix && len(channels) > 1 && w.snap.Ticks > 0:
		w.matrix.draw(b, channels)
	case len(w.filter.ranked) == 0:
		explain(b.Canvas, w.whyNoPairs())
	default:
		w.drawList(b)
	}
}

// tally counts the findings that pass the filter.
func (w *pairsPane) tally() string {
	confirmed, unconfirmed := len(w.filter.hidden), 0
	for _, i := range w.filter.ranked {
		switch w.snap.Pairs[i].Verdict {
		case finding.Confirmed:
			confirmed++
		case finding.Unconfirmed:
			unconfirmed++
		}
	}
	tally := fmt.Sprintf("%d confirmed", confirmed)
	if confirmed+unconfirmed == 0 {
		tally = "none found"
	} else if unconfirmed > 0 {
		tally = fmt.Sprintf("%d of %d confirmed", confirmed, confirmed+unconfirmed)
	}
	if hidden := len(w.filter.hidden); hidden > 0 {
		tally += fmt.Sprintf(", %d hidden", hidden)
	}
	if w.snap.Screening != nil {
		tally += ", screened"
	}
	if w.filter.text != "" {
		return "/" + w.filter.text + " · " + tally
	}
	return tally
}

func (w *pairsPane) whyNoPairs() string {
	switch {
	case len(w.filter.matching) == 0:
		return w.filter.noMatch()
	case len(w.filter.hidden) > 0:
		return "Other links explain all these pairs. Press e to show them."
	case len(w.snap.Channels) == 1:
		return "Only one channel so far, " + w.snap.name(0) + ", and a lag needs two."
	case w.snap.Ticks == 0:
		return "Waiting for enough samples to put the channels on one clock."
	case w.snap.Screening != nil:
		return fmt.Sprintf("Screening has found no pair, after %s. To see any pair's curve, filter with / and press v.", text.Count(w.snap.Ticks, "tick"))
	}
	return fmt.Sprintf("No pair correlates above %s at any lag, after %s. Press v to look at any pair's curve.",
		text.Number(w.snap.Settings.Threshold, 2), text.Count(w.snap.Ticks, "tick"))
}

func (w *pairsPane) drawList(b box) {
	from, to := w.list.window(w.chosen.rank, len(w.filter.ranked), b.H-1)
	var rows []*finding.Finding
	var leaders, followers []int
	for _, i := range w.filter.ranked[from:to] {
		f := &w.snap.Pairs[i]
		rows, leaders, followers = append(rows, f), append(leaders, f.Leader), append(followers, f.Follower)
	}
	words := func(title string, need, width int, right bool, word func(*finding.Finding) canvas.Span) column {
		return textColumn(b.Canvas, title, need, width, right, cellsOf(rows, word))
	}
	var responseColumns []column
	anyResponse := slices.ContainsFunc(rows, func(f *finding.Finding) bool { return f.Response != nil })
	if anyResponse {
		responseColumns = w.responseColumns(b.Canvas, rows)
	}
	drawTable(b.Canvas, slices.Concat([]column{
		w.snap.nameColumn(b.Canvas, "leader", leaders),
		words("", 0, 1, false, func(f *finding.Finding) canvas.Span { return span(muted, arrow(f, f.Leader)) }),
		w.snap.nameColumn(b.Canvas, "follower", followers),
		words("lag ", 0, 7, true, func(f *finding.Finding) canvas.Span {
			if f.Verdict == finding.None {
				return span(muted, "- ")
			}
			return span(plain, w.snap.words(f).Length()+doubt(f))
		}),
		words("r", either(anyResponse, 4, 1), 5, true, func(f *finding.Finding) canvas.Span { return span(signStyle(f.R), coefficient(f.R)) }),
		{width: 5, most: 10, need: 6, draw: func(cell canvas.Canvas, row int) {
			bar(cell, math.Abs(rows[row].R), signStyle(rows[row].R))
		}},
	}, responseColumns, []column{
		words("verdict", 5, 11, false, func(f *finding.Finding) canvas.Span {
			return span(verdictStyle(f.Verdict), string(f.Verdict))
		}),
		{title: "notes", width: 10, most: b.W, need: 7, draw: func(cell canvas.Canvas, row int) {
			cell.Text(0, 0, strings.Join(nonEmpty(append([]string{wording.Explanation(rows[row], w.snap.name)}, noteTexts(rows[row])...)...), "; "), muted)
		}},
	}), len(rows), w.chosen.rank-from)

	for i, f := range rows {
		if tree.Explained(f) && from+i != w.chosen.rank {
			b.Row(i + 1).Restyle(muted)
		}
	}

	var legend [][]canvas.Span
	if w.chosen.rank >= 0 && to-from < len(w.filter.ranked) {
		legend = append(legend, []canvas.Span{span(muted, position(w.chosen.rank, len(w.filter.ranked)))})
	}
	legend = append(legend, groupLegend(w.chosen)...)
	if slices.ContainsFunc(rows, tree.Explained) {
		legend = append(legend, entry(plain, "*", "explained"))
	}
	if anyResponse {
		legend = append(legend, entry(plain, "?", "unconfirmed"), entry(plain, "tau", "time constant"), entry(plain, "r", "correlation"))
	} else {
		legend = append(legend, entry(plain, "r", "correlation"), entry(plain, "?", "unconfirmed"))
	}
	b.legend(legend...)
	b.onClick(b.Sub(0, 1, b.W, len(rows)), func(at image.Point) { w.chosen.pinRank(from + at.Y) })
}

// responseColumns are blank for a pair without a response.
func (w *pairsPane) responseColumns(c canvas.Canvas, rows []*finding.Finding) []column {
	const width = 4
	figure := func(title string, need int, word func(*finding.Response) string) column {
		return textColumn(c, title, need, width, true, cellsOf(rows, func(f *finding.Finding) canvas.Span {
			if f.Response == nil {
				return canvas.Span{}
			}
			return span(plain, word(f.Response))
		}))
	}
	length := func(e finding.Estimate) string {
		return chart.Brief(math.Round(10*e.Value)/10, w.snap.Timebase.Seconds, width)
	}
	return []column{
		figure("dead", 1, func(r *finding.Response) string { return length(r.DeadTime) }),
		figure("tau", 2, func(r *finding.Response) string { return length(r.TimeConstant) }),
		figure("gain", 3, func(r *finding.Response) string { return text.Number(r.Gain.Value, 2) }),
	}
}

// arrow points from leader to follower, for a channel written on its left.
func arrow(f *finding.Finding, left int) string {
	switch {
	case f.Verdict == finding.None:
		return "·"
	case f.Stated() == 0:
		return "="
	case (f.Leader == left) == (f.Stated() > 0):
		return "→"
	}
	return "←"
}

// doubt marks an unconfirmed lag, or an explained one, without colour.
func doubt(f *finding.Finding) string {
	if f.Verdict == finding.Unconfirmed {
		return "?"
	} else if tree.Explained(f) {
		return "*"
	}
	return " "
}

func noteTexts(f *finding.Finding) []string {
	var texts []string
	for _, note := range f.Notes {
		texts = append(texts, note.Text)
	}
	return texts
}
