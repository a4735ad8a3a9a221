package sample

import (
	"math"
	"strconv"
	"time"
)

// Clock says what a time counts from.
type Clock uint8

// The values are stored in checkpoints, so new ones go at the end.
const (
	NoClock   Clock = iota // no stamp; on a timeline, the row number
	Calendar               // seconds since the Unix epoch
	TimeOfDay              // seconds since midnight
	Elapsed                // seconds since any origin, such as a boot or a trigger
)

// Timebase relates ticks to the times of rows. Its zero value is unsettled.
type Timebase struct {
	Clock Clock
	// Origin is the time of tick 0 and Step the time between ticks, both in
	// the unit of Row.Time: seconds, or rows under NoClock.
	Origin, Step float64
	// Seconds is how long a tick lasts, or 0 when that is unknown.
	Seconds float64
	// Latest is the newest row of a live source with no stamps, whose rows are
	// counted but have a time of day all the same. It is zero for any other.
	Latest Anchor
	// Mapped says that some stamps are carried over from another clock, so that they fall anywhere between ticks.
	Mapped bool
}

// Anchor is a row's time on the timeline, and the Unix time at which it arrived.
type Anchor struct{ Time, Arrival float64 }

// Dated reports whether rows are counted, and dated by their arrival.
func (t Timebase) Dated() bool { return t.Latest.Arrival != 0 }

// ArrivalOf estimates the Unix time of a time near the newest row's, if Dated.
func (t Timebase) ArrivalOf(time float64) float64 {
	return t.Latest.Arrival + (time-t.Latest.Time)*t.Seconds
}

// Settled reports whether the tick has been chosen.
func (t Timebase) Settled() bool { return t.Step > 0 }

// TimeOf returns the time of a tick, in the unit of Row.Time.
func (t Timebase) TimeOf(tick int64) float64 { return t.Origin + float64(tick)*t.Step }

// Month is the mean length of one in the Gregorian calendar, in seconds.
const Month = 365.2425 * 86400 / 12

// ShownAt is TimeOf for people to read. Ticks of mean months drift about the
// calendar's by a day or two, so each is put as far from the start of a month as tick 0 is.
func (t Timebase) ShownAt(tick int64) float64 {
	months := math.Round(t.Step / Month)
	if t.Clock != Calendar || months == 0 || t.Step != months*Month {
		return t.TimeOf(tick)
	}
	year, month, _ := WallTime(t.Origin + Month/2).Date()
	start := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	if days := (t.Origin - UnixSeconds(start)) / 86400; days < -3 { // the 20th keeps its number, and a month's end its place
		start = start.AddDate(0, -1, 0)
	}
	return t.Origin + UnixSeconds(start.AddDate(0, int(months)*int(tick), 0)) - UnixSeconds(start)
}

// AppendTime appends a time as it is exported: RFC 3339 on a calendar clock,
// and a plain number on any other.
func (c Clock) AppendTime(dst []byte, t float64) []byte {
	if c == Calendar {
		return WallTime(t).AppendFormat(dst, time.RFC3339Nano)
	}
	// Fifteen digits hide the rounding of origin + n × step.
	return strconv.AppendFloat(dst, t, 'g', 15, 64)
}

// WallTime converts Unix seconds, to the microsecond that a float64 holds.
func WallTime(seconds float64) time.Time {
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
}

// UnixSeconds is the inverse of WallTime.
func UnixSeconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

// SecondsOf returns how long that many ticks last, free of the rounding noise
// of the product, or NaN when that is unknown.
func (t Timebase) SecondsOf(ticks int64) float64 {
	if t.Seconds <= 0 {
		return math.NaN()
	}
	tidy, _ := strconv.ParseFloat(strconv.FormatFloat(float64(ticks)*t.Seconds, 'g', 14, 64), 64)
	return tidy
}
