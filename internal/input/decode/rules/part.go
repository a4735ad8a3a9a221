package rules

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/number"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/input/decode/vocab"
	"github.com/lagtop/lagtop/internal/sample"
)

// partKind says what a column adds to a row's time.
type partKind uint8

const (
	TextPart     partKind = iota // a date, a time or both, spelt out
	PackedPart                   // a date in digits alone: 20250314
	TimePart                     // the time of day beside a date
	CountPart                    // a number of Units
	SerialPart                   // a spreadsheet's days since 1899
	FractionYear                 // 2025.203
	YearPart
	MonthPart
	MonthNamePart
	DayPart
	HhmmPart // 930 for half past nine
	QuarterPart
	MeridiemPart
	ZonePart
	DurationPart // 1h 5m
)

type Part struct {
	Column int
	Kind   partKind
	Unit   float64 // seconds
	Style  number.Style
	// Spelling is a text's format for strptime, and Format the same for package time.
	Spelling, Format string
	Dated            bool // the format has a part of a date
}

func (p *Part) parse(cell []byte) (stamp.Stamp, bool) {
	if p.Format == "" {
		return stamp.Parse(cell)
	}
	t, err := time.Parse(p.Format, string(cell))
	_, offset := t.Zone()
	const leapYear = 2000
	return stamp.Stamp{
		Date: [3]int32{int32(cmp.Or(t.Year(), leapYear)), int32(t.Month()), int32(t.Day())}, HasDate: p.Dated,
		Seconds: float64(t.Hour()*3600+t.Minute()*60+t.Second()) + float64(t.Nanosecond())/1e9, Offset: int32(offset), HasZone: strings.Contains(p.Spelling, "%z"),
	}, err == nil
}

func (p *Part) addNumber(s *stamp.Stamp, cell []byte) bool {
	read := number.Read(cell, p.Style)
	v := read.Value
	if !read.Kind.IsNumber() || math.Abs(v) > 1e20 || p.Kind > CountPart && math.Abs(v) > 1e6 {
		return false
	}
	switch p.Kind {
	case CountPart:
		unit := p.Unit
		if len(read.Unit) > 0 {
			unit = vocab.SecondsIn(string(read.Unit))
		}
		if unit < 1 { // 1e-3 is not exact, and 1e3 is
			s.Seconds += v / math.Round(1/unit)
		} else {
			s.Seconds += v * unit
		}
		return unit > 0
	case SerialPart:
		const unixEpoch = 25569
		s.Seconds += math.Round((v-unixEpoch)*86400e3) / 1e3
	case FractionYear:
		year := time.Date(int(math.Floor(v)), 1, 1, 0, 0, 0, 0, time.UTC)
		from, to := float64(year.Unix()), float64(year.AddDate(1, 0, 0).Unix())
		s.Seconds += from + (v-math.Floor(v))*(to-from)
	case YearPart:
		s.HasDate, s.Date = true, [3]int32{stamp.FullYear(int32(v)), 1, 1}
	case MonthPart:
		s.Date[1] = int32(v)
	case QuarterPart:
		s.Date[1] = 3*int32(v) - 2
	case DayPart:
		s.Date[2] = int32(v)
	case HhmmPart:
		s.Seconds += math.Floor(v/100)*3600 + math.Mod(v, 100)*60
	}
	return true
}

var datePart = regexp.MustCompile(`%[djmbBYy]`)

func PartOf(c layout.Column, column int, style number.Style) Part {
	p := Part{Column: column, Style: style, Spelling: c.Format, Format: layout.GoFormat(c.Format), Dated: datePart.MatchString(c.Format)}
	if c.Holds == "" && c.Unit != "" {
		c.Holds = layout.Count
	}
	if p.Kind = partKind(max(0, slices.Index(layout.Parts(), c.Holds))); p.Kind == CountPart {
		if at := slices.Index(layout.Units(), cmp.Or(c.Unit, "s")); at >= 0 {
			p.Unit = layout.Seconds()[at]
		}
	}
	return p
}

// IsNote reports whether a line matches one of the layout's notes, or only times the rows below.
func (r *Reader) IsNote(text []byte) bool {
	if r.Habits.Dated && syntax.StampAbove(text) != nil {
		return true
	}
	for _, note := range r.Notes {
		if note.Match(text) {
			return true
		}
	}
	return false
}

// SetStep keeps the time of the next row.
func (c *Clock) SetStep(step float64) {
	if step > 1e-15 && step < 1e9 && step != c.Step {
		c.Offset, c.Rows, c.Step = c.Offset+float64(c.Rows)*c.Step, 0, step
	}
}

// Restart sets the time of the next row. Within a block time runs on, as some
// programs count each segment from 0.
func (c *Clock) Restart(cell []byte, fresh bool, zone *time.Location) {
	start, kind := number.Read(cell, number.Either).Value, sample.Elapsed
	if s, ok := stamp.Parse(cell); ok && s.HasDate {
		start, _ = s.Unix(c.Order, zone)
		kind = sample.Calendar
	}
	if math.Abs(start) < 1e15 && (fresh || c.Rows == 0 && c.Offset == 0 || start > c.Offset+(float64(c.Rows)+0.5)*c.Step) {
		c.Offset, c.Rows, c.Kind = start, 0, kind
	}
}

func (r *Reader) Flows(cells [][]byte) bool {
	for _, cell := range cells {
		if number.Read(cell, r.Plan.Styles[0]).Kind == number.Text {
			return false
		}
	}
	return true
}
