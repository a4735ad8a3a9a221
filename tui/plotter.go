package tui

import (
	"fmt"
	"image"
	"math"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/view"
)

// arrangement is how the plotter shares out its room.
type arrangement int

const (
	stacked arrangement = iota
	overlaid
	paired
	arrangements
)

func (a arrangement) String() string { return [...]string{"stacked", "overlaid", "pair"}[a] }

// A lane has a row for its names. The gutter holds the labels of a value axis and its line.
const gutter, axisRows, leastLaneRows = 8, 2, 4

// plotter draws the channels over time.
//
//	┏ Signals · stacked ━━━━━━━━━━━━━━━━━━━━━ at 4:10 ┓
//	┃ [x] heater        % heater  100                 ┃
//	┃ [x] outlet     100┤   ⡏⠉⠉⠉⠉⢹     │              ┃
//	┃ [ ] room         0┤⣀⣀⣀⡇    ⢸⣀⣀⣀⣀⣀⣀⣀⣀⣀           ┃
//	┃  (chooser)        └┬───━━━━━━━━┬───▲a note──    ┃
//	┃                    0          3:00              ┃
//	┗ heater leads outlet by 4.2 s ━━━━━━━━━━━━━━━━━━━┛
type plotter struct {
	snap     *shown
	pair     *pairChoice
	commands *commander
	footer   *footer
	pens     pens
	pin      *pin

	arrangement arrangement
	// unshifted leaves a pair's leader where it came, and otherScales reverses
	// whether overlaid lines share an axis.
	unshifted, otherScales bool
	channels               chooser
	time                   timeWindow

	// size is that of the inside of the frame.
	size    image.Point
	fetched fetched[string, picture]
}

// picture is the monitor's answer, with all that was asked. It is drawn as a whole
// until the next has come, so that no line stands over another's axis.
type picture struct {
	view.PlotRequest
	lanes   []lane
	plotted []view.Plotted
}

func (w *plotter) resize(area image.Point) { w.size = area.Sub(image.Pt(boxMargin, 2)) }

func (w *plotter) cells() int { return w.size.X - w.channels.width(w.size.X) - gutter }

func (w *plotter) fetch() tea.Cmd {
	w.pin.update()
	p := picture{lanes: w.lanes()}
	if len(p.lanes) == 0 || w.cells() < 2 {
		return nil
	}
	w.time.cells, p.Columns = w.cells(), min(w.cells()*canvas.DotsAcross, view.MostPlotColumns)
	w.time.wanted = 0
	if f := w.pair.finding(); f != nil && f.Verdict != finding.None && w.arrangement == paired {
		w.time.wanted = 8 * float64(f.Lag) * w.snap.Timebase.Step
	}
	p.Start, p.Width = w.time.columns(p.Columns)
	p.Cursor = either(w.time.hasCursor, w.time.cursor, w.snap.Past.Last)
	for _, lane := range p.lanes {
		for _, line := range lane.lines {
			p.Lines = append(p.Lines, line.PlotLine)
		}
	}
	monitor := w.commands.feed.monitor
	plot := w.fetched.request(fmt.Sprint(p), w.snap.Snapshot, func(string) (_ picture, err error) {
		p.plotted, err = monitor.Plot(p.PlotRequest)
		return p, err
	})
	if w.arrangement == paired {
		return tea.Batch(plot, w.pair.fetch())
	}
	return plot
}

func (w *plotter) draw(b box) {
	if rows := w.pinRows(); rows > 0 {
		w.drawPinned(b.Below(b.H - rows))
		b.Canvas = b.Sub(0, 0, b.W, b.H-rows)
	}
	if w.channels.open {
		width := w.channels.width(b.W)
		w.channels.draw(b.Sub(0, 0, width-1, b.H), b.hotspots)
		b.Canvas = b.Sub(width, 0, b.W, b.H)
	}
	p, why := w.picture()
	if p == nil || b.W < gutter+2 || b.H < axisRows+2 {
		b.title("Signals", "", w.arrangement.String())
		explain(b.Canvas, why)
		return
	}
	axis := timeAxis{clock: w.snap.clock(), start: p.Start, cell: p.Width * canvas.DotsAcross}
	body, plotted, thinned := b.Sub(0, 0, b.W, b.H-axisRows), p.plotted, false
	for i, lane := range p.lanes {
		top, bottom := i*body.H/len(p.lanes), (i+1)*body.H/len(p.lanes)
		w.drawLane(body.Sub(0, top, b.W, bottom-top), axis, lane, plotted[:len(lane.lines)])
		plotted = plotted[len(lane.lines):]
	}
	for _, line := range p.plotted {
		thinned = thinned || line.Thinned
	}
	w.drawAxis(b.Below(body.H), axis)
	b.title("Signals", w.status(axis), w.gloss(thinned)...)
	w.drawCaption(b, axis)
	b.onMouse(b.Sub(gutter, 0, b.W, b.H), func(msg tea.MouseMsg) { w.time.point(msg, axis, msg.Y >= body.H) })
}

