package ingest

import (
	"bytes"
	"errors"

	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/sources"
)

// tape is the recording being made, if there is one.
type tape struct{ writer *record.Writer }

// recognisedBy is how many bytes tell whether a source is repeating itself.
const recognisedBy = 4096

// tapedFile is the last file whose beginning a crash left after the mark.
type tapedFile struct {
	begun bool
	head  []byte
	size  int64
}

func (f *tapedFile) add(c *sources.Chunk) {
	if c.Restart {
		*f = tapedFile{begun: true}
	}
	if f.begun {
		f.head = append(f.head, c.Data[:min(len(c.Data), recognisedBy-len(f.head))]...)
		f.size += int64(len(c.Data))
	}
}

// repeatedBy returns how many bytes are recorded already of what a chunk begins.
func (f *tapedFile) repeatedBy(c *sources.Chunk) int64 {
	if c.Restart && bytes.HasPrefix(c.Data, f.head) {
		return f.size
	}
	return 0
}

// start goes on with the recording that a checkpoint marks, or else begins one.
func (t *tape) start(config *Config, all []*source, mark record.Mark) error {
	if err := t.extend(config.Record, all, mark); !errors.Is(err, record.ErrNotMarked) {
		return err
	}
	var described []record.Source
	for _, src := range all {
		d := src.Source
		for _, s := range src.streams[:len(src.byPeer)] {
			sender, err := s.sender()
			if err != nil {
				return err
			}
			d.Senders = append(d.Senders, sender)
		}
		described, src.taped = append(described, d), 0
	}
	var err error
	if t.writer, err = record.Create(config.Record, config.Overwrite, described); err == nil {
		t.markGaps(all, false)
	}
	return err
}

// extend leaves out what a source will give again because it came after the checkpoint.
func (t *tape) extend(path string, all []*source, mark record.Mark) (err error) {
	short := false
	t.writer, err = record.Extend(path, mark, func(e record.Entry) {
		// Any entry after a loss is from a run that has marked the gap already.
		if short = e.Kind == record.Lost; short {
			for _, src := range all {
				src.taped = 0
			}
		} else if e.Kind == record.Chunk && e.Source < len(all) {
			src, data := all[e.Source], e.Chunk.Data
			if src.taped == 0 {
				src.firstTaped = bytes.Clone(data[:min(len(data), recognisedBy)])
			}
			src.taped += int64(len(data))
			src.lastTaped.add(&e.Chunk)
		}
	})
	if err == nil {
		t.markGaps(all, short)
	}
	return err
}

// markGaps records where a source, or the recording itself, does not go on from where it was.
func (t *tape) markGaps(all []*source, short bool) {
	for _, src := range all {
		// A file that had given nothing by the checkpoint is read from its start.
		goesOn := src.position.Continues() || src.rereadable
		if (short || !goesOn) && src.bytes+src.taped > 0 {
			src.taped = 0
			t.writer.Write(&record.Entry{Kind: record.Chunk, Source: src.index, Chunk: sources.Chunk{Break: true, Cut: short}})
		}
	}
}

// keep records an entry, less any bytes that the recording has already.
func (t *tape) keep(e record.Entry, src *source) {
	if e.Kind == record.End && src.resumable {
		e.Kind, e.Chunk = record.Chunk, sources.Chunk{Closed: true, CaughtUp: true} // It may speak again after a restart.
	}
	if c := &e.Chunk; e.Kind == record.Chunk {
		if n := min(len(c.Data), len(src.firstTaped)); n > 0 {
			// Any file leads up to a place at its start or just past its header, so this may be another.
			if src.taped > 0 && !bytes.Equal(c.Data[:n], src.firstTaped[:n]) {
				c.Break, c.Restart = true, c.Restart || src.offset == 0
			}
			src.firstTaped = nil
		}
		if c.Restart {
			src.offset = 0
		}
		if src.offset += int64(len(c.Data)); c.Break && src.taped > 0 {
			// What led up to this chunk is gone, so counting bytes no longer finds the place.
			src.taped = src.lastTaped.repeatedBy(c)
			c.Break = src.taped == 0
		}
		if repeated := min(src.taped, int64(len(c.Data))); src.taped > 0 {
			c.Data, c.Restart, c.Cut = c.Data[repeated:], false, false
			if src.taped -= repeated; len(c.Data) == 0 {
				return
			}
		}
	}
	if t.writer != nil {
		t.writer.Write(&e)
	}
}

func (t *tape) mark() record.Mark {
	if t.writer == nil {
		return record.Mark{}
	}
	return t.writer.Mark()
}

func (t *tape) warnings() []string {
	if t.writer == nil || t.writer.Err() == nil {
		return nil
	}
	return []string{t.writer.Err().Error()}
}

func (t *tape) close() error {
	writer := t.writer
	if t.writer = nil; writer == nil {
		return nil
	}
	return writer.Close()
}
