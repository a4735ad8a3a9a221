package stamp

import (
	"bytes"
	"slices"
	"strconv"
	"time"
)

// Parse reads b if it is exactly one stamp, or an interval, whose start it gives.
func Parse(b []byte) (Stamp, bool) {
	if len(b) > len("(2025-03-14)") && (b[0] == '(' && b[5] != ',' && b[len(b)-1] == ')' || b[0] == '[' && b[len(b)-1] == ']') {
		b = b[1 : len(b)-1]
	}
	b = bytes.TrimPrefix(b, []byte("DT#")) // as a PLC writes it
	s, n := Scan(b)
	if n > 0 && n < len(b) && s.HasDate && s.HasTime {
		c := cursor{text: b, at: n}
		ok := endsInterval(b[n:]) || c.lastHours(&s)
		return s, ok
	}
	if rest := b[n:]; n > 0 && s.Short && !s.HasDate && len(rest) > 1 {
		c := cursor{text: b, at: n}
		if c.endsPeriod() {
			s.Short = false
			return s, true
		} else if fraction := c.fraction(); rest[0] == ',' && c.at == len(b) && len(rest) == 2 { // a stopwatch's tenths
			s.Seconds, s.Short = s.Seconds/60+fraction, false
			return s, true
		}
	}
	// Finland, Denmark and Italy write 6.1.2025 10.15, which within a line may be a date and a reading.
	if rest := b[n:]; s.Loose && !s.HasTime && len(rest) >= len(" 0.00") && len(rest) <= len(" 10.15") && rest[0] == ' ' && rest[len(rest)-3] == '.' {
		t, ok := ParseTime(rest[1:])
		s.Seconds, s.HasTime = t.Seconds, true
		return s, ok && s.Seconds <= 86400
	}
	if n > 0 && n+1 < len(b) && !s.HasDate && s.Seconds < 86400 && b[n] == ' ' { // the time before the date
		date, size := Scan(b[n+1:])
		date.Seconds, date.Meridiem = s.Seconds, s.Meridiem
		if date.HasDate && !date.HasTime && n+1+size == len(b) {
			date.HasTime = true
			return date, true
		}
	}
	// Within a line, the end of 20250314 1800 may be a reading, but not in a cell of its own.
	if n == 0 && len(b) == len("20250314 1800") && b[8] == ' ' {
		var digits [12]byte
		return Packed(append(append(digits[:0], b[:8]...), b[9:]...))
	}
	if n == 0 && len(b) > len("zo 1.1.25") && b[2] == ' ' && b[3]-'0' <= 9 && IsWeekday(b[:2]) { // within a line, it could be a label
		s, n = Scan(b[3:])
		return s, n+3 == len(b) && s.HasDate
	} else if digits, ok := bytes.CutPrefix(b, []byte("/Date(")); ok && bytes.HasSuffix(b, []byte(")/")) { // .NET's milliseconds, whose zone changes nothing
		millis, err := strconv.ParseInt(string(digits[:len(digits)-len(bytes.TrimLeft(digits, "0123456789"))]), 10, 48)
		year, month, day := time.UnixMilli(millis).UTC().Date()
		return Stamp{Date: [3]int32{int32(year), int32(month), int32(day)}, Seconds: float64(millis%86400e3) / 1e3, HasDate: true, HasTime: true, HasZone: true}, err == nil
	} else if n == 0 && len(b) > 2 && b[0] == 'T' && b[1] == '+' { // since a launch
		s, n = Scan(b[2:])
		return s, n+2 == len(b) && !s.HasDate
	}
	return s, n > 0 && n == len(b)
}

// endsInterval reports whether b is a joint and a later date, perhaps with a remark in brackets.
func endsInterval(b []byte) bool {
	c := cursor{text: b}
	if !c.take('/') && !c.takeText(" - ") {
		return false
	}
	end, size := Scan(b[c.at:])
	c.at += size
	return end.HasDate && (c.at == len(b) || c.takeText(" (") && b[len(b)-1] == ')')
}

