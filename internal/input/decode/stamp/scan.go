package stamp

import (
	"slices"
)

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
