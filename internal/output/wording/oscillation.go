package wording

import (
	"fmt"
	"math"
	"time"

	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// Oscillation words an oscillation.
type Oscillation struct {
	oscillation.Oscillation
	Name     func(channel int) string
	Timebase sample.Timebase
}

// Clauses say what oscillates, and then what is known of its start and end.
func (o Oscillation) Clauses() []string {
	verb, period := "oscillate", text.Number(o.Period, 3)+" ticks"
	if o.Ended {
		verb = "oscillated"
	}
	if o.Timebase.Seconds > 0 {
		period = text.Seconds(o.Period * o.Timebase.Seconds)
	}
	clauses := []string{fmt.Sprintf("%d channels %s every %s", len(o.Channels), verb, period)}
	switch {
	case o.HasFirst:
		clauses = append(clauses, "it began in "+o.Name(o.Channels[0])+" "+o.moment(o.From))
	case o.HasStart:
		clauses = append(clauses, "it began "+o.moment(o.From), "which was first cannot be told")
	case float64(o.From) < 3*o.Period:
		clauses = append(clauses, "it was there from the start")
	default:
		clauses = append(clauses, "it was there "+o.moment(o.From), "its start was not seen")
	}
	if o.Ended {
		clauses = append(clauses, "it ended "+o.moment(o.Until))
	}
	return clauses
}

// moment gives a date only if its seconds are fine enough for the period.
func (o Oscillation) moment(tick int64) string {
	base := o.Timebase
	switch period := o.Period * base.Seconds; {
	case base.Seconds == 0 || math.IsNaN(period):
		return fmt.Sprint("at tick ", tick)
	case base.Clock == sample.Calendar && period >= 1:
		return "at " + sample.WallTime(base.ShownAt(tick)).Format(time.DateTime)
	}
	return text.Ticks(tick, base.Seconds) + " into the run"
}
