// Package state keeps a monitor's state in a file that is always whole.
// The format is described in docs/format-state.md.
package state

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/lagtop/lagtop/internal/paths"
	v1 "github.com/lagtop/lagtop/internal/state/v1"
)

const (
	magic           = "\x89LAGSTA\n"
	version         = 2
	settingsSection = "settings"
	lockSuffix      = ".lock"
	draftSuffix     = ".tmp"
)

// Sections holds the saved bytes of each stage, by name.
type Sections map[string][]byte

// Draft is Sections to be saved. Each is in pieces, so that a large one need not be copied to be joined.
type Draft map[string][][]byte

// File is a checkpoint file, locked against other processes.
type File struct {
	path    string
	version uint32 // of what it held when opened
	lock    *flock.Flock
}

// Files lists what keeping state in path may make or remove.
func Files(path string) []string {
	path = paths.Resolve(path)
	return []string{path, path + lockSuffix, path + draftSuffix}
}

// Open locks the file and returns what it holds, or nil if it does not exist
// yet. A file that cannot be resumed from is an error and is left as it is.
func Open(path string) (*File, Sections, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("cannot keep state in %s, which is not an ordinary file", path)
	}
	target := paths.Resolve(path) // A link must share its target's lock, and outlast a save.
	f := &File{path: target, lock: flock.New(target + lockSuffix)}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, nil, fmt.Errorf("cannot keep state in %s: %w", path, err)
	} else if !locked {
		return nil, nil, fmt.Errorf("%s is in use by another lagtop; give --state another file", path)
	}
	sections, err := f.load()
	if err != nil {
		f.Close()
		return nil, nil, f.Unusable(err)
	}
	return f, sections, nil
}

// Unusable words the reason why the file cannot be resumed from.
func (f *File) Unusable(cause error) error {
	return fmt.Errorf("cannot resume from %s: %w. The file is kept as it is; to start afresh, move it away or give --state another file", f.path, cause)
}

func (f *File) load() (Sections, error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var sections Sections
	sections, f.version, err = parse(data)
	return sections, err
}

// Check names a setting in which the file's sections differ from this run.
func (f *File) Check(sections Sections, settings Settings) error {
	var saved Settings
	if f.version == 1 {
		saved = v1.Settings(sections[settingsSection], settings)
	} else if err := gob.NewDecoder(bytes.NewReader(sections[settingsSection])).Decode(&saved); err != nil {
		return err
	}
	return saved.compare(settings)
}

func parse(data []byte) (Sections, uint32, error) {
	damaged := errors.New("it is damaged: its checksum does not match")
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, 0, errors.New("it is not a lagtop checkpoint")
	} else if len(data) < len(magic)+8 {
		return nil, 0, damaged
	}
	v := binary.LittleEndian.Uint32(data[len(magic):])
	if v < 1 || v > version {
		return nil, 0, fmt.Errorf("it has format version %d, from a newer lagtop; this one reads up to version %d", v, version)
	}
	end := len(data) - 4
	if crc32.Checksum(data[:end], crc32.MakeTable(crc32.Castagnoli)) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, 0, damaged
	}
	var fields [][]byte
	for rest := data[len(magic)+4 : end]; len(rest) > 0; {
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n) {
			return nil, 0, damaged
		}
		fields, rest = append(fields, rest[n:n+int(size)]), rest[n+int(size):]
	}
	sections := Sections{}
	for i := 0; i+1 < len(fields); i += 2 {
		sections[string(fields[i])] = fields[i+1]
	}
	return sections, v, nil
}

// Save replaces the file in one step. On failure the old one stands.
func (f *File) Save(sections Draft, settings Settings) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(settings); err != nil {
		return err
	}
	sections = maps.Clone(sections)
	sections[settingsSection] = [][]byte{encoded.Bytes()}
	// The lock makes a fixed name safe, and a fixed name leaves no litter after kills.
	draft := f.path + draftSuffix
	err := f.writeDraft(draft, sections)
	if err == nil {
		err = os.Rename(draft, f.path)
	}
	if err != nil {
		os.Remove(draft)
		return fmt.Errorf("cannot save the state to %s: %w", f.path, err)
	}
	if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
		_ = folder.Sync() // Not every system can sync a folder.
		folder.Close()
	}
	return nil
}

func (f *File) writeDraft(path string, sections Draft) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	pieces := [][]byte{binary.LittleEndian.AppendUint32([]byte(magic), version)}
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		head := append(binary.AppendUvarint(nil, uint64(len(name))), name...)
		size := 0
		for _, piece := range sections[name] {
			size += len(piece)
		}
		pieces = append(append(pieces, binary.AppendUvarint(head, uint64(size))), sections[name]...)
	}
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, piece := range pieces {
		if _, err := io.MultiWriter(file, sum).Write(piece); err != nil {
			file.Close()
			return err
		}
	}
	_, err = file.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
	return errors.Join(err, file.Sync(), file.Close())
}

// Close releases the lock.
func (f *File) Close() error { return f.lock.Close() }
