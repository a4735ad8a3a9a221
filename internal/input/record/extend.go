package record

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
)

// Mark is a place in a recording, as a checkpoint stores it.
type Mark struct {
	ID   string
	Size int64
	// Stopped says that entries were lost between this place and the checkpoint.
	Stopped bool
}

// Mark writes what is pending, and returns the place after it.
func (w *Writer) Mark() Mark {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flush()
	return Mark{ID: w.id, Size: w.size, Stopped: w.err != nil}
}

// ErrNotMarked says that a file is not the recording that a mark was made in.
var ErrNotMarked = errors.New("not the marked recording")

// Extend opens a recording to add to it. It gives visit a Lost entry if the
// recording falls short of the checkpoint, and then those that a crash left after the mark.
func Extend(path string, mark Mark, visit func(Entry)) (_ *Writer, err error) {
	// Reading a pipe or a device would take what is meant for another program.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || mark.ID == "" {
		return nil, ErrNotMarked
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	if r, err := NewReader(file); err != nil || r.id != mark.ID {
		return nil, ErrNotMarked
	} else if mark.Size, err = readPast(file, mark, r.Sources, visit); err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	w := newWriter(file, mark.ID, mark.Size)
	go w.flushRegularly()
	return w, nil
}

// readPast visits the entries from a mark on, removes a torn block after them,
// which nothing can read, and returns the file's size.
func readPast(file *os.File, mark Mark, described []Source, visit func(Entry)) (int64, error) {
	offset := mark.Size
	size, err := file.Seek(0, io.SeekEnd)
	if mark.Stopped || size < offset {
		visit(Entry{Kind: Lost})
	}
	if err != nil {
		return 0, err
	} else if size < offset {
		// Padding puts the next entries at the mark, where a run after another crash will look.
		return offset, file.Truncate(offset)
	}
	r := &Reader{Sources: described, in: bufio.NewReader(io.NewSectionReader(file, offset, size-offset))}
	for e, more := r.Next(); more; e, more = r.Next() {
		if e.Kind != Lost {
			visit(e)
		}
	}
	return offset + r.whole, file.Truncate(offset + r.whole)
}
