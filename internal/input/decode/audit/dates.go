package audit

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/input/decode/syntax"
	"github.com/lagtop/lagtop/internal/sample"
)

var spokenZone = regexp.MustCompile(`(?i)\btime ?zone\b|\b(utc|gmt) ?[-+]\d|\([-+]\d\d:\d\d\)|\b(?-i:(Europe|America|Asia|Africa|Australia|Pacific)/[A-Z]\pL+)|(^|\()(?-i:[ECMP][SD]T)($|\))`)

var universal = regexp.MustCompile(`\b(UTC|GMT)( ?[-+]0+(:00)?)?($|[^-+ \d]| [^-+])`)

// unusedZone tells of a zone in the heading of dates that have none.
func (a clockChecks) unusedZone() string {
	if a.Layout.Clock.Kind != layout.Calendar || a.Layout.Clock.Zoned || a.Layout.Clock.Zone != "" || a.Timed {
		return ""
	}
	var said []byte
	for _, c := range a.Layout.Columns {
		if c.Role == layout.Time && (c.Holds == "zone" || c.Holds == layout.Count && a.Layout.ClockParts() == 1) {
			return ""
		} else if c.Role == layout.Time && said == nil {
			said = spokenZone.Find([]byte(c.Name))
		}
	}
	if at := a.firstTimed(); at < 0 || slices.ContainsFunc(a.Records[at].Cells, func(c Cell) bool { s, _ := stamp.Parse(c.Text); return s.HasZone }) || zonedPrefix(a.Records[at].Line) {
		return ""
	}
	for _, l := range a.Heading {
		if text := scan.Clip(l.Text, 4096); said == nil && !universal.Match(text) {
			said = spokenZone.Find(text)
		}
	}
	if said == nil {
		return ""
	}
	return fmt.Sprintf("the heading speaks of a zone (%s), and the times are read as written; to match them with another source's, give --zone", quote(said))
}

func zonedPrefix(l scan.Line) bool {
	lead, _ := syntax.CutPrefixes(l.Text)
	s, _ := stamp.Parse(lead.Stamp)
	return s.HasZone
}

// missingYear tells of a file's stamps, such as syslog's, that cannot be dated.
func (a clockChecks) missingYear() string {
	at := a.firstTimed()
	if at < 0 || a.Timed || a.Layout.Clock.Kind != layout.Elapsed || !math.IsNaN(a.Records[at].Line.Arrival) {
		return ""
	}
	lead, _ := syntax.CutPrefixes(a.Records[at].Line.Text)
	for _, c := range append(slices.Clip(a.Records[at].Cells), Cell{Text: lead.Stamp}) {
		s, _ := stamp.Parse(c.Text)
		if unix, _ := s.Unix(stamp.MonthFirst, nil); s.Yearless && (c.Role == layout.Time || math.Abs(unix-a.Records[at].Time) < 86400) {
			return fmt.Sprintf("stamps such as %s have no year, so times are given in seconds and not as dates; to match a dated source, give offset=", quote(c.Text))
		}
	}
	return ""
}

// spokenDate passes over versions such as 1.2.10 and 2025.2.2.
var spokenDate = regexp.MustCompile(`\b(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/](\d\d){1,2}|\d\d?\.\d\d?\.\d{4}|(\d\d){1,2}\.\d\d\.\d\d|\d\d?[- ]\pL{3,9}[- ](\d\d){1,2}|\pL{3,9} +\d\d?,? \d{4})`)

// otherDate finds the words for a date that is not the run's.
var otherDate = regexp.MustCompile(`(?i)firmware|version|\bfw\b|calibrat|built|compiled`)

// unusedDate tells of a date above times of day. It may as well be that of the export, so it is not applied.
func (a clockChecks) unusedDate() string {
	if a.Layout.Clock.Kind != layout.TimeOfDay || a.Timed {
		return ""
	}
	lines := slices.Clone(a.Heading)
	for _, r := range a.Records[:min(len(a.Records), 2)] {
		lines = append(lines, r.Line)
	}
	for _, l := range lines {
		for _, said := range spokenDate.FindAll(scan.Clip(l.Text, 4096), 8) {
			if syntax.IsStamp(said) && math.IsNaN(l.Arrival) && !syntax.IsBootText(l.Text) && !otherDate.Match(l.Text[:bytes.Index(l.Text, said)]) {
				return fmt.Sprintf("the rows have only times of day, and the date in line %d (%s) is not added to them; to match another day's or a dated source, give offset=", l.Number, quote(said))
			}
		}
	}
	return ""
}

// swappedDates tells of rows within a day of each other whose dates leap by months, and would not with day and month exchanged.
func (a clockChecks) swappedDates() string {
	const day = 86400
	if a.Layout.Clock.Kind != layout.Calendar || len(a.channels) == 0 {
		return ""
	}
	c := a.channels[0]
	times := slices.DeleteFunc(slices.Clone(c.times), math.IsNaN)
	step := math.Abs(median(slices.DeleteFunc(c.steps(c.times, 1), func(step float64) bool { return step == 0 })))
	if !(step < day) {
		return ""
	}
	for i := 1; i < len(times); i++ {
		before, after := times[i-1], times[i]
		nearest := min(math.Abs(swapped(after)-before), math.Abs(after-swapped(before)), math.Abs(swapped(after)-swapped(before)))
		if math.Abs(after-before) > 20*day && nearest <= max(step, day/4) {
			date := func(t float64) string { return sample.WallTime(t).UTC().Format(time.DateOnly) }
			return fmt.Sprintf("the dates leap from %s to %s, as when a spreadsheet has taken days for months; if so, import the original again, or give the format with --layout", date(before), date(after))
		}
	}
	return ""
}

// swapped returns a time with its day and month exchanged, if there is such a date.
func swapped(unix float64) float64 {
	t := sample.WallTime(unix).UTC()
	if t.Day() > 12 {
		return unix
	}
	return float64(time.Date(t.Year(), time.Month(t.Day()), int(t.Month()), t.Hour(), t.Minute(), t.Second(), 0, time.UTC).Unix())
}
