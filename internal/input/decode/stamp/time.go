package stamp

import "math"

func (c *cursor) timeAfterDate(s *Stamp) {
	before, date := c.at, *s
	joined := c.takeT() || c.take('_') || c.take('-') || c.take(':') || c.take('/')
	if !joined {
		if c.take(',') && c.peek() != ' ' {
			c.at = before
			return
		}
		c.spaces()
		if next := *c; next.take('(') { // 2025/3/14 (Friday) 10:15:30
			if next.weekday(); next.takeText(") ") {
				*c = next
			}
		}
		_ = c.takeText("at ") || c.takeText("@ ") || c.takeText("- ") || c.takeText("kl. ") || c.takeText("klo ") || c.takeText("à ") || c.takeText("um ")
	}
	start := *c
	start.meridiemBefore()
	// After a space, 18.00.00 is a time but 18.00 and 1800 are readings.
	timed := c.time(s, true)
	packed := s.HasZone && before == len("20250314") && !s.Loose
	if !timed || !joined && !packed && !spellsTime(c.text[start.at:c.at]) || s.Seconds > 86401 {
		c.at, *s = before, date
		return
	}
	if s.Yearless && !s.Loose { // Fri Mar 14 10:15:30 UTC 2025
		before = c.at
		c.spaces()
		if year, width := c.digits(5); width == 4 && year >= 1970 && year <= 2200 && c.peek() != '.' {
			s.Date[0], s.Yearless = year, false
		} else {
			c.at = before
		}
	}
}

func spellsTime(b []byte) bool {
	return b[1] == ':' || b[2] == ':' || b[1] == 'h' || b[2] == 'h' || b[len(b)-1] == 'M' && len(b) <= len("12 AM") || len(b) >= 7 && b[1] == '.' || len(b) >= 8 && b[2]-'0' > 9
}

// days reads the "2 days ", "1 day, ", "2d " or "031:" that begins a long duration.
func (c *cursor) days() int32 {
	days, width := c.digits(5)
	// After fewer than three digits, the last of four parts could be frames.
	if rest := c.text[c.at:]; width == 3 && len(rest) >= 9 && rest[0] == ':' && rest[3] == ':' && rest[6] == ':' && (len(rest) == 9 || rest[9] == '.') {
		c.at++
		return days
	}
	if width > 0 && c.takeText("d ") {
		return days
	} else if width == 0 || !c.takeText(" day") {
		c.at = 0
		return 0
	}
	c.take('s')
	c.take(',')
	c.spaces()
	return days
}

// time reads 10:15, 10:15:30.25 or 15:30.25 and whatever qualifies it. If
// expected, the parts may also be joined by dots, dashes, h and m, or nothing.
func (c *cursor) time(s *Stamp, expected bool) bool {
	meridiem, afternoon := c.meridiemBefore()
	hour, width := c.digits(6)
	var minute, second int32
	fraction, mark := 0.0, c.peek()
	switch {
	case width == 0:
		return false
	case expected && width == 6:
		hour, minute, second, fraction = hour/10000, hour/100%100, hour%100, c.fraction()
	case expected && width == 4 && mark != ':':
		hour, minute = hour/100, hour%100
	case mark == ':' || expected && width <= 2 && (mark == 'h' || mark == '.' || mark == '-' || mark == '_'):
		c.at++
		if minute, width = c.digits(2); width == 0 {
			return false
		}
		if next := *c; (mark != 'h' && next.take(mark) || mark == 'h' && next.take('m')) && next.atDigit() {
			*c = next
			second, _ = c.digits(2)
			if fraction = c.fraction(); mark == 'h' {
				c.take('s')
			}
		} else if width != 2 || mark == 'h' && (c.peek()|0x20)-'a' < 26 {
			return false
		} else if mark == ':' && c.peek() == '.' && s.HasDate { // ISO 8601's decimal minutes
			fraction = 60 * c.fraction()
		} else if mark == ':' && c.peek() == '.' {
			hour, minute, second, fraction = 0, 0, minute, float64(hour)*60+c.fraction()
		} else {
			s.Short = mark != 'h'
		}
	case mark >= 0x80 && width <= 2 && (c.takeText("時") || c.takeText("时")):
		if minute, width = c.digits(2); width == 0 || !c.takeText("分") {
			return false
		}
		next := *c
		next.spaces()
		if value, n := next.digits(2); n > 0 && next.takeText("秒") {
			*c, second = next, value
		}
	case s.HasDate && width == 2 && c.text[c.at-3] == 'T' && (c.at == len(c.text) || mark == 'Z'): // 2025-03-14T10
	case s.HasDate && width <= 2 && hour <= 12 && (string(c.text[c.at:]) == " AM" || string(c.text[c.at:]) == " PM"):
	default:
		return false
	}
	if minute > 59 || second > 60 || c.atDigit() {
		return false
	}
	s.HasTime, s.Seconds = true, float64(hour)*3600+float64(minute*60+second)+fraction
	if c.suffixes(s); meridiem && s.Seconds < 13*3600 {
		s.setHalfOfDay(afternoon)
	}
	return true
}

