package syntax

import (
	"bytes"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
)

const MaxPrefixes = 8

// Lead is what a line says of itself apart from its values.
type Lead struct {
	Stamp []byte
	// Title is the header that the stamp would have as a column.
	Title string
	// Tag names the sender, such as a log's module or a broker's topic.
	Tag []byte
}

// CutPrefixes removes what terminals and logging libraries put before a
// message. Prefixes stack; the innermost stamp is the device's own and wins.
func CutPrefixes(text []byte) (Lead, []byte) {
	var p Lead
	text = scan.TrimLeft(text)
	if len(text) > 4 && text[2] == '>' && text[0] == '0' && scan.IsDigit(text[1]) && text[3] == ' ' { // a terminal of SEGGER's RTT
		text = text[4:]
	}
	for n := 0; n < MaxPrefixes && len(text) > 0; n++ {
		rest, ok := p.cutStamp(text)
		if !ok {
			rest, ok = p.cutBracket(text)
		}
		if !ok {
			rest, ok = p.cutLevel(text)
		}
		if !ok && n == 0 {
			rest, ok = p.cutUptime(text)
		}
		if !ok {
			break
		}
		text = cutJoint(rest)
	}
	return p, text
}

// cutJoint removes the arrow, dash or colon between a prefix and what follows.
func cutJoint(text []byte) []byte {
	text = scan.TrimLeft(text)
	word, rest := scan.CutWord(text)
	switch string(word) {
	case "->", "-", ":", "|", ">", "=>", "--", ">>", "::":
		return rest
	}
	return text
}

func (p *Lead) cutStamp(text []byte) ([]byte, bool) {
	_, n := stamp.Scan(text)
	if n == 0 && scan.IsDigit(text[0]) { // Unix time, as from ts %.s
		if value, size := number.Scan(text, '.'); size >= 10 && stamp.EpochUnit(value) > 0 {
			n = size
		} else if rest := scan.TrimLeft(text[size:]); size > 3 && len(rest) > 0 && len(rest) < len(text)-size && !scan.IsDigit(rest[0]) && beginsMessage(rest) {
			p.Stamp, p.Title = text[:size], map[bool]string{true: "time (s)", false: "time"}[IsFraction(text[:size])]
			return rest, true
		}
	}
	rest := text[n:]
	if n > 0 && text[n-1] == ')' && scan.HasPrefix(rest, ",") { // a tuple's commas part no cells
		p.Stamp, p.Title = text[:n], "time"
		return rest[1:], true
	}
	if n == 0 || len(rest) > 0 && !scan.IsSpace(rest[0]) && !scan.HasPrefix(rest, ": ") && !scan.HasPrefix(rest, "> ") {
		return nil, false
	}
	if unit, _, more := bytes.Cut(rest, []byte(",")); more && bytes.IndexByte(text[max(0, n-4):n], ',') >= 0 && number.IsUnit(scan.Trim(unit)) { // 10:15:30,432 W,… has no milliseconds
		return nil, false
	}
	if cell, _, more := bytes.Cut(rest, []byte(",")); more && bytes.IndexByte(text[max(0, n-3):n], ',') >= 0 && scan.HasPrefix(cell, " ") && IsFraction(cell[1:]) { // nor 10:15:30,47 36.1,…
		return nil, false
	}
	p.Stamp, p.Title = text[:n], "time"
	return p.cutProcess(rest), true
}

// beginsMessage reports whether a log's level comes first, or second after a tag, and more follows.
func beginsMessage(text []byte) bool {
	words := bytes.FieldsFunc(scan.Clip(text, 64), func(r rune) bool { return r == ' ' || r == '[' || r == ']' || r == ':' })
	if text[0] == '[' && len(words) > 0 && !isLevel(words[0]) {
		words = words[1:]
	}
	return len(words) > 1 && isLevel(words[0]) && scan.IsLetter(words[1][0])
}

