package unpack

import (
	"archive/zip"
	"bufio"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

func openZip(j *job, c content) (io.Reader, error) {
	file, err := c.seekable()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, file.Size())
	switch {
	case archive == nil:
		return nil, refuse("this zip archive or workbook has no sound index (%v), as when it is cut short or still being saved; fetch a whole copy, or mend it with `zip -FF`", err)
	case len(archive.File) > maxMembers:
		return nil, refuse("the archive has more than %d members, which is the limit; unpack it first", maxMembers)
	case memberAt(archive, "xl/workbook.bin") != nil:
		return nil, refuse("this is a binary Excel workbook (xlsb); %s", adviceOffice)
	case memberAt(archive, workbookPart) != nil:
		return j.workbook(file, archive)
	case memberAt(archive, "[Content_Types].xml") != nil, memberAt(archive, "mimetype") != nil:
		kind, _ := mimetype.DetectReader(io.NewSectionReader(file, 0, file.Size()))
		return nil, refuse("this is an office document (%s), not an xlsx workbook; %s", strings.TrimPrefix(kind.Extension(), "."), adviceOffice)
	}

	members := slices.DeleteFunc(archive.File, isClutter)
	choice := parts{kind: "member", rows: func(i int) (int, error) { return rowsOfMember(members[i]) }}
	for _, m := range members {
		choice.names = append(choice.names, pathOf(m))
	}
	chosen, err := choice.choose(j.Member, j.warn)
	if err != nil {
		return nil, err
	} else if err := checkRatio(members[chosen].UncompressedSize64, members[chosen].CompressedSize64); err != nil {
		return nil, err
	}
	member, err := openMember(members[chosen])
	if err != nil {
		return nil, err
	}
	return j.within(member)
}

const adviceOffice = "save its table as .xlsx or CSV, as `soffice --convert-to xlsx FILE` does"

// pathOf allows for archivers on Windows that write backslashes.
func pathOf(m *zip.File) string { return strings.ReplaceAll(m.Name, `\`, "/") }

func memberAt(archive *zip.Reader, name string) *zip.File {
	if i := slices.IndexFunc(archive.File, func(m *zip.File) bool { return strings.EqualFold(pathOf(m), name) }); i >= 0 {
		return archive.File[i]
	}
	return nil
}

// isClutter is true of folders, and of what desktops and office programs leave in them.
func isClutter(m *zip.File) bool {
	name := strings.ToLower(path.Base(pathOf(m)))
	return !m.Mode().IsRegular() || strings.HasSuffix(pathOf(m), "/") || strings.Contains("/"+pathOf(m), "/__MACOSX/") ||
		strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "thumbs.db" || name == "desktop.ini"
}

// openMember gives a reader that holds nothing but memory, and so needs no closing.
func openMember(m *zip.File) (io.Reader, error) {
	const encrypted = 1
	if m.Flags&encrypted != 0 {
		return nil, refuse("the member %q has a password; unpack it first", m.Name)
	}
	r, err := m.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, refuse("the member %q is packed by method %d, not deflate; unpack it first, as `7z x` does", m.Name, m.Method)
	}
	return r, err
}

// rowsOfMember counts the lines with digits at the start of a text. A container
// or what cannot be opened may be a table, and a picture or the like is none.
func rowsOfMember(m *zip.File) (int, error) {
	const sampled = 256 << 10
	r, err := openMember(m)
	if err != nil {
		return tableRows, nil //nolint:nilerr // it matters only if the member is chosen
	}
	stream := bufio.NewReader(io.LimitReader(r, sampled))
	if recognise(stream) != nil {
		return tableRows, nil
	}
	head, _ := stream.Peek(stream.Size())
	if kind := mimetype.Detect(head); strings.HasPrefix(kind.String(), "image/") || kind.Is("application/pdf") {
		return 0, nil
	}
	text, err := io.ReadAll(stream)
	if err != nil || len(text) == sampled {
		return tableRows, nil //nolint:nilerr // likewise
	}
	rows := 0
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' || r == '}' }) {
		if hasDigit(line) {
			rows++
		}
	}
	return rows, nil
}
