package unpack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const workbookPart = "xl/workbook.xml"

func openWorkbook(j *job, file *io.SectionReader, archive *zip.Reader) (*table, error) {
	if err := checkWorkbookSize(archive); err != nil {
		return nil, err
	} else if err := checkParts(archive); err != nil {
		return nil, damagedWorkbook(err)
	}
	// With equal limits the library makes no temporary files, and so needs no closing.
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, file.Size()), excelize.Options{UnzipSizeLimit: maxLoaded, UnzipXMLSizeLimit: maxLoaded})
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	epoch, err := epochOf(book)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	names := book.GetSheetList()
	choice := parts{kind: "sheet", names: names, rows: func(i int) (int, error) { return rowsOfSheet(book, names[i]) }}
	chosen, err := choice.choose(j.Sheet, j.warn)
	if err != nil {
		return nil, err
	}
	s := &sheet{epoch: epoch}
	if s.outline, err = outlineOf(archive, book.WorkBook.Sheets.Sheet[chosen].ID, kindsOfStyles(book)); err != nil {
		return nil, damagedWorkbook(err)
	} else if s.shared && memberAt(archive, "xl/sharedStrings.xml") == nil {
		return nil, damagedWorkbook(errors.New("its strings are missing"))
	} else if s.rows, err = book.Rows(names[chosen]); err != nil {
		return nil, damagedWorkbook(err)
	}
	if s.uncomputed > 0 {
		j.warn(fmt.Sprintf("formulas that were saved without their values are missing (%d, the first in %s); open the workbook in a spreadsheet program and save it again", s.uncomputed, s.firstUncomputed))
	}
	return &table{more: s.more}, nil
}

func damagedWorkbook(err error) error {
	return refuse("the workbook is damaged (%v); fetch a sound copy, or let a spreadsheet program repair it", err)
}

// checkWorkbookSize can trust the archive's index, as a member that outgrows its entry is an error.
func checkWorkbookSize(archive *zip.Reader) error {
	var total uint64
	for _, m := range archive.File {
		name, size := strings.ToLower(pathOf(m)), min(m.UncompressedSize64, maxLoaded+1)
		if total += size; total > maxLoaded {
			return refuse("the workbook unpacks to more than %d MiB, which is the limit; save the sheet as CSV", maxLoaded>>20)
		} else if size > maxParsed && !strings.HasPrefix(name, "xl/worksheets/") {
			return refuse("the workbook's part %q unpacks to more than %d MiB, which is the limit; save the sheet as CSV", m.Name, maxParsed>>20)
		} else if err := checkRatio(size, m.CompressedSize64); err != nil {
			return err
		}
	}
	return nil
}

// checkParts verifies the checksums, which the library does not.
func checkParts(archive *zip.Reader) error {
	for _, m := range archive.File {
		if !strings.HasPrefix(pathOf(m), "xl/") || path.Ext(m.Name) != ".xml" {
			continue
		}
		r, err := openMember(m)
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", m.Name, err)
		}
	}
	return nil
}

func rowsOfSheet(book *excelize.File, name string) (int, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return 0, damagedWorkbook(err)
	}
	count := 0
	for count < tableRows && rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return 0, damagedWorkbook(err)
		} else if slices.ContainsFunc(cells, hasDigit) {
			count++
		}
	}
	return count, nil
}
