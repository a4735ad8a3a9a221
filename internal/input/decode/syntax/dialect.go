package syntax

import (
	"bytes"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// Dialect is how the lines of a table part into cells.
type Dialect struct {
	Delimiter byte
	Prefixed  bool // lines carry a log's prefixes
	Signs     bool // spaces part a sign from its digits
	Grouped   int  // if set, a row with more cells has commas within its numbers
}

// Split appends the cells of a line, without their padding and quotes.
func (d Dialect) Split(cells [][]byte, text []byte) ([][]byte, Lead) {
	var p Lead
	if d.Prefixed {
		p, text = CutPrefixes(text)
	}
	text = d.unwrap(text)
	if d.Signs {
		return attachSigns(SplitSpaces(cells, text)), p
	} else if d.Delimiter == ' ' {
		return SplitSpaces(cells, text), p
	}
	for more := true; more && len(cells) <= scan.MaxChannels; {
		var cell []byte
		cell, text, more = cutCell(text, d.Delimiter)
		cells = append(cells, cell)
	}
	if d.Grouped > 0 && len(cells) > d.Grouped {
		cells = Regroup(cells, d.Grouped)
	}
	return cells, p
}

// unwrap removes the brackets round a tuple or a list, the bars round a row
// of Markdown, and a checksum.
func (d Dialect) unwrap(text []byte) []byte {
	inner := scan.Trim(text)
	if len(inner) < 3 {
		return text
	}
	if end := len(inner) - 1; d.Delimiter != ';' && inner[end] == ';' { // a terminator
		text, inner = inner[:end], inner[:end]
	}
	if inner[0] == '$' { // a sentence, such as a balloon's
		if body, sum, ok := bytes.Cut(inner, []byte("*")); ok && (len(sum) == 2 || len(sum) == 4) && len(bytes.Trim(sum, "0123456789ABCDEFabcdef")) == 0 {
			return body
		}
	}
	closer := bytes.IndexByte([]byte("([{<|"), inner[0])
	if closer < 0 {
		return text
	}
	inner = bytes.TrimRight(inner, ",;")
	if end := len(inner) - 1; end > 0 && inner[end] == ")]}>|"[closer] && (inner[0] == '|' || bytes.IndexByte(inner, inner[end]) == end) {
		return inner[1:end]
	}
	return text
}

func cutCell(text []byte, delimiter byte) (cell, rest []byte, more bool) {
	start := 0
	for start < len(text) && scan.IsSpace(text[start]) && text[start] != delimiter {
		start++
	}
	if scan.HasPrefix(text[start:], `="`) { // a spreadsheet's way to keep text as it is
		start++
	}
	if inner, after, ok := cutQuoted(text[start:]); ok {
		for len(after) > 0 && after[0] == ' ' {
			after = after[1:]
		}
		if len(after) == 0 {
			return inner, nil, false
		}
		if after[0] == delimiter {
			return inner, after[1:], true
		}
	}
	if end := bytes.IndexByte(text, delimiter); end >= 0 {
		return scan.Trim(text[:end]), text[end+1:], true
	}
	return scan.Trim(text), nil, false
}

func cutQuoted(text []byte) (inner, rest []byte, ok bool) {
	if len(text) < 2 || text[0] != '"' && text[0] != '\'' || len(Unguard(text)) < len(text) {
		return nil, nil, false
	}
	quote, doubled := text[0], false
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != quote:
		case i+1 < len(text) && text[i+1] == quote:
			i, doubled = i+1, true
		case doubled:
			return scan.Trim(bytes.ReplaceAll(text[1:i], []byte{quote, quote}, []byte{quote})), text[i+1:], true
		default:
			return scan.Trim(text[1:i]), text[i+1:], true
		}
	}
	return nil, nil, false
}

func SplitSpaces(cells [][]byte, text []byte) [][]byte {
	for text = scan.Trim(text); len(text) > 0 && len(cells) <= scan.MaxChannels; {
		cell, rest, ok := cutQuoted(text)
		if !ok || len(rest) > 0 && !scan.IsSpace(rest[0]) {
			cell, rest = scan.CutWord(text)
			if at := bytes.IndexByte(cell, '|'); at >= 0 { // dstat's groups of columns
				if cell, rest = cell[:at], text[at+1:]; at == 0 {
					text = scan.TrimLeft(rest)
					continue
				}
			}
			if at := touching(cell); at > 0 {
				cell, rest = cell[:at], text[at:]
			} else if next, after := scan.CutWord(rest); (string(next) == "AM" || string(next) == "PM") && bytes.IndexByte(cell, ':') > 0 {
				cell, rest = scan.Trim(text[:len(text)-len(after)]), after
			}
		}
		cells, text = append(cells, cell), scan.TrimLeft(rest)
	}
	return cells
}

// touching finds where a minus has filled the space before a field of Fortran's, such as 8.330E-01, or returns 0.
func touching(cell []byte) int {
	if len(cell) < 2 || len(cell) > scan.MaxName || bytes.IndexByte(cell, 'E') < 0 {
		return 0
	}
	_, n := number.Scan(cell, '.')
	if _, next := number.Scan(cell[n:], '.'); next > 0 && cell[n] == '-' && IsFraction(cell[:n]) && IsFraction(cell[n:n+next]) {
		return n
	}
	return 0
}

// FilledWidth is the number of cells up to the last that is not empty.
func FilledWidth(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

// Explain returns how many bytes of a row are numbers and times, with their
// delimiters, or 0 if it has no value.
func Explain(cells [][]byte) int {
	size, numbers, states, texts := 0, 0, 0, 0
	for _, cell := range cells {
		switch kind := number.Read(cell, number.Either).Kind; {
		case kind.IsNumber():
			numbers++
		case kind == number.State:
			states++
		case kind == number.Blank:
			continue
		case kind == number.Text && !IsStamp(cell):
			texts++
			continue
		}
		size += len(bytes.TrimSuffix(cell, []byte(","))) + 1 // that comma is another dialect's delimiter
	}
	if numbers == 0 && (states == 0 || texts > 1 || texts > 0 && size < 12) {
		return 0
	}
	return size
}
