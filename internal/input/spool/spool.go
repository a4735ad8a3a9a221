// Package spool keeps channels' samples in a temporary file, for work that goes
// over them more than once. Memory holds a chunk of each channel and an index.
package spool

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"sort"
)

const chunkPoints, pointBytes = 1024, 16

// Point is one sample.
type Point struct{ Time, Value float64 }

// File holds any number of series. It is not safe for concurrent use.
type File struct {
	file *os.File
	size int64
	err  error
}

// Create returns an empty file, which must be closed.
func Create() (*File, error) {
	file, err := os.CreateTemp("", "lagtop-spool-*")
	if err != nil {
		return nil, wordy(err)
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	os.Remove(file.Name())
	return &File{file: file}, nil
}

func wordy(err error) error { return fmt.Errorf("%w; set TMPDIR to a folder with room", err) }

// Err returns the first failure to write or read. Series end early after one.
func (f *File) Err() error {
	if f.err == nil {
		return nil
	}
	return wordy(f.err)
}

// Close removes the file.
func (f *File) Close() error {
	defer os.Remove(f.file.Name())
	return errors.Join(f.Err(), f.file.Close())
}

// Series is one channel's samples, in order of time.
type Series struct {
	file   *File
	chunks []chunk
	tail   []byte // not yet written
	buffer []byte
}

// chunk says where some samples are, and the time of the first.
type chunk struct {
	offset int64
	first  float64
}

// NewSeries adds an empty series.
func (f *File) NewSeries() *Series { return &Series{file: f} }

// Add appends a sample that is no earlier than the last.
func (s *Series) Add(p Point) {
	s.tail = binary.LittleEndian.AppendUint64(s.tail, math.Float64bits(p.Time))
	s.tail = binary.LittleEndian.AppendUint64(s.tail, math.Float64bits(p.Value))
	if f := s.file; len(s.tail) == chunkPoints*pointBytes {
		_, err := f.file.WriteAt(s.tail, f.size)
		s.chunks = append(s.chunks, chunk{f.size, pointAt(s.tail).Time})
		f.err, f.size, s.tail = cmp.Or(f.err, err), f.size+int64(len(s.tail)), s.tail[:0]
	}
}

func pointAt(data []byte) Point {
	return Point{math.Float64frombits(binary.LittleEndian.Uint64(data)), math.Float64frombits(binary.LittleEndian.Uint64(data[8:]))}
}

// From yields the samples from a time on, after the last one before it if there is one.
// One walk of a series must end before the next begins.
func (s *Series) From(time float64) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		first := max(0, sort.Search(len(s.chunks), func(i int) bool { return s.chunks[i].first >= time })-1)
		var before Point
		pending := false
		for i := first; i <= len(s.chunks); i++ {
			for data := s.read(i); len(data) > 0; data = data[pointBytes:] {
				p := pointAt(data)
				if p.Time < time {
					before, pending = p, true
				} else if pending && !yield(before) || !yield(p) {
					return
				} else {
					pending = false
				}
			}
		}
		if pending {
			yield(before)
		}
	}
}

func (s *Series) read(i int) []byte {
	if i == len(s.chunks) {
		return s.tail
	} else if s.buffer == nil {
		s.buffer = make([]byte, chunkPoints*pointBytes)
	}
	if _, err := s.file.file.ReadAt(s.buffer, s.chunks[i].offset); err != nil {
		s.file.err = cmp.Or(s.file.err, err)
		return nil
	}
	return s.buffer
}
