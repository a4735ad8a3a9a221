package decode

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
)

const (
	sampleBytes = 2 << 20 // held before the format is chosen, however few the lines
	// sampleSeconds is how long a live stream is held.
	sampleSeconds = 1.0
	// maxUnread is how far a file is searched for its first numbers.
	maxUnread = 50_000
)

var errUnread = fmt.Errorf("no numbers in a known format in the first %d lines; give --input-format, or remove what stands above the data", maxUnread)

type heldLine struct {
	Line   scan.Line
	Reason string // why the layout in force rejected it
}

func (h heldLine) reason() string {
	if text := h.Line.Text; h.Reason == "" && scan.IsObject(text) && scan.ValueEnd(text) == 0 {
		return "JSON that is cut short"
	} else if h.Reason == "" && syntax.IsSentence(text) {
		return "NMEA with no readings, as before a fix"
	}
	return cmp.Or(h.Reason, "no numbers in a known format")
}

func (d *rowMaker) reading() bool { return d.state.reader != nil && !d.state.Expecting }

// startsTable reports whether a line is the header of a different table.
func (d *chooser) startsTable(l scan.Line) bool {
	t, held := d.state.reader.Table, d.state.Held
	if t == nil || !t.Prefixed && scan.IsDigit(l.Text[0]) {
		return false
	}
	d.cells, _ = t.Split(d.cells[:0], l.Text)
	return detect.Heads(d.state.reader, l, d.cells, l.Break || len(held) >= 3 || len(held) > 0 && held[0].Line.Break) // as when a board starts again
}

// route reads a record, or holds it.
func (d *chooser) route(l scan.Line) {
	s := &d.state
	if scan.IsFiller(l.Text) {
		if s.Ledger.use(l); d.reading() {
			s.Ledger.Seams.Add(l.Number)
		}
		return
	}
	reason := ""
	if d.reading() && d.startsTable(l) {
		d.auditAgain(false)
		s.Expecting, s.Trial, d.auditor = true, nil, nil
	} else if d.reading() {
		d.watch(l)
		s.Rows.begin()
		if reason = d.read(l); len(s.Rows.values) == 0 {
			s.Ledger.Seams.Add(l.Number)
		}
		if reason == "" {
			d.skipHeld(len(s.Held))
			d.review(l)
			return
		} else if reason == totalsRow && len(s.Held) == 0 { // however many, they begin no other table
			s.Ledger.reject(l, reason)
			return
		}
	}
	s.Held, s.HeldBytes = append(s.Held, heldLine{l.Clone(), reason}), s.HeldBytes+len(l.Text)
	n := len(s.Held)
	switch {
	case n >= detect.SampleLines && n&(n-1) == 0 || s.HeldBytes > sampleBytes && n >= 2*s.Tried && n >= detect.ChangeLines || s.HeldBytes > scan.MaxDocument:
		d.decide(detect.Head)
	case l.Arrival-s.Held[max(0, min(s.Tried, n)-1)].Line.Arrival >= sampleSeconds:
		d.decide(detect.Glimpse)
	}
	if n = len(s.Held); n >= detect.MaxHeld || s.HeldBytes > 4*sampleBytes && n >= detect.ChangeLines || s.HeldBytes > scan.MaxDocument {
		d.skipHeld(n - n/8)
		s.Baffled = true
	}
}

// read gives a line to the layout in force, and returns why it does not fit.
func (d *rowMaker) read(l scan.Line) (reason string) {
	s := &d.state
	s.Rows.Break = s.Rows.Break || l.Break
	d.unnamed = 0
	if d.takeNote(l.Text) {
		reason = ""
	} else if s.reader.Table != nil {
		reason = d.readRow(l)
	} else {
		reason = d.readRecords(l)
	}
	if reason == "" {
		s.Ledger.use(l)
		s.Ledger.Unnamed += d.unnamed
	}
	return reason
}

// skipHeld gives up on the first n lines held.
func (d *chooser) skipHeld(n int) {
	s := &d.state
	if n == 0 {
		return
	}
	for _, h := range s.Held[:n] {
		s.Rows.Break = s.Rows.Break || h.Line.Break && !d.reading()
		s.HeldBytes -= len(h.Line.Text)
		s.Ledger.reject(h.Line, h.reason())
	}
	s.Held, s.Baffled, s.Tried = slices.Delete(s.Held, 0, n), false, 0
}

func (d *chooser) settle() {
	if len(d.state.Held) != d.state.Tried {
		d.decide(detect.Glimpse)
	}
	d.closeRow()
}

