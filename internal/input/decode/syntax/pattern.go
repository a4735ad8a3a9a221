package syntax

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// A pattern is a line with braces in place of its values: "{time:stamp} the level is {level} cm".
// Its spaces count for nothing, and "{{" is a brace. Empty braces take the word before them for a name.
const (
	PatternFormat = "pattern"
	StampMark     = ":stamp" // ends the name of a date or a time
	Rest          = "{...}"  // ends a pattern that anything may follow
	Unread        = "_"      // the name of a value that is passed over
)

// pattern reads a line that is like one of the layout's patterns.
func (p *Parser) pattern(line []byte) int {
	if !p.addPatterned(line) {
		return 0
	}
	p.Emit()
	return len(line)
}

// addPatterned adds the values that the first pattern to fit gives.
func (p *Parser) addPatterned(line []byte) (added bool) {
	mark := len(p.Fields)
	for _, pattern := range p.Known.Patterns {
		if p.match(pattern, line) {
			return len(p.Fields) > mark
		}
		p.Fields = p.Fields[:mark]
	}
	return false
}

func (p *Parser) match(pattern string, line []byte) bool {
	since := line // the last value
	for pattern = strings.TrimLeft(pattern, " \t"); pattern != ""; pattern = strings.TrimLeft(pattern, " \t") {
		if line = scan.TrimLeft(line); pattern == Rest {
			return true
		} else if len(line) == 0 {
			return false
		}
		if rest, escaped := strings.CutPrefix(pattern, "{{"); escaped || pattern[0] != '{' {
			if line[0] != pattern[0] {
				return false
			} else if line, pattern = line[1:], pattern[1:]; escaped {
				pattern = rest
			}
			continue
		}
		var name string
		name, pattern, _ = strings.Cut(pattern[1:], "}")
		name, timely := strings.CutSuffix(name, StampMark)
		size, unit := measureValue(line, timely, p.Known.DecimalComma)
		if size == 0 {
			return false
		} else if name == "" {
			p.add(p.unique(NameBefore(since[:len(since)-len(line)], len(p.Fields))), line[:size])
		} else if name != Unread {
			p.add(p.unique(p.Join([]byte(name))), line[:size+unit])
		}
		line = line[size:]
		since = line
	}
	return len(scan.Trim(line)) == 0
}

// measureValue returns the length of the stamp, the number or the word for none that
// begins text, and that of its unit.
func measureValue(text []byte, timely, comma bool) (size, unit int) {
	if timely {
		_, size = stamp.Scan(text)
		return size, 0
	} else if _, size = ScanValue(text, comma); size > 0 {
		if unit = UnitLength(text[size:]); slices.ContainsFunc(text[size:size+unit], scan.IsDigit) { // it has run into the next value
			unit = 0
		}
		return size, unit
	} else if size = tokenEnd(text); number.Read(text[:size], number.Point).Kind == number.Missing {
		return size, 0
	}
	return 0, 0
}

// ScanValue reads the number that begins text. With comma, that is its decimal mark where a digit follows.
func ScanValue(text []byte, comma bool) (float64, int) {
	value, size := number.Scan(text, '.')
	if comma && size > 0 && size+1 < len(text) && text[size] == ',' && scan.IsDigit(text[size+1]) {
		return number.Scan(text, ',')
	}
	return value, size
}

// NameBefore names a line's value by the word before it, or else by its place.
func NameBefore(text []byte, place int) []byte {
	if word := LastWord(text); word != nil {
		return word
	}
	return []byte(ColumnName(place))
}

// LastWord returns the last word in text that could name the number after it.
func LastWord(text []byte) []byte {
	if words := Words(text); len(words) > 0 && !bytes.HasPrefix(bytes.TrimLeft(text, ",; \t"), []byte("b'")) { // as Python prints bytes
		return words[len(words)-1]
	}
	return nil
}

// Words returns those of a text that could be names.
func Words(text []byte) [][]byte {
	words := bytes.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !scan.IsLetter(byte(r)) && !scan.IsDigit(byte(r)) && r != '_' })
	return slices.DeleteFunc(words, func(word []byte) bool {
		return scan.IsDigit(word[0]) || !bytes.ContainsFunc(word, func(r rune) bool { return !unicode.In(r, unicode.P, unicode.Sm) }) || vocab.Among(string(word), " is are was of at to and the now ")
	})
}