func (w *plotter) picture() (*picture, string) {
	switch {
	case len(w.snap.Past.Names) == 0:
		return nil, "No samples to draw yet."
	case w.arrangement == paired && !w.pair.exists:
		return nil, "No pair to draw. Press v for the channels."
	case w.arrangement != paired && len(w.channels.drawn()) == 0:
		return nil, w.channels.filter.noMatch()
	}
	return w.fetched.of(w.fetched.key, w.snap.Snapshot)
}

func (w *plotter) gloss(thinned bool) []string {
	gloss := w.arrangement.String()
	if from, to, total := w.channels.inView(); w.arrangement != paired && to-from < total {
		gloss += fmt.Sprintf(", ↑↓ %d-%d of %d", from+1, to, total)
	}
	if w.arrangement == paired && w.overlay() != nil {
		gloss += ", with the fit dashed"
	}
	if thinned {
		return []string{gloss + " · only the extremes of these samples are kept", gloss + " · extremes only", "extremes only"}
	}
	return []string{gloss, w.arrangement.String()}
}

func (w *plotter) status(axis timeAxis) string {
	_, span := w.time.resolve()
	switch length := axis.length(span); {
	case w.time.hasCursor:
		return "at " + axis.moment(w.time.cursor)
	case w.time.whole():
		return "all " + axis.length(w.snap.Past.Last-w.snap.Past.First+w.snap.Past.Base.Step)
	case w.time.pinned:
		return length + " of " + axis.length(w.snap.Past.Last-w.snap.Past.First)
	default:
		return "latest " + length
	}
}

// drawCaption puts on the bottom edge what is selected, a note under the cursor, or the finding.
func (w *plotter) drawCaption(b box, axis timeAxis) {
	caption := span(plain, "")
	if f := w.pair.finding(); f != nil && w.snap.Progress == 1 {
		caption.Text = w.snap.caption(b.bottom.Sub(2, 0, b.bottom.W, 1), f)
	}
	for _, mark := range w.snap.Past.Marks {
		if w.time.hasCursor && axis.cellOf(mark.Position) == axis.cellOf(w.time.cursor) {
			caption = span(caution, "▲ "+axis.moment(mark.Position)+" "+mark.Text)
		}
	}
	if from, until, ok := w.time.selection(); ok {
		caption = span(strong, axis.length(until-from)+" selected, from "+axis.moment(from))
		if from == until {
			caption.Text = "Move the cursor to the stretch's other end"
		}
	}
	if caption.Text = b.Elide(caption.Text, b.bottom.W-2, 0); caption.Text != "" {
		b.legend([]canvas.Span{caption})
	}
}

// drawAxis marks on the time axis what is analysed, what is selected and the notes.
func (w *plotter) drawAxis(c canvas.Canvas, axis timeAxis) {
	axis.draw(c)
	line := c.Sub(gutter, 0, c.W, 1)
	part := func(from, until float64) canvas.Canvas {
		left := max(axis.cellOf(from), 0)
		return line.Sub(left, 0, axis.cellOf(until)-left+1, 1)
	}
	if w.pin.held {
		part(w.pin.from, w.pin.until).Fill("=", caution)
	}
	if from, until := w.snap.analysed(); !math.IsInf(from, 0) && from <= until && !w.pin.alone() {
		part(from, until).Fill("━", accent)
	}
	if from, until, ok := w.time.selection(); ok {
		part(from, until).Restyle(selected)
	}
	marks := w.snap.Past.Marks
	for i, mark := range marks {
		x, end := axis.cellOf(mark.Position), line.W
		if i+1 < len(marks) {
			end = axis.cellOf(marks[i+1].Position)
		}
		if x >= 0 {
			line.Sub(x+1, 0, min(end-x-1, 24), 1).Text(0, 0, mark.Text, caution)
			line.Put(x, 0, "▲", caution)
		}
	}
}
