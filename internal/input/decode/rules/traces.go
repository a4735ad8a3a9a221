package rules

import (
	"slices"
	"time"
)

// Trace is a run of a table's columns that has a clock of its own.
type Trace struct {
	From, To int
	Parts    []Part
}

// tracesOf cuts a table where a column of time follows a channel or, if a time
// has the last word, where a channel follows one.
func tracesOf(roles []Role, parts []Part) []Trace {
	timeLast := len(parts) > 0 && !slices.Contains(roles[parts[len(parts)-1].Column:], ValueRole) && slices.Contains(roles[:parts[0].Column], ValueRole)
	traces := []Trace{{}}
	valued := false
	for i, role := range roles {
		isTime, isValue := role == ClockRole, role <= DormantRole
		if valued && traces[len(traces)-1].Parts != nil && (isTime && !timeLast || isValue && timeLast) {
			traces, valued = append(traces, Trace{From: i}), false
		}
		last := &traces[len(traces)-1]
		if last.To, valued = i+1, valued || isValue; isTime {
			last.Parts, parts = append(last.Parts, parts[0]), parts[1:]
		}
	}
	for _, t := range traces {
		orderParts(t.Parts)
	}
	return traces
}

// Read is the clock's, with the trace's cells.
func (t *Trace) Read(c Clock, cells [][]byte, zone *time.Location) (float64, bool) {
	c.Parts = t.Parts
	return c.Read(cells, zone)
}
