// Package decode turns the bytes of one stream into samples.
//
// Bytes become lines and records (package scan). The first are held (hold.go) until
// they show their layout (package detect), or fit the one that the user gave. What a
// detected layout leaves unexplained is told (rehearse.go, package audit). The layout, made into rules (package rules), then reads every line: as a table's row
// (table.go, and plain.go for speed) or as named values (readrecord.go, package
// syntax). Lines that stop fitting are held in turn, and may show a new layout.
package decode

import (
	"math"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
)

// Decoder reads one stream. Its output does not depend on how the stream is
// cut into chunks.
type Decoder struct {
	chooser
	onLine   func(scan.Line) // where records go
	workers  []*worker
	charged  int // to the budget
	enrolled bool
}

// chooser holds records until they show a layout, and puts that in force.
type chooser struct {
	rowMaker
	err     error
	suspect error // the error, if most of the first lines cannot be read
	auditor *auditor
}

// rowMaker reads records with the layout in force, and gathers their samples into rows.
type rowMaker struct {
	options Options
	missing missing
	state   state
	dst     *sample.Batch   // for the length of a call
	onTrace func(scan.Line) // told of each row that a trace makes
	scratch
}

// scratch is what reading one line needs. It is dropped after a long one, which
// it would keep in memory.
type scratch struct {
	longest  int
	stripped []byte
	parser   syntax.Parser
	cells    [][]byte
	reads    []number.Cell
	name     []byte
	unnamed  int64 // values of this line whose name was not admitted
	taken    bool  // this line gave a sample
	prose    bool  // and is free text
	slots    []slot
}

// state is all that a checkpoint holds.
type state struct {
	Encoding scan.Transcoder
	Lines    scan.Splitter
	Joiner   scan.Joiner
	Arrival  float64 // of the last chunk
	Break    bool    // the next line follows a loss

	// reader reads the lines, and earlier is the last that had a header, to which
	// the stream may return. A checkpoint has them as Reading and Earlier.
	reader, earlier  *rules.Reader
	Reading, Earlier *layout.Reading
	Opening          *layout.Layout // the first, once there is another
	// Held is the lines that no layout has read yet. While Expecting, all are
	// held; otherwise only a run that the reader rejects.
	Held      []heldLine
	HeldBytes int
	Expecting bool
	Baffled   bool // detection has failed on the lines held
	Tried     int  // how many were held then
	// Trial is the lines that a layout chosen from too few has been given.
	Trial []scan.Line

	Captions captions
	Syntax   syntax.State
	Names    names
	Rows     rows
	Ledger   ledger
	Counted  bool // false in a state from before Ledger.Used
	Recent   recentLines
}

// New returns a decoder for options that are valid.
func New(o Options) *Decoder {
	d := new(Decoder)
	d.options, d.missing = o, o.Missing
	d.state.Arrival, d.state.Counted = math.NaN(), true
	d.onLine = d.caption
	return d
}

// Channels returns the channels so far, indexed as in the batches. The list
// only grows, and the caller must not change it.
func (d *Decoder) Channels() []sample.Channel { return d.state.Names.Channels }

// Feed appends the rows that data completes. Arrival is the host's Unix time,
// or NaN for bytes that were already on disk. An error ends the stream; a bad
// line is only counted.
func (d *Decoder) Feed(dst *sample.Batch, data []byte, arrival float64) error {
	return d.run(dst, func() {
		d.state.Arrival = arrival
		d.feed(data, false)
	})
}

// EndLine marks the end of a datagram or a message, which ends a line.
func (d *Decoder) EndLine(dst *sample.Batch) error {
	return d.run(dst, func() {
		d.endLine()
		if d.options.Topic != "" {
			d.state.Joiner.Flush(d.onLine)
			d.settle()
		}
	})
}

// Settle releases what is held, if that is enough to tell its format. It is for
// a quiet spell. A half line stays held.
func (d *Decoder) Settle(dst *sample.Batch) error {
	return d.run(dst, func() {
		if pending := d.state.Encoding.Pending; scan.LineEnd(pending) >= 0 {
			d.feed(nil, true)
		}
		d.state.Joiner.FlushQuoted(d.onLine)
		d.settle()
	})
}

// Finish marks the end of input. A last line needs no line end; to discard one
// that may be torn, call Break first.
func (d *Decoder) Finish(dst *sample.Batch) error { return d.run(dst, d.finish) }

// Restart marks the start of a new file, which may have a new header.
func (d *Decoder) Restart(dst *sample.Batch) error {
	return d.run(dst, func() {
		d.finish()
		d.state.Encoding, d.state.Lines.AfterCR = scan.Transcoder{}, false
		d.state.Expecting = true
	})
}

// Break marks a loss of bytes. The half line before it is void.
func (d *Decoder) Break() {
	s := &d.state
	const reason = "cut short by a break in the input"
	if s.Encoding.Kind == scan.Undecided {
		s.Lines.Partial = append(s.Lines.Partial, s.Encoding.Pending...)
	}
	s.Joiner.Flush(func(l scan.Line) { s.Ledger.skip(l, reason) })
	if text := s.Lines.Take(); len(text) > 0 || len(s.Encoding.Pending) > 0 {
		s.Lines.Count++
		s.Ledger.skip(scan.Line{Text: text, Number: s.Lines.Count}, reason)
	}
	s.Encoding.Pending = nil
	// What a board prints at each boot must not add up to a channel.
	s.Lines.Fault, s.Break, s.Names.Candidates = "", true, nil
	d.options.Budget.charge(d)
}

// Cut says that the next bytes may begin in mid-line.
func (d *Decoder) Cut() { d.state.Lines.Fault = "may have lost its beginning" }

func (d *Decoder) run(dst *sample.Batch, step func()) error {
	if d.err != nil {
		return d.err
	}
	start := len(dst.Values)
	d.dst = dst
	step()
	d.blankDeclared(dst.Values[start:])
	if d.dst = nil; d.err != nil {
		d.state.giveUp("was not read, because of the error")
	}
	if d.longest >= scan.LongLine {
		d.scratch = scratch{}
		d.state.Encoding.Release()
	}
	d.options.Budget.charge(d)
	return d.err
}

func (d *Decoder) finish() {
	d.endLine()
	d.state.Joiner.Flush(d.onLine)
	d.decide(detect.Whole)
	d.skipHeld(len(d.state.Held))
	d.closeRow()
	d.auditAgain(true)
	d.state.Trial, d.auditor = nil, nil
}
