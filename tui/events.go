package tui

import (
	"fmt"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/term/canvas"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// eventsPane is the log of what has happened, latest last.
type eventsPane struct {
	snap *shown
	log  logView
}

func (w *eventsPane) keys() []binding { return w.log.keys() }

func (w *eventsPane) draw(b box) {
	events := w.snap.Events
	layout := time.TimeOnly
	if len(events) > 0 && events[len(events)-1].Time.Sub(events[0].Time) > 20*time.Hour {
		layout = "Jan _2 15:04"
	}
	// Events are wrapped, and only as many as could come into view.
	type line struct {
		event *view.Event
		first bool
		text  string
	}
	words := b.Sub(len(layout)+3, 0, b.W, b.H)
	recent := lastOf(events, min(w.log.back, len(events))+b.H)
	var lines []line
	for i := range recent {
		for j, text := range words.Wrap(recent[i].Text) {
			lines = append(lines, line{&recent[i], j == 0, text})
		}
	}
	w.log.draw(b.Canvas, len(lines), "Nothing has happened yet.", func(row canvas.Canvas, i int) {
		if l := lines[i]; l.first {
			row.Line(0, 0, span(muted, eventTime(l.event, layout, w.snap.clock().zone)+" "), eventMark(l.event.Kind))
		}
		row.Text(len(layout)+3, 0, lines[i].text, plain)
	})
	b.title("Events", w.log.status())
}

// eventTime gives the data's time as the plot's axis does, and the host's in its own zone.
func eventTime(e *view.Event, layout string, zone *time.Location) string {
	switch {
	case e.Clock == sample.NoClock || e.Source != "":
		return e.Time.Local().Format(layout)
	case e.Clock == sample.Elapsed:
		return fmt.Sprintf("%*s", len(layout), text.Seconds(e.At))
	case e.Clock == sample.TimeOfDay:
		zone = time.UTC
	}
	return sample.WallTime(e.At).In(zone).Format(layout)
}

func eventMark(kind view.EventKind) canvas.Span {
	switch kind {
	case view.PairFound, view.LinkFound, view.ChannelBack, view.ChannelMoving, view.SourceUp, view.ExpectMet:
		return span(good, "+")
	case view.PairLost, view.ChannelSilent, view.ChannelStuck:
		return span(caution, "-")
	case view.SourceDown, view.ExpectFailed:
		return span(bad, "!")
	}
	return span(accent, "*")
}
