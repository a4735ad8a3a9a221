package stamp

import "bytes"

// offset reads +01, +0100 or +01:00. After a space, a short one could be a
// negative reading.
func (c *cursor) offset(s *Stamp) {
	next := *c
	spaced := next.take(' ')
	sign := int32(1)
	if next.take('-') {
		sign = -1
	} else if !next.take('+') {
		return
	}
	hours, width := next.digits(2)
	colon := next.take(':')
	minutes, more := next.digits(2)
	if width == 0 || hours > 14 || minutes%15 != 0 || more == 1 || (spaced || colon) && more == 0 || next.atDigit() || next.peek() == '.' {
		return
	}
	if spaced && !colon && sign < 0 && hours >= 10 && minutes != 0 {
		return
	}
	*c, s.HasZone, s.Offset = next, true, sign*(hours*3600+minutes*60)
}

func (c *cursor) zoneName(s *Stamp) {
	next := *c
	next.spaces()
	if next.peek()-'A' >= 26 {
		return
	}
	var buffer [12]byte
	word := string(next.word(&buffer))
	if word == "ist" { // India, Ireland or Israel: read as if no zone were given
		*c = next
		return
	}
	hours, rival, ok := zoneHours(word)
	if !ok {
		return
	}
	if next.peek() == '=' || next.peek() == ':' || next.atDigit() {
		return
	}
	if *c = next; !s.HasZone {
		s.HasZone, s.Offset, s.rivalHours = true, int32(hours*3600), rival
		if c.peek() != ' ' {
			c.offset(s)
		}
	}
}

// zoneHours returns the usual meaning of an abbreviation, and that which it has
// in Asia or Australia if it has two.
func zoneHours(name string) (hours float64, rival int8, ok bool) {
	for _, zone := range [...]struct {
		name  string
		hours float64
		rival int8
	}{
		{"utc", 0, 0}, {"gmt", 0, 0}, {"z", 0, 0}, {"wet", 0, 0}, {"cet", 1, 0}, {"mez", 1, 0}, {"west", 1, 0}, {"bst", 1, 6},
		{"cest", 2, 0}, {"mesz", 2, 0}, {"eet", 2, 0}, {"sast", 2, 0}, {"eest", 3, 0}, {"msk", 3, 0},
		{"wib", 7, 0}, {"wita", 8, 0}, {"hkt", 8, 0}, {"sgt", 8, 0}, {"awst", 8, 0}, {"jst", 9, 0}, {"kst", 9, 0},
		{"acst", 9.5, 0}, {"aest", 10, 0}, {"acdt", 10.5, 0}, {"aedt", 11, 0}, {"nzst", 12, 0}, {"nzdt", 13, 0},
		{"edt", -4, 0}, {"est", -5, 10}, {"cdt", -5, 0}, {"cst", -6, 8}, {"mdt", -6, 0}, {"mst", -7, 8},
		{"pdt", -7, 0}, {"pst", -8, 8}, {"akdt", -8, 0}, {"akst", -9, 0}, {"hst", -10, 0},
	} {
		if zone.name == name {
			return zone.hours, zone.rival, true
		}
	}
	return 0, 0, false
}

// lastHours reads the " -03" that ends a cell, where it cannot be a reading.
func (c *cursor) lastHours(s *Stamp) bool {
	if rest := c.text[c.at:]; len(rest) == 4 && rest[0] == ' ' && !s.HasZone {
		c.at++
		c.offset(s)
	}
	return c.at == len(c.text)
}

// annotations passes over RFC 9557's "[Europe/Paris][u-ca=gregory]". The offset
// before them has already fixed the moment.
func (c *cursor) annotations() {
	for c.peek() == '[' {
		rest := c.text[c.at:]
		end := bytes.IndexByte(rest[:min(len(rest), 64)], ']')
		if end < 2 || bytes.ContainsAny(rest[:end], " ,;") {
			return
		}
		c.at += end + 1
	}
}

// SetZone takes the zone from a cell of its own, such as EST or +01:00, and reports whether it is one.
func (s *Stamp) SetZone(cell []byte) bool {
	c := cursor{text: cell}
	s.HasZone = false
	c.offset(s)
	c.zoneName(s)
	return s.HasZone && c.at == len(cell)
}
