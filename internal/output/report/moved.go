package report

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/input/spool"
	"github.com/lagtop/lagtop/internal/sample"
)

// MovedExport is an AlignedExport whose columns are each moved back in time, by
// amounts that are known only at the end. Till then the ticks wait on disk.
type MovedExport struct {
	table  *AlignedExport
	grid   *align.Grid
	file   *spool.File
	series []*spool.Series
	// runs are the ticks that were not skipped, and tick the next.
	runs [][2]int64
	tick int64
}

// NewMovedExport returns an export to out, which must be closed.
func NewMovedExport(out io.Writer) (*MovedExport, error) {
	file, err := spool.Create()
	return &MovedExport{table: &AlignedExport{out: out}, file: file}, err
}

// Restart drops the rows so far.
func (e *MovedExport) Restart() {
	*e = MovedExport{table: &AlignedExport{out: e.table.out}, file: e.file}
}

// Add aligns a batch.
func (e *MovedExport) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if e.grid == nil {
		e.table.base, e.grid = base, align.NewGrid(base, e)
	}
	if e.table.channels = channels; e.table.base.Dated() {
		e.table.arrivals.Add(b)
	}
	e.grid.Add(b, channels)
	return e.file.Err()
}

// Skip passes over a long gap.
func (e *MovedExport) Skip(n int64) { e.tick += n }

// Append keeps a block of ticks.
func (e *MovedExport) Append(columns [][]float64) {
	if len(columns) == 0 {
		return
	}
	for c, column := range columns {
		if c == len(e.series) {
			e.series = append(e.series, e.file.NewSeries())
		}
		for i, v := range column {
			if !math.IsNaN(v) {
				e.series[c].Add(spool.Point{Time: float64(e.tick + int64(i)), Value: v})
			}
		}
	}
	end := e.tick + int64(len(columns[0]))
	e.runs, e.tick = joined(e.runs, [2]int64{e.tick, end}), end
}

// joined adds a run that starts no earlier than the others.
func joined(runs [][2]int64, run [2]int64) [][2]int64 {
	if n := len(runs); n > 0 && run[0] <= runs[n-1][1] {
		runs[n-1][1] = max(runs[n-1][1], run[1])
		return runs
	}
	return append(runs, run)
}

// Write writes the table, with each channel earlier by so many ticks. It begins early
// enough to keep every value. A part of a tick is interpolated.
func (e *MovedExport) Write(earlier []float64) error {
	const block = 4096
	if e.grid == nil {
		return nil
	}
	e.grid.Flush()
	var moved, runs [][2]int64
	for _, by := range slices.Compact(slices.Sorted(slices.Values(earlier))) {
		for _, run := range e.runs {
			moved = append(moved, [2]int64{run[0] - int64(by), run[1] - int64(math.Ceil(by))})
		}
	}
	slices.SortFunc(moved, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	for _, run := range moved {
		runs = joined(runs, run)
	}
	columns, store := make([][]float64, len(e.series)), make([]float64, len(e.series)*(block+1))
	for _, run := range runs {
		for e.table.tick = run[0]; e.table.tick < run[1] && len(columns) > 0 && cmp.Or(e.table.err, e.file.Err()) == nil; {
			n := int(min(block, run[1]-e.table.tick))
			for c := range columns {
				columns[c] = readMoved(store[c*(block+1):][:n+1], e.series[c], e.table.tick, earlier[c])
			}
			e.table.Append(columns)
		}
	}
	return errors.Join(e.table.err, e.file.Err())
}

// readMoved fills all but the last of some cells, from a tick on.
func readMoved(cells []float64, series *spool.Series, tick int64, earlier float64) []float64 {
	whole := math.Floor(earlier)
	first, share := float64(tick)+whole, earlier-whole
	for i := range cells {
		cells[i] = math.NaN()
	}
	for p := range series.From(first) {
		if i := p.Time - first; i >= float64(len(cells)) {
			break
		} else if i >= 0 {
			cells[int(i)] = p.Value
		}
	}
	for i := 0; share > 0 && i < len(cells)-1; i++ {
		if cells[i] != cells[i+1] {
			cells[i] = cells[i]*(1-share) + cells[i+1]*share
		}
	}
	return cells[:len(cells)-1]
}

// Close removes what waited on disk.
func (e *MovedExport) Close() error { return e.file.Close() }
