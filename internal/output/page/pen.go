package page

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/output/picture"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

const (
	mostSignals, mostDrawnPairs = 64, 48
	// The signals share so many columns, and none has more than is worth drawing.
	allColumns, mostColumns = 18_000, 720
	// wordsBytes is allowed for the words that come with a figure.
	wordsBytes = 1200
)

type figure struct {
	SVG     template.HTML
	Caption string
}

// pen draws figures, and counts the bytes of the page so far.
type pen struct {
	subject
	monitor view.Monitor
	figures picture.Figures
	bytes   int
}

func newPen(m view.Monitor, s subject, notes []picture.Note, bytes int) *pen {
	return &pen{s, m, picture.NewFigures(s.Snapshot, notes), bytes}
}

// take reports false, and counts nothing, for a figure that would take the page past a size.
func (p *pen) take(svg, caption string, limit int) (figure, bool) {
	if p.bytes+len(svg)+wordsBytes > limit {
		return figure{}, false
	}
	p.bytes += len(svg) + wordsBytes
	return figure{template.HTML(svg), caption}, true //nolint:gosec // Figures escape their text.
}

func (p *pen) matrix() (drawn figure) {
	if svg, caption := p.figures.Matrix(); svg != "" {
		drawn, _ = p.take(svg, caption, signalsBytes)
	}
	return drawn
}

type signals struct {
	Lanes   []lane
	Remarks []string
}

type lane struct {
	Name   string
	Figure figure
}

// telling picks the channels to draw: those of the best findings and of the events, then any that vary.
func (p *pen) telling(ranked []report.Entry) (channels []int) {
	add := func(channel, room int) {
		if channel >= 0 && len(channels) < room && p.Channels[channel].Min < p.Channels[channel].Max && !slices.Contains(channels, channel) {
			channels = append(channels, channel)
		}
	}
	for _, e := range ranked {
		add(e.Findings[0].Leader, mostSignals*3/4)
		add(e.Findings[0].Follower, mostSignals*3/4)
	}
	for _, n := range p.figures.Notes {
		add(slices.IndexFunc(p.Channels, func(c view.Channel) bool { return c.Name == n.Channel }), mostSignals)
	}
	for channel := range p.Channels {
		add(channel, mostSignals)
	}
	slices.SortFunc(channels, func(a, b int) int { return (p.Channels[a].Source-p.Channels[b].Source)*len(p.Channels) + a - b })
	return channels
}

func (p *pen) signals(ranked []report.Entry) (s signals, err error) {
	channels, base := p.telling(ranked), p.Timebase
	s.Remarks = p.undrawn(channels)
	if len(channels) == 0 || p.Ticks == 0 {
		return s, nil
	}
	request := view.PlotRequest{Recall: true, Start: base.Origin + p.Past.Shift, Columns: min(allColumns/len(channels), mostColumns)}
	request.Width = float64(p.Ticks) * base.Step / float64(request.Columns)
	for _, channel := range channels {
		request.Lines = append(request.Lines, view.PlotLine{Channel: channel})
	}
	plotted, err := p.monitor.Plot(request)
	if err != nil {
		return s, err
	}
	for i, channel := range channels {
		c := &p.Channels[channel]
		caption := fmt.Sprintf("%s to %s, mean %s", text.Number(c.Min, 4), text.Number(c.Max, 4), text.Number(c.Mean, 4))
		if drawn, fits := p.take(p.figures.Signal(channel, plotted[i].Columns), caption, signalsBytes); fits {
			s.Lanes = append(s.Lanes, lane{p.name(channel), drawn})
		}
	}
	if more := len(channels) - len(s.Lanes); more > 0 {
		s.Remarks = append(s.Remarks, "The page had no room for the last "+text.Count(more, "channel")+".")
	}
	if slices.ContainsFunc(plotted, func(line view.Plotted) bool { return line.Recalled }) {
		s.Remarks = append(s.Remarks, "What came before the service was last restarted is drawn from averages, which may hide a spike.")
	}
	return s, nil
}

// undrawn accounts for the channels that are not among some.
func (p *pen) undrawn(drawn []int) (remarks []string) {
	const mostNamed = 12
	var constant []string
	others := 0
	for i, c := range p.Channels {
		if c.Min == c.Max && len(constant) < mostNamed {
			constant = append(constant, p.name(i)+" = "+text.Number(c.Min, 6))
		} else if !slices.Contains(drawn, i) {
			others++
		}
	}
	if len(constant) > 0 {
		remarks = append(remarks, "Constant: "+strings.Join(constant, ", ")+".")
	}
	if others > 0 {
		remarks = append(remarks, "Not drawn: "+text.Count(others, "more channel")+". --only chooses which are.")
	}
	return remarks
}

func (p *pen) pairs(all *pairs) error {
	for len(all.Listed) > 0 && len(all.Drawn) < mostDrawnPairs {
		next := all.Listed[0]
		detail, err := p.monitor.Pair(next.found.Leader, next.found.Follower)
		if err != nil {
			return err
		}
		svg := p.figures.Pair(next.found, &detail)
		var fits bool
		if next.Figure, fits = p.take(svg, "", pairsBytes); !fits {
			break
		}
		all.Drawn, all.Listed = append(all.Drawn, next), all.Listed[1:]
	}
	return nil
}
