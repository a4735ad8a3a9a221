package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

const mostRows, mostSources, mostLayouts = 128, 32, 8

// savings is the table of channels, with what the DKF would send of each.
type savings struct {
	Summary, Rest string
	Rows          []saving
}

type saving struct {
	Name, Range, Remark              string
	Samples                          int64
	Delta, MaxError, Sends, Deadband string
}

func percent(part, whole int64) string {
	if part < 0 || whole == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func (s subject) savings() (t savings) {
	var samples, sent int64
	for i, c := range s.Channels {
		row := saving{Name: s.name(i), Samples: c.Samples, Range: text.Number(c.Min, 4)}
		if c.Min < c.Max {
			row.Range += " to " + text.Number(c.Max, 4)
		}
		if d := c.DKF; d != nil {
			samples, sent = samples+d.Samples, sent+d.Sent
			row.Delta, row.MaxError = text.Number(d.MaxDelta, 3), text.Number(d.MaxError, 3)
			row.Sends, row.Deadband = percent(d.Sent, d.Samples), percent(d.DeadbandSent, d.Samples)
			if d.Smoothed {
				row.Remark = "±δ holds for the smoothed signal only"
			} else if d.Received {
				row.Remark = "received over a link"
			}
		}
		if i < mostRows {
			t.Rows = append(t.Rows, row)
		}
	}
	if t.Summary = "The filter was off."; samples > 0 {
		t.Summary = fmt.Sprintf("A Dual Kalman Filter needs %s of the %d samples to know each channel within its ±δ. "+
			"A deadband, which sends whenever a value has moved by δ, is given for comparison.", percent(sent, samples), samples)
	}
	if sent := s.Traffic(); sent.Bytes > 0 {
		t.Summary += fmt.Sprintf(" On a link that is %s and %s.", text.Count(sent.Packets, "packet"), text.Count(sent.Bytes, "byte"))
	}
	if more := len(s.Channels) - len(t.Rows); more > 0 {
		t.Rest = "and " + text.Count(more, "more channel")
	}
	return t
}

// input is how the sources were read, and by which settings they were judged.
type input struct {
	Sources          []source
	Rest, Settings   string
	Spellings, Given string
}

type source struct {
	view.Source
	Remarks []string
	Layout  string
}

func lost(in view.Source) int64 { return in.Skipped + in.Dropped + in.Late + in.Gaps }

func (s subject) input() input {
	const longestLayout = 6000
	set := s.Settings
	limit := func(ticks int64) string {
		if ticks == 0 {
			return "no limit"
		}
		return text.Ticks(ticks, s.Timebase.Seconds)
	}
	out := input{
		Settings:  fmt.Sprintf("Threshold |r| ≥ %g; rule %s; largest lag: %s; window: %s; filter model %s.", set.Threshold, set.Rule, limit(set.MaxLag), limit(set.Window), set.Model),
		Spellings: plain(strings.Join(set.Sources, " "), 10*longestLine), Given: plain(strings.Join(set.Values, " "), 10*longestLine),
	}
	sources := slices.Clone(s.Sources)
	if len(sources) > mostSources {
		slices.SortStableFunc(sources, func(a, b view.Source) int { return cmp.Compare(lost(b), lost(a)) })
		sources, out.Rest = sources[:mostSources], "and "+text.Count(len(sources)-mostSources, "more source")
	}
	for i, in := range sources {
		remarks := append([]string{in.Problem, in.Link}, in.Offset.Words()...)
		for _, skip := range in.Skips[max(0, len(in.Skips)-3):] {
			remarks = append(remarks, fmt.Sprintf("skipped line %d (%s): %.100s", skip.Line, skip.Reason, skip.Text))
		}
		row := source{Source: in, Remarks: lines(remarks)}
		row.Name, row.Address, row.Format = plain(in.Name, longestName), plain(in.Address, longestLine), plain(in.Format, longestName)
		if len(in.Layouts) > 0 && i < mostLayouts {
			for line := range strings.SplitSeq(in.Layouts[0], "\n") {
				if len(row.Layout) > longestLayout {
					row.Layout += "# and more, which `lagtop inspect` prints"
					break
				}
				row.Layout += plain(line, longestLine) + "\n"
			}
		}
		out.Sources = append(out.Sources, row)
	}
	return out
}

// cautions are what a reader must know before trusting the answer.
func (s subject) cautions() []string {
	all := slices.Clone(s.Warnings)
	for _, in := range s.Sources {
		if in.Skipped+in.Dropped > 0 {
			all = append(all, fmt.Sprintf("%s: of %d received, %d could not be read and %d were dropped", in.Name, in.Received, in.Skipped, in.Dropped))
		}
	}
	return lines(all)
}