// CutFirstCell removes a time that is the first cell of a line whose others are
// labelled: "10:15:30,a=1", "1500 ms: a=1", "1.5s a=1" or "+0.499 a=1".
func (p *Lead) CutFirstCell(text []byte) []byte {
	if word, rest := scan.CutWord(text); (scan.HasPrefix(word, "+") || bytes.HasSuffix(word, []byte("s"))) && IsFraction(bytes.TrimSuffix(word, []byte("s"))) && len(rest) > 0 && scan.IsLetter(rest[0]) && IndexJoint(rest) > 0 && (!BeginsPart(rest) || rest[IndexJoint(rest)] == '=') {
		p.Stamp, p.Title = word, "time (s)"
		return rest
	} else if len(text) == 0 || !scan.IsDigit(text[0]) {
		return text
	}
	if _, n := number.Scan(text, '.'); scan.HasPrefix(scan.TrimLeft(text[n:]), "ms") {
		if rest := scan.TrimLeft(text[n:])[2:]; len(rest) > 0 && !scan.IsLetter(rest[0]) {
			p.Stamp, p.Title = text[:n], "time (ms)"
			return bytes.TrimLeft(rest, " \t:,;|->")
		}
	}
	end := bytes.IndexAny(text, ",;|")
	if end > 0 && scan.HasPrefix(text[end:], ", ") { // it may part a date from its time
		if _, n := stamp.Scan(text); n > end && n < len(text) && bytes.ContainsAny(text[n:n+1], ",;|") {
			end = n
		}
	}
	if end < 0 {
		return text
	}
	if value, ok := number.Parse(text[:end]); !IsStamp(text[:end]) && (!ok || stamp.EpochUnit(value) == 0) {
		return text
	}
	p.Stamp, p.Title = text[:end], "time"
	return text[end+1:]
}

// cutProcess removes syslog's "host process[12]: " and the "name - INFO" of
// Python's logging.
func (p *Lead) cutProcess(text []byte) []byte {
	first, rest := scan.CutWord(cutJoint(text))
	second, after := scan.CutWord(rest)
	if at := bytes.IndexByte(second, '['); at > 0 && bytes.HasSuffix(second, []byte("]:")) {
		p.Tag = second[:at]
		return after
	}
	if level, message := scan.CutWord(after); len(level) == 1 && bytes.ContainsAny(level, "EWIDV") && len(bytes.Trim(slices.Concat(first, second), "0123456789")) == 0 {
		if rest := p.cutTag(message); len(rest) < len(message) { // Android's process, thread, level and tag
			return rest
		}
	}
	if third, _ := scan.CutWord(after); string(second) == "-" && isLevel(third) {
		p.Tag = first
		return after
	}
	return text
}

// cutUptime removes a daemon's "name[5210.312]:".
func (p *Lead) cutUptime(text []byte) ([]byte, bool) {
	word, rest := scan.CutWord(scan.Clip(text, 64))
	word, closed := bytes.CutSuffix(word, []byte("]:"))
	if !closed || rest == nil {
		return nil, false
	}
	name, uptime, _ := bytes.Cut(word, []byte("["))
	if len(name) == 0 || !IsFraction(uptime) || bytes.IndexByte(uptime, '.') > len(uptime)-4 || IndexJoint(name) >= 0 || len(rest) == 0 || !scan.IsLetter(rest[0]) {
		return nil, false
	}
	p.Stamp, p.Title, p.Tag = uptime, "time (s)", name
	return text[len(word)+2:], true
}

