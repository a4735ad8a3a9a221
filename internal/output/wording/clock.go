package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
)

const minute, hour, day = 60, 3600, 86400

// Clock words the times of rows as --from takes them: a date, a time of day, a
// length after the start, or a tick.
type Clock struct {
	sample.Timebase
	// Ticks is the length of the span, and Zone is for dates.
	Ticks int64
	Zone  *time.Location
}

// Date is the date of a time on a calendar clock.
func (c Clock) Date(at float64) time.Time { return sample.WallTime(at).In(c.Zone) }

// Moment words a time in full, to the tick.
func (c Clock) Moment(at float64) string {
	switch {
	case c.Clock == sample.Calendar && c.Step >= day:
		return c.Date(at).Format(time.DateOnly)
	case c.Clock == sample.Calendar:
		return c.Date(at).Format(time.DateOnly + " " + timeLayout(c.Step))
	case c.Clock != sample.TimeOfDay && c.Seconds == 0:
		return "tick " + c.Mark(at, 0)
	}
	return c.Mark(at, min(c.Seconds, 1))
}

// Mark words a time on an axis whose marks are so many seconds apart.
func (c Clock) Mark(at, step float64) string {
	ticks := (at - c.Origin) / c.Step
	seconds, whole := ticks*c.Seconds, float64(c.Ticks)*c.Seconds
	switch {
	case c.Clock == sample.Calendar && step >= day:
		return c.Date(at).Format(time.DateOnly)
	case c.Clock == sample.Calendar:
		return c.Date(at).Format(timeLayout(step))
	case c.Clock == sample.TimeOfDay:
		return sample.WallTime(at).Format(timeLayout(step))
	case c.Seconds == 0:
		return strconv.FormatInt(int64(math.Round(ticks)), 10)
	case whole < 0.01:
		return strconv.FormatFloat(seconds*1e6, 'f', decimals(step*1e6), 64) + " µs"
	case whole < 2*hour || seconds < 0:
		return strconv.FormatFloat(seconds, 'f', decimals(step), 64) + " s"
	}
	rounded := sample.WallTime(seconds + min(step, 1)/2)
	return fmt.Sprint(rounded.Unix()/hour, strings.TrimPrefix(rounded.Format(timeLayout(min(step, 1))), rounded.Format("15")))
}

// Unit says what moments are counted in.
func (c Clock) Unit() string {
	switch {
	case c.Clock == sample.Calendar:
		return c.Zone.String()
	case c.Clock == sample.TimeOfDay:
		return "time of day"
	case c.Seconds == 0:
		return "ticks since the start"
	}
	return "time since the start"
}

// decimals is how many it takes to tell steps apart.
func decimals(step float64) int { return int(max(0, min(math.Ceil(-math.Log10(step)-1e-6), 9))) }

func timeLayout(step float64) string {
	if step >= minute {
		return "15:04"
	}
	return strings.TrimSuffix("15:04:05."+strings.Repeat("0", decimals(step)), ".")
}
