package sample

import (
	"testing"
	"time"
)

func TestMonthlyTicksAreShownOnTheCalendar(t *testing.T) {
	for _, day := range []int{0, 1, 15, 20, 25} { // 0 is the end of the month before
		for _, months := range []int{1, 3, 12} {
			date := func(tick int) float64 {
				return UnixSeconds(time.Date(1958, time.Month(3+tick*months), day, 0, 0, 0, 0, time.UTC))
			}
			base := Timebase{Clock: Calendar, Origin: date(0), Step: float64(months) * Month}
			for tick := range 60 {
				if got := base.ShownAt(int64(tick)); got != date(tick) {
					t.Fatalf("day %d, every %d months: tick %d is %v", day, months, tick, WallTime(got))
				}
			}
		}
	}
	if daily := (Timebase{Clock: Calendar, Step: 30 * 86400}); daily.ShownAt(7) != daily.TimeOf(7) {
		t.Error("30 days were taken for a month")
	}
}