func (p *Lead) cutBracket(text []byte) ([]byte, bool) {
	if text[0] == '(' { // a time, not an accountant's negative
		inner, rest, closed := bytes.Cut(text[1:], []byte(") "))
		if value, ok := number.Parse(inner); ok && stamp.EpochUnit(value) == 1 || closed && IsStamp(inner) {
			p.Stamp, p.Title = inner, "time"
			return rest, true
		}
	}
	if text[0] != '[' && text[0] != '<' {
		return nil, false
	}
	end := bytes.IndexByte(text[:min(len(text), 64)], text[0]+2) // the closing bracket, in ASCII
	if end < 2 {
		return nil, false
	}
	inner, rest := scan.Trim(text[1:end]), text[end+1:]
	if len(scan.Trim(rest)) == 0 && IsStamp(inner) {
		p.Stamp, p.Title = inner, "time"
		return rest, true
	} else if len(scan.Trim(rest)) == 0 || rest[0] == ',' || text[0] == '<' && bytes.Contains(rest, []byte("</")) {
		return nil, false
	}
	value, digits := number.Scan(inner, '.')
	_, n := stamp.Scan(scan.TrimLeft(text[1:]))
	switch unit := scan.Trim(inner[digits:]); {
	case n > 0 && n == len(inner):
		if p.Stamp, p.Title = inner, "time"; bytes.IndexByte(inner, '.') > 0 && inner[n-4] == ',' {
			p.Title = "uptime"
		}
	case digits > 0 && string(unit) == "ms":
		p.Stamp, p.Title = inner[:digits], "time (ms)"
	case digits > 0 && IsFraction(inner[:digits]) && IsFraction(unit) && bytes.IndexByte(rest, ']') < 0: // and the time since the last line
		fallthrough
	case digits > 0 && (string(unit) == "s" || len(unit) == 0 && stamp.EpochUnit(value) == 0 && bytes.IndexByte(inner, '.') > 0):
		p.Stamp, p.Title = inner[:digits], "time (s)"
	case digits > 0 && len(unit) == 0:
		if outer, _ := number.Parse(p.Stamp); stamp.EpochUnit(outer) == 0 || stamp.EpochUnit(value) > 0 { // a count with no unit yields to Unix time
			p.Stamp, p.Title = inner, "time"
		}
	case isLevel(inner) || len(inner) == 1 && bytes.ContainsAny(inner, "EWIDV"):
		if text[0] == '<' {
			rest = p.cutTag(rest)
		}
	case len(inner) > 0 && scan.IsLetter(inner[0]) && !bytes.ContainsAny(inner, ",= "):
		p.Tag, _, _ = bytes.Cut(inner, []byte(":")) // without a line number
	case p.Tag == nil && numbersSender(inner, rest):
		p.Tag = inner
	default:
		return nil, false
	}
	return bytes.TrimPrefix(rest, []byte(":")), true
}

// numbersSender knows a tag such as "node 12", unless the rest of its line has more of them.
func numbersSender(tag, rest []byte) bool {
	word, id := scan.CutWord(tag)
	return len(id) > 0 && len(bytes.Trim(id, "#0123456789")) == 0 && vocab.Among(string(bytes.ToLower(word)), vocab.OwnerWords) && !bytes.Contains(rest, word)
}

// cutLevel removes "INFO", "INFO:root:" and ESP-IDF's "I (48210) tag:".
func (p *Lead) cutLevel(text []byte) ([]byte, bool) {
	if len(text) > 5 && scan.HasPrefix(text[1:], " (") && bytes.ContainsAny(text[:1], "EWIDV") {
		inner, rest, ok := bytes.Cut(text[3:], []byte(") "))
		if !ok || len(inner) == 0 || !scan.IsDigit(inner[0]) {
			return nil, false
		}
		if p.Stamp, p.Title = inner, "time (ms)"; bytes.IndexByte(inner, ':') > 0 {
			p.Title = "time"
		}
		return p.cutTag(rest), true
	}
	if word, rest := scan.CutWord(text); isLevel(word) && len(rest) > 0 && scan.IsDigit(rest[0]) {
		if _, n := stamp.Scan(rest); n > 0 { // before a stamp, even "error" is no reading
			return rest, true
		}
	}
	n := 0
	for n < len(text) && text[n]-'A' < 26 {
		n++
	}
	if n == len(text) || !isLevel(text[:n]) || text[n] != ':' && !scan.IsSpace(text[n]) {
		return nil, false
	}
	rest := text[n+1:]
	if _, size := number.Scan(scan.TrimLeft(rest), '.'); size > 0 && text[n] == ':' && string(text[:n]) != "INFO" {
		return nil, false // "ERROR: 0.3" is a reading
	}
	if name, after, ok := bytes.Cut(rest, []byte(":")); ok && text[n] == ':' && !bytes.ContainsAny(name, " =") {
		p.Tag, rest = name, after
	}
	return rest, true
}

func (p *Lead) cutTag(text []byte) []byte {
	word, rest := scan.CutWord(scan.TrimLeft(text))
	if tag, ok := bytes.CutSuffix(word, []byte(":")); ok {
		p.Tag = tag
		return rest
	}
	return text
}

func isLevel(word []byte) bool {
	switch string(word) {
	case "INFO", "DEBUG", "WARN", "WARNING", "ERROR", "TRACE", "NOTICE", "INF", "DBG", "WRN", "ERR",
		"info", "debug", "warn", "warning", "error", "inf", "dbg", "wrn", "err":
		return true
	}
	return false
}
