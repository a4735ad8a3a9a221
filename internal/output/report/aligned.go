package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/sample"
)

// AlignedExport writes a row a tick and a column a channel: what BRAID sees.
//
// A channel can appear at any time, after the header is due. So rows wait in a
// temporary file until the end; or, when streaming, a new header is written.
type AlignedExport struct {
	out      io.Writer
	spool    *os.File // nil when streaming
	stretch  []stretch
	grid     *align.Grid
	base     sample.Timebase
	arrivals align.WallClock
	channels []sample.Channel
	tick     int64
	text     []byte
	err      error
}

// stretch is a run of rows with the same number of columns.
type stretch struct {
	columns int
	rows    int64
}

// NewAlignedExport returns an export to out, which must be closed.
func NewAlignedExport(out io.Writer, streaming bool) (*AlignedExport, error) {
	e := &AlignedExport{out: out}
	if !streaming {
		var err error
		if e.spool, err = os.CreateTemp("", "lagtop-export-*"); err != nil {
			return nil, fmt.Errorf("%w; set TMPDIR to a folder with room, or use --raw", err)
		}
		// Where an open file can be removed, not even a kill leaves it behind.
		os.Remove(e.spool.Name())
	}
	return e, nil
}

// Add aligns a batch.
func (e *AlignedExport) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if e.grid == nil {
		e.base, e.grid = base, align.NewGrid(base, e)
	}
	e.channels = channels
	if e.base.Dated() {
		e.arrivals.Add(b)
	}
	e.grid.Add(b, channels)
	return e.err
}

// Restart drops the rows so far. An export that streams cannot.
func (e *AlignedExport) Restart() {
	*e = AlignedExport{out: e.out, spool: e.spool}
	if _, e.err = e.spool.Seek(0, io.SeekStart); e.err == nil {
		e.err = e.spool.Truncate(0)
	}
}

// Skip leaves out the rows of a long gap.
func (e *AlignedExport) Skip(n int64) { e.tick += n }

// Append writes a block of ticks.
func (e *AlignedExport) Append(columns [][]float64) {
	if len(columns) == 0 || e.err != nil {
		return
	}
	e.text = e.text[:0]
	if n := len(e.stretch); n == 0 || e.stretch[n-1].columns != len(columns) {
		e.stretch = append(e.stretch, stretch{columns: len(columns)})
		if e.spool == nil {
			e.text = append(e.text, e.header(len(columns))...)
		}
	}
	for i := range columns[0] {
		if at := e.base.ShownAt(e.tick); e.base.Dated() {
			e.text = sample.Calendar.AppendTime(e.text, e.arrivals.At(at))
		} else {
			e.text = e.base.Clock.AppendTime(e.text, at)
		}
		for _, column := range columns {
			e.text = appendValue(append(e.text, ','), column[i])
		}
		e.text = append(e.text, '\n')
		e.tick++
	}
	e.stretch[len(e.stretch)-1].rows += int64(len(columns[0]))
	if e.spool == nil {
		_, e.err = e.out.Write(e.text)
	} else {
		_, e.err = e.spool.Write(e.text)
	}
}

func (e *AlignedExport) header(columns int) string {
	header := "time"
	if e.base.Clock == sample.NoClock && !e.base.Dated() {
		header = "sample"
	}
	for _, c := range e.channels[:columns] {
		header += "," + cell(c.Name)
	}
	return header + "\n"
}

// Close writes all that is still held.
func (e *AlignedExport) Close() error {
	if e.grid != nil {
		e.grid.Flush()
	}
	if e.spool == nil {
		return e.err
	}
	defer os.Remove(e.spool.Name())
	if e.err == nil && len(e.stretch) > 0 {
		e.err = e.unspool()
	}
	return errors.Join(e.err, e.spool.Close())
}

// unspool pads the rows from before each channel appeared.
func (e *AlignedExport) unspool() error {
	if _, err := e.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	in, out := bufio.NewReaderSize(e.spool, 1<<20), bufio.NewWriter(e.out)
	last := len(e.stretch) - 1
	columns := e.stretch[last].columns
	// A buffered writer keeps its first failure for Flush to report.
	_, _ = out.WriteString(e.header(columns))
	for _, s := range e.stretch[:last] {
		padding := append(bytes.Repeat([]byte{','}, columns-s.columns), '\n')
		for range s.rows {
			row, err := in.ReadBytes('\n')
			if err != nil {
				return err
			}
			_, _ = out.Write(append(row[:len(row)-1], padding...))
		}
	}
	if _, err := in.WriteTo(out); err != nil {
		return err
	}
	return out.Flush()
}
