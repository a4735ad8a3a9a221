package tui

import (
	"slices"

	"github.com/lagtop/lagtop/internal/term/canvas"
)

// column is one column of a table.
type column struct {
	title string
	// width is the least it needs, and most what it can use if there is room.
	width, most int
	right       bool
	// need is the order in which columns claim space, from 0.
	need int
	// draw fills the cell of one row.
	draw func(cell canvas.Canvas, row int)
}

// textColumn is as wide as the widest of its cells, one a row, and at least
// width. Giving a width stops columns shifting as figures change.
func textColumn(c canvas.Canvas, title string, need, width int, right bool, cells []canvas.Span) column {
	for _, cell := range cells {
		width = max(width, c.Width(cell.Text))
	}
	return column{title: title, width: width, right: right, need: need, draw: func(cell canvas.Canvas, row int) {
		if right {
			cell.Right(0, cells[row])
		} else {
			cell.Line(0, 0, cells[row])
		}
	}}
}

// cellsOf words each item of a table's rows.
func cellsOf[T any](items []T, word func(T) canvas.Span) []canvas.Span {
	cells := make([]canvas.Span, len(items))
	for i, item := range items {
		cells[i] = word(item)
	}
	return cells
}

// nameColumn holds the names of channels, one a row.
func (s *shown) nameColumn(c canvas.Canvas, title string, channels []int) column {
	most := s.nameWidth(c, channels)
	var labels []string
	return column{title: title, width: min(most, max(8, c.W/5)), most: most, draw: func(cell canvas.Canvas, row int) {
		if labels == nil {
			labels = s.labels(cell, channels, cell.W)
		}
		style := plain
		if c := &s.Channels[channels[row]]; c.Silent || c.Stuck {
			style = muted
		}
		cell.Text(0, 0, labels[row], style)
	}}
}

// drawTable draws a heading and rows, with as many of the columns as fit. The
// chosen row, if any, is highlighted. lipgloss/table cannot do this: it squeezes
// columns where these give way, and holds text where these may hold a gauge.
func drawTable(c canvas.Canvas, columns []column, rows, chosen int) {
	columns, gap := fitColumns(c, columns)
	x := 0
	for _, col := range columns {
		if title := c.Sub(x, 0, col.width, 1); col.right {
			title.Right(0, span(muted, col.title))
		} else {
			title.Text(0, 0, col.title, muted)
		}
		for row := range min(rows, c.H-1) {
			col.draw(c.Sub(x, row+1, col.width, 1), row)
		}
		x += col.width + gap
	}
	if chosen >= 0 && chosen < rows {
		c.Row(chosen + 1).Restyle(selected)
	}
}

// fitColumns drops the least needed columns, then shares out what is spare.
func fitColumns(c canvas.Canvas, columns []column) (kept []column, gap int) {
	spare := c.W + 1
	for i := range columns {
		columns[i].width = max(columns[i].width, c.Width(columns[i].title))
		spare -= columns[i].width + 1
	}
	for spare < 0 {
		least := slices.MaxFunc(columns, func(a, b column) int { return a.need - b.need }).need
		if least == 0 {
			break
		}
		i := slices.IndexFunc(columns, func(col column) bool { return col.need == least })
		spare += columns[i].width + 1
		columns = slices.Delete(columns, i, i+1)
	}
	grow := func(wanted func(column) bool) {
		for grown := true; grown; {
			grown = false
			for i, col := range columns {
				if spare > 0 && col.width < col.most && wanted(col) {
					columns[i].width++
					spare, grown = spare-1, true
				}
			}
		}
	}
	grow(func(col column) bool { return col.need == 0 })
	if gap = 1; spare >= len(columns)-1 {
		gap, spare = 2, spare-len(columns)+1
	}
	grow(func(column) bool { return true })
	return columns, gap
}

// scroll is the first item shown of a list.
type scroll int

// window moves no further than it must to show the chosen item, if there is
// one, and returns the items in view.
func (s *scroll) window(chosen, total, room int) (from, to int) {
	from, room = int(*s), max(room, 0)
	if chosen >= 0 {
		from = clamp(from, chosen-room+1, chosen)
	}
	from = clamp(from, 0, total-room)
	*s = scroll(from)
	return from, min(total, from+room)
}
