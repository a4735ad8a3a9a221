// Package stamp reads the many spellings of dates and times.
package stamp

import (
	"math"
	"time"
)

// Order is the order of day, month and year in a date such as 04/03/25.
type Order uint8

// The values are stored in checkpoints.
const (
	DayFirst Order = iota
	MonthFirst
	YearFirst
)

// String returns the order as --date-order spells it.
func (o Order) String() string { return [...]string{"dmy", "mdy", "ymd"}[o] }

// Stamp is a date, a time of day or a duration, or a date and a time.
type Stamp struct {
	// Seconds counts from midnight, or from the start of a duration.
	Seconds float64
	// Date is the year, month and day, or when Loose the three as written.
	Date   [3]int32
	Offset int32 // seconds east of UTC, when HasZone

	HasDate, HasTime, HasZone bool
	Loose                     bool // the date's order is not known from its spelling
	Dotted                    bool // the date is written 04.03.2025
	Yearless                  bool // as in syslog; a leap year stands in
	Meridiem                  bool // AM or PM was given
	Short                     bool // two parts: hours and minutes, or else minutes and seconds

	// rivalHours is the offset that the zone's name has elsewhere, as CST has in China.
	rivalHours int8
}

// Unix returns the seconds since 1970 of a stamp that has a date, or false if
// there is no such date in that order. A nil zone is UTC.
func (s *Stamp) Unix(order Order, zone *time.Location) (float64, bool) {
	year, month, day := s.Date[0], s.Date[1], s.Date[2]
	if s.Loose {
		switch order {
		case DayFirst:
			year, day = day, year
		case MonthFirst:
			year, month, day = day, year, month
		}
		year = FullYear(year)
	}
	if month < 1 || month > 12 || day < 1 || day > 28 && day > daysIn(year, month) {
		return 0, false
	}
	midnight := daysSinceEpoch(year, month, day) * 86400
	if s.rivalHours != 0 && zone != nil {
		wall := float64(midnight) + s.Seconds
		if t := FromWall(wall, zone); math.Round(wall-t) == 3600*float64(s.rivalHours) {
			return t, true
		}
	}
	if s.HasZone || zone == nil {
		return float64(midnight-int64(s.Offset)) + s.Seconds, true
	}
	return FromWall(float64(midnight)+s.Seconds, zone), true
}

// FromWall converts seconds since 1970 on a zone's wall clock to Unix seconds.
func FromWall(wall float64, zone *time.Location) float64 {
	if zone == nil {
		return wall
	}
	_, guess := time.Unix(int64(wall), 0).In(zone).Zone()
	_, offset := time.Unix(int64(wall)-int64(guess), 0).In(zone).Zone()
	return wall - float64(offset)
}

// PassesMidnight tells a time of day that runs on into the next day from one that goes back to its first value.
func PassesMidnight(first, before, now float64) bool {
	return before <= 86401 && before-now > 23*3600 && now < first
}

// FullYear expands a year of two digits as POSIX does.
func FullYear(year int32) int32 {
	switch {
	case year < 69:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}

func daysIn(year, month int32) int32 {
	if month != 2 {
		return 30 + (month+month/8)%2
	}
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28
}

// daysSinceEpoch counts years from March, which puts the leap day last.
func daysSinceEpoch(year, month, day int32) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	return int64(year)*365 + int64(year/4-year/100+year/400+(153*(month-3)+2)/5+day) - 719469
}

// Packed reads digits that run together: 202503, 20250314, and so on down to
// 20250314101530.
func Packed(b []byte) (s Stamp, ok bool) {
	c := cursor{text: b}
	if len(b) < 6 || len(b) > 14 || len(b)%2 != 0 {
		return s, false
	}
	parts := [6]int32{2: 1}
	for i, width := 0, 4; c.at < len(b); i, width = i+1, 2 {
		var n int
		if parts[i], n = c.digits(width); n != width {
			return s, false
		}
	}
	s = Stamp{Date: [3]int32(parts[:3]), HasDate: true, HasTime: len(b) > 8, Seconds: float64(parts[3]*3600 + parts[4]*60 + parts[5])}
	_, ok = s.Unix(YearFirst, nil)
	return s, ok && parts[0] >= 1700 && parts[0] <= 2200 && parts[3] <= 24 && parts[4] < 60 && parts[5] <= 60
}

// EpochUnit returns the unit, in seconds, in which v is a Unix time between 2001
// and 2065, or 0.
func EpochUnit(v float64) float64 { return unitFrom(v, 1e9) }

// KnownEpochUnit is EpochUnit for a number that is known to be a Unix time. That
// may be as early as 1973, or as long before 1970.
func KnownEpochUnit(v float64) float64 { return unitFrom(math.Abs(v), 1e8) }

func unitFrom(v, earliest float64) float64 {
	for _, unit := range [...]float64{1, 1e-3, 1e-6, 1e-9} {
		if v*unit >= earliest && v*unit < 3e9 {
			return unit
		}
	}
	return 0
}
