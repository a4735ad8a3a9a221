package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// eventLines gives the foremost events in about so many lines, or all if the settings say so.
func eventLines(s *view.Snapshot, room int) (lines []string) {
	all, clock := Episodes(s), ClockOf(s)
	most := min(len(all), room)
	if s.Settings.All {
		most = len(all)
	}
	for ; most > 0 && (lines == nil || len(lines) > room && !s.Settings.All); most-- {
		told, rest := Foremost(s, all, most)
		width := 0
		for _, e := range told {
			width = max(width, ansi.StringWidth(e.When(clock)))
		}
		lines = []string{"EVENTS (" + clock.Unit() + ")"}
		for _, e := range told {
			when := e.When(clock)
			for _, line := range wording.Pack(strings.Split(text.Escape(e.Text), " "), " ", pageWidth-width-2, ansi.StringWidth) {
				lines, when = append(lines, strings.Repeat(" ", width-ansi.StringWidth(when))+when+"  "+line), ""
			}
		}
		if most < len(all) {
			rest += "; --all lists them"
		}
		lines = append(lines, nonEmpty(rest)...)
	}
	return lines
}
