package ingest

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/lagtop/lagtop/internal/input/offset"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// foundOffset keeps the digits of a match that mean something.
func foundOffset(m *offset.Match, counted bool) *view.Offset {
	by := tidy(m.Offset(), 9)
	o := &view.Offset{Shift: sample.Shift{By: by.Value, Given: true, Rows: counted}, Pair: m.Pair, Range: rangeOf(by, 9)}
	if drift, shows := m.Drift(); drift.Doubt < sample.MostDrift {
		if o.DriftRange, o.HasDriftRange = rangeOf(drift, 15), true; shows {
			o.Drift = tidy(drift, 15).Value
		}
	}
	if m.Stray > 0.1 {
		o.Doubts = append(o.Doubts, fmt.Sprintf("%s and %s do not match in %.0f%% of their overlap, so a clock may have jumped or wandered, and one offset does not hold throughout",
			m.Pair[0], m.Pair[1], 100*m.Stray))
	}
	if m.OtherBy != 0 {
		o.Doubts = append(o.Doubts, fmt.Sprintf("%s and %s give an offset that differs by %s, so one pair has a true lag; only= chooses the pair",
			m.Other[0], m.Other[1], lengthOf(math.Abs(m.OtherBy), counted)))
	}
	return o
}

// tidy rounds to the second digit of the doubt, and to no more than so many places.
func tidy(e offset.Estimate, places int) offset.Estimate {
	places = max(0, min(places, 1-int(math.Floor(math.Log10(e.Doubt)))))
	e.Value, _ = strconv.ParseFloat(strconv.FormatFloat(e.Value, 'f', places, 64), 64)
	return e
}

func rangeOf(e offset.Estimate, places int) [2]float64 {
	ends := e.Range()
	for i, end := range ends {
		ends[i] = tidy(offset.Estimate{Value: end, Doubt: e.Doubt}, places).Value
	}
	return ends
}

func lengthOf(length float64, counted bool) string {
	if counted {
		return text.Number(length, 3) + " rows"
	}
	return text.Seconds(length)
}

func explainRefusal(err error, counted bool) error {
	byHand := "if you know the offset, give it, as in offset=-1.5s"
	if counted {
		byHand = "if you know the offset in rows, give it, as in offset=-120"
	}
	switch r, ok := errors.AsType[*offset.Refusal](err); {
	case !ok:
		return err
	case r.Period > 0:
		return fmt.Errorf("no one offset can be confirmed: %s and %s repeat, and match as well %s further on; record something that happens once, such as a knock, or %s",
			r.Pair[0], r.Pair[1], lengthOf(r.Period, counted), byHand)
	case r.Cell > 0:
		return fmt.Errorf("no pair is confirmed at any shift, on averages down to %s; fewer channels, with --only, let it look closer; or %s", lengthOf(r.Cell, counted), byHand)
	}
	return fmt.Errorf("no pair of its channels and another file's is confirmed at any shift; they must have seen the same changes, many times over; %s", byHand)
}
