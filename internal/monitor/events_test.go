package monitor

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/view"
)

const dusk = 1_741_989_600

// night has a spike, a dropout, a freeze and a change of lag, in that order.
func night() []string {
	rng := synth.NewRand(2)
	signal, probe, lines := synth.Coloured(rng, 12100), synth.Coloured(rng, 12000), []string{"time,a,b,probe\n"}
	probe[2000] += 200
	for i := range 12000 {
		cell := fmt.Sprintf("%.4f", probe[i])
		if i >= 3000 && i < 3300 {
			cell = ""
		} else if i >= 4000 && i < 5000 {
			cell = "0.1234"
		}
		lines = append(lines, fmt.Sprintf("%d,%.3f,%.3f,%s\n", dusk+i, signal[i+100], signal[i+100-42-30*(i/7000)], cell))
	}
	return lines
}

const nightsEvents = "outlier 2000, channel_silent 2999, channel_back 3300, channel_stuck 4001, channel_moving 5000, lag_changed 7000"

// story leaves out when pairs were found, and rounds a change of lag to a hundred seconds.
func story(s *view.Snapshot) string {
	var told []string
	for _, e := range s.Events {
		second := e.Time.Unix() - dusk
		if e.Kind == view.LagChanged {
			second = (second + 50) / 100 * 100
		}
		if kind, _ := shelfOf(e.Kind); kind != findingShelf {
			told = append(told, fmt.Sprint(e.Kind, " ", second))
		}
	}
	return strings.Join(told, ", ")
}

func TestAFileAPipeAndARecordingHaveTheSameEvents(t *testing.T) {
	lines := night()
	file := configFor(ingest.Input{Address: writeFile(t, lines)})
	file.Ingest.Record = filepath.Join(t.TempDir(), "night.rec")
	want := runToEnd(t, file)
	if story(want) != nightsEvents {
		t.Fatalf("got %s", story(want))
	}
	for _, in := range []ingest.Input{piped(lines).ended(), {Address: file.Ingest.Record}} {
		if got := runToEnd(t, configFor(in)); fmt.Sprint(got.Events) != fmt.Sprint(want.Events) {
			t.Errorf("%s gave\n%v, and the file\n%v", in.Address, got.Events, want.Events)
		}
	}
	if got := story(runToEnd(t, configFor(file.Ingest.Inputs[0], "from=3500", "until=6000"))); got != "channel_stuck 4001, channel_moving 5000" {
		t.Errorf("a stretch has %s", got)
	}
}

func TestEventsOutlastARestartAndANewRunAndAreDeliveredOnce(t *testing.T) {
	lines := night()
	in := ingest.Input{Address: writeFile(t, lines[:4501])}
	config := configFor(in)
	config.State = filepath.Join(t.TempDir(), "night.state")
	stuck := make(chan view.Event, 10)
	config.OnEvent = func(e view.Event) {
		if e.Kind == view.ChannelStuck || e.Kind == view.LagChanged {
			stuck <- e
		}
	}
	m, stop := startLive(t, config)
	await(t, m, "the freeze", func(s *view.Snapshot) bool { return hasSamples(4500)(s) && s.Channels[2].Stuck })
	stop()
	appendTo(t, in.Address, lines[4501:])
	whole := func(s *view.Snapshot) bool {
		return hasSamples(12000)(s) && story(s) == nightsEvents && len(s.Pairs) > 0
	}
	m, stop = startLive(t, config)
	await(t, m, "the night", whole)
	stop()
	m, _ = startLive(t, config)
	await(t, m, "the night again", whole)
	request := view.PlotRequest{Start: m.Snapshot().Timebase.Origin + m.Snapshot().Past.Shift, Width: 100, Columns: 120, Lines: []view.PlotLine{{Channel: 2}}, Recall: true}
	if lines, err := m.Plot(request); err != nil || !lines[0].Recalled || !math.IsNaN(lines[0].Columns[31].Low) || lines[0].Columns[45].High != 0.1234 || lines[0].Columns[20].High < 100 {
		t.Errorf("the night is drawn as %+v, %v", lines, err)
	}
	set(t, m, "max-lag=500")
	await(t, m, "the new run", func(s *view.Snapshot) bool { return s.Settings.MaxLag == 500 && whole(s) })
	if len(stuck) != 2 {
		t.Errorf("%d were delivered", len(stuck))
	}
}

func TestALinkThatEndedIsDatedInAReport(t *testing.T) {
	rng := synth.NewRand(5)
	a, b := synth.Delayed(rng, synth.Coloured(rng, 6100), 20, 0.05)
	lines := []string{"time,a,b\n"}
	for i, v := range slices.Concat(b[:4000], synth.Coloured(rng, 2000)) {
		lines = append(lines, fmt.Sprintf("%d,%.3f,%.3f\n", dusk+i, a[i], v))
	}
	if e := runToEnd(t, configFor(ingest.Input{Address: writeFile(t, lines)})).Events; len(e) != 1 || e[0].Kind != view.PairLost || e[0].Tick < 3800 || e[0].Tick > 4200 {
		t.Errorf("got %+v", e)
	}
}

func TestANoisyChannelDisplacesOnlyItsOwnEvents(t *testing.T) {
	var log eventLog
	quiet := []view.Event{{Kind: view.Outlier, Channel: "quiet"}, {Kind: view.ChannelStuck, Channel: "noisy"}, {Kind: view.ChannelSilent, Channel: "quiet"}, {Kind: view.LagChanged, Leader: "a"}}
	const flood = 5000
	for _, e := range quiet {
		log.add(e)
	}
	for i := range flood {
		log.add(view.Event{Kind: []view.EventKind{view.Outlier, view.ChannelSilent, view.ChannelBack}[i%3], Channel: "noisy", At: float64(i + 1)})
	}
	var resumed eventLog
	events, omitted := log.save()
	resumed.restore(events, omitted, sample.Timebase{})
	for _, part := range []*eventsPart{log.part(), resumed.part()} {
		kept := part.events
		if len(kept) > 500 || int64(len(kept))+part.omitted != int64(flood+len(quiet)) || kept[len(quiet)-1].At != 0 || kept[len(kept)-1].At != flood {
			t.Errorf("kept %d and omitted %d, from %+v", len(kept), part.omitted, kept[:len(quiet)])
		}
	}
}
