package tui

import (
	"cmp"
	"image"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// sourcesPane is the table of inputs, above every trouble in full.
type sourcesPane struct {
	snap   *shown
	chosen *sourceChoice
	top    scroll
}

func (w *sourcesPane) keys() []binding { return rowKeys("source", w.chosen.step) }

func (w *sourcesPane) draw(b box) {
	sources, chosen, troubles := w.snap.Sources, w.chosen.number(), w.snap.troubles()
	from, to := w.top.window(chosen, len(sources), max(b.H-2-2*len(troubles), b.H/2))
	status := ""
	if to-from < len(sources) {
		status = position(chosen, len(sources))
	}
	b.title("Sources", status)
	drawTable(b.Canvas, sourceColumns(b.Canvas, sources[from:to]), to-from, chosen-from)
	b.onClick(b.Sub(0, 1, b.W, to-from), func(at image.Point) { w.chosen.wanted = from + at.Y })

	y := to - from + 1
	if chosen >= 0 {
		y = b.Paragraph(y, sources[chosen].Address, muted)
		y = b.Paragraph(y, sources[chosen].Link, plain)
		y = b.Paragraph(y, strings.Join(sources[chosen].Offset.Words(), "; "), plain)
	}
	for _, trouble := range troubles {
		b.Text(0, y, "!", trouble.Style)
		y = b.Sub(2, 0, b.W, b.H).Paragraph(y, trouble.Text, trouble.Style)
	}
	if y > b.H && !b.maximised {
		b.legend(entry(accent, "enter", "shows the rest"))
	}
}

func sourceColumns(c canvas.Canvas, rows []view.Source) []column {
	words := func(title string, need, width int, word func(view.Source) canvas.Span) column {
		return textColumn(c, title, need, width, false, cellsOf(rows, word))
	}
	count := func(title string, need int, style canvas.Style, of func(view.Source) int64) column {
		return textColumn(c, title, need, 4, true, cellsOf(rows, func(s view.Source) canvas.Span {
			if of(s) == 0 {
				return span(muted, "0")
			}
			return span(style, strconv.FormatInt(of(s), 10))
		}))
	}
	name := words("source", 0, 0, func(s view.Source) canvas.Span { return span(plain, s.Name) })
	name.width, name.most = min(name.width, max(8, c.W/8)), name.width
	return []column{
		name,
		words("state", 0, 11, func(s view.Source) canvas.Span { return sourceState(&s) }),
		words("format", 2, 0, func(s view.Source) canvas.Span { return span(plain, cmp.Or(s.Format, "-")) }),
		words("clock", 5, 0, func(s view.Source) canvas.Span { return span(plain, cmp.Or(s.Clock, "-")) }),
		textColumn(c, "lines/s", 3, 0, true, cellsOf(rows, func(s view.Source) canvas.Span {
			return span(plain, text.Number(s.LinesPerSecond, 2))
		})),
		count("received", 6, plain, func(s view.Source) int64 { return s.Received }),
		count("used", 6, plain, func(s view.Source) int64 { return s.Used }),
		count("skipped", 1, caution, func(s view.Source) int64 { return s.Skipped }),
		count("dropped", 4, bad, func(s view.Source) int64 { return s.Dropped }),
		count("late", 7, caution, func(s view.Source) int64 { return s.Late }),
		count("gaps", 8, caution, func(s view.Source) int64 { return s.Gaps }),
	}
}

func sourceState(s *view.Source) canvas.Span {
	switch s.State {
	case view.Following:
		return span(good, "● following")
	case view.Reading:
		if s.Size > 0 && s.Bytes <= s.Size {
			return span(accent, "● reading "+percent(float64(s.Bytes)/float64(s.Size)))
		}
		return span(accent, "● reading")
	case view.Retrying, view.Failed:
		return span(bad, "○ "+string(s.State))
	}
	return span(muted, "○ "+string(s.State))
}