// decide looks for a layout in the lines held, and reads them with it.
func (d *chooser) decide(view detect.Sight) {
	s := &d.state
	if len(s.Held) == 0 || d.err != nil {
		return
	}
	if view == detect.Glimpse && d.live() && len(s.Held) > detect.SampleLines { // old noise only hides what is new
		d.skipHeld(len(s.Held) - detect.SampleLines/4)
	}
	lines := make([]scan.Line, len(s.Held))
	for i, h := range s.Held {
		lines[i] = h.Line
	}
	in := detect.Evidence{Options: d.options.hints(), Lines: lines, Sight: view, Ended: view == detect.Whole, Least: 3, Begun: s.reader != nil, Midstream: d.reading()}
	switch {
	case d.reading():
		in.Least = detect.ChangeLines
	case view == detect.Whole, d.options.Topic != "", s.Expecting && !d.live():
		in.Least = 1
	}
	if last := lines[len(lines)-1]; s.reader == nil && d.options.Survey.Done && math.IsNaN(last.Arrival) {
		// A followed file of a few lines has no more to show than a device has.
		if in.Later = d.options.Survey.lines(last.Number); view != detect.Glimpse {
			in.Sight = detect.Whole
		} else if len(lines) >= 2*detect.ChangeLines {
			in.Sight = detect.Head
		}
	}
	found, err := in.Choose()
	if suspect := d.suspect; suspect != nil && view != detect.Glimpse {
		d.suspect = nil
		defer func() {
			if s.reader == nil || s.Ledger.Skipped > s.Ledger.Used {
				d.err = suspect
			}
		}()
	}
	if d.err = err; found == nil {
		s.Baffled, s.Tried = true, len(lines)
		return
	}
	var beyond []scan.Line
	if end := found.Extent(lines); end < len(lines) {
		first := detect.Evidence{Options: d.options.hints(), Lines: lines[:end], Sight: in.Sight, Ended: true, Least: 1, Begun: in.Begun, Midstream: in.Midstream}
		if own, _ := first.Choose(); own != nil {
			found, in, lines, beyond = own, first, lines[:end], lines[end:]
		}
	}
	d.audit(found, &in)
	held := s.Held
	s.Held, s.HeldBytes, s.Baffled, s.Tried = nil, 0, false, 0
	start := found.Start
	fresh := d.adopt(found, lines[min(start, len(lines)-1)])
	for i, l := range lines[:start] {
		s.Rows.Break = s.Rows.Break || l.Break
		// A title belongs to its table, but not what came between two tables.
		between := held[i].Reason != "" && !found.Table.IsHeading(l.Text) && l.Number != found.Header
		meant := d.takeNote(l.Text) || (found.Given || found.Plan.Clock.Step > 0 && found.Layout.Header == nil) && start-i <= found.Layout.Skip
		if !meant && (found.Table.Header == nil || between || found.LosesData(l)) {
			s.Ledger.reject(l, "comes before the table")
		} else {
			s.Ledger.use(l)
		}
	}
	s.Trial = nil
	beyond = slices.Concat(d.readSample(lines[start:], view), beyond)
	if fresh && !found.Given && view == detect.Glimpse && len(lines) < detect.SampleLines {
		s.Trial = lines
	}
	for _, l := range beyond {
		d.route(l)
	}
	if beyond != nil && view != detect.Head {
		d.decide(view)
	}
}

// readSample reads the lines in which a layout was found. If it fits only the first few, as
// when a heading has shown it, the others are returned to show their own.
func (d *chooser) readSample(lines []scan.Line, view detect.Sight) (unread []scan.Line) {
	var misfits []heldLine
	giveUp := func() {
		for _, h := range misfits {
			d.state.Ledger.reject(h.Line, h.Reason)
		}
		misfits = nil
	}
	for _, l := range lines {
		if reason := d.read(l); reason != "" {
			misfits = append(misfits, heldLine{l, reason})
		} else {
			giveUp()
		}
	}
	if n := len(misfits); view != detect.Glimpse && n < len(lines) && n*2 > max(len(lines), detect.SampleLines/2) {
		return lines[len(lines)-n:]
	}
	giveUp()
	return nil
}

// adopt puts a layout in force, or else the known one that it repeats.
func (d *chooser) adopt(found *detect.Finding, first scan.Line) (fresh bool) {
	s := &d.state
	d.closeRow()
	s.Expecting = false
	for _, known := range []*rules.Reader{s.reader, s.earlier} {
		if known != nil && known.Table != nil && found.Table != nil && known.Table.Covers(found.Table) && (known.Given || !found.Given) {
			s.reader = known
			return false
		}
	}
	if old := s.reader; old != nil {
		if s.Opening = cmp.Or(s.Opening, old.Layout); old.Format != found.Format || found.Table != nil {
			s.Ledger.warn(fmt.Sprintf("the format or the columns change at line %d", first.Number))
		}
		if old.Table != nil && old.Table.Header != nil {
			s.earlier = old
		}
	}
	d.install(found, first)
	return true
}

func (d *rowMaker) install(found *detect.Finding, first scan.Line) {
	d.state.reader = found.Reader
	d.state.Ledger.warn(found.Warnings...)
	if t := found.Table; t != nil {
		if !t.Noted {
			t.Block = first.Block
		}
		d.bind(len(found.Admit) > 0)
	}
	d.admit(found)
}

// review judges a layout again as more lines arrive, if it was chosen from few.
func (d *chooser) review(l scan.Line) {
	s := &d.state
	if s.Trial == nil {
		return
	}
	s.Trial = append(s.Trial, l.Clone())
	n := len(s.Trial)
	if n != 8 && n != 24 && n != 64 && n < detect.SampleLines {
		return
	}
	in := detect.Evidence{Options: d.options.hints(), Lines: s.Trial, Sight: detect.Glimpse, Least: 3}
	if n >= detect.SampleLines || len(l.Text) > sampleBytes/detect.SampleLines {
		s.Trial = nil
	}
	found, _ := in.Detect() // what was readable stays so, whatever the doubt
	if found == nil {
		return
	} else if n >= 64 { // fewer show a habit only by chance
		d.audit(found, &in)
	}
	switch old := s.reader; {
	case !found.Like(old):
		d.closeRow()
		d.install(found, l)
	case found.Table != nil:
		old.Refine(found.Reader)
		fallthrough
	default:
		s.Ledger.warn(found.Warnings...)
	}
}
