package stamp

import "time"

// tuple reads what Python prints: datetime.datetime(2025, 3, 14, 10, 15, 30, 250000), and MicroPython's
// eight bare numbers. Those are a time only if their day of the year, or of the week, fits their date.
func (c *cursor) tuple(s *Stamp) bool {
	named := c.takeText("datetime.datetime")
	var parts [8]int32
	n := 0
	for more := c.take('('); more && n < len(parts) && c.atDigit(); n++ {
		parts[n], _ = c.digits(6)
		more = c.takeText(", ")
	}
	date := time.Date(int(parts[0]), time.Month(parts[1]), int(parts[2]), 0, 0, 0, 0, time.UTC)
	clock, fraction := parts[3:6], 0.0
	switch sinceMonday := int32(date.Weekday()+6) % 7; {
	case !c.take(')') || parts[0] < 1970 || parts[0] > 2200 || int32(date.Month()) != parts[1]:
		return false
	case named && n >= 5 && n < 8:
		fraction = float64(parts[6]) / 1e6
	case n == 8 && parts[7] == int32(date.YearDay()) && parts[6] == sinceMonday: // time.localtime()
	case n == 8 && parts[3] == sinceMonday && parts[7] == 0: // RTC().datetime(), whose last part differs among boards
		clock = parts[4:7]
	default:
		return false
	}
	if clock[0] > 23 || clock[1] > 59 || clock[2] > 60 {
		return false
	}
	*s = Stamp{Date: [3]int32(parts[:3]), HasDate: true, HasTime: true, Seconds: float64(clock[0]*3600+clock[1]*60+clock[2]) + fraction}
	return true
}
