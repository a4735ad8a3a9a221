package syntax

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
)

// cutValue takes a number with its unit, a stamp, or a word for a state or for
// no value. It returns nil if text begins with none of them.
func (p *Parser) cutValue(text []byte) (value, rest []byte) {
	if len(text) == 0 {
		return nil, nil
	}
	if open := bytes.IndexByte(text[:min(len(text), len("np.float64("))], '('); open > 0 && scan.HasPrefix(text, "np.") { // as NumPy prints a number
		text = text[open:]
	}
	if len(text) > 1 && (text[0] == '(' || text[0] == '[') {
		text = scan.TrimLeft(text[1:])
	}
	if len(text) == 0 {
		return nil, nil
	} else if scan.HasPrefix(text, "-  ") || scan.HasPrefix(text, "+ ") {
		// Scales pad a sign. With one space, a dash may stand for a value that is missing.
		if digits := scan.TrimLeft(text[1:]); len(digits) > 0 && scan.IsDigit(digits[0]) {
			if value, rest = p.cutValue(digits); value != nil {
				return p.Join(text[:1], value), rest
			}
		}
	}
	_, n := number.Scan(text, '.')
	if n > 0 && (n == len(text) || n+1 < len(text) && text[n] == ',' && scan.IsLetter(text[n+1])) {
		return text[:n], text[n:]
	}
	if n == 0 || scan.HasPrefix(text, "0x") {
		n = tokenEnd(text)
		if kind := number.Read(text[:n], number.Point).Kind; kind > number.Blank && !startsLabel(text[n:]) {
			return text[:n], text[n:]
		}
		n = 0
	}
	if n == 0 || n < len(text) && (text[n] == ':' || text[n] == '-' || text[n] == '/' || text[n] == '.') {
		if _, size := stamp.Scan(text); size > 0 {
			return text[:size], text[size:]
		}
		if n == 0 || n+1 < len(text) && scan.IsDigit(text[n+1]) && text[n] != '/' { // an address or a version
			return nil, nil
		}
	}
	if n+1 < len(text) && text[n] == ',' && scan.IsDigit(text[n+1]) {
		// 21,5 is one number if that is the habit or a unit or a semicolon follows, and else two.
		end := n + 1
		for end < len(text) && (scan.IsDigit(text[end]) || text[end] == '.') {
			end++
		}
		if size := UnitLength(text[end:]); (size > 0 || p.Known.DecimalComma || scan.HasPrefix(text[end:], ";")) && number.Read(text[:end], number.Either).Kind.IsNumber() {
			n = end
		}
	}
	if _, parted := cutSeparator(text[n:]); startsLabel(text[n:]) && !parted {
		return nil, nil
	}
	if scan.HasPrefix(text[n:], "-") && tokenEnd(text[n:]) == 1 && scan.IsDigit(text[0]) { // the sign comes last
		n++
	}
	n += UnitLength(text[n:])
	if end := n + tokenEnd(text[n:]); end > n && scan.IsLetter(text[n]) && !startsLabel(text[end:]) {
		if bytes.ContainsAny(text[n:end], "0123456789") { // a code such as 7f3a
			return nil, nil
		}
		return text[:n], text[end:]
	}
	return text[:n], text[n:]
}

func tokenEnd(text []byte) int {
	for i, c := range text {
		switch c {
		case ' ', '\t', ',', ';', '|', ':', '=', ')', ']', '}', '&':
			return i
		}
	}
	return len(text)
}

// UnitLength measures the unit, and any space, that begins text.
func UnitLength(text []byte) int {
	start := 0
	if scan.HasPrefix(text, " ") {
		start = 1
	}
	end := start + tokenEnd(text[start:])
	if _, parted := cutSeparator(text[end:]); end > start && number.IsUnit(text[start:end]) && (parted || !startsLabel(text[end:])) {
		return end
	}
	return 0
}

// nextInList returns what follows a value's separator if that is another number.
func nextInList(text []byte) []byte {
	rest := scan.TrimLeft(text)
	if scan.HasPrefix(rest, ",") || scan.HasPrefix(rest, ";") {
		rest = scan.TrimLeft(rest[1:])
	}
	if len(rest) == len(text) || len(rest) == 0 || !scan.IsDigit(rest[0]) && rest[0] != '-' && rest[0] != '+' && !scan.HasPrefix(rest, "nan") {
		return nil
	}
	if end := tokenEnd(rest); startsLabel(rest[end:]) || end == 1 && rest[0] == '-' {
		return nil
	}
	return rest
}

// cutText takes the text that follows a label, such as a device's name.
func (p *Parser) cutText(label, text []byte) (rest []byte) {
	if scan.HasPrefix(text, `"`) {
		end := scan.StringEnd(text, 0)
		p.add(label, text[1:end])
		return text[min(end+1, len(text)):]
	}
	end := textEnd(text)
	if next := bytes.IndexByte(text[:end], '&'); next >= 0 && bytes.IndexByte(label, '?') >= 0 { // a URL's query
		end = next
	}
	p.add(label, text[:end])
	if scan.HasPrefix(text, "*") { // in place of digits, so a unit may follow
		end += UnitLength(text[end:])
	}
	return text[end:]
}

func textEnd(text []byte) int {
	if end := bytes.IndexAny(text, " \t,;|"); end >= 0 {
		return end
	}
	return len(text)
}

// skipVerb passes over the words in "'Oven': Sending state 21.4".
func skipVerb(text []byte) []byte {
	rest := text
	for range 4 {
		word, after := scan.CutWord(rest)
		if number.Read(word, number.Point).Kind > number.Blank {
			return rest
		}
		if len(word) == 0 || slices.ContainsFunc(word, func(c byte) bool { return !scan.IsLetter(c) }) {
			break
		}
		rest = after
	}
	return text
}

// targetIn returns the set point that follows the reading in "T:199.8 /200.0".
func targetIn(text []byte) []byte {
	if !scan.HasPrefix(text, " /") {
		return nil
	}
	if _, n := number.Scan(text[2:], '.'); n > 0 {
		return text[2 : 2+n]
	}
	return nil
}

// cutBare takes the numbers before the first label, as in Arduino's "21.4 40,max:100".
func (p *Parser) cutBare(text []byte) (rest []byte) {
	for len(p.Fields) < MaxKeys {
		_, n := number.Scan(text, '.')
		if n == 0 || n == len(text) || !scan.IsSpace(text[n]) && text[n] != ',' && text[n] != ';' {
			break
		}
		if text[n] == ' ' && (!p.Guessing && !p.Known.Bare || !BeginsPart(scan.TrimLeft(text[n:]))) {
			break
		}
		p.add([]byte(ColumnName(len(p.Fields))), text[:n])
		text = scan.TrimLeft(text[n+1:])
	}
	return text
}

// BeginsPart reports whether text begins with a number, or with a label that is
// one word and touches its value. In "12 V rail: 11.9", the 12 is not a value.
func BeginsPart(text []byte) bool {
	end := tokenEnd(text)
	if _, ok := number.Parse(text[:end]); ok {
		return true
	}
	return end > 0 && end+1 < len(text) && (text[end] == ':' || text[end] == '=') && !scan.IsSpace(text[end+1])
}
