package report

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

type jsonOscillation struct {
	PeriodTicks   float64  `json:"period_ticks"`
	PeriodSeconds figure   `json:"period_seconds"`
	Channels      []string `json:"channels"`
	First         *string  `json:"first"`
	BeganTick     *int64   `json:"began_tick"`
	Began         *string  `json:"began"`
	EndedTick     *int64   `json:"ended_tick"`
}

func oscillationsOf(s *view.Snapshot) []jsonOscillation {
	return convert(s.Oscillations, func(o oscillation.Oscillation) jsonOscillation {
		names := convert(o.Channels, func(c int) string { return s.Channels[c].Name })
		date := string(sample.Calendar.AppendTime(nil, s.Timebase.ShownAt(o.From)))
		return jsonOscillation{
			PeriodTicks: o.Period, PeriodSeconds: figure(o.Period * s.Timebase.SecondsOf(1)), Channels: names, First: known(names[0], o.HasFirst),
			BeganTick: known(o.From, o.HasStart), Began: known(date, o.HasStart && s.Timebase.Clock == sample.Calendar), EndedTick: known(o.Until, o.Ended),
		}
	})
}

// foldOscillations returns the lines that tell of the oscillations, and the snapshot
// without the unconfirmed pairs that those stand for. A response is still told.
func foldOscillations(s *view.Snapshot) (lines []string, rest *view.Snapshot) {
	const mostTold = 3
	if len(s.Oscillations) == 0 {
		return nil, s
	}
	told, rest := s.Oscillations, new(*s)
	if !s.Settings.All {
		told = told[:min(len(told), mostTold)]
		together := oscillation.Membership(told)
		rest.Pairs = slices.DeleteFunc(slices.Clone(s.Pairs), func(f finding.Finding) bool {
			return f.Verdict == finding.Unconfirmed && !wording.Compelling(&f) && together(f.Leader, f.Follower)
		})
	}
	name := func(channel int) string { return text.Escape(s.Channels[channel].Name) }
	lines = []string{"", margin + "OSCILLATING"}
	for _, o := range told {
		clauses := wording.Oscillation{Oscillation: o, Name: name, Timebase: s.Timebase}.Clauses()
		lines = slices.Concat(lines, roll(margin, clauses[0]+":", convert(o.Channels, name)), pack(inset, "; ", clauses[1:]...))
	}
	if more := len(s.Oscillations) - len(told); more > 0 {
		lines = append(lines, fmt.Sprintf("%sand %s; --all lists them", margin, text.Count(more, "more oscillation")))
	}
	if folded := len(s.Pairs) - len(rest.Pairs); folded > 0 {
		lines = append(lines, margin+"in place of "+text.Count(folded, "unconfirmed pair")+"; --all lists them")
	}
	return lines, rest
}
