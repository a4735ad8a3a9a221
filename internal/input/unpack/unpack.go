// Package unpack turns a container into a stream of text. Compressed files and
// archives give the bytes that they hold; workbooks, Parquet and WAV give CSV.
// The same container always gives the same text, so an offset in the text can
// be saved and resumed from.
package unpack

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// Options choose within a container that holds several tables.
type Options struct {
	Sheet  string // of a workbook, by name or number
	Member string // of a zip archive, by path, base name or number
	Memo   *Memo  // nil to keep nothing
}

// Unpack returns the text of the container that stream begins, or nil, with
// nothing consumed, if it begins none. file has the same bytes, and is nil for a
// pipe. The work starts at the first Read, and needs no closing.
//
// An error that is io.ErrUnexpectedEOF says that the container is cut short,
// and leaves the text before it sound. What else is left out goes to warn.
//
// Plain gzip is left to the caller, which can follow it as it grows.
func (o Options) Unpack(stream *bufio.Reader, file *io.SectionReader, warn func(string)) io.Reader {
	f := recognise(stream)
	if f == nil || f.name == gzipName {
		return nil
	}
	j := &job{Options: o, warn: warn}
	packed := content{stream: bufio.NewReader(tally{stream, &j.packed})}
	if file != nil {
		packed.file = io.NewSectionReader(tallyAt{file, &j.packed}, 0, file.Size())
	}
	return &bounded{from: j.text(f, packed), packed: &j.packed}
}

// job is the unpacking of one container, and of those within it.
type job struct {
	Options
	warn   func(string)
	depth  int
	packed int64 // bytes taken from the outermost
}

// content is a container's bytes. file is nil where one cannot seek.
type content struct {
	stream *bufio.Reader
	file   *io.SectionReader
}

// seekable holds the content in memory, unless it is a file.
func (c content) seekable() (*io.SectionReader, error) {
	if c.file != nil {
		return c.file, nil
	}
	return hold(c.stream)
}

// within unpacks what a compressed file or an archive holds, if that is a
// container too.
func (j *job) within(r io.Reader) (io.Reader, error) {
	stream := bufio.NewReader(r)
	if _, err := stream.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	f := recognise(stream)
	if f == nil {
		return stream, nil
	}
	if j.depth++; j.depth >= maxDepth {
		return nil, refuse("containers are nested more than %d deep; unpack the outer ones first", maxDepth)
	}
	return j.text(f, content{stream: stream}), nil
}

func (j *job) text(f *format, c content) io.Reader {
	return &guarded{name: f.name, open: func() (io.Reader, error) { return f.open(j, c) }}
}

// guarded opens a container when it is first read, and words its faults.
type guarded struct {
	name string
	open func() (io.Reader, error)
	text io.Reader
	err  error
}

func (g *guarded) Read(p []byte) (n int, err error) {
	if g.err != nil {
		return 0, g.err
	}
	defer func() {
		// The libraries trust some of the lengths and indexes in a file.
		if cause := recover(); cause != nil {
			n, err = 0, fmt.Errorf("%v", cause)
		}
		g.err = g.explain(err)
		err = g.err
	}()
	if g.text == nil {
		if g.text, err = g.open(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, refuse("the %s data is cut short, and nothing can be read from it; fetch a whole copy", g.name)
		} else if err != nil {
			return 0, err
		}
	}
	return g.text.Read(p)
}

func (g *guarded) explain(err error) error {
	switch {
	case err == nil, err == io.EOF, errors.As(err, new(refusal)), errors.As(err, new(cut)): //nolint:errorlint // a wrapped EOF is a fault
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return cut{g.name}
	}
	return refuse("the %s data is damaged (%v); fetch a sound copy", g.name, err)
}

// refusal is an error that is already in words for the user.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

type cut struct{ name string }

func (c cut) Error() string {
	return fmt.Sprintf("the %s data is cut short; all that is whole before the cut was read", c.name)
}

func (cut) Unwrap() error { return io.ErrUnexpectedEOF }
