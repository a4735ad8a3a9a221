package stamp

import (
	"bytes"
	"strconv"
	"time"
)

// Parse reads b if it is exactly one stamp, or an interval, whose start it gives.
// A cell of its own may have spellings that within a line could be readings or labels.
func Parse(b []byte) (Stamp, bool) {
	if len(b) > len("(2025-03-14)") && (b[0] == '(' && b[5] != ',' && b[len(b)-1] == ')' || b[0] == '[' && b[len(b)-1] == ']') {
		b = b[1 : len(b)-1]
	}
	s, n := Scan(b)
	c := cursor{text: b, at: n}
	switch {
	case n == 0:
		return parseMarked(b)
	case n == len(b):
		return s, true
	case s.HasDate && s.HasTime:
		ok := endsInterval(b[n:]) || c.lastHours(&s)
		return s, ok
	case s.HasDate:
		ok := c.pointedTime(&s)
		return s, ok
	}
	ok := c.afterTime(&s)
	return s, ok
}

// parseMarked reads the spellings that Scan does not begin to.
func parseMarked(b []byte) (Stamp, bool) {
	whole := func(rest []byte, dated bool) (Stamp, bool) {
		s, n := Scan(rest)
		return s, n > 0 && n == len(rest) && s.HasDate == dated
	}
	switch {
	case len(b) < len("T+0:00"):
	case len(b) == len("20250314 1800") && b[8] == ' ' && b[0]-'0' <= 9:
		var digits [12]byte
		return Packed(append(append(digits[:0], b[:8]...), b[9:]...))
	case b[2] == ' ' && b[3]-'0' <= 9 && IsWeekday(b[:2]), string(b[:3]) == "DT#": // the latter is a PLC's
		return whole(b[3:], true)
	case string(b[:2]) == "T+": // since a launch
		return whole(b[2:], false)
	case string(b[:6]) == "/Date(" && bytes.HasSuffix(b, []byte(")/")): // .NET's milliseconds, whose zone changes nothing
		digits := b[6 : len(b)-len(bytes.TrimLeft(b[6:], "0123456789"))]
		millis, err := strconv.ParseInt(string(digits), 10, 48)
		year, month, day := time.UnixMilli(millis).UTC().Date()
		return Stamp{Date: [3]int32{int32(year), int32(month), int32(day)}, Seconds: float64(millis%86400e3) / 1e3, HasDate: true, HasTime: true, HasZone: true}, err == nil
	}
	return Stamp{}, false
}

// pointedTime reads the end of 6.1.2025 10.15, as Finland, Denmark and Italy write it.
func (c *cursor) pointedTime(s *Stamp) bool {
	rest := c.text[c.at:]
	if !s.Loose || len(rest) < len(" 0.00") || len(rest) > len(" 10.15") || rest[0] != ' ' || rest[len(rest)-3] != '.' {
		return false
	}
	t, ok := ParseTime(rest[1:])
	s.Seconds, s.HasTime = t.Seconds, true
	return ok && s.Seconds <= 86400
}

// afterTime reads what may follow a time: the end of its period, a stopwatch's tenths, or its date.
func (c *cursor) afterTime(s *Stamp) bool {
	switch rest := c.text[c.at:]; {
	case s.Short && c.endsPeriod():
		s.Short = false
		return true
	case s.Short && len(rest) == 2 && rest[0] == ',':
		s.Seconds, s.Short = s.Seconds/60+c.fraction(), false
		return c.at == len(c.text)
	case len(rest) < 2 || rest[0] != ' ' || s.Seconds >= 86400:
		return false
	}
	date, size := Scan(c.text[c.at+1:])
	ok := date.HasDate && !date.HasTime && c.at+1+size == len(c.text)
	date.Seconds, date.Meridiem, date.HasTime = s.Seconds, s.Meridiem, true
	*s = date
	return ok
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

// endsPeriod reports whether the rest of the text is the end of a period such as 00:00 - 00:15.
func (c *cursor) endsPeriod() bool {
	next := *c
	return next.takeText(" - ") && next.time(new(Stamp), false) && next.at == len(c.text)
}

// ParseTime reads a cell that is known to be a time of day, and so may also be
// written 18.00.00, 180000 or 1800.
func ParseTime(b []byte) (s Stamp, ok bool) {
	c := cursor{text: b}
	ok = c.time(&s, true) && (c.at == len(b) || c.endsPeriod())
	return s, ok
}
