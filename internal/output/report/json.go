// Package report writes findings and samples for people and for programs.
package report

import (
	"encoding/json"
	"io"
	"math"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// figure is a number that is null when unknown.
type figure float64

func (f figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

type document struct {
	Schema      int           `json:"schema"`
	Ticks       int64         `json:"ticks"`
	TickSeconds figure        `json:"tick_seconds"`
	Span        jsonSpan      `json:"span"`
	Settings    jsonSettings  `json:"settings"`
	Sources     []jsonSource  `json:"sources"`
	Channels    []jsonChannel `json:"channels"`
	Pairs       []jsonPair    `json:"pairs"`
	Roots       []string      `json:"roots"`
	Warnings    []string      `json:"warnings"`

	Oscillations []jsonOscillation `json:"oscillations"`
	Stretches    []jsonStretch     `json:"stretches"`

	SimulatedLink *jsonTraffic `json:"simulated_link"`
	Events        []jsonEvent  `json:"events"`
	EventsOmitted int64        `json:"events_omitted"`

	Screening *jsonScreening `json:"screening"`
}

type jsonSpan struct {
	From    *string `json:"from"`
	Until   *string `json:"until"`
	Seconds figure  `json:"seconds"`
}

type jsonSettings struct {
	Threshold float64 `json:"threshold"`
	Probes    int     `json:"probes"`
	MaxLag    *int64  `json:"max_lag_ticks"`
	Window    *int64  `json:"window_ticks"`
	Rule      string  `json:"rule"`
	Model     string  `json:"model"`
}

type jsonSource struct {
	Name     string           `json:"name"`
	State    view.SourceState `json:"state"`
	Format   string           `json:"format"`
	Clock    string           `json:"clock"`
	Lines    int64            `json:"lines"`
	Received int64            `json:"received"`
	Used     int64            `json:"used"`
	Skipped  int64            `json:"skipped"`
	Dropped  int64            `json:"dropped"`
	Late     int64            `json:"late"`
	Gaps     int64            `json:"gaps"`
	Skips    []jsonSkip       `json:"last_skipped"`
	Link     *jsonTraffic     `json:"link"`
	Offset   *jsonOffset      `json:"offset"`
}

type jsonSkip struct {
	Line   int64  `json:"line"`
	Reason string `json:"reason"`
	Text   string `json:"text"`
}

type jsonChannel struct {
	Name    string   `json:"name"`
	Source  string   `json:"source"`
	Samples int64    `json:"samples"`
	Mean    figure   `json:"mean"`
	Min     figure   `json:"min"`
	Max     figure   `json:"max"`
	DKF     *jsonDKF `json:"dkf"`
}

// JSON writes the report whose fields docs/report.md describes.
func JSON(w io.Writer, s *view.Snapshot) error {
	doc := document{
		Schema: 1, Ticks: s.Ticks, TickSeconds: figure(s.Timebase.SecondsOf(1)),
		Span: spanOf(s), Stretches: stretchesOf(s),
		Settings: jsonSettings{
			Threshold: s.Settings.Threshold, Probes: s.Settings.Probes, Rule: s.Settings.Rule, Model: s.Settings.Model,
			MaxLag: known(s.Settings.MaxLag, s.Settings.MaxLag > 0), Window: known(s.Settings.Window, s.Settings.Window > 0),
		},
		Sources: convert(s.Sources, func(in view.Source) jsonSource {
			return jsonSource{
				Name: in.Name, State: in.State, Format: in.Format, Clock: in.Clock, Lines: in.Lines,
				Received: in.Received, Used: in.Used, Skipped: in.Skipped, Dropped: in.Dropped, Late: in.Late, Gaps: in.Gaps, Offset: offsetOf(in.Offset),
				Skips: convert(in.Skips, func(skip view.Skip) jsonSkip { return jsonSkip(skip) }),
				Link:  linkOf(&in),
			}
		}),
		Channels: convert(channelsBySource(s), func(c view.Channel) jsonChannel {
			return jsonChannel{
				Name: c.Name, Source: s.Sources[c.Source].Name, Samples: c.Samples,
				Mean: figure(c.Mean), Min: figure(c.Min), Max: figure(c.Max), DKF: dkfOf(s, c.DKF),
			}
		}),
		Pairs:    convert(s.Pairs, func(f finding.Finding) jsonPair { return pairOf(s, &f) }),
		Roots:    namesOf(s, finding.Roots(s.Pairs)),
		Warnings: append([]string{}, s.Warnings...),
	}
	doc.SimulatedLink = (*jsonTraffic)(s.Simulated)
	doc.Oscillations, doc.Screening = oscillationsOf(s), screeningOf(s)
	doc.Events, doc.EventsOmitted = convert(eventsOf(s), eventOf), s.EventsOmitted
	out := json.NewEncoder(terminalSafe{w})
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(doc)
}

func spanOf(s *view.Snapshot) jsonSpan {
	from, until := span(s)
	return jsonSpan{From: known(from, from != ""), Until: known(until, until != ""), Seconds: figure(s.Timebase.SecondsOf(s.Ticks))}
}

// span gives the times of the first and last ticks, on a calendar clock only.
func span(s *view.Snapshot) (from, until string) {
	if s.Timebase.Clock != sample.Calendar || s.Ticks == 0 {
		return "", ""
	}
	at := func(tick int64) string { return string(sample.Calendar.AppendTime(nil, s.Timebase.ShownAt(tick))) }
	return at(0), at(s.Ticks - 1)
}

func namesOf(s *view.Snapshot, channels []int) []string {
	return convert(channels, func(channel int) string { return s.Channels[channel].Name })
}

func known[T int64 | string](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return &value
}

// convert never returns nil, so that an empty list is written as [].
func convert[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i, v := range in {
		out[i] = f(v)
	}
	return out
}
