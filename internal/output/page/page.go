// Package page writes a report as one web page that stands alone. It has no script
// and fetches nothing, and its policy forbids both. Users' text reaches it only through
// html/template, or as text that the pictures' SVG writer has escaped.
package page

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"time"

	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

//go:embed page.html page.css stretches.html
var files embed.FS

// A page stays under 2 MB. Its words are bounded by counts, and its figures take the
// room that is left: the signals up to one size, and then the pairs up to the other.
const signalsBytes, pairsBytes = 1_500_000, 1_900_000

// Origin says what made a page.
type Origin struct {
	// Command has no credentials.
	Command, Version string
	Made             time.Time
	// Served says that the findings are a service's, whose sources the command does not name.
	Served bool
}

// document is what the template shows.
type document struct {
	Origin
	Title, Dates, Extent string
	Answer               answer
	Stretches            stretches
	Events               events
	Signals              signals
	Links                links
	Pairs                pairs
	Savings              savings
	Input                input
}

// subject is the snapshot that a page is about.
type subject struct{ *view.Snapshot }

// plain makes users' text fit to show, and bounds it. Names differ at either end.
func plain(users string, most int) string {
	runes := []rune(text.Escape(users))
	if len(runes) > most+1 {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return string(runes)
}

const longestName, longestLine = 80, 400

func (s subject) name(channel int) string { return plain(s.Channels[channel].Name, longestName) }

// Write writes the page for a snapshot of a monitor.
func Write(w io.Writer, m view.Monitor, snap *view.Snapshot, origin Origin) error {
	layout, err := template.ParseFS(files, "page.html", "page.css", "stretches.html")
	if err != nil {
		return err
	}
	s, episodes := subject{snap}, report.Episodes(snap)
	ranked, answers := s.ranked()
	d := document{
		Origin: origin, Title: s.title(), Dates: report.Dates(snap), Extent: s.extent(),
		Answer: s.answer(ranked[:answers], episodes), Events: s.events(episodes), Links: s.links(), Pairs: s.pairs(ranked), Savings: s.savings(), Input: s.input(),
	}
	d.Command, d.Stretches = plain(d.Command, 20*longestLine), s.stretches()
	var out bytes.Buffer
	if err := layout.Execute(&out, &d); err != nil {
		return err
	}
	pen := newPen(m, s, d.Events.notes, out.Len())
	d.Links.Matrix = pen.matrix()
	if d.Signals, err = pen.signals(ranked); err != nil {
		return fmt.Errorf("cannot draw the signals: %w", err)
	} else if err := pen.pairs(&d.Pairs); err != nil {
		return fmt.Errorf("cannot draw the pairs: %w", err)
	}
	out.Reset()
	if err := layout.Execute(&out, &d); err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}
