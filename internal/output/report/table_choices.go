package report

import (
	"fmt"
	"strings"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// choiceLines tells what other values of δ and the delay would send, and do to the lags.
func choiceLines(s *view.Snapshot) []string {
	table := grid{header: []string{"CHANNEL", "", "±δ", "DELAY", "DEADBAND", "UPDATES", "PACKETS", "BYTES", "LAG"}, numeric: 2, text: 8}
	var cut, doubted, beating bool
	for _, c := range channelsBySource(s) {
		if c.DKF == nil {
			continue
		}
		name := c.Name
		for _, a := range c.DKF.Choices {
			mark, effect := "", lagEffect(s, a.Lag)
			if a.IsInForce(c.DKF) {
				mark, beating = "*", beating || a.Packets > 2*a.Updates
			}
			if a.Lag.Measured && !a.Lag.Confirmed {
				effect, doubted = effect+"?", true
			}
			cut = cut || a.Samples < c.Samples
			table.add(nil, name, mark, text.Number(a.Delta, 3), fmt.Sprint(a.Delay), share(a.DeadbandSent, a.Samples),
				share(a.Updates, a.Samples), share(a.Packets, a.Samples), fmt.Sprintf("%.2f", float64(a.Bytes)/float64(a.Samples)), effect)
			name = ""
		}
	}
	if len(table.rows) == 0 {
		return nil
	}
	key := "* is in force. BYTES are for a sample. LAG is the worst shift in the channel's best pairs, found again."
	if doubted {
		key += " ? marks a pair that is unconfirmed anyway."
	}
	if cut {
		key += " The trials are on the latest samples only."
	}
	if beating {
		key += " Packets beyond the updates are heartbeats: a longer --heartbeat saves them."
	}
	lines := append([]string{"", "What each channel would send alone, at other choices:"}, table.lines()...)
	return append(lines, pack("", " ", strings.Fields(key)...)...)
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
