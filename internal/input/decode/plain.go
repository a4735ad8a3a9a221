package decode

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/sample"
)

// minShare is the fewest bytes worth a goroutine.
const minShare = 64 << 10

// worker reads the ordinary rows of a table straight from a chunk. It changes
// no state, and stops at any line that needs more thought, so that several can
// run at once. What it reads, it reads as readRow would.
type worker struct {
	table   *rules.Table
	plan    *rules.Plan
	zone    *time.Location
	arrival float64
	cells   [][]byte
	// runs counts, from each column on, the channels in a row with one style.
	runs []int

	batch sample.Batch // when running in parallel
	share []byte
	used  int
}

// plain reports whether the next line could be read by a worker.
func (d *Decoder) plain() bool {
	s := &d.state
	if !d.reading() || s.reader.Table == nil || s.reader.Table.Prefixed || s.reader.Table.Signs || s.reader.Table.Flow || s.reader.Table.Grouped > 0 || len(s.reader.Plan.Senders) > 0 {
		return false
	}
	return s.Ledger.Used > detect.SampleLines && s.Lines.Idle() && s.Joiner.Idle() && len(s.Held) == 0 && s.Trial == nil && !s.Break && !s.Rows.Break &&
		s.reader.Table.Block == s.Captions.Block && s.reader.Plan.Units == nil && s.reader.Plan.Traces == nil && s.reader.Plan.Clock.Stateless() && d.err == nil
}

func (d *Decoder) worker(i int) *worker {
	for len(d.workers) <= i {
		d.workers = append(d.workers, new(worker))
	}
	w, l := d.workers[i], d.state.reader
	w.table, w.plan, w.zone, w.arrival = l.Table, &l.Plan, d.options.Zone, d.state.Arrival
	if len(w.cells) < l.Table.Width {
		w.cells, w.runs = make([][]byte, l.Table.Width), make([]int, l.Table.Width)
	}
	run := 0
	for i, channel := range slices.Backward(l.Table.Channels) {
		mark := l.Plan.Styles[i].Mark()
		switch {
		case channel < 0 || mark == l.Table.Delimiter:
			run = 0
		case run > 0 && mark == l.Plan.Styles[i+1].Mark():
			run++
		default:
			run = 1
		}
		w.runs[i] = run
	}
	return w
}

// feedPlain reads ordinary rows from the start of data, and returns the rest.
func (d *Decoder) feedPlain(data []byte) []byte {
	if !d.plain() {
		return data
	}
	first := len(d.dst.Rows)
	used := d.worker(0).read(d.dst, data)
	d.account(first, data[:used])
	return data[used:]
}

// feedParallel shares a large chunk among the cores, and returns what is left.
func (d *Decoder) feedParallel(data []byte) []byte {
	shares := min(runtime.GOMAXPROCS(0), len(data)/minShare)
	if shares < 2 || !d.reading() || d.state.reader.Table == nil {
		return data
	}
	// The chunk's first line is usually the end of one from the last.
	first := bytes.IndexByte(data, '\n') + 1
	d.feedText(data[:first])
	if data = data[first:]; first == 0 || !d.plain() {
		return data
	}
	reader, channels, block := d.state.reader, len(d.state.Names.Channels), d.state.Captions.Block
	var group sync.WaitGroup
	for i := range shares {
		w := d.worker(i + 1)
		end := bytes.LastIndexByte(data[:len(data)/(shares-i)], '\n') + 1
		w.share, data = data[:end], data[end:]
		if w.batch.Reset(); i > 0 {
			group.Go(func() { w.used = w.read(&w.batch, w.share) })
		}
	}
	// The first share goes straight into the batch, up to its first odd line.
	rest := d.feedPlain(d.workers[1].share)
	group.Wait()
	d.feedText(rest)
	for _, w := range d.workers[2 : shares+1] {
		if rest = w.share; d.plain() && d.state.reader == reader && len(d.state.Names.Channels) == channels && d.state.Captions.Block == block {
			first := len(d.dst.Rows)
			d.dst.AppendRows(&w.batch, 0, len(w.batch.Rows))
			d.account(first, rest[:w.used])
			rest = rest[w.used:]
		}
		d.feedText(rest)
	}
	return data
}

// account records the rows from first on, which a worker read from text.
func (d *Decoder) account(first int, text []byte) {
	s, rows := &d.state, d.dst.Rows[first:]
	d.watchPlain(text, s.Lines.Count+1, int64(len(rows)))
	s.Lines.Count += int64(len(rows))
	s.Ledger.Used += int64(len(rows))
	if c := &s.reader.Plan.Clock; c.Step > 0 {
		for i := range rows {
			rows[i].Time, rows[i].Clock = c.Count(), c.Kind
		}
	}
	start := len(text)
	for n := 0; n < keptLines && start > 0; n++ {
		start = bytes.LastIndexByte(text[:start-1], '\n') + 1
	}
	for l := range bytes.Lines(text[start:]) {
		s.Recent.add(bytes.TrimRight(l, "\r\n"))
	}
}

