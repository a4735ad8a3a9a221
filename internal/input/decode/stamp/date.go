package stamp

import (
	"bytes"
	"strings"
	"time"
)

const leapYear = 2000

func (c *cursor) date(s *Stamp) bool {
	s.HasDate = true
	if start := *c; !c.atDigit() {
		if c.weekday(); c.at > start.at && c.date(s) {
			return true
		}
		*c, *s = start, Stamp{HasDate: true} // "mar" is a month more often than a Tuesday
		return c.monthThenDay(s)
	}
	first, width := c.digits(8)
	switch {
	case width == 8: // 20250314T101530
		s.Date = [3]int32{first / 10000, first / 100 % 100, first % 100}
		next := *c
		if !next.takeT() && !next.take('_') && !next.take('-') && !next.take(':') && !next.take(' ') {
			return false
		}
		after := Stamp{HasDate: true}
		start := next.at // after a space, bare digits may be a reading
		return first >= 17000101 && first < 22000101 && next.time(&after, true) && (c.peek() != ' ' || after.HasZone || bytes.IndexByte(c.text[start:next.at], ':') > 0)
	case width == 7: // 2025073T101530
		return c.peek() == 'T' && c.dayOfYear(s, first/1000, first%1000)
	case width == 4:
		return c.afterYear(s, first)
	case width <= 2:
		return c.afterDay(s, first)
	}
	return false
}

func (c *cursor) afterYear(s *Stamp, year int32) bool {
	if c.takeText("年") || c.takeText("년 ") {
		month, _ := c.digits(2)
		ok := c.takeText("月") || c.takeText("월 ")
		day, _ := c.digits(2)
		s.Date = [3]int32{year, month, day}
		return ok && (c.takeText("日") || c.takeText("일"))
	}
	if c.takeText("Q") || c.takeText("-Q") || c.takeText(" Q") {
		quarter, _ := c.digits(1)
		s.Date = [3]int32{year, quarter*3 - 2, 1}
		return quarter >= 1 && quarter <= 4 && year >= 1000
	}
	if c.takeText("-W") || c.takeText("W") {
		return c.week(s, year)
	}
	mark := c.peek()
	if next := *c; next.take('-') || next.take('/') || next.take(':') {
		if day, width := next.digits(4); width == 3 {
			*c = next
			return c.dayOfYear(s, year, day)
		}
	}
	if mark != '-' && mark != '/' && mark != '.' && mark != '_' || year < 1000 {
		return false
	}
	c.at++
	spaced := mark == '.' && c.take(' ') // 2025. 03. 14.
	month, width := c.digits(2)
	if width == 0 {
		month = c.month()
	}
	day := int32(1)
	if c.take(mark) && (!spaced || c.take(' ')) {
		if day, _ = c.digits(2); spaced {
			c.take('.')
		}
	} else if mark == '.' || width == 1 && (mark != '/' || year < 1700 || year > 2200) {
		return false
	}
	s.Date = [3]int32{year, month, day}
	return month >= 1 && month <= 12 && day >= 1 && day <= 31 && !c.atDigit()
}

// dayOfYear ends an ordinal date. Without a time, 2025-073 is more likely a serial number.
func (c *cursor) dayOfYear(s *Stamp, year, day int32) bool {
	s.setDay(year, day)
	next, timed := *c, *s
	next.timeAfterDate(&timed)
	return timed.HasTime && s.Date[0] == year && year >= 1700 && year <= 2200
}

// week reads the "11-5" of 2025-W11-5. A week without a day counts as its Monday.
func (c *cursor) week(s *Stamp, year int32) bool {
	week, width := c.digits(2)
	day := int32(1)
	if c.take('-') || c.atDigit() {
		day, _ = c.digits(1)
	}
	// The first week is the one with 4 January in it.
	sinceMonday := int32(time.Date(int(year), 1, 4, 0, 0, 0, 0, time.UTC).Weekday()+6) % 7
	_, reached := s.setDay(year, 4-sinceMonday+7*(week-1)+day-1).ISOWeek()
	return width == 2 && day >= 1 && day <= 7 && int32(reached) == week && year >= 1700 && year <= 2200 && !c.atDigit()
}

// setDay counts from 1 January, which is day 1.
func (s *Stamp) setDay(year, day int32) time.Time {
	t := time.Date(int(year), 1, int(day), 0, 0, 0, 0, time.UTC)
	y, m, d := t.Date()
	s.Date = [3]int32{int32(y), int32(m), int32(d)}
	return t
}

