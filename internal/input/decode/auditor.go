package decode

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/audit"
	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

const (
	// auditSeconds is the least time between audits, so that a fast pipe pays only for one at its end.
	auditSeconds = 5
	// watchedStreams bounds the live streams of a run whose audits go on, as each keeps a sample.
	watchedStreams = 64
)

// keptRows is how many of a surveyed file's first rows are kept for later audits.
const keptRows = 32

// auditor audits a layout as it was found, against more lines each time.
type auditor struct {
	found detect.Finding
	in    detect.Evidence
	told  audit.Told
	// surveyed says that the survey's lines belong to the sample. It holds them in far less memory.
	surveyed bool
	rest     runs    // of the lines that have come since
	last     float64 // the host's time at the last audit
}

// audit adds to a detected layout's doubts what it leaves unexplained. The audit
// goes on with the lines that no survey has seen.
func (d *chooser) audit(found *detect.Finding, in *detect.Evidence) {
	o := &d.options
	if d.auditor = nil; found.Given || o.trying || found.Layout.Flow {
		return
	}
	a := &auditor{found: *found, in: *in, last: d.state.Arrival}
	a.found.Reader = rules.Compile(found.Layout)
	a.found.Plan.Clock = found.Plan.Clock
	doubts := a.doubts(o, in.Later, in.Sight == detect.Whole)
	found.Layout.Doubts, found.Warnings = slices.Concat(found.Layout.Doubts, doubts), slices.Concat(found.Warnings, doubts)
	if !in.Ended && (o.FromStart || o.Budget == nil || len(o.Budget.decoders) <= watchedStreams) {
		d.auditor, a.surveyed = a, in.Later != nil
	}
	if a.surveyed { // a run may have hundreds of files, of which few grow
		a.in.Lines, a.in.Later = slices.Clone(in.Lines[:min(len(in.Lines), found.Start+keptRows)]), nil
	}
}

// watcher returns the auditor, if the lines now being read are new to it.
func (d *chooser) watcher() *auditor {
	if a := d.auditor; a != nil && (d.live() || d.options.FromStart && !d.options.Survey.Done) {
		return a
	}
	return nil
}

// watch samples a line, and audits again when their number has doubled and some time has passed.
func (d *chooser) watch(l scan.Line) {
	if a := d.watcher(); a != nil {
		before := a.rest.halvings
		l.Text = scan.Clip(l.Text, scan.LongLine)
		if a.rest.add(l); a.rest.halvings > before && !(l.Arrival-a.last < auditSeconds) && d.live() {
			a.last = l.Arrival
			d.auditAgain(false)
		}
	}
}

// watchPlain is watch for the rows that a worker has read, most of which need not be found.
func (d *chooser) watchPlain(text []byte, first, rows int64) {
	a := d.watcher()
	for at := int64(0); a != nil && at < rows; at++ {
		gap := a.rest.gap()
		if gap >= rows-at {
			a.rest.seen += rows - at
			return
		}
		for a.rest.seen, at = a.rest.seen+gap, at+gap; gap > 0; gap-- {
			text = text[bytes.IndexByte(text, '\n')+1:]
		}
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		d.watch(scan.Line{Text: bytes.TrimSuffix(line, []byte("\r")), Number: first + at, Arrival: d.state.Arrival})
	}
}

func (d *chooser) auditAgain(ended bool) {
	if a := d.watcher(); a != nil {
		var later []scan.Line
		if a.surveyed {
			later = d.options.Survey.lines(a.in.Lines[len(a.in.Lines)-1].Number)
		}
		d.state.Ledger.warn(a.doubts(&d.options, append(later, slices.Concat(a.rest.windows...)...), ended && a.rest.halvings == 0)...)
	}
}

// holding estimates the bytes of the sample from its latest line.
func (a *auditor) holding() int {
	if a == nil {
		return 0
	}
	n, line := len(a.rest.windows), a.in.Lines[len(a.in.Lines)-1]
	if n > 0 {
		line = a.rest.windows[n-1][0]
	}
	return (len(a.in.Lines) + n*windowLines) * len(line.Text)
}
