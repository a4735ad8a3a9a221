package syntax

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

// MaxLabel is the longest run of text that is taken for a label.
const MaxLabel = 64

// fullWidth has the marks that part labels in Chinese and Japanese.
var fullWidth = strings.NewReplacer("：", ":", "，", ",", "；", ";", "、", ",")

// labelled reads "a:1,b:2", "Temp: 21.4 C  Flow = 3", "accel: 1, 2, 3" and
// logfmt. The layout's patterns add what has no label.
func (p *Parser) labelled(line []byte) (size int) {
	text := line
	if text[0] == '{' {
		return 0
	}
	if bytes.Contains(text, []byte("：")) {
		text = p.Join([]byte(fullWidth.Replace(string(text))))
	}
	if scan.HasPrefix(text, "ok T") { // a printer's answer, on some lines only
		text = text[len("ok "):]
	}
	rest := p.cutBare(text)
	size = len(text) - len(rest)
	unlabelled := len(p.Fields)
	var stem []byte // the "Accel " of "Accel X: 1, Y: 2"
	var part []byte // the "bed" of "load=1 bed: target=60 temp=59"
	for len(p.Fields) < scan.MaxChannels {
		at := IndexJoint(rest)
		if at < 0 {
			break
		}
		label, before := lastLabel(rest[:at]), len(rest)
		tight := at+1 < len(rest) && rest[at] == '=' && !scan.IsSpace(rest[at+1])
		if rest[at] == ':' && isSourceLine(text[:len(text)-len(rest)+at], label, rest[at+1:]) {
			rest = rest[at+1:]
			continue
		}
		quoted := at > 0 && rest[at-1] == '\''
		rest = scan.TrimLeft(rest[at+1:])
		if len(label) == 0 {
			continue
		} else if p.Known.Dashed && scan.HasPrefix(rest, "- ") {
			rest = scan.TrimLeft(rest[1:])
		}
		if len(p.Fields) == 0 {
			label = p.takeAddress(label)
		}
		if quoted {
			rest = skipVerb(rest)
		}
		if value, _ := p.cutValue(rest); value == nil && !tight && headsLabels(rest) {
			part = p.takeHeading(label, part)
			continue
		}
		if part != nil {
			label = p.Join(part, []byte("/"), label)
		}
		if len(label) == 1 && stem != nil {
			label = p.Join(stem, label)
		} else if stem = nil; len(label) > 2 && label[len(label)-2] == ' ' && scan.IsLetter(label[len(label)-1]) {
			stem = label[:len(label)-1]
		}
		values := 0
		for value, after := p.cutValue(rest); value != nil && len(p.Fields) < scan.MaxChannels; value, after = p.cutValue(nextInList(rest)) {
			if values++; values == 2 {
				p.Fields[len(p.Fields)-1].Name = p.indexed(label, 0)
			}
			if rest = after; values == 1 {
				p.add(p.unique(label), value)
			} else {
				p.add(p.indexed(label, values-1), value)
			}
		}
		if values == 0 {
			rest = p.cutText(label, rest)
		} else if target := targetIn(rest); values == 1 && target != nil {
			p.add(p.unique(p.Join(label, []byte(" target"))), target)
		}
		if values > 0 {
			rest, _ = cutSeparator(rest)
		}
		if values > 0 || tight {
			size += min(before-len(rest), before-len(rest)-at+len(label)+1) + 1
		}
	}
	if len(p.Fields) == unlabelled {
		p.Fields = p.Fields[:0]
		return p.pattern(line)
	}
	for i := 1; i < len(p.Fields) && len(p.Known.Shared) > 0; i++ {
		if f := &p.Fields[i]; slices.Contains(p.Known.Shared, string(f.Name)) {
			f.Name = p.Join(p.Fields[0].Name, []byte("/"), f.Name)
		}
	}
	p.qualifyBySection()
	p.addPatterned(line)
	p.Emit()
	return min(size, len(text))
}

// isSourceLine knows a log's place in its program, "(src/main.rs:58)" or "main:poll:48 - ", by
// what stands before and after a label's colon. "pos.py:58" is a reading.
func isSourceLine(before, label, after []byte) bool {
	rest := bytes.TrimLeft(after, "0123456789")
	if len(rest) == len(after) || len(rest) == 0 {
		return false
	} else if scan.HasPrefix(rest, " - ") {
		return bytes.HasSuffix(bytes.TrimSuffix(before, label), []byte(":"))
	}
	return (rest[0] == ')' || rest[0] == ']') && vocab.Among(string(label[bytes.LastIndexByte(label, '.')+1:]), " rs c cpp cc py go ino js ") && bytes.IndexByte(label, '.') > 0
}

