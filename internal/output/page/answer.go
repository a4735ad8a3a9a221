package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/output/tree"
	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/text"
)

// answer is the page in a few sentences.
type answer struct {
	// Lead is set if no lag is confirmed.
	Lead, Rest       string
	Claims           []claim
	Cycles, Cautions []string
	Happened         []happening
	MoreEvents       string
}

// claim is a finding in words. Warnings bear on whether to trust it.
type claim struct {
	Anchor, Sentence, How, R string
	Confirmed                bool
	Details, Warnings        []string
	Terms                    []wording.Figure
}

func (s subject) title() string {
	places := make([]int, len(s.Sources))
	for i := range places {
		places[i] = i
	}
	return wording.List(places, func(i int) string { return plain(s.Sources[i].Name, longestName) })
}

func (s subject) extent() string {
	extent := text.Count(len(s.Channels), "channel") + ", " + text.Count(s.Ticks, "tick")
	if tick := s.Timebase.Seconds; tick > 0 {
		extent += fmt.Sprintf(" of %s (%s)", text.Seconds(tick), text.Ticks(s.Ticks, tick))
	}
	return extent
}

// ranked returns what is worth drawing, of which the first so many are the answer: what is
// confirmed and not explained, and the responses that deserve to be told though they are
// not. The best few candidates follow, unless they are the pick of a crowd.
func (s subject) ranked() (entries []report.Entry, answers int) {
	const candidates, crowd = 3, 10
	confirmed, doubtful := report.Entries(s.Snapshot, finding.Confirmed), report.Entries(s.Snapshot, finding.Unconfirmed)
	responses, unexplained := 0, 0
	for responses < len(doubtful) && wording.Compelling(doubtful[responses].Findings[0]) {
		responses++
	}
	for unexplained < len(confirmed) && (unexplained == 0 || confirmed[unexplained].Together != nil || !tree.Explained(confirmed[unexplained].Findings[0])) {
		unexplained++
	}
	entries, rest := slices.Insert(confirmed, unexplained, doubtful[:responses]...), doubtful[responses:]
	if len(entries) == 0 || len(rest) <= crowd {
		entries = append(entries, rest[:min(candidates, len(rest))]...)
	}
	return entries, cmp.Or(unexplained+responses, len(entries))
}

func (s subject) words(f *finding.Finding) wording.Pair {
	return wording.Pair{Finding: f, LeaderName: s.name(f.Leader), FollowerName: s.name(f.Follower), TickSeconds: s.Timebase.Seconds}
}

func anchorOf(f *finding.Finding) string { return fmt.Sprintf("pair-%d-%d", f.Leader, f.Follower) }

func (s subject) claim(f *finding.Finding) claim {
	words := s.words(f)
	c := claim{Anchor: anchorOf(f), Confirmed: f.Verdict == finding.Confirmed, R: fmt.Sprintf("r = %+.2f", f.R), Terms: words.Figures()}
	c.Sentence, c.How = words.Claim()
	warnings, details := words.Remarks()
	if f.Response != nil {
		details = append([]string{words.Fit(), words.Match()}, details...)
	} else {
		details = append([]string{words.Doubt()}, details...)
	}
	if c.Confirmed && f.Link == "" && f.Lag > 0 && len(s.Channels) > 2 {
		details = append(details, "may or may not be direct")
	}
	if details = append(details, wording.Explanation(f, s.name)); !c.Confirmed {
		details = append(details, words.Chance())
	}
	c.Details, c.Warnings = lines(details), lines(warnings)
	return c
}

// lines makes texts plain, and leaves out the empty ones.
func lines(texts []string) (out []string) {
	const most = 20
	for _, t := range texts {
		if len(out) == most {
			return append(out, "and more")
		} else if t != "" {
			out = append(out, plain(t, longestLine))
		}
	}
	return out
}

func (s subject) entryClaim(e report.Entry) claim {
	const mostNamed = 12
	c := s.claim(e.Findings[0])
	if e.Together == nil {
		if more := len(e.Findings) - 1; more > 0 {
			c.Details = append(c.Details, "likewise for "+text.Count(more, "more pair")+" of channels that move with these")
		}
		return c
	}
	roll := func(channels []int) string {
		var names []string
		for _, channel := range channels[:min(len(channels), mostNamed)] {
			names = append(names, s.name(channel))
		}
		if more := len(channels) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		return strings.Join(names, ", ")
	}
	c.Sentence, c.How, c.Details = fmt.Sprintf("%d channels move together:", len(e.Together)+len(e.Opposed)), roll(e.Together), nil
	if c.R = fmt.Sprintf("best r = %.2f", math.Abs(e.Findings[0].R)); len(e.Opposed) > 0 {
		c.Details = []string{"the opposite way: " + roll(e.Opposed)}
	}
	return c
}

func (s subject) answer(ranked []report.Entry, episodes []report.Episode) (a answer) {
	const mostClaims, mostCycles, mostEvents = 8, 3, 6
	verdicts := map[finding.Verdict]int{}
	for i := range s.Pairs {
		verdicts[s.Pairs[i].Verdict]++
	}
	switch {
	case len(s.Channels) < 2:
		a.Lead = "A lag needs two channels."
	case verdicts[finding.Confirmed]+verdicts[finding.Unconfirmed] == 0:
		a.Lead = fmt.Sprintf("No lags: no pair has a peak above |r| = %g.", s.Settings.Threshold)
	case verdicts[finding.Confirmed] == 0:
		a.Lead = "No lag is confirmed. These are the best candidates."
	}
	for _, e := range ranked[:min(len(ranked), mostClaims)] {
		a.Claims = append(a.Claims, s.entryClaim(e))
		verdicts[e.Findings[0].Verdict] -= len(e.Findings)
	}
	if n := verdicts[finding.Confirmed]; n > 0 {
		a.Rest = "Also confirmed: " + text.Count(n, "more pair") + ". "
	}
	if n := verdicts[finding.Unconfirmed]; n > 0 {
		a.Rest += "Not confirmed: " + text.Count(n, "more pair") + ", which may match by chance."
	}
	for _, o := range s.Oscillations[:min(len(s.Oscillations), mostCycles)] {
		clauses := wording.Oscillation{Oscillation: o, Name: s.name, Timebase: s.Timebase}.Clauses()
		clauses[0] += " (" + wording.List(o.Channels, s.name) + ")"
		a.Cycles = append(a.Cycles, strings.Join(clauses, "; "))
	}
	news := slices.DeleteFunc(slices.Clone(episodes), func(e report.Episode) bool { return e.Rank() == report.Finding })
	told, rest := report.Foremost(s.Snapshot, news, mostEvents)
	for _, e := range told {
		a.Happened = append(a.Happened, s.happening(e))
	}
	a.MoreEvents, a.Cautions = rest, s.cautions()
	return a
}
