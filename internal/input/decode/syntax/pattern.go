package syntax

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

const (
	PatternFormat = "pattern"
	MaxPatterns   = 16
)

// pattern is the last resort: it reads the numbers out of any text, such as
// "T21.4 H40" or "/*21.4:40*/", provided that the text round them recurs.
func (p *Parser) pattern(line []byte) int {
	p.Path = p.Path[:0]
	last := 0
	for i := 0; i < len(line) && len(p.Fields) < MaxKeys; i++ {
		_, n := number.Scan(line[i:], '.')
		if n == 0 || !scan.IsDigit(line[i]) && i > 0 && i == last && (line[i] == '.' || !IsFraction(line[i:i+n])) || endsName(line, i, n) {
			if !scan.IsSpace(line[i]) {
				p.Path = append(p.Path, line[i])
			}
			continue
		}
		name := LastWord(line[last:i])
		if name == nil {
			name = []byte(ColumnName(len(p.Fields)))
		}
		p.add(p.unique(name), line[i:i+n])
		p.Path, last = append(p.Path, 0), i+n
		i = last - 1
	}
	if len(p.Fields) == 0 || p.Known.Patterns != nil && !slices.Contains(p.Known.Patterns, string(p.Path)) {
		return 0
	}
	p.Emit()
	return len(line)
}

// endsName reports whether the n bytes at i are the digit of a name such as the
// one in "CO2 885" or "CO2[885]".
func endsName(line []byte, i, n int) bool {
	return n == 1 && i > 0 && scan.IsLetter(line[i-1]) && i+2 < len(line) && bytes.ContainsAny(line[i+1:i+2], " [(>") && scan.IsDigit(line[i+2])
}

// LastWord returns the last word in text that could name the number after it.
func LastWord(text []byte) []byte {
	words := bytes.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !scan.IsLetter(byte(r)) && !scan.IsDigit(byte(r)) && r != '_' })
	for _, word := range slices.Backward(words) {
		if !scan.IsDigit(word[0]) && !vocab.Among(string(word), " is are was of at to and the now ") && !scan.HasPrefix(text, "b'") {
			return word
		}
	}
	return nil
}

const CapturesFormat = "captures"

// captures reads whatever the layout's regular expressions find in a line.
func (p *Parser) captures(line []byte) int {
	for _, pattern := range p.Known.captures {
		for _, match := range pattern.FindAllSubmatch(line, MaxKeys) {
			for i, group := range pattern.SubexpNames() {
				name := []byte(group)
				if at := pattern.SubexpIndex("name"); group == "value" && at > 0 {
					name = match[at]
				}
				if len(name) > 0 && group != "name" && match[i] != nil {
					p.add(p.unique(name), match[i])
				}
			}
		}
	}
	if len(p.Fields) == 0 {
		return 0
	}
	p.Emit()
	return len(line)
}
