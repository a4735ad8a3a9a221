package decode

import (
	"bytes"
	"errors"
	"math"
	"math/bits"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

func (d *Decoder) feed(data []byte, flush bool) {
	t := &d.state.Encoding
	if len(t.Pending) > 0 {
		data, t.Pending = append(t.Pending, data...), nil
	}
	if t.Kind == scan.Undecided {
		if len(data) == 0 || len(data) < scan.HeadBytes && !flush {
			t.Pending = bytes.Clone(data)
			return
		}
		// Noise on a wire can begin like a byte-order mark, or like an archive.
		var head []byte
		if !d.live() || d.options.FromStart {
			head = data
		}
		t.Begin(head, d.options.Encoding)
		if d.err = refuseBinary(head); len(head) > 0 && t.Charset == "" && (!d.live() || len(head) >= sniffBytes) {
			d.suspect = suspectBinary(head)
		}
	}
	d.feedText(d.feedParallel(t.Convert(data)))
}

func (d *rowMaker) live() bool { return !math.IsNaN(d.state.Arrival) }

func (d *Decoder) feedText(data []byte) {
	for len(data) > 0 && d.err == nil {
		if data = d.feedPlain(data); len(data) == 0 {
			return
		}
		// A line is looked at when its length is a power of two, however it arrives.
		lines := &d.state.Lines
		stop := max(scan.LongLine, 1<<bits.Len(uint(len(lines.Partial))))
		piece := data[:min(len(data), stop-len(lines.Partial))]
		text, rest, ended := lines.Next(piece)
		if data = data[len(piece)-len(rest):]; ended {
			d.takeLine(text)
		} else if len(lines.Partial) == stop {
			d.takeElements()
		}
		if d.state.Lines.Fault == scan.DocumentTooLong && !d.live() {
			d.err = errors.New(scan.DocumentTooLong)
		}
	}
}

func (d *Decoder) takeLine(text []byte) {
	s := &d.state
	s.Lines.Count++
	d.take(scan.Line{Text: text, Number: s.Lines.Count})
	if s.reader == nil && s.Ledger.Used+s.Ledger.Skipped > maxUnread && !d.live() && d.err == nil {
		d.err = errUnread
	}
}

// takeElements reads the whole elements of a JSON array whose line goes on.
func (d *Decoder) takeElements() {
	s := &d.state
	text := s.Lines.Partial
	if end := s.Joiner.WholeElements(text); end > 0 {
		d.take(scan.Line{Text: text[:end], Number: s.Lines.Count + 1, More: -1})
		s.Lines.Partial = text[:copy(text, text[end:])]
	}
}

func (d *Decoder) take(l scan.Line) {
	s := &d.state
	size := len(l.Text)
	d.longest = max(d.longest, size+len(s.Joiner.Value.Text))
	l.Text, l.Arrival = d.clean(l.Text), s.Arrival
	s.Recent.add(l.Text)
	fault := s.Lines.Fault
	if s.Lines.Fault = ""; fault != "" && size > 0 {
		s.Ledger.skip(l, fault)
		return
	}
	if len(s.Joiner.Value.Text) > scan.MaxDocument && !d.live() {
		d.err = errors.New(scan.DocumentTooLong)
	}
	if !scan.IsFiller(l.Text) {
		l.Break, s.Break = s.Break, false
	}
	s.Rows.begin()
	s.Joiner.Add(l, d.onLine)
	s.Encoding.Confirm(len(s.Rows.values) > 0 && len(s.Held) == 0)
}

func (d *Decoder) endLine() {
	d.feed(nil, true)
	if len(d.state.Lines.Partial) > 0 && d.err == nil {
		d.takeLine(d.state.Lines.Take())
	}
}

// clean removes byte-order marks, NULs and colour codes from a line, and returns
// it as UTF-8, which is valid until the next call.
func (d *Decoder) clean(text []byte) []byte {
	if scan.IsOrdinary(text) {
		return text
	}
	out, all := d.stripped[:0], byte(0)
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == 0, b == 0x1a: // the latter ends a file from DOS
		case b == 0xef && bytes.HasPrefix(text[i:], []byte("\ufeff")):
			i += 2
		case b == 0x1b && i+1 < len(text) && text[i+1] == '[':
			for i += 2; i < len(text) && text[i] >= ' ' && text[i] < '@'; {
				i++
			}
		default:
			out, all = append(out, b), all|b
		}
	}
	t := &d.state.Encoding
	if d.stripped = out; t.Kind == scan.Wide || all < 0x80 && t.Charset == "" {
		return out
	}
	if t.Unrecorded {
		d.state.recoverCodePage(out)
	}
	return scan.Unbox(t.Decode(out))
}
