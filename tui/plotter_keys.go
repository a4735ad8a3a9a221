package tui

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/view"
)

func (w *plotter) keys() []binding {
	t := &w.time
	_, _, selecting := t.selection()
	rows := rowKeys("", w.pair.step)[0]
	if w.arrangement != paired || w.channels.open {
		rows = rowKeys(either(w.channels.open || w.arrangement == overlaid, "channel", ""), func(by int) {
			w.channels.step(by, w.arrangement == overlaid)
		})[0]
	}
	ask := bind(signalsGroup, "a", "ask about a stretch", w.ask, "a")
	return slices.Concat(w.channels.keys(), []binding{
		ask.hinted(wayOutHint, "ask about this stretch").when(selecting),
	}, w.pinKeys(), []binding{
		bind(moveGroup, "", "", t.deselect, "esc").when(t.hasCursor),
		bindSteps(signalsGroup, "+ -", "zoom; 0 shows it all", t.zoom, "-", "+", "_", "=").as("+-").hinted(paneHint, "zoom"),
		bind(signalsGroup, "", "", t.showAll, "0"),
		columnKeys(t.moveCursor).hinted(paneHint, "cursor"),
		bindSteps(signalsGroup, "H L", "ten columns", func(by int) { t.moveCursor(10 * by) }, "H", "L", "shift+left", "shift+right"),
		bindSteps(signalsGroup, "pgup pgdn", "earlier, later", t.page, "pgup", "pgdown"),
		bindSteps(signalsGroup, "home end", "the start; follow the end", t.jump, "home", "end", "g", "G").
			as("end").hinted(wayOutHint, either(t.pinned && w.snap.live(), "follow", "")),
		ask.hinted(paneHint, "stretch").when(!selecting),
		bind(signalsGroup, "v", "stacked, overlaid or pair", w.rearrange, "v").hinted(paneHint, "view"),
		bind(signalsGroup, "s", "shift a leader by its lag", w.shift, "s").evenUnfocused().
			hinted(paneHint, either(w.arrangement == paired, either(w.unshifted, "shift", "unshift"), "")),
		bind(signalsGroup, "y", "one scale, or one each", toggle(&w.otherScales), "y").hinted(paneHint, either(w.arrangement == overlaid, "scales", "")),
		w.channels.openKey(func() { w.arrangement = either(w.arrangement == paired, stacked, w.arrangement) }),
		bind(signalsGroup, "m", "mark, with a note", w.promptForNote, "m").hinted(generalHint, "mark").when(len(w.snap.Past.Names) > 0),
		rows,
	})
}

func (w *plotter) rearrange() {
	if w.arrangement = (w.arrangement + 1) % arrangements; w.arrangement == paired && !w.pair.exists {
		w.arrangement = stacked
	}
}

func (w *plotter) shift() {
	w.unshifted, w.arrangement = w.arrangement == paired && !w.unshifted, paired
}

// ask begins a selection at the cursor, or has the selection analysed.
func (w *plotter) ask() {
	from, until, ok := w.time.selection()
	if !ok {
		w.time.anchorAtCursor()
	} else if from < until {
		if w.time.deselect(); w.arrangement == paired && w.pair.exists {
			w.pair.pin(w.pair.cell) // The question is about this pair, whichever is best there.
		}
		w.commands.do(view.Command{Action: view.Stretch, Value: from, End: until + w.snap.Past.Base.Step}, "")
	}
}

// everythingKey works on every page.
func (c *commander) everythingKey() binding {
	return bind(signalsGroup, "u", "analyse everything again", func() {
		c.do(view.Command{Action: view.Stretch, Value: math.Inf(-1), End: math.Inf(1)}, "")
	}, "u").when(c.feed.snap.Past.Stretched)
}

// promptForNote marks the cursor, or else the moment of the key, however long the typing takes.
func (w *plotter) promptForNote() {
	position := either(w.time.hasCursor, w.time.cursor, w.snap.Past.Last)
	p := newPrompt("Note at "+w.snap.clock().moment(position)+":", "enter marks it", "")
	p.accepted = func(note string) { w.commands.do(view.Command{Action: view.Mark, Value: position, Text: note}, "") }
	w.footer.prompt = p
}
