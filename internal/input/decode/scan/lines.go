// Package scan turns bytes into text, lines and records, and has the small tests
// of text that the later stages share.
package scan

import (
	"bytes"
	"fmt"
)

// Line is a cleaned line of input, or several that make one record.
type Line struct {
	Text    []byte
	Number  int64
	Arrival float64
	Break   bool // bytes were lost before it
	// More is how many lines it stands for besides one. It is -1 for a record
	// whose line is counted with another.
	More  int64
	Block string // the name that the captions above it give
}

func (l Line) Count() int64 { return 1 + l.More }

func (l Line) Clone() Line {
	l.Text = bytes.Clone(l.Text)
	return l
}

// Splitter cuts bytes into lines that end in LF, CRLF or CR.
type Splitter struct {
	Count   int64
	Partial []byte
	AfterCR bool
	// Fault is why the line in progress is void, or empty.
	Fault string
}

// Idle reports whether the next byte begins a line.
func (s *Splitter) Idle() bool { return len(s.Partial) == 0 && s.Fault == "" && !s.AfterCR }

// Next takes bytes up to and including one line end, and reports whether it
// found one. The line is valid until the following call.
func (s *Splitter) Next(data []byte) (text, rest []byte, ended bool) {
	if s.AfterCR {
		if s.AfterCR = false; data[0] == '\n' {
			return nil, data[1:], false
		}
	}
	end := LineEnd(data)
	if end < 0 {
		s.hold(data)
		return nil, nil, false
	}
	text, rest = data[:end], data[end+1:]
	if data[end] == '\r' {
		if s.AfterCR = len(rest) == 0; !s.AfterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
	}
	if len(s.Partial) > 0 || len(text) > MaxLine {
		s.hold(text)
		text = s.Take()
	}
	return text, rest, true
}

// LineEnd looks a block at a time, so that a file without LF costs no more
// than one with.
func LineEnd(data []byte) int {
	const block = 512
	for at := 0; at < len(data); at += block {
		part := data[at:min(at+block, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return at + cr
		}
		if lf >= 0 {
			return at + lf
		}
	}
	return -1
}

func (s *Splitter) hold(data []byte) {
	if s.Fault != "" {
		data = data[:min(len(data), max(0, KeptBytes-len(s.Partial)))]
	}
	if s.Partial = append(s.Partial, data...); len(s.Partial) <= MaxLine {
		return
	}
	if !opensJSON(bytes.TrimPrefix(s.Partial[:KeptBytes], []byte("\ufeff"))) {
		s.Void(fmt.Sprintf("longer than the limit of %d MiB", MaxLine>>20))
	} else if len(s.Partial) > MaxDocument {
		s.Void(DocumentTooLong)
	}
}

// Void keeps only enough of the line in progress to show, when it ends, why it is skipped.
func (s *Splitter) Void(reason string) {
	s.Partial, s.Fault = bytes.Clone(Clip(s.Partial, KeptBytes)), reason
}

// Take returns the line in progress and forgets it.
func (s *Splitter) Take() []byte {
	text := s.Partial
	if s.Partial = text[:0]; cap(text) > LongLine/4 {
		s.Partial = nil
	}
	return text
}

// LongLine is the length from which a line of JSON is read before it ends.
const LongLine = 64 << 10

// Limits on input, each well above real use.
const (
	MaxLine     = 1 << 20  // bytes in a line
	MaxDocument = 64 << 20 // bytes in a line or a value of JSON
	MaxDepth    = 32       // nesting of JSON
	MaxChannels = 8192     // channels, and columns, in one stream
	MaxName     = 256      // bytes in a channel's name
	KeptBytes   = 400      // of a line, to show it
)
