package report

import (
	"fmt"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// choiceLines tells what other values of δ and the delay would send, and do to the lags.
func choiceLines(s *view.Snapshot) []string {
	table := grid{header: []string{"CHANNEL", "", "±δ", "DELAY", "DEADBAND", "UPDATES", "PACKETS", "BYTES", "LAG"}, numeric: 2, text: 8}
	var cut bool
	for _, c := range channelsBySource(s) {
		if c.DKF == nil {
			continue
		}
		name := c.Name
		for _, a := range c.DKF.Choices {
			mark := ""
			if a.IsInForce(c.DKF) {
				mark = "*"
			}
			cut = cut || a.Samples < c.Samples
			table.add(nil, name, mark, text.Number(a.Delta, 3), fmt.Sprint(a.Delay), share(a.DeadbandSent, a.Samples),
				share(a.Updates, a.Samples), share(a.Packets, a.Samples), fmt.Sprintf("%.2f", float64(a.Bytes)/float64(a.Samples)), lagEffect(s, a.Lag))
			name = ""
		}
	}
	if len(table.rows) == 0 {
		return nil
	}
	heading := "Other choices (* is in force): what each channel alone would send for a sample"
	if cut {
		heading = "Other choices (* in force): what each alone would lately have sent for a sample"
	}
	return append([]string{"", heading}, table.lines()...)
}

func lagEffect(s *view.Snapshot, e view.LagEffect) string {
	switch {
	case !e.Measured:
		return "-"
	case e.Lost:
		return "lost"
	case e.Shift == 0:
		return "same"
	case e.Shift > 0:
		return "+" + text.Ticks(e.Shift, s.Timebase.Seconds)
	}
	return "-" + text.Ticks(-e.Shift, s.Timebase.Seconds)
}
