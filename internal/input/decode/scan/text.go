package scan

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsOrdinary reports whether text is all printable ASCII and tabs.
func IsOrdinary(text []byte) bool {
	const each = 0x0101010101010101
	// A byte gets its top bit from the subtraction if it is below the space, and from the addition if it is DEL.
	for len(text) >= 8 {
		if w := binary.LittleEndian.Uint64(text); (w|(w-' '*each)|(w+each))&(0x80*each) != 0 {
			break
		}
		text = text[8:]
	}
	for _, b := range text {
		if b-' ' >= 0x5f && b != '\t' {
			return false
		}
	}
	return true
}

func IsSpace(c byte) bool { return c == ' ' || c == '\t' }

func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsLetter counts every character beyond ASCII as a letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 || c >= 0x80 }

func TrimLeft(b []byte) []byte {
	for len(b) > 0 && IsSpace(b[0]) {
		b = b[1:]
	}
	return b
}

func Trim(b []byte) []byte {
	b = TrimLeft(b)
	for len(b) > 0 && IsSpace(b[len(b)-1]) {
		b = b[:len(b)-1]
	}
	return b
}

func HasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

// CutWord splits b at its first space or tab, and trims what follows.
func CutWord(b []byte) (word, rest []byte) {
	for i, c := range b {
		if IsSpace(c) {
			return b[:i], TrimLeft(b[i:])
		}
	}
	return b, nil
}

// IsFiller reports whether a line is empty, a rule, a code fence or bare
// separators.
func IsFiller(text []byte) bool {
	if HasPrefix(text, "```") {
		return true
	}
	for _, c := range text {
		switch c {
		case ' ', '\t', ',', ';', '|', '"', '-', '=', '+', ':', '[', ']', '_', '~':
		default:
			return false
		}
	}
	return true
}

func IsComment(text []byte) bool {
	text = TrimLeft(text)
	return HasPrefix(text, "#") || HasPrefix(text, "//") || HasPrefix(text, "% ")
}

// Clip cuts text to at most n bytes, between characters.
func Clip(text []byte, n int) []byte {
	if len(text) <= n {
		return text
	}
	for floor := n - 3; n > floor && text[n]&0xc0 == 0x80; {
		n--
	}
	return text[:n]
}

// Offset returns where a part begins in the text that it was cut from, or -1 for a copy.
func Offset(text, part []byte) int {
	if at := cap(text) - cap(part); len(part) > 0 && at >= 0 && at < len(text) && &text[at] == &part[0] {
		return at
	}
	return -1
}

// Unbox respells a line of a table that is drawn with box characters, as one of bars.
func Unbox(text []byte) []byte {
	if first, _ := utf8.DecodeRune(text); !strings.ContainsRune("│┃┌┏╭├┡┣└┗╰", first) || bytes.Count(text, []byte("\xe2\x94")) < 3 || strings.ContainsRune("├└", first) && bytes.ContainsFunc(text, unicode.IsLetter) { // or it is a tree's branch
		return text
	}
	return bytes.Map(func(r rune) rune {
		switch {
		case r == '─' || r == '━':
			return ' '
		case r >= '─' && r <= '╿':
			return '|'
		}
		return r
	}, text)
}
