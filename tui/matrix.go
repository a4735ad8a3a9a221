package tui

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/output/tree"
	"github.com/lagtop/lagtop/internal/term/canvas"
)

// A cell holds an arrow, a lag of up to four characters and a question mark.
const minCellWidth, maxCellWidth, minLabelWidth = 6, 12, 8

// matrixWidth is the least width that shows all of so many channels.
func matrixWidth(channels int) int { return minLabelWidth + 1 + channels*minCellWidth }

// matrix is the view of the pairs with a row and a column for each channel.
type matrix struct {
	snap   *shown
	filter *nameFilter
	chosen *pairChoice
	// inputOrder leaves the channels as they came, ungrouped.
	inputOrder bool
	top, left  scroll
}

// channels lists those that pass the filter, and their partners. A constant has
// no lag, so it is left out unless it is asked for by name. Of thousands that are
// screened, only those with a finding are listed.
func (x *matrix) channels() []int {
	if x.filter.text == "" && x.snap.Screening == nil {
		return slices.DeleteFunc(slices.Clone(x.filter.matching), func(channel int) bool {
			selected := x.chosen.exists && (channel == x.chosen.cell.first || channel == x.chosen.cell.second)
			return x.snap.Channels[channel].Constant() && !selected
		})
	}
	shown := slices.Clone(x.filter.matches)
	if x.filter.text == "" {
		clear(shown)
	}
	if x.chosen.exists {
		shown[x.chosen.cell.first], shown[x.chosen.cell.second] = true, true
	}
	for _, i := range x.filter.ranked {
		if f := &x.snap.Pairs[i]; f.Verdict != finding.None {
			shown[f.Leader], shown[f.Follower] = true, true
		}
	}
	var channels []int
	for channel, ok := range shown {
		if ok {
			channels = append(channels, channel)
		}
	}
	return channels
}

func (x *matrix) order(channels []int) []int {
	if !x.inputOrder {
		chart.Order(channels, len(x.snap.Channels), x.snap.Pairs)
	}
	return channels
}

// move steps over the diagonal, and stops short of it at an edge.
func (x *matrix) move(dx, dy int) {
	if !x.chosen.exists {
		return
	}
	channels := x.order(x.channels())
	step := func(from, by, diagonal int) int {
		to, direction := clamp(from+by, 0, len(channels)-1), clamp(by, -1, 1)
		if to != diagonal {
			return to
		}
		if beyond := to + direction; beyond >= 0 && beyond < len(channels) {
			return beyond
		}
		return to - direction
	}
	row, column := slices.Index(channels, x.chosen.cell.first), slices.Index(channels, x.chosen.cell.second)
	row = step(row, dy, column)
	x.chosen.pin(pair{channels[row], channels[step(column, dx, row)]})
}