// ParseTime reads a cell that is known to be a time of day, and so may also be
// written 18.00.00, 180000 or 1800.
func ParseTime(b []byte) (s Stamp, ok bool) {
	c := cursor{text: b}
	ok = c.time(&s, true) && (c.at == len(b) || c.endsPeriod())
	return s, ok
}

// endsPeriod reports whether the rest of the text is the end of a period such as 00:00 - 00:15.
func (c cursor) endsPeriod() bool {
	return c.takeText(" - ") && c.time(new(Stamp), false) && c.at == len(c.text)
}

// Scan reads the stamp that begins b and returns its length, or 0 if there is
// none. A plain number is never a stamp.
func Scan(b []byte) (s Stamp, n int) {
	if n = scanISO(&s, b); n > 0 {
		return s, n
	}
	// Words are dear to try as months and weekdays, and every stamp has a digit.
	if !slices.ContainsFunc(b, func(c byte) bool { return c >= '0' && c <= '9' }) {
		return Stamp{}, 0
	}
	c := cursor{text: b}
	if (b[0] == '(' || b[0] == 'd') && c.tuple(&s) {
		return s, c.at
	} else if c.at = 0; c.date(&s) {
		c.timeAfterDate(&s)
		if s.Yearless && !s.HasTime {
			return Stamp{}, 0
		}
		return s, c.at
	}
	s, c.at = Stamp{}, 0
	days := c.days()
	if !c.time(&s, false) {
		return Stamp{}, 0
	}
	s.Seconds += float64(days) * 86400
	return s, c.at
}

// scanISO is a short cut for the commonest spelling, 2025-03-14T10:15:30.
func scanISO(s *Stamp, b []byte) int {
	if len(b) < 19 || b[4] != '-' || b[7] != '-' || b[10]|0x20 != 't' && b[10] != ' ' || b[13] != ':' || b[16] != ':' {
		return 0
	}
	var pairs [7]int32
	for i, at := range [...]uint8{0, 2, 5, 8, 11, 14, 17} {
		tens, ones := b[at]-'0', b[at+1]-'0'
		if tens > 9 || ones > 9 {
			return 0
		}
		pairs[i] = int32(tens)*10 + int32(ones)
	}
	if pairs[4] > 24 || pairs[5] > 59 || pairs[6] > 60 {
		return 0
	}
	s.Date, s.HasDate, s.HasTime = [3]int32{pairs[0]*100 + pairs[1], pairs[2], pairs[3]}, true, true
	c := cursor{text: b, at: 19}
	s.Seconds = float64(pairs[4]*3600+pairs[5]*60+pairs[6]) + c.fraction()
	c.suffixes(s)
	return c.at
}

type cursor struct {
	text []byte
	at   int
}

func (c *cursor) peek() byte {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

func (c *cursor) take(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.at++
	return true
}

// takeT takes the letter that joins a date to its time, in either case.
func (c *cursor) takeT() bool { return c.take('T') || c.take('t') }

func (c *cursor) takeText(text string) bool {
	if len(c.text)-c.at < len(text) || string(c.text[c.at:c.at+len(text)]) != text {
		return false
	}
	c.at += len(text)
	return true
}

func (c *cursor) spaces() {
	for c.take(' ') || c.peek() >= 0x80 && (c.takeText("\u202f") || c.takeText("\u00a0")) {
	}
}

func (c *cursor) atDigit() bool { return c.peek()-'0' <= 9 }

// digits reads at most limit digits and says how many there were.
func (c *cursor) digits(limit int) (value int32, n int) {
	for ; n < limit && c.atDigit(); n++ {
		value = value*10 + int32(c.text[c.at]-'0')
		c.at++
	}
	return value, n
}

// word reads letters, in lower case, into buffer. A longer word is cut short.
func (c *cursor) word(buffer *[12]byte) []byte {
	n := 0
	for ; n < len(buffer) && ((c.peek()|0x20)-'a' < 26 || c.peek() >= 0x80); n++ {
		if buffer[n] = c.peek(); buffer[n] < 0x80 {
			buffer[n] |= 0x20
		}
		c.at++
	}
	return buffer[:n]
}
