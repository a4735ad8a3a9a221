package picture

import (
	"math"
	"time"

	"gonum.org/v1/plot"

	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

const day = 86400

// timeAxis sets an axis to some ticks, with up to about so many marks by the data's clock.
func (s sheet) timeAxis(axis *plot.Axis, from, to, marks float64) {
	c := report.ClockOf(s.snap)
	axis.Min, axis.Max = from, max(to, from+1)
	if !c.Settled() {
		return
	}
	step := chart.RoundStep((axis.Max-from)/marks, c.Seconds)
	if c.Clock == sample.Calendar && step*c.Seconds >= day {
		axis.Tick.Marker = dayMarks(c, from, axis.Max, marks)
		return
	}
	// Round times of day are counted from a local midnight.
	var origin float64
	if _, offset := c.Date(c.Origin).Zone(); c.Clock == sample.Calendar {
		origin = -math.Mod(c.Origin+float64(offset), day) / c.Step
	} else if c.Clock == sample.TimeOfDay {
		origin = -c.Origin / c.Step
	}
	var ticks plot.ConstantTicks
	var shown string
	for i := math.Ceil((from-origin)/step - 1e-6); origin+i*step <= axis.Max && len(ticks) <= int(marks); i++ {
		tick := plot.Tick{Value: max(origin+i*step, from)}
		at := c.Origin + tick.Value*c.Step
		tick.Label = c.Mark(at, step*c.Seconds)
		if date := c.Date(at).Format(time.DateOnly); c.Clock == sample.Calendar && date != shown {
			tick.Label, shown = tick.Label+"\n"+date, date
		}
		ticks = append(ticks, tick)
	}
	axis.Tick.Marker = ticks
}

// dayMarks goes by the calendar, whose days and months differ in length.
func dayMarks(c wording.Clock, from, to, marks float64) (ticks plot.ConstantTicks) {
	days, months, layout := int(chart.RoundUp(max(1, (to-from)*c.Seconds/day/marks))), 0, time.DateOnly
	year, month, date := c.Date(c.Origin + from*c.Step).Date()
	switch wanted := (to - from) * c.Seconds / day / marks / 30.4; {
	case wanted > 6:
		years := int(chart.RoundUp(max(1, wanted/12)))
		days, months, layout, year, month, date = 0, 12*years, "2006", year/years*years, 1, 1
	case days > 10:
		days, months, layout, month, date = 0, []int{1, 1, 2, 3, 6, 6, 6}[int(math.Ceil(wanted))], "2006-01", 1, 1
	}
	for at := time.Date(year, month, date, 0, 0, 0, 0, c.Zone); ; at = at.AddDate(0, months, days) {
		if tick := (float64(at.Unix()) - c.Origin) / c.Step; tick > to {
			return ticks
		} else if tick >= from {
			ticks = append(ticks, plot.Tick{Value: tick, Label: at.Format(layout)})
		}
	}
}

// valueAxis gives an axis a little room round some values, and up to about so many round marks.
func valueAxis(axis *plot.Axis, low, high, marks float64) {
	const largest, finest = 1e300, 1e-12
	if !(low <= high) {
		low, high = 0, 0
	}
	low, high = max(-largest, min(low, largest)), max(-largest, min(high, largest))
	if size := max(-low, high, 1/largest); high-low < finest*size {
		axis.Min, axis.Max = low-max(size, 1), low+max(size, 1)
		axis.Tick.Marker = plot.ConstantTicks{{Value: low, Label: text.Number(low, 6)}}
		return
	}
	axis.Min, axis.Max = low-(high-low)/16, high+(high-low)/16
	step := chart.RoundUp((high - low) / marks)
	if math.Floor(axis.Max/step) <= math.Ceil(axis.Min/step) { // One mark gives no scale.
		step = chart.RoundUp(step / 3)
	}
	digits := int(math.Floor(math.Log10(max(-axis.Min, axis.Max)))-math.Floor(math.Log10(step))) + 1
	var ticks plot.ConstantTicks
	for i := math.Ceil(axis.Min / step); i*step <= axis.Max; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: text.Number(i*step+0, max(digits, 1))})
	}
	axis.Tick.Marker = ticks
}
