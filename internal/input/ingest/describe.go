package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

const (
	mostLines    = 50
	mostWarnings = 20
	frameFormat  = "dkf"
)

func (s *source) describe(now time.Time) view.Source {
	v := view.Source{
		Name: s.Name, Address: s.Address, State: view.Reading,
		Bytes: s.bytes, Gaps: s.gaps, Dropped: s.droppedBefore + s.turnedAway, Offset: s.correction(),
	}
	if s.transport != nil {
		t := s.transport.Status()
		v.Address, v.Problem, v.Size, v.Writable = cmp.Or(t.Address, v.Address), t.Problem, t.Size, t.Writable
		v.Dropped += t.Dropped
		if t.Read > 0 && s.bytes > t.Size { // It is compressed, so its full size is a guess.
			v.Size = int64(float64(s.bytes) * float64(t.Size) / float64(t.Read))
		}
		// The transport runs ahead of what has been decoded.
		if state := view.SourceState(t.State); state == view.Retrying || state != view.Ended && !s.takesTurns() {
			v.State = state
		}
	}
	var formats, clocks []string
	for _, st := range s.streams {
		clock := st.timing()
		v.Late += clock.Late
		clocks, formats = append(clocks, clock.Clock), append(formats, st.describe(&v))
	}
	if v.Link != "" && v.State == view.Retrying && s.position.Continues() {
		v.Link = "unreachable" // Its own time stands still with the stream's.
	}
	v.Received += v.Dropped
	v.Format, v.Clock = strings.Join(variety(formats), ", "), cmp.Or(clocks...)
	v.LinesPerSecond = s.rate.measure(v.Lines, now)
	if s.ended && !s.resting || s.rereadable && s.relay.over() {
		v.State, v.LinesPerSecond = view.Ended, 0
	}
	if s.failure != "" {
		v.State, v.Problem = view.Failed, s.failure
	}
	if v.Problem == "" && s.looksLikeWrongBaud() {
		v.Problem = "the bytes are not text, as happens at the wrong baud rate; try --baud 9600, 57600 or 115200, or --framing 7E1"
	}
	return v
}

func (s *source) looksLikeWrongBaud() bool {
	return s.transport != nil && s.transport.Kind() == sources.Serial && !s.streams[0].yielded && s.bytes >= 32 && s.streams[0].sniffer.garbled*4 > s.bytes
}

func (s *stream) timing() align.StreamStatus {
	if f := s.source.relay.feed; int(s.number) < f.Streams() {
		return f.Timeline.Status(int(s.number))
	}
	return align.StreamStatus{}
}

// describe adds the stream's counts to its source's, and returns its format.
func (s *stream) describe(v *view.Source) string {
	c := s.reader.count()
	v.Lines, v.Received = v.Lines+c.lines-s.before.lines, v.Received+c.received-s.before.received
	v.Used, v.Skipped = v.Used+c.used-s.before.used, v.Skipped+c.skipped-s.before.skipped
	switch r := s.reader.(type) {
	case frameReader:
		stats := r.Stats()
		v.Gaps, v.Traffic = v.Gaps+stats.Gaps, v.Traffic.Plus(stats.Traffic)
		v.Link = strings.Join(variety([]string{v.Link, stats.State}), "; ")
		return frameFormat
	case *textReader:
		stats := r.Stats()
		v.Layouts = variety(append(v.Layouts, stats.Layouts...))
		share := max(1, mostLines/len(s.source.streams))
		for _, line := range stats.Recent[max(0, len(stats.Recent)-share):] {
			if len(s.source.streams) > 1 {
				line = s.peer + ": " + line
			}
			v.Recent = append(v.Recent, line)
		}
		for _, skip := range stats.Skips {
			v.Skips = append(v.Skips, view.Skip{Line: skip.Line, Reason: skip.Reason, Text: skip.Text})
		}
		v.Recent, v.Skips = v.Recent[max(0, len(v.Recent)-mostLines):], v.Skips[max(0, len(v.Skips)-mostLines):]
		return stats.Format
	}
	return ""
}

// variety returns the different strings, leaving out the empty one.
func variety(all []string) []string {
	var kinds []string
	for _, s := range all {
		if s != "" && !slices.Contains(kinds, s) && len(kinds) < mostWarnings {
			kinds = append(kinds, s)
		}
	}
	return kinds
}

func (s *source) warnings() []string {
	var all []string
	if s.transport != nil {
		all = s.transport.Status().Warnings()
	}
	if s.input.found != nil {
		all = append(all, s.input.found.Doubts...)
	}
	if s.cutShort {
		all = append(all, "it was stopped before its end")
	}
	if s.turnedAway > 0 {
		all = append(all, fmt.Sprintf("more than %d senders or topics; data from the rest is dropped", maxPeers))
	}
	for _, st := range s.streams {
		all = append(all, st.timing().Warnings...)
		switch r := st.reader.(type) {
		case frameReader:
			all = append(all, r.Stats().Warnings...)
		case *textReader:
			all = append(all, r.Stats().Warnings...)
		}
	}
	return variety(all)
}

// rateGauge measures a rate over a second or two.
type rateGauge struct {
	count     int64
	at        time.Time
	perSecond float64
}

func (m *rateGauge) measure(count int64, now time.Time) float64 {
	if elapsed := now.Sub(m.at).Seconds(); m.at.IsZero() {
		m.count, m.at = count, now
	} else if elapsed >= 2 || elapsed >= 1 && m.perSecond == 0 {
		m.count, m.at, m.perSecond = count, now, math.Round(10*float64(count-m.count)/elapsed)/10
	}
	return m.perSecond
}