// fraction reads ".25", ",25", ":250", "::250" or Zephyr's ".250,113".
func (c *cursor) fraction() float64 {
	before, mark := c.at, c.peek()
	if mark != '.' && mark != ',' && mark != ':' {
		return 0
	}
	if c.at++; mark == ':' {
		c.take(':')
	}
	value, width := c.digits(9)
	if next := *c; width == 0 || mark == ':' && width != 3 && width != 6 || mark == ',' && next.take('.') && next.atDigit() { // the last is a cell of its own
		c.at = before
		return 0
	}
	if next := *c; width == 3 && mark == '.' && next.take(',') {
		if micro, n := next.digits(3); n == 3 && (next.peek() == ']' || next.at == len(c.text)) {
			*c, value, width = next, value*1000+micro, 6
		}
	}
	for c.atDigit() {
		c.at++
	}
	return float64(value) / [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}[width]
}

// suffixes reads AM or PM, and a zone.
func (c *cursor) suffixes(s *Stamp) {
	if c.at == len(c.text) {
		return
	}
	if c.takeText(" Uhr") {
		s.Short = false
	} else if next := *c; c.take('Z') || next.take('z') && (next.peek()|0x20)-'a' >= 26 && next.peek() != '=' && c.take('z') {
		if s.HasZone = true; c.peek() == '+' { // some brokers' clients write both
			c.offset(s)
		}
	} else {
		if c.meridiem(s); s.Meridiem && c.peek() == '.' && s.Seconds == math.Trunc(s.Seconds) { // 10:42:17 AM.383
			s.Seconds += c.fraction()
		}
		if s.HasDate {
			c.offset(s)
		}
		c.zoneName(s)
	}
	if s.HasZone {
		c.annotations()
	}
}

func (c *cursor) meridiem(s *Stamp) {
	next := *c
	next.spaces()
	var buffer [12]byte
	word := string(next.word(&buffer))
	if (word == "a" || word == "p") && (next.takeText(".m.") || next.takeText(". m.") || next.takeText(".\u00a0m.") || next.takeText(".\u202fm.")) {
		word += "m"
	} else if (word == "a" || word == "p") && s.Short && s.Seconds >= 3600 && (next.at == len(c.text) || next.peek() == '\t') { // 1:30 p
		word += "m"
	}
	if word == "πμ" || word == "μμ" { // in Greek
		word = map[bool]string{true: "am", false: "pm"}[word == "πμ"]
	}
	if word != "am" && word != "pm" || s.Seconds >= 13*3600 || next.peek() == ':' || next.peek() == '=' || next.atDigit() {
		return
	}
	*c = next
	s.setHalfOfDay(word == "pm")
}

// meridiemBefore reads AM or PM where it comes first, as in Korea, China and Japan.
func (c *cursor) meridiemBefore() (found, afternoon bool) {
	if c.peek()-'0' <= 9 {
		return false, false
	}
	afternoon = c.takeText("PM ") || c.takeText("오후") || c.takeText("下午") || c.takeText("午後")
	found = afternoon || c.takeText("AM ") || c.takeText("오전") || c.takeText("上午") || c.takeText("午前")
	c.spaces()
	return found, afternoon
}

func (s *Stamp) setHalfOfDay(afternoon bool) {
	if s.Seconds >= 12*3600 {
		s.Seconds -= 12 * 3600
	}
	if afternoon {
		s.Seconds += 12 * 3600
	}
	s.Meridiem, s.Short = true, false
}
