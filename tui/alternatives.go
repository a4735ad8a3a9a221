package tui

import (
	"fmt"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

const howItSaves = "Sensor and server run the same filter, and a sample is sent only when its prediction misses by more than δ. " +
	"A deadband sends one whenever the value has moved by δ."

// alternativesPane shows what other values of δ and the delay would send of the
// selected channel's latest samples, and what they would do to its lags.
type alternativesPane struct{ channelView }

func (w *alternativesPane) fetch() tea.Cmd {
	c := w.chosen
	if filter := c.dkf(); filter == nil || filter.Received {
		return nil
	}
	return c.tried.request(c.number, w.snap.Snapshot, c.try)
}

// alternatives returns the latest trial, or else why there is none.
func (w *alternativesPane) alternatives() ([]view.Alternative, string) {
	c := w.chosen
	if filter := c.dkf(); filter == nil {
		_, why := c.samples()
		return nil, why
	} else if filter.Received {
		return nil, "Only the sender has the readings to try another δ on. " + remoteControl(filter)
	}
	tried, why := c.tried.of(c.number, w.snap.Snapshot)
	if tried == nil {
		return nil, why
	}
	return *tried, "Waiting for the channel to move."
}

func (w *alternativesPane) draw(b box) {
	b.title("Other δ", "", "what each would send, and do to the lags", "what each would send")
	tried, why := w.alternatives()
	if len(tried) == 0 {
		explain(b.Canvas, why)
		return
	}
	current := slices.IndexFunc(tried, func(a view.Alternative) bool { return a.IsInForce(w.chosen.dkf()) })
	top := scroll(current - (b.H-1)/2)
	from, to := top.window(current, len(tried), b.H-1)
	rows := tried[from:to]
	figure := func(title string, need, width int, word func(view.Alternative) canvas.Span) column {
		return textColumn(b.Canvas, title, need, width, true, cellsOf(rows, word))
	}
	sent := func(style canvas.Style, count func(view.Alternative) int64) func(view.Alternative) canvas.Span {
		return func(a view.Alternative) canvas.Span {
			return span(style, percent(float64(count(a))/float64(a.Samples)))
		}
	}
	drawTable(b.Canvas, []column{
		figure("±δ", 0, 5, func(a view.Alternative) canvas.Span { return span(plain, text.Number(a.Delta, 3)) }),
		figure("delay", 0, 2, func(a view.Alternative) canvas.Span { return span(plain, strconv.Itoa(a.Delay)) }),
		figure("deadband", 4, 4, sent(plain, func(a view.Alternative) int64 { return a.DeadbandSent })),
		figure("sent", 0, 4, sent(good, func(a view.Alternative) int64 { return a.Updates })),
		figure("pkts", 2, 4, sent(good, func(a view.Alternative) int64 { return a.Packets })),
		figure("bytes", 3, 4, func(a view.Alternative) canvas.Span {
			return span(plain, text.Number(float64(a.Bytes)/float64(a.Samples), 2))
		}),
		figure("lag", 1, 4, func(a view.Alternative) canvas.Span { return lagEffect(a.Lag) }),
	}, len(rows), current-from)
	note := fmt.Sprintf("Updates, packets and bytes for a sample, over the last %d. Lag is its shift in ticks; ? if unconfirmed.", tried[0].Samples)
	if below := b.Below(len(rows) + 2); len(below.Wrap(note+" "+howItSaves)) <= below.H {
		below.Paragraph(0, note+" "+howItSaves, muted)
	} else if len(below.Wrap(note)) <= below.H {
		below.Paragraph(0, note, muted)
	}
	b.legend(entry(accent, "+", "doubles δ"), entry(accent, "-", "halves"), entry(accent, ":delay", "N"))
}

func lagEffect(e view.LagEffect) canvas.Span {
	doubt := either(e.Confirmed, "", "?")
	switch {
	case !e.Measured:
		return span(muted, "-")
	case e.Lost:
		return span(bad, "lost"+doubt)
	case e.Shift == 0:
		return span(plain, "same"+doubt)
	}
	return span(caution, fmt.Sprintf("%+d%s", e.Shift, doubt))
}

// remoteControl says who sets a received channel's δ.
func remoteControl(s *view.Suppression) string {
	switch l := s.Limits; {
	case !l.Open:
		return "With --remote-delta it would take δ from here."
	case finite(l.Max):
		return "+, - and :delta set its δ, from " + text.Number(l.Min, 3) + " to " + text.Number(l.Max, 3) + "."
	case l.Min > 0:
		return "+, - and :delta set its δ, from " + text.Number(l.Min, 3) + " up."
	}
	return "+, - and :delta set its δ."
}
