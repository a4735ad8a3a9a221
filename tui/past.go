package tui

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/view"
)

// plotName prefers the run's name for a channel. A new run has none at first.
func (s *shown) plotName(channel int) string {
	if channel < len(s.Channels) {
		return s.name(channel)
	}
	return s.Past.Names[channel]
}

// live reports whether the end is the part to watch: there is a source that is no file, and is not over.
func (s *shown) live() bool {
	if s.Replay != nil {
		return !s.Replay.Ended
	}
	return slices.ContainsFunc(s.Sources, func(in view.Source) bool {
		return in.Size == 0 && in.State != view.Ended && in.State != view.Failed
	})
}

func (s *shown) clock() clock {
	if s.zone == nil || s.zoneName != s.Past.Zone {
		zone, _ := sample.ParseZone(s.Past.Zone)
		s.zone, s.zoneName = cmp.Or(zone, time.UTC), s.Past.Zone
	}
	base := s.Past.Base
	base.Step = cmp.Or(base.Step, 1) // There is none before the first rows.
	return clock{base, s.zone, s.Past.Last}
}

// analysed returns the positions of the first and last tick that the findings
// rest on. They are infinite if nothing is left out.
func (s *shown) analysed() (from, until float64) {
	if !s.Past.Stretched && !s.Partial || s.Ticks == 0 && s.Progress < 1 {
		return math.Inf(-1), math.Inf(1)
	}
	from, until = s.Timebase.Origin+s.Past.Shift, s.Timebase.TimeOf(s.Ticks-1)+s.Past.Shift
	if settings.Values(s.Settings.Values).Last("until") == "" {
		until = s.Past.Last
	}
	return from, until
}

// scope says which rows every page answers for, or is empty if that is all of them.
func (s *shown) scope(row canvas.Canvas) []canvas.Span {
	clock := s.clock()
	from, until := s.analysed()
	if !s.Past.Stretched {
		return []canvas.Span{span(selected, " Since "+clock.moment(s.Past.Since)+" "), span(muted, " older rows are plotted, but no longer kept for analysis")}
	}
	words := "is being read"
	switch open := settings.Values(s.Settings.Values).Last("until") == ""; {
	case s.Ticks == 0 && s.Progress == 1:
		words = "holds no samples"
	case s.Ticks > 0 && open:
		words = "from " + clock.moment(from) + " on"
	case s.Ticks > 0:
		words = clock.moment(from) + " to " + clock.moment(until+s.Timebase.Step)
	}
	spans := []canvas.Span{span(selected, " Stretch "+words+" "), span(accent, " u"), span(muted, " returns to everything")}
	if s.Partial {
		spans[2].Text = " all since " + clock.moment(s.Past.Since)
	}
	if row.LineWidth(spans...) > row.W {
		spans[2].Text = " all"
	}
	return spans
}

func (s *shown) scoped() bool { return len(s.Past.Names) > 0 && (s.Past.Stretched || s.Partial) }

// caption is a finding in one line. The names give way to the figures.
func (s *shown) caption(row canvas.Canvas, f *finding.Finding) string {
	words := func(leader, follower string) string {
		return f.Sentence(leader, follower, s.Timebase.Seconds) + either(f.Verdict == finding.Unconfirmed, "?", "")
	}
	if whole := words(s.name(f.Leader), s.name(f.Follower)); row.Width(whole) <= row.W {
		return whole
	}
	names := s.labels(row, []int{f.Leader, f.Follower}, max((row.W-row.Width(words("", "")))/2, 8))
	return words(names[0], names[1])
}