// IsBootText knows the lines that the ROMs of ESP boards print at each start,
// often enough to pass for readings.
func IsBootText(text []byte) bool {
	for _, start := range [...]string{"load:0x", "rst:0x", "mode:DIO", "mode:QIO", "configsip:", "clk_drv:", "ets ", "Backtrace:"} {
		if text[0] == start[0] && scan.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// IndexJoint finds the colon, the equals sign or the last of the dots that ends a label.
func IndexJoint(text []byte) int {
	for i, c := range text {
		if c == '=' || c == ':' && !isClockTime(text[max(0, i-1):]) && !isClockTime(text[max(0, i-4):]) && !inAddress(text, i) || c == '.' && endsLeader(text, i) {
			return i
		}
	}
	return -1
}

// cutSeparator removes the "::" or "=>" that follows a value, and is no label's joint there.
func cutSeparator(text []byte) (rest []byte, found bool) {
	if scan.HasPrefix(text, " :: ") || scan.HasPrefix(text, " => ") {
		return text[len(" :: "):], true
	}
	return text, false
}

func endsLeader(text []byte, i int) bool {
	return i > 4 && string(text[i-3:i]) == "..." && i+2 < len(text) && text[i+1] == ' ' && (scan.IsDigit(text[i+2]) || text[i+2] == '-' || text[i+2] == '+')
}

// isClockTime reports whether text begins like the "0:15:30" of a time.
func isClockTime(text []byte) bool {
	return len(text) > 6 && text[1] == ':' && text[4] == ':' && scan.IsDigit(text[0]) && scan.IsDigit(text[2]) && scan.IsDigit(text[3]) && scan.IsDigit(text[5])
}

// lastLabel returns the name that ends text, or nil if it has no letter.
func lastLabel(text []byte) []byte {
	text = scan.Trim(text)
	start, depth, letters := len(text), 0, false
	for ; start > 0; start-- {
		c := text[start-1]
		switch c {
		case ')', ']':
			depth++
		case '(', '[':
			depth--
		}
		if depth < 0 || depth == 0 && (c == ',' || c == ';' || c == '|' || c == '\t' || c == '{' || c == '&' || (c == '\'' || c == '"') && partsQuote(text, start-1) || c == ' ' && start > 1 && (text[start-2] == ' ' || text[start-2] == '-')) {
			break
		}
		letters = letters || scan.IsLetter(c) || c == '@' // a printer's heater
	}
	// The rest of the last value, such as the "/200.00" of "T:21 /200.00 B:60".
	if text = text[start:]; scan.HasPrefix(text, "/") && bytes.IndexByte(text, ' ') > 0 {
		_, text = scan.CutWord(text)
	}
	// A stamp that could not be cut as a prefix is no part of a name either.
	if at := bytes.LastIndexByte(text, ':'); at >= 4 && at+4 < len(text) && text[at+3] == ' ' && IsStamp(text[:at+3]) {
		text = text[at+4:]
	}
	// Brackets that come before any word hold a count, a time or a tag.
	if open := bytes.IndexAny(text, "(["); open >= 0 && !slices.ContainsFunc(text[:open], scan.IsLetter) {
		text = text[max(bytes.LastIndex(text, []byte("] ")), bytes.LastIndex(text, []byte(") ")))+1:]
	}
	for len(text) > 0 && !scan.IsLetter(text[0]) && !scan.IsDigit(text[0]) && text[0] != '_' && text[0] != '%' && text[0] != '@' {
		text = text[1:]
	}
	if n := len(text); n > 0 && text[n-1] < '0' {
		text = bytes.TrimRight(text, `"'. `)
	}
	if !letters || len(text) > MaxLabel || len(text) > 10 && scan.IsDigit(text[0]) && text[4] == '-' && text[7] == '-' {
		return nil
	}
	return text
}

// partsQuote reports whether no label would reach across the quote at i: it opens
// a message, as in "got 'a=1" or "b'a=1", or is the last of a log's several quoted fields.
func partsQuote(text []byte, i int) bool {
	if i == 0 || i+1 == len(text) || bytes.IndexByte(text[i+1:], text[i]) >= 0 {
		return false
	} else if text[i+1] == ' ' {
		return bytes.Count(text[:i], text[i:i+1]) > 2
	}
	return text[i-1] == ' ' || text[i-1] == 'b' && (i == 1 || !scan.IsLetter(text[i-2]))
}

func startsLabel(text []byte) bool {
	text = scan.TrimLeft(text)
	return len(text) > 0 && (text[0] == ':' || text[0] == '=')
}

// headsLabels reports whether text, which follows a label, is a label itself.
func headsLabels(text []byte) bool {
	return !scan.HasPrefix(text, `"`) && startsLabel(text[tokenEnd(text):]) && bytes.Count(text[:textEnd(text)], []byte(":")) < 2
}

// takeHeading deals with a label that heads others, and returns what their names
// begin with. At the start of a line it is the sender's tag, and may end in its uptime.
func (p *Parser) takeHeading(label, part []byte) []byte {
	if len(p.Fields) > 0 {
		return label
	}
	if at := bytes.LastIndexByte(label, ' '); at > 0 && IsFraction(label[at+1:]) {
		if p.Lead.Stamp == nil {
			p.Lead.Stamp, p.Lead.Title = label[at+1:], "time (s)"
		}
		label = label[:at]
	}
	p.Lead.Tag = label
	return part
}

func (p *Parser) indexed(label []byte, i int) []byte {
	var digits [8]byte
	return p.Join(label, strconv.AppendInt(append(digits[:0], '.'), int64(i), 10))
}

// unique numbers a label that the line has used already.
func (p *Parser) unique(label []byte) []byte {
	uses := 1
	for _, f := range p.Fields[max(0, len(p.Fields)-64):] {
		if len(f.Name) >= len(label) && f.Name[len(label)-1] == label[len(label)-1] && bytes.HasPrefix(f.Name, label) &&
			(len(f.Name) == len(label) || scan.HasPrefix(f.Name[len(label):], " (") && scan.IsDigit(f.Name[len(f.Name)-2])) {
			uses++
		}
	}
	if uses == 1 {
		return label
	}
	return p.Join(label, []byte(" ("+strconv.Itoa(uses)+")"))
}
