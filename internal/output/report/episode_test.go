package report

import (
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

func eventful() *view.Snapshot {
	const dusk = 1_741_989_600
	s := viewtest.Rig()
	s.Timebase, s.Events = sample.Timebase{Clock: sample.Calendar, Origin: dusk, Step: 1, Seconds: 1}, nil
	add := func(second float64, e view.Event) {
		e.At, e.Clock = dusk+second, sample.Calendar
		s.Events = append(s.Events, e)
	}
	add(60, view.Event{Kind: view.LagChanged, Leader: "heater", Follower: "outlet", Text: "heater leads outlet by 9 s; it was 4 s"})
	for i, kind := range []view.EventKind{view.ChannelSilent, view.ChannelBack} {
		for _, c := range s.Channels {
			add(float64(100+30*i), view.Event{Kind: kind, Channel: c.Name})
		}
	}
	add(200, view.Event{Kind: view.ChannelStuck, Channel: "fl\x1bow", Value: 1.5})
	add(300, view.Event{Kind: view.Outlier, Channel: "room", Text: "room jumped"})
	for i := range 50 {
		add(float64(1000+i), view.Event{Kind: view.Outlier, Channel: "pump", Text: "pump jumped"})
	}
	s.EventsOmitted, s.Past.Zone = 7, "+01:00"
	return s
}

func TestTheTableFoldsFaultsAndANoisyChannelTakesTheLastPlaces(t *testing.T) {
	const want = `EVENTS (+01:00)
2025-03-14 23:01:00  heater leads outlet by 9 s; it was 4 s
2025-03-14 23:01:40  all 6 channels went silent for 30 s
2025-03-14 23:03:20  fl\x1bow stuck at 1.5, and stayed so
2025-03-14 23:05:00  room jumped
2025-03-14 23:17:28  pump jumped
2025-03-14 23:17:29  pump jumped
and 48 more events, besides 7 that were not kept; --all lists them
`
	s := eventful()
	if got := tableOf(t, s); !strings.Contains(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if s.Settings.All = true; strings.Count(tableOf(t, s), "pump jumped") != 50 {
		t.Errorf("with --all:\n%s", tableOf(t, s))
	}
}

func TestAStretchHasOnlyItsOwnEvents(t *testing.T) {
	s := eventful()
	s.Timebase.Origin, s.Ticks, s.Past.Stretched = s.Timebase.Origin+150, 500, true
	if got := eventsOf(s); len(got) != 2 || got[0].Kind != view.ChannelStuck {
		t.Errorf("got %+v", got)
	}
}
