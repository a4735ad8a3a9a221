package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/output/compare"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// pin holds a stretch's findings, to set beside those of whatever is analysed next.
//
//	                pinned 0:00 to 1:40   now 1:40 to 3:20
//	inlet → outlet  10 s                  30 s * changed
type pin struct {
	snap *shown
	held bool
	// from and until are the positions of its first and last tick.
	from, until float64
	// scope is its --from and --until. While awaited, it is that of the analysis before.
	scope   [2]string
	awaited bool
	part    view.Part

	// rows compares it with the snapshot that was seen last.
	seen *view.Snapshot
	rows []compare.Row
}

func (s *shown) scopeValues() [2]string {
	values := settings.Values(s.Settings.Values)
	return [2]string{values.Last("from"), values.Last("until")}
}

// hold pins a stretch that is being analysed, or else has just been asked about.
func (p *pin) hold(from, until float64, asked bool) {
	*p = pin{snap: p.snap, held: true, from: from, until: until, scope: p.snap.scopeValues(), awaited: asked}
}

func (p *pin) release() { *p = pin{snap: p.snap} }

// alone says that a stretch is pinned, with nothing yet to compare it with.
func (p *pin) alone() bool { return p.held && (p.awaited || p.scope == p.snap.scopeValues()) }

// update keeps the pinned findings fresh for as long as their stretch is the one analysed.
func (p *pin) update() {
	s := p.snap
	if !p.held || p.seen == s.Snapshot {
		return
	}
	from, until := s.analysed()
	if !s.Past.Stretched {
		from, until = s.Past.First, s.Past.Last
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= s.Past.Base.Step }
	if p.awaited && near(from, p.from) && (near(until, p.until) || p.scope != s.scopeValues()) {
		p.scope, p.awaited = s.scopeValues(), false
	}
	if !p.awaited && p.alone() && s.Progress == 1 {
		p.part, p.until = s.Part(), until
	}
	parts := []view.Part{p.part}
	if !p.alone() && s.Progress == 1 {
		parts = append(parts, s.Part())
	}
	if p.seen, p.rows = s.Snapshot, compare.Rows(parts, false); p.rows == nil {
		p.rows = compare.Rows(parts, true)
	}
}

// lines gives up to so many rows of the table, with a pair's first if it has one.
func (p *pin) lines(most int, first [2]string) (lines []compare.Line, left int) {
	rows := p.rows
	if i := slices.IndexFunc(rows, func(r compare.Row) bool {
		return first == [2]string{r.Leader, r.Follower} || first == [2]string{r.Follower, r.Leader}
	}); i > 0 {
		rows = slices.Concat(rows[i:i+1], rows[:i], rows[i+1:])
	}
	for i, row := range rows {
		own := row.Lines()
		if i > 0 && len(lines)+len(own) > most {
			return lines, len(rows) - i
		}
		for n := range own {
			own[n].Name = either(n == 0, row.Leader+" → "+row.Follower, "  "+own[n].Name)
		}
		lines = append(lines, own[:min(len(own), most)]...)
	}
	return lines, 0
}

// pinRows is how many of the pane's rows the comparison takes.
func (w *plotter) pinRows() int {
	lines, _ := w.pinLines()
	return either(w.pin.held && w.size.Y >= 8, 1+max(len(lines), 1), 0)
}

func (w *plotter) pinLines() ([]compare.Line, int) {
	var chosen [2]string
	if w.arrangement == paired && w.pair.exists {
		chosen = [2]string{w.snap.name(w.pair.pair.first), w.snap.name(w.pair.pair.second)}
	}
	return w.pin.lines(max(1, w.size.Y/3), chosen)
}

func (w *plotter) drawPinned(c canvas.Canvas) {
	p, clock := w.pin, w.snap.clock()
	extent := func(from, until float64) string {
		ends := []string{clock.moment(from), clock.moment(until + w.snap.Past.Base.Step)}
		for i, end := range ends {
			if _, time, dated := strings.Cut(end, " "); dated && strings.Contains(time, ":") && c.W < 130 {
				ends[i] = time // The axis has the dates.
			}
		}
		return strings.Join(ends, " to ")
	}
	titles := []string{"pinned " + extent(p.from, p.until), "now everything"}
	if from, until := w.snap.analysed(); p.alone() {
		titles[1] = either(w.snap.Past.Stretched, "N or a for the next", "a for the next")
	} else if w.snap.Progress < 1 {
		titles[1] = "being read"
	} else if w.snap.Past.Stretched {
		titles[1] = "now " + extent(from, until)
	}
	lines, left := w.pinLines()
	names := textColumn(c, either(left > 0, "and "+text.Count(left, "more pair"), ""), 0, 0, false, cellsOf(lines, func(l compare.Line) canvas.Span { return span(plain, l.Name) }))
	names.width, names.most = min(names.width, c.W/4), names.width
	columns := []column{names}
	for i, title := range titles {
		if c.Width(title) > (c.W-names.width)/2-2 {
			title = either(i == 0, "pinned", "now")
		}
		columns = append(columns, textColumn(c, title, 0, 0, false, cellsOf(lines, func(l compare.Line) canvas.Span {
			if i >= len(l.Values) {
				return span(plain, "")
			}
			return span(either(l.Values[i].Changed, caution, plain), l.Values[i].Text+either(l.Values[i].Changed, " changed", ""))
		})))
	}
	if drawTable(c, columns, len(lines), -1); len(lines) == 0 {
		c.Text(0, 1, either(p.part.Ticks == 0, "The pinned stretch has no findings yet.", "No pair has a lag."), muted)
	}
}

func (w *plotter) pinKeys() []binding {
	from, until, selecting := w.time.selection()
	selecting = selecting && from < until
	pinnable := selecting || w.snap.Past.Stretched && w.snap.Ticks > 0 && !w.pin.alone()
	return []binding{
		bind(signalsGroup, "P", "pin a stretch, or unpin", func() {
			switch {
			case selecting:
				w.pin.hold(from, until, true)
				w.ask()
			case pinnable:
				from, until := w.snap.analysed()
				w.pin.hold(from, until, false)
			default:
				w.pin.release()
			}
		}, "P").when(pinnable || w.pin.held).hinted(either(selecting || w.pin.held, wayOutHint, paneHint), either(pinnable, "pin", "unpin")),
		bind(signalsGroup, "N", "the next stretch as long", w.askNext, "N").when(w.snap.Past.Stretched && w.snap.Ticks > 0).
			hinted(wayOutHint, either(w.pin.held && !selecting, "next", "")),
	}
}

// askNext has the stretch analysed that follows the present one.
func (w *plotter) askNext() {
	from, until := w.snap.analysed()
	if step := w.snap.Past.Base.Step; until+step/2 >= w.snap.Past.Last {
		w.footer.say(caution, "This stretch reaches the end.")
	} else {
		w.commands.do(view.Command{Action: view.Stretch, Value: until + step, End: 2*(until+step) - from}, "")
	}
}
