package decode

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/sample"
)

// readNumbers is read for as long as each row is one run of numbers and nothing else.
func (w *worker) readNumbers(dst *sample.Batch, data []byte) (used int) {
	t, width := w.table, len(w.table.Channels)
	if w.runs[0] != width || len(w.plan.Clock.Parts) > 0 {
		return 0
	}
	values, rows, mark := dst.Values, dst.Rows, w.plan.Styles[0].Mark()
	for used < len(data) && beginsNumber(data[used]) {
		values = slices.Grow(values, width)
		n, size := number.ScanRun(values[len(values):][:width], data[used:], t.Delimiter, mark)
		if used+size < len(data) && data[used+size] == '\r' {
			size++
		}
		if n < width || used+size == len(data) || data[used+size] != '\n' || size >= scan.MaxLine {
			break
		}
		values, used = values[:len(values)+width], used+size+1
		rows = append(rows, sample.Row{})
		row := &rows[len(rows)-1]
		row.Time, row.Arrival, row.End = math.NaN(), w.arrival, int32(len(values))
	}
	for first := len(dst.Channels); len(dst.Channels) < len(values); {
		dst.Channels = append(dst.Channels, t.Channels...)
		dst.Channels = append(dst.Channels, dst.Channels[first:][:min(len(dst.Channels)-first, len(values)-len(dst.Channels))]...)
	}
	dst.Values, dst.Rows = values, rows
	return used
}

// beginsNumber is true of the digits and the minus. It has no branch, as signs are as good as random.
func beginsNumber(c byte) bool { return uint64(0x3ff<<'0'|1<<'-')>>c&1 != 0 }