func (x *matrix) draw(b box, channels []int) {
	channels = x.order(channels)
	n := len(channels)
	labelWidth := min(x.snap.nameWidth(b.Canvas, channels), max(minLabelWidth, min(b.W/3, b.W-1-n*minCellWidth)))
	if n*minCellWidth > b.W-minLabelWidth-1 { // it scrolls anyway
		labelWidth = min(x.snap.nameWidth(b.Canvas, channels), max(minLabelWidth, b.W/5))
	}
	grid := b.Sub(labelWidth+1, 1, b.W, b.H)
	cellWidth := clamp(grid.W/n, minCellWidth, maxCellWidth)

	atRow, atColumn := -1, -1
	if x.chosen.exists {
		atRow, atColumn = slices.Index(channels, x.chosen.cell.first), slices.Index(channels, x.chosen.cell.second)
	}
	top, bottom := x.top.window(atRow, n, grid.H)
	left, right := x.left.window(atColumn, n, grid.W/cellWidth)
	rows, columns := channels[top:bottom], channels[left:right]

	for i, label := range x.snap.labels(b.Canvas, rows, labelWidth) {
		b.Text(0, i+1, label, x.labelStyle(rows[i], top+i == atRow))
	}
	for i, label := range x.snap.labels(b.Canvas, columns, cellWidth-1) {
		b.Sub(labelWidth+1+i*cellWidth, 0, cellWidth, 1).Centre(0, span(x.labelStyle(columns[i], left+i == atColumn), label))
	}
	cells := x.findingsAt(rows, columns)
	for y, row := range rows {
		for i, column := range columns {
			cell := grid.Sub(i*cellWidth, y, cellWidth, 1)
			if cellWidth > minCellWidth {
				cell = cell.Sub(0, 0, cellWidth-1, 1)
			}
			x.drawCell(cell, pair{row, column}, cells[y*len(columns)+i])
		}
	}

	legend := groupLegend(x.chosen)
	if len(rows) < n || len(columns) < n {
		legend = append(legend, []canvas.Span{span(muted, fmt.Sprintf("rows %d-%d, columns %d-%d of %d", top+1, bottom, left+1, right, n))})
	}
	if hidden := len(x.filter.matching) - n; x.filter.text == "" && hidden > 0 {
		legend = append(legend, []canvas.Span{span(muted, fmt.Sprintf("+%d %s", hidden, either(x.snap.Screening == nil, "constant", "with no finding")))})
	}
	leads := "row leads"
	if x.snap.Timebase.Seconds == 0 {
		leads += ", in ticks"
	}
	legend = append(legend, entry(plain, "→", leads), entry(plain, "←", "follows"))
	if slices.ContainsFunc(cells, func(f *finding.Finding) bool { return f != nil && tree.Explained(f) }) {
		legend = append(legend, entry(plain, "*", "explained"))
	}
	b.legend(append(legend,
		entry(plain, "?", "unconfirmed"),
		[]canvas.Span{
			span(muted, "r "), span(inverseStrong, "-1"), span(inverseFair, " "), span(inverseWeak, " "),
			span(directWeak, " "), span(directFair, " "), span(directStrong, "+1"),
		},
	)...)
	b.onClick(grid.Sub(0, 0, len(columns)*cellWidth, len(rows)), func(at image.Point) {
		if p := (pair{rows[at.Y], columns[at.X/cellWidth]}); p.first != p.second {
			x.chosen.pin(p)
		}
	})
}

func (x *matrix) labelStyle(channel int, chosen bool) canvas.Style {
	switch {
	case chosen:
		return heading
	case x.snap.Channels[channel].Silent || x.snap.Channels[channel].Stuck:
		return muted
	}
	return plain
}

// findingsAt returns the finding of each cell in view, row by row, or nil.
func (x *matrix) findingsAt(rows, columns []int) []*finding.Finding {
	// These hold a channel's place plus one, so that 0 is out of view.
	rowOf, columnOf := make([]int, len(x.snap.Channels)), make([]int, len(x.snap.Channels))
	for i, channel := range rows {
		rowOf[channel] = i + 1
	}
	for i, channel := range columns {
		columnOf[channel] = i + 1
	}
	cells := make([]*finding.Finding, len(rows)*len(columns))
	for _, i := range slices.Concat(x.filter.ranked, x.filter.hidden) {
		f := &x.snap.Pairs[i]
		for _, p := range [2]pair{pairOf(f), pairOf(f).swapped()} {
			if row, column := rowOf[p.first], columnOf[p.second]; row > 0 && column > 0 {
				cells[(row-1)*len(columns)+column-1] = f
			}
		}
	}
	return cells
}

func (x *matrix) drawCell(cell canvas.Canvas, p pair, f *finding.Finding) {
	switch {
	case p.first == p.second || !x.filter.passes(p):
	case f == nil || f.Verdict == finding.None:
		cell.Centre(0, span(muted, "·"))
	case x.filter.hideExplained && tree.Explained(f): // a dot would say that there is no lag
		cell.Centre(0, span(muted, "*"))
	default:
		lag := arrow(f, p.first) + chart.Brief(math.Abs(f.Stated()), x.snap.Timebase.Seconds, max(cell.W-3, minCellWidth-2))
		width := cell.Width(lag)
		cell.Text(min((cell.W-width)/2, cell.W-width-1), 0, lag+doubt(f), plain)
		cell.Restyle(findingStyle(f))
	}
	if x.chosen.exists && p == x.chosen.cell {
		cell.Restyle(selected)
	}
}
