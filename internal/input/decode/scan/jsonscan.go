package scan

import (
	"bytes"
	"encoding/json"
)

// ValueEnd returns the length of the value that begins text, or 0 if it is
// torn or nested too deeply.
func ValueEnd(text []byte) int {
	if len(text) == 0 {
		return 0
	}
	switch text[0] {
	case '"', '\'':
		if end := StringEnd(text, 0); end < len(text) {
			return end + 1
		}
		return 0
	case '{', '[':
		depth := 0
		for i := 0; i < len(text) && depth <= MaxDepth; i++ {
			switch text[i] {
			case '"', '\'':
				i = StringEnd(text, i)
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth == 0 {
					return i + 1
				}
			}
		}
		return 0
	}
	for i, c := range text {
		switch c {
		case ',', ':', '}', ']', ' ', '\t', '"', '{':
			return i
		case '(': // as Python prints a datetime
			if end := bytes.IndexByte(text[i:min(len(text), i+64)], ')'); end > 0 && string(text[:i]) == "datetime.datetime" && bytes.IndexByte(text[i+1:i+end], '(') < 0 {
				return i + end + 1
			}
		}
	}
	return len(text)
}

// Members walks the members of an object or the elements of an array.
type Members struct {
	rest       []byte
	Object     bool
	Key, Value []byte
	Broken     bool
}

func MembersOf(container []byte) Members {
	return Members{rest: container[1 : len(container)-1], Object: container[0] == '{'}
}

func (m *Members) Next() bool {
	rest := TrimLeft(m.rest)
	if len(rest) == 0 {
		return false
	}
	if m.Object {
		n := ValueEnd(rest)
		m.Key, rest = Unquote(rest[:n]), TrimLeft(rest[n:])
		if m.Broken = n == 0 || !HasPrefix(rest, ":"); m.Broken {
			return false
		}
		rest = TrimLeft(rest[1:])
	}
	n := ValueEnd(rest)
	m.Value, rest = rest[:n], TrimLeft(rest[n:])
	if m.Broken = n == 0 || len(rest) > 0 && rest[0] != ','; m.Broken {
		return false
	}
	m.rest = rest[min(1, len(rest)):]
	return true
}

// IsObject reports whether text begins as a JSON object does, whole or not.
func IsObject(text []byte) bool { return HasPrefix(text, "{") && HasPrefix(TrimLeft(text[1:]), `"`) }

func IsContainer(value []byte) bool { return value[0] == '{' || value[0] == '[' }

func Unquote(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
		return value
	}
	if bytes.IndexByte(value, '\\') >= 0 {
		var text string
		if json.Unmarshal(value, &text) == nil {
			return []byte(text)
		}
	}
	return Trim(value[1 : len(value)-1])
}

// FirstOf returns the first key and value in a container, and whether it has
// at least n.
func FirstOf(container []byte, n int) (key, value []byte, enough bool) {
	m, count := MembersOf(container), 0
	for ; count < n && m.Next(); count++ {
		if count == 0 {
			key, value = m.Key, m.Value
		}
	}
	return key, value, count == n
}
