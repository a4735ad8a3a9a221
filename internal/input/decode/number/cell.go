package number

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"
)

// Kind says what a cell holds.
type Kind uint8

// From Plain on, a cell has a value.
const (
	Text    Kind = iota
	Blank        // nothing at all
	Missing      // a word for no value, such as "n/a"
	Plain        // a number that Scan reads whole
	Dressed      // a number with a unit, a currency, thousands marks or other digits
	State        // a word such as "on" or "false", worth 1 or 0
)

// Cell is a cell that has been read.
type Cell struct {
	Value float64 // NaN unless Kind.HasValue
	Unit  []byte  // the unit that followed the number, if any
	Kind  Kind
}

// HasValue reports whether the cell is a number or a state.
func (k Kind) HasValue() bool { return k >= Plain }

// IsNumber reports whether the cell is written in digits.
func (k Kind) IsNumber() bool { return k == Plain || k == Dressed }

// Read reads a cell whose surrounding space and quotes have been removed.
func Read(b []byte, style Style) Cell {
	if len(b) == 0 {
		return Cell{Value: math.NaN(), Kind: Blank}
	}
	if value, n := Scan(b, style.Mark()); n == len(b) {
		if math.IsNaN(value) {
			return Cell{Value: value, Kind: Missing}
		}
		return Cell{Value: value, Kind: Plain}
	}
	if len(b) > 64 {
		return Cell{Value: math.NaN()}
	}
	if sound, ok := bytes.CutSuffix(b, []byte(" {ok}")); ok { // a building controller's status; with any other, it is no reading
		return Read(sound, style)
	} else if value, kind := readWord(b); kind != Text {
		return Cell{Value: value, Kind: kind}
	}
	if value, unit, ok := readDressed(b, style); ok {
		return Cell{Value: value, Unit: unit, Kind: Dressed}
	}
	return Cell{Value: math.NaN()}
}

func readWord(b []byte) (float64, Kind) {
	var buffer [16]byte
	if len(b) > len(buffer) {
		return 0, Text
	}
	switch string(lower(buffer[:0], b)) {
	case "true", "on", "yes", "high", "open", "wahr", "vrai":
		return 1, State
	case "false", "off", "no", "low", "closed", "falsch", "faux":
		return 0, State
	case "nan", "-nan", "+nan", "nan(ind)", "-nan(ind)", "inf", "-inf", "+inf", "infinity", "-infinity", "+infinity", "∞", "-∞",
		"ovf", "-ovf", "na", "n/a", "n.a.", "<na>", "nat", "nd", "n.d.", "null", "nil", "none", `\n`, "undefined", "missing",
		"unknown", "unavailable", "-", "--", "---", "----", "–", "—", "?", ".", "*", "1.#inf", "-1.#inf", "1.#qnan", "-1.#ind",
		"#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#wert!":
		return math.NaN(), Missing
	}
	return 0, Text
}

func lower(dst, b []byte) []byte {
	for _, c := range b {
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

func readDressed(b []byte, style Style) (value float64, unit []byte, ok bool) {
	if len(b) > 2 && b[0] == '0' && b[1]|0x20 == 'x' {
		whole, err := strconv.ParseUint(string(b[2:]), 16, 32)
		return float64(whole), nil, err == nil
	}
	if open := bytes.IndexByte(b, '('); open > 0 && bytes.HasPrefix(b, []byte("np.")) && b[len(b)-1] == ')' { // as NumPy prints a number
		value, ok = Parse(b[open+1 : len(b)-1])
		return value, nil, ok
	}
	var bare, plain [72]byte
	digits, rest := undress(bare[:0], b)
	if digits, ok = ungroup(plain[:0], digits, style); !ok {
		return 0, nil, false
	}
	if len(rest) > 0 && rest[0]|0x20 == 'e' {
		_, size := scanExponent(rest)
		digits, rest = append(digits, rest[:size]...), rest[size:]
	}
	if len(rest) > 2 && rest[0]|0x20 == 'd' && (rest[1] == '+' || rest[1] == '-') { // Fortran's exponent
		if _, size := scanExponent(rest); size > 0 {
			digits, rest = append(append(digits, 'e'), rest[1:size]...), rest[size:]
		}
	}
	if value, ok = Parse(digits); !ok {
		return 0, nil, false
	}
	// Ledgers and some scales put the sign last.
	if after, ok := bytes.CutPrefix(rest, []byte("-")); ok && digits[0] != '-' && b[0] != '+' && (len(after) == 0 || after[0] == ' ') {
		value, rest = -value, after
	}
	switch unit = bytes.TrimSpace(rest); {
	case b[0] == '(':
		if signed := bytes.ContainsAny(b[1:2], "+-"); !signed { // as an accountant writes a negative
			value = -value
		}
		return value, nil, string(unit) == ")" && (math.Abs(value) < 1e9 || bytes.ContainsAny(b, ",$")) // or it is Unix time
	case string(rest) == "#": // a footnote's mark
		return value, nil, true
	case string(rest) == "k" && math.Abs(value) < 1e15:
		return value * 1e3, nil, true
	case string(rest) == "M" && math.Abs(value) < 1e15:
		return value * 1e6, nil, true
	}
	return value, unit, len(unit) == 0 || IsUnit(unit)
}

// undress appends the sign, digits and marks that begin b, in ASCII and with
// "_" for any mark that can only part thousands, and returns what follows.
func undress(dst, b []byte) (digits, rest []byte) {
	started := false
	for i := 0; i < len(b); {
		r, size := utf8.DecodeRune(b[i:])
		if r >= '！' && r <= '～' {
			r -= '！' - '!'
		}
		switch {
		case r >= '0' && r <= '9', r == '.', r == ',':
			dst, started = append(dst, byte(r)), true
		case !started && (r == '-' || r == '−' || r == '–'):
			dst = append(dst, '-')
		case !started && (r == '+' || r == '$' || r == '€' || r == '£' || r == '¥' || r == '%' || r == ' ' || i == 0 && (r == '(' || r == '\'')):
		case started && isThousandsMark(r) && i+size < len(b) && b[i+size]-'0' <= 9:
			dst = append(dst, '_')
		default:
			return dst, b[i:]
		}
		i += size
	}
	return dst, nil
}

func isThousandsMark(r rune) bool {
	return r == ' ' || r == '\u00a0' || r == '\u202f' || r == '\u2009' || r == '\'' || r == '’'
}