func (c *cursor) afterDay(s *Stamp, first int32) bool {
	c.ordinal()
	mark := c.peek()
	if rest := c.text[c.at:]; mark == ':' && len(rest) >= 8 && rest[3] == ':' && rest[6]-'0' <= 9 && rest[7]-'0' <= 9 { // 14:03:2025
		c.at++
		month, _ := c.digits(2)
		c.at++
		year, _ := c.digits(4)
		s.Date, s.Loose, s.Dotted = [3]int32{first, month, year}, true, true
		return year >= 1900 && year < 2200 && min(first, month) >= 1 && min(first, month) <= 12 && max(first, month) <= 31 && !c.atDigit()
	} else if mark == '-' || mark == '/' || mark == '.' {
		c.at++
	}
	c.spaces()
	if !c.atDigit() {
		month := c.month()
		_ = c.take('-') || c.take('/') || c.take(',')
		return c.year(s, month, first)
	}
	second, width := c.digits(4)
	if width == 4 && mark == '/' { // 03/2025
		s.Date = [3]int32{second, first, 1}
		return first >= 1 && first <= 12 && second >= 1700 && second <= 2200 && !c.atDigit()
	}
	if width == 2 && c.peek() == ' ' && (mark == '/' || mark == '-' && bytes.IndexByte(c.text[c.at:], '.') == len(" 10:15:30")) { // 03/14 10:15:30, which needs its time, or Android's 03-14 10:15:30.250
		s.Date, s.Loose, s.Yearless = [3]int32{first, second, leapYear}, true, true
		return first >= 1 && second >= 1 && max(first, second) <= 31 && min(first, second) <= 12
	}
	if width > 2 || mark != '-' && mark != '/' && mark != '.' || !c.take(mark) {
		return false
	}
	c.spaces()
	third, width := c.digits(4)
	s.Date, s.Loose, s.Dotted = [3]int32{first, second, third}, true, mark == '.'
	return (width == 2 || width == 4) && second >= 1 && second <= 31 && min(first, second) <= 12 && !c.atDigit()
}

func (c *cursor) monthThenDay(s *Stamp) bool {
	month := c.month()
	if month == 0 {
		return false
	}
	dashed := c.take('-') || c.take('/')
	c.spaces()
	day, width := c.digits(4)
	if width == 4 || width == 2 && dashed && c.at == len(c.text) { // Mar 2025, Mar-25
		s.Date = [3]int32{FullYear(day), month, 1}
		return s.Date[0] >= 1000
	}
	c.ordinal()
	_ = c.take(',') || c.take('-') || c.take('/')
	return c.year(s, month, day)
}

// year ends a date that names its month. A time may stand in the year's place.
func (c *cursor) year(s *Stamp, month, day int32) bool {
	before := c.at
	c.spaces()
	year, width := c.digits(4)
	if width != 4 && (width != 2 || c.peek() == ':') {
		year, c.at, s.Yearless = leapYear, before, true
	}
	s.Date = [3]int32{FullYear(year), month, day}
	return month != 0 && day >= 1 && day <= 31
}

func (c *cursor) ordinal() {
	_ = c.takeText("st") || c.takeText("nd") || c.takeText("rd") || c.takeText("th")
}

// monthNames are in English, German, French, Spanish, Italian and Dutch. Any
// beginning of three letters or more will do.
var monthNames = [12]string{
	" january januar janvier enero gennaio januari",
	" february februar février febrero febbraio februari",
	" march märz mrz mars marzo maart mrt",
	" april avril abril aprile",
	" may mai mayo maggio mei",
	" june juni juin junio giugno",
	" july juli juillet julio luglio",
	" august août agosto augustus",
	" september septembre septiembre settembre",
	" october oktober octobre octubre ottobre",
	" november novembre noviembre",
	" december dezember décembre diciembre dicembre",
}

// month reads a month's name, and returns 0 if there is none.
func (c *cursor) month() int32 {
	var buffer [12]byte
	word := c.word(&buffer)
	if len(word) < 3 || !strings.Contains("adefgjlmnos", string(word[:1])) {
		return 0
	}
	start := " " + string(word)
	for i, names := range monthNames {
		if strings.Contains(names, start) {
			c.take('.')
			return int32(i + 1)
		}
	}
	return 0
}

// Month returns the number of the month that b names, or 0.
func Month(b []byte) int32 {
	c := cursor{text: b}
	if month := c.month(); c.at == len(b) {
		return month
	}
	return 0
}

const englishWeekdays = " monday tuesday wednesday thursday friday saturday sunday"

// weekdayNames are in the languages of monthNames.
const weekdayNames = englishWeekdays + " montag dienstag mittwoch donnerstag freitag samstag sonntag" +
	" lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo" +
	" lunedì martedì mercoledì giovedì venerdì sabato domenica maandag dinsdag woensdag donderdag vrijdag zaterdag zondag"

// IsWeekday reports whether b is the name of a day, or its beginning.
func IsWeekday(b []byte) bool {
	return len(b) >= 2 && strings.Contains(weekdayNames, " "+strings.ToLower(string(b)))
}

// weekday passes over a day's name. One that is short and not English needs a comma or a point.
func (c *cursor) weekday() {
	var buffer [12]byte
	before := c.at
	word := c.word(&buffer)
	dotted := c.take('.')
	marked := c.take(',') || dotted
	if len(word) < 2 || !strings.Contains(weekdayNames, " "+string(word)) || !marked && len(word) < 5 && (len(word) < 3 || !strings.Contains(englishWeekdays, " "+string(word))) {
		c.at = before
		return
	}
	c.spaces()
}
