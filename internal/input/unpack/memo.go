package unpack

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"sync/atomic"
)

// Memo passes a workbook's text from one reading of it to the next, as from a
// survey to the run, because parsing it is nearly all of the cost.
type Memo struct{ last atomic.Pointer[sheetText] }

type sheetText struct {
	index    uint64 // a hash of the archive's checksums
	text     []byte
	warnings []string
}

// workbook gives the text that the memo has of an archive and forgets it, or else
// opens the workbook, and keeps its text if that is read to the end.
func (j *job) workbook(file *io.SectionReader, archive *zip.Reader) (io.Reader, error) {
	if j.Memo == nil {
		return openWorkbook(j, file, archive)
	}
	sum := fnv.New64a()
	for _, m := range archive.File {
		fmt.Fprintln(sum, m.Name, m.CRC32, m.UncompressedSize64, j.Sheet)
	}
	if kept := j.Memo.last.Swap(nil); kept != nil && kept.index == sum.Sum64() {
		for _, warning := range kept.warnings {
			j.warn(warning)
		}
		j.packed += file.Size() // as if it had been read
		return bytes.NewReader(kept.text), nil
	}
	fresh, noting := &sheetText{index: sum.Sum64()}, *j
	noting.warn = func(warning string) {
		fresh.warnings = append(fresh.warnings, warning)
		j.warn(warning)
	}
	rows, err := openWorkbook(&noting, file, archive)
	if err != nil {
		return nil, err
	}
	return &table{more: func(dst []byte) ([]byte, error) {
		dst, err := rows.more(dst)
		if fresh.text = append(fresh.text, dst...); errors.Is(err, io.EOF) {
			j.Memo.last.Store(fresh)
		}
		return dst, err
	}}, nil
}
