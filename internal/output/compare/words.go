package compare

import (
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/wording"
)

// Line is one term of a row, in words.
type Line struct {
	Name   string
	Values []Value
}

// Value is a term in one stretch.
type Value struct {
	// Text is "-" if there is none, and ends in "?" if it is unconfirmed.
	Text string
	// Interval may be empty.
	Interval string
	Changed  bool
}

// Legend explains the values.
const Legend = "* changed by more than the intervals allow; ? unconfirmed; - none found"

// Marked is the text with the mark of the Legend.
func (v Value) Marked() string {
	if v.Changed {
		return v.Text + " *"
	}
	return v.Text
}

// Lines gives the row's lag, and then the terms of its response if any stretch has one.
func (r Row) Lines() []Line {
	lines := []Line{{Name: "lag"}}
	terms := []Term{DeadTime, TimeConstant, Gain}
	if slices.ContainsFunc(r.Cells, Cell.responds) {
		lines[0].Name = "best match"
		for _, term := range terms {
			lines = append(lines, Line{Name: strings.ReplaceAll(string(term), "_", " ")})
		}
	}
	for _, c := range r.Cells {
		values := slices.Repeat([]Value{{Text: "-"}}, len(lines))
		if c.Finding != nil {
			values[0] = c.lagValue()
		}
		for i := 0; c.responds() && i < len(terms); i++ {
			figure := c.words().Figures()[i]
			values[1+i] = Value{figure.Value + c.doubt(), "95%: " + figure.Interval, slices.Contains(c.Changed, terms[i])}
		}
		for i, v := range values {
			lines[i].Values = append(lines[i].Values, v)
		}
	}
	return lines
}

func (c Cell) responds() bool { return c.Trusted() && c.Response != nil && !c.Reversed }

func (c Cell) words() wording.Pair {
	return wording.Pair{Finding: c.Finding, TickSeconds: c.part.Timebase.Seconds}
}

func (c Cell) lagValue() Value {
	v := Value{c.words().Length(), c.words().Doubt(), slices.Contains(c.Changed, Lag) || slices.Contains(c.Changed, Sign)}
	if c.lag().Value < 0 {
		v.Text = "-" + v.Text
	}
	if c.R < 0 {
		v.Text += " inverse"
	}
	v.Text += c.doubt()
	v.Changed = v.Changed || c.Changed != nil && !c.responds()
	return v
}

func (c Cell) doubt() string {
	if c.Verdict == finding.Confirmed {
		return ""
	}
	return "?"
}
