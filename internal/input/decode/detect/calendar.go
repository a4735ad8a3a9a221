package detect

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/rules"
	"github.com/lagtop/lagtop/internal/input/decode/stamp"
	"github.com/lagtop/lagtop/internal/sample"
)

// calendarColumns finds a time that is spread over columns of year, month, day and so on:
// by their names, or without a header by their values, in that order or else the one that steps least.
func (p clockReader) calendarColumns() (best *candidate) {
	// Each order gives the places of the month and the day, counted from the year.
	for _, order := range [...][2]int{{1, 2}, {-2, -1}, {-1, -2}, {2, 3}} {
		c := p.calendarIn(order)
		if c != nil && (best == nil || c.course.path/float64(c.course.Moves()) < 0.99*best.course.path/float64(best.course.Moves())) {
			best = c
		} else if c != nil && order[0] < 0 && len(c.Parts) == len(best.Parts) && c.course.path == best.course.path && c.course.low != best.course.low {
			best.doubt = "the columns have no names, and are read as month, day and year; if the day is first, say so with --layout"
		}
		usual := c != nil && order[0] == 1 && len(c.Parts) > 2 && c.Parts[2].Kind == rules.DayPart
		if usual || slices.ContainsFunc(p.columns, func(c *column) bool { return c.name != "" && !c.extra }) {
			break
		}
	}
	if best == nil {
		return nil
	}
	for i, column := range p.columns { // the same date again, as a fraction of the year
		if best.Kind == sample.Calendar && column.numeric() && !slices.ContainsFunc(column.values, func(v float64) bool { return v < 1700 || v > 2200 }) {
			p.timely[i] = slices.EqualFunc(column.values, p.columns[best.Parts[0].Column].values, func(v, y float64) bool { return !(math.Abs(v-y-0.5) > 0.51) })
		}
	}
	p.markTimely(best)
	return best
}

func (p clockReader) calendarIn(order [2]int) *candidate {
	slots := [...]struct {
		names     string
		part      rules.Part
		low, high float64
	}{
		{" year yr yy yyyy jahr année annee año ano anno vuosi ", rules.Part{Kind: rules.YearPart}, 0, 2200},
		{" month mon mnth mth mo mm monat mois mes mese kuukausi ", rules.Part{Kind: rules.MonthPart}, 1, 12},
		{" day dayofmonth mday dy dd da tag jour dia día giorno päivä ", rules.Part{Kind: rules.DayPart}, 1, 31},
		{" doy dayofyear yday yearday jday jd julian julianday day ", rules.Part{Kind: rules.CountPart, Unit: 86400}, 1, 367},
		{" hour hours hourofday hr hh h stunde heure hora ", rules.Part{Kind: rules.CountPart, Unit: 3600}, 0, 24},
		{" hhmm hrmn hrmin hourmin hourminute time ", rules.Part{Kind: rules.HhmmPart}, 0, 2400},
		{" minute minutes min mins mn mi mm m minuto ", rules.Part{Kind: rules.CountPart, Unit: 60}, 0, 59},
		{" second sec secs ss s seconds sekunde ", rules.Part{Kind: rules.CountPart, Unit: 1}, 0, 61},
	}
	const year, month, day, dayOfYear, hour, hhmm, minute = 0, 1, 2, 3, 4, 5, 6
	c := &candidate{Clock: rules.Clock{Kind: sample.Calendar}}
	var found [len(slots)]bool
	last := -2 // the column furthest right
	for s, slot := range slots {
		switch {
		case s > year && s < hour && !found[year], s == day && !found[month], s == dayOfYear && found[month],
			(s == hour || s == hhmm) && found[year] && !found[day] && !found[dayOfYear], s == hhmm && (found[hour] || !found[year]),
			s == minute && !found[hour] && found[year], s > minute && !found[minute] && !found[hhmm]:
			continue
		}
		for i, column := range p.columns {
			if s == month && column.title.Is(slot.names) && stamp.Month(column.first()) > 0 {
				c.Parts, found[s], last = append(c.Parts, rules.Part{Column: i, Kind: rules.MonthNamePart}), true, max(last, i)
				break
			}
			inPlace := s == year || i == last+1
			if found[year] && (s == month || s == day) && column.name == "" {
				inPlace = i == c.Parts[0].Column+order[s-month]
			}
			nameless := column.name == "" && p.table && inPlace && (s != hhmm || found[dayOfYear]) && (s == year || found[year])
			named := column.title.Is(slot.names) || column.title.Bare().Is(slot.names) || s == year && column.title.EndsIn(" yyyy ")
			named = named && (s <= minute || !found[hhmm] || len(column.name) > 1) // after hhmm, S is a status
			if column.title.Is(" min ") && i+1 < len(p.columns) && p.columns[i+1].title.Is(" max ") && p.try(c).course.restless() {
				continue
			}
			if !column.numeric() || !nameless && !named && (!inPlace || !found[year] || s != dayOfYear || column.run.high <= 31 || !column.run.rising()) || slices.ContainsFunc(c.Parts, func(q rules.Part) bool { return q.Column == i }) {
				continue
			}
			run := column.run
			if !run.within(slot.low, slot.high) || !run.whole && s <= day || nameless && (s == year && (run.low < 1700 || run.restless() && i > 1) || s > day && p.try(c).course.restless()) {
				continue
			}
			slot.part.Column, slot.part.Style, last = i, column.style, max(last, i)
			if c.Parts, found[s] = append(c.Parts, slot.part), true; s == dayOfYear {
				c.Offset = -86400
			}
			break
		}
	}
	if found[year] && len(c.Parts) == 1 {
		p.addQuarter(c)
	}
	if !found[year] && !found[hour] {
		c.Kind = sample.Elapsed
	} else if !found[year] {
		c.Kind = sample.TimeOfDay
	}
	if len(c.Parts) < 2 || order[0] != 1 && !found[day] || !found[year] && slices.ContainsFunc(p.columns, (*column).stamped) {
		return nil
	}
	if found[day] && !found[hour] && !found[hhmm] {
		p.addTimeColumn(c)
	}
	run := p.try(c).course
	if !found[year] && run.n > 2 && !run.oneWay() || p.columns[c.Parts[0].Column].name == "" && (!run.oneWay() || run.n < p.rows*9/10 || !found[day] && (!run.restless() || c.Parts[0].Column > 0 && !found[hhmm])) {
		return nil
	}
	return c
}

// addTimeColumn joins columns of year, month and day to one of times.
func (p clockReader) addTimeColumn(c *candidate) {
	for i, column := range p.columns {
		if s, ok := stamp.Parse(column.first()); ok && !s.HasDate && column.stamped() && (i == c.Parts[len(c.Parts)-1].Column+1 || column.title.NamesClock()) {
			c.Parts = append(c.Parts, rules.Part{Column: i, Kind: rules.TimePart})
			return
		}
	}
}

func (p clockReader) addQuarter(c *candidate) {
	for i, column := range p.columns {
		if column.title.Is(" quarter qtr quartal trimestre ") && column.numeric() && column.run.within(1, 4) {
			c.Parts = append(c.Parts, rules.Part{Column: i, Kind: rules.QuarterPart, Style: column.style})
			return
		}
	}
}