// read appends rows from the start of data, and returns how many bytes they took.
func (w *worker) read(dst *sample.Batch, data []byte) (used int) {
	clock := &w.plan.Clock
	for bare := true; used < len(data); {
		if bare { // until a try yields nothing, lest every row be read twice
			size := w.readNumbers(dst, data[used:])
			if bare, used = size > 0, used+size; used == len(data) {
				break
			}
		}
		mark := len(dst.Values)
		size := w.readCells(dst, data[used:])
		row := sample.Row{Time: math.NaN(), Arrival: w.arrival}
		ok := size > 0 && size <= scan.MaxLine
		if ok && len(clock.Parts) > 0 {
			row.Time, ok = clock.Read(w.cells, w.zone)
			row.Clock, ok = clock.Kind, ok && !math.IsNaN(row.Time) && clock.KnowsDate(w.cells)
		}
		if !ok {
			dst.Channels, dst.Values = dst.Channels[:mark], dst.Values[:mark]
			break
		}
		dst.EndRow(row)
		used += size
	}
	return used
}

// readCells appends the values of one line and returns its length with its line
// end, or 0 if it is not ordinary.
func (w *worker) readCells(dst *sample.Batch, data []byte) int {
	t := w.table
	delimiter, roles, styles := t.Delimiter, w.plan.Roles[:len(t.Channels)], w.plan.Styles[:len(t.Channels)]
	channels, values := dst.Channels, slices.Grow(dst.Values, len(t.Channels))
	at, numbers := 0, 0
	// Brackets, comments, totals and headers all show in the first character.
	if c := data[0]; !scan.IsDigit(c) && c != '-' && c != '+' && c != ' ' && c != '"' && c != delimiter {
		return 0
	}
	for i := 0; i < len(t.Channels); i++ {
		if i > 0 {
			if at >= len(data) || data[at] != delimiter {
				if i < t.Least || at >= len(data) || data[at] != '\n' && data[at] != '\r' {
					return 0
				}
			} else {
				at++
			}
		}
		for at < len(data) && data[at] == ' ' {
			at++
		}
		// Spaces that end a line part no cells, so this row is short.
		if delimiter == ' ' && i < t.Least && (at == len(data) || data[at] == '\n' || data[at] == '\r') {
			return 0
		}
		next := len(values)
		if n, size := number.ScanRun(values[next:next+w.runs[i]], data[at:], delimiter, styles[i].Mark()); n > 0 {
			channels, values = append(channels, t.Channels[i:i+n]...), values[:next+n]
			i, at, numbers = i+n-1, at+size, numbers+n
			continue
		}
		cell, size := plainCell(data[at:], delimiter)
		if w.cells[i], at = cell, at+size; size < 0 {
			return 0
		}
		if roles[i] > rules.DormantRole {
			if i == 0 && roles[i] != rules.ClockRole && len(cell) > 0 && !scan.IsDigit(cell[0]) {
				return 0
			}
			continue
		}
		read := number.Read(cell, styles[i])
		switch {
		case read.Kind > number.Plain, i == 0 && read.Kind != number.Plain && read.Kind != number.Blank:
			return 0
		case t.Channels[i] >= 0 && read.Kind != number.Text:
			channels, values = append(channels, t.Channels[i]), append(values, read.Value)
		case t.Channels[i] >= 0 || read.Kind == number.Plain:
			return 0
		}
		if read.Kind == number.Plain {
			numbers++
		}
	}
	for at < len(data) && (data[at] == delimiter || data[at] == ' ') {
		at++
	}
	if at+1 < len(data) && data[at] == '\r' {
		at++
	}
	if at >= len(data) || data[at] != '\n' || numbers == 0 {
		return 0
	}
	dst.Channels, dst.Values = channels, values
	return at + 1
}

// plainCell returns a cell of printable ASCII, perhaps in simple quotes, and its
// length in data, or -1 for any other.
func plainCell(data []byte, delimiter byte) (cell []byte, size int) {
	if len(data) > 0 && data[0] == '"' {
		for i := 1; i < len(data) && data[i]-' ' < 0x5f; i++ {
			if data[i] == '"' {
				return scan.Trim(data[1:i]), i + 1
			}
		}
		return nil, -1
	}
	for i, c := range data {
		if c-'-' <= ':'-'-' || c-'(' < '{'-'(' && c != ';' && c != delimiter {
			continue
		}
		if c == delimiter || c == '\n' || c == '\r' {
			return scan.Trim(data[:i]), i
		}
		if c != ' ' {
			break
		}
	}
	return nil, -1
}
