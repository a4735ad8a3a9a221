package tui

import (
	"math"
	"strings"

	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/view"
)

// lane is some lines over one value axis.
type lane struct {
	lines []line
	// axis is the line whose scale is labelled. The others have their own, unless shared.
	axis   int
	shared bool
	// fitted adds the pair's response, on the labelled scale.
	fitted bool
}

type line struct {
	view.PlotLine
	name, remark string
	style        canvas.Style
	inverted     bool
}

func lineStyles() []canvas.Style {
	return []canvas.Style{direct, inverseLine, leading, trailing, caution, accent}
}

// lanes says what is to be drawn.
func (w *plotter) lanes() []lane {
	styles, rows := lineStyles(), w.size.Y-axisRows-w.pinRows()
	lineOf := func(channel, colour int) line {
		return line{PlotLine: view.PlotLine{Channel: channel}, name: w.snap.plotName(channel), style: styles[colour%len(styles)]}
	}
	var lanes []lane
	switch {
	case len(w.snap.Past.Names) == 0:
	case w.arrangement == stacked:
		for _, channel := range w.channels.fit(clamp(rows/leastLaneRows, 1, view.MostPlotLines), false) {
			lanes = append(lanes, lane{lines: []line{lineOf(channel, channel)}})
		}
	case w.arrangement == overlaid:
		all := lane{shared: true}
		for i, channel := range w.channels.fit(clamp(rows/2, 1, len(styles)), true) {
			all.lines = append(all.lines, lineOf(channel, int(w.channels.lines)+i))
			all.shared = all.shared && unitOf(all.lines[i].name) == unitOf(all.lines[0].name)
		}
		if all.axis, all.shared = w.channels.line-int(w.channels.lines), all.shared != w.otherScales; len(all.lines) > 0 {
			lanes = append(lanes, all)
		}
	case w.pair.exists:
		leader, follower := lineOf(w.pair.pair.first, 0), lineOf(w.pair.pair.second, 0)
		leader.style, follower.style = leading, trailing
		if f := w.pair.finding(); f != nil && f.Verdict != finding.None && !w.unshifted {
			lag := f.Lag
			if f.Response != nil { // The best match comes later, and would put the cause after its effect.
				lag = int64(math.Round(f.Response.DeadTime.Value))
			}
			leader.Delay, leader.inverted = float64(w.pair.pair.signed(f, lag))*w.snap.Timebase.Step, f.R < 0
			leader.remark = " " + either(leader.Delay < 0, "-", "+") + w.snap.ticks(lag) + either(leader.inverted, ", inverted", "")
		}
		lanes = append(lanes, lane{lines: []line{leader, follower}, axis: 1, fitted: true})
	}
	return lanes
}

func (w *plotter) overlay() *finding.Overlay {
	if detail, _ := w.pair.detail(); detail != nil && w.pair.finding() != nil {
		return chart.Overlay(w.pair.finding(), detail)
	}
	return nil
}

// fit gives the response that was fitted to the pair as columns, or nil.
func (w *plotter) fit(axis timeAxis, follower, count int) []history.Column {
	if w.overlay() == nil || w.pair.finding().Follower != follower {
		return nil
	}
	trace, base := w.overlay().Fitted, w.snap.Timebase
	var rows sample.Batch
	for i, value := range trace.Values {
		rows.Add(0, value)
		rows.EndRow(sample.Row{Time: base.TimeOf(trace.Start+int64(i)*trace.Stride) + float64(trace.Stride-1)/2*base.Step})
	}
	levels := history.NewLevels(math.MaxInt32)
	levels.Add(&rows, 0, []sample.Channel{{}}, base.Step, w.snap.Past.Shift)
	return levels.Trace(0, axis.start, axis.cell/canvas.DotsAcross, count).Columns
}

// unitOf finds the unit in names such as "Flow (l/min)", "Iq [A]" and "Inlet, °C".
func unitOf(name string) string {
	for _, marks := range [][2]string{{"(", ")"}, {"[", "]"}, {", ", ""}} {
		if rest, closed := strings.CutSuffix(name, marks[1]); closed && strings.LastIndex(rest, marks[0]) > 0 {
			unit := rest[strings.LastIndex(rest, marks[0])+len(marks[0]):]
			return either(strings.Trim(unit, "0123456789") == "", "", unit) // "axis[2]" has none.
		}
	}
	return ""
}
