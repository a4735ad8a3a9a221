package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/synth/demo"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

func TestTheDemoShowsWhatItPlants(t *testing.T) {
	m, _ := startLive(t, configFor(ingest.Input{Address: "demo", Transport: demo.Rig{}}))
	for _, sentence := range []string{"block leads outlet by 4.2 s", "pump leads flow by 800 ms", "valve leads pressure by 2.5 s"} {
		await(t, m, sentence, states(sentence))
	}
	for want, count := range map[finding.Link]int{finding.Direct: 5, finding.Indirect: 2, finding.CommonCause: 2} {
		await(t, m, fmt.Sprint(count, " links that are ", want), func(s *view.Snapshot) bool {
			return len(slices.DeleteFunc(slices.Clone(s.Pairs), func(f finding.Finding) bool { return f.Link != want })) == count
		})
	}
	if detail, err := m.Pair(1, 2); err != nil || detail.Finding.Lag != 42 || len(detail.Values) == 0 {
		t.Errorf("the pair's detail: %+v, %v", detail.Finding, err)
	}
	if _, err := m.Pair(1, 99); err == nil {
		t.Error("a channel that does not exist had a curve")
	}
	if err := m.Do(view.Command{Action: view.SetDelta, Target: 1, Value: 7}); err != nil {
		t.Fatal(err)
	}
	await(t, m, "the new δ", func(s *view.Snapshot) bool { return s.Channels[1].DKF != nil && s.Channels[1].DKF.Delta == 7 })
	if err := m.Do(view.Command{Action: view.Reset}); err != nil {
		t.Fatal(err)
	}
	await(t, m, "a fresh start", func(s *view.Snapshot) bool { return s.Ticks > 0 && s.Ticks < 1000 && s.Channels[0].Samples < 1000 })
}

func TestResultsDependOnNeitherChunksNorThreads(t *testing.T) {
	data := []byte(strings.Join(rigCSV(5000), ""))
	var want string
	for i, size := range []int{len(data), 4099, 61} {
		var chunks []sources.Chunk
		for piece := range slices.Chunk(data, size) {
			chunks = append(chunks, sources.Chunk{Data: piece})
		}
		before := runtime.GOMAXPROCS(i + 1)
		s := runToEnd(t, configFor(newScript(sources.File, chunks...).ended()))
		runtime.GOMAXPROCS(before)
		if i == 0 {
			want = results(s)
		}
		if !states("block leads outlet by 4.2 s")(s) || results(s) != want {
			t.Errorf("chunks of %d bytes gave\n%s\nwant\n%s", size, results(s), want)
		}
	}
}

// twoSenders has a signal and its copy arrive from two peers, with no stamps.
func twoSenders() *script {
	rng := synth.NewRand(5)
	leader, follower := synth.Delayed(rng, synth.Coloured(rng, 1507), 7, 0.1)
	var chunks []sources.Chunk
	for i := range leader {
		for peer, value := range []float64{leader[i], follower[i]} {
			at := time.Now().Add(-time.Hour).Truncate(time.Hour).Add(time.Duration(i*100+rng.IntN(20)) * time.Millisecond)
			chunks = append(chunks, sources.Chunk{Data: fmt.Appendf(nil, "level:%.3f", value), Peer: fmt.Sprint("board", peer), Arrival: at, Whole: true})
		}
	}
	return newScript(sources.UDP, chunks...)
}

func TestARecordingGivesTheSameFindings(t *testing.T) {
	config := configFor(twoSenders().ended())
	config.Ingest.Record = filepath.Join(t.TempDir(), "run.rec")
	live := runToEnd(t, config)
	if len(live.Channels) != 2 || !strings.HasSuffix(live.Channels[1].Name, "/level") || live.Channels[1].Samples != 1500 {
		t.Errorf("two senders with one name gave %s", results(live))
	}
	if replayed := runToEnd(t, configFor(ingest.Input{Address: config.Ingest.Record})); results(replayed) != results(live) {
		t.Errorf("replayed:\n%s\nlive:\n%s", results(replayed), results(live))
	}
}

func TestSeekingGivesTheFindingsOfPlaying(t *testing.T) {
	config := configFor(ingest.Input{Address: writeFile(t, rigCSV(4000))})
	config.Live = true
	open := func() *Player {
		p, err := OpenPlayer(config, 1)
		if err == nil {
			err = p.Do(view.Command{Action: view.Pause})
		}
		if err != nil {
			t.Fatal(err)
		}
		start(t, p)
		return p
	}
	move := func(p *Player, action view.Action, value float64, samples int64) {
		if err := p.Do(view.Command{Action: action, Value: value}); err != nil {
			t.Fatal(err)
		}
		await(t, p, fmt.Sprint(samples, " samples"), hasSamples(samples))
	}
	forward, back := open(), open()
	move(forward, view.Seek, 100, 1001)
	if state := forward.Snapshot().Sources[0].State; state != view.Reading {
		t.Errorf("in mid-replay the source is %s", state)
	}
	move(forward, view.Step, 1000, 2001)
	move(back, view.Seek, 1e6, 4000)
	await(t, back, "the end", func(s *view.Snapshot) bool { return s.Replay.Ended && s.Replay.Length > 399 })
	if err := os.Remove(config.Ingest.Inputs[0].Address); err != nil { // Going back must not read it again.
		t.Fatal(err)
	}
	move(back, view.Seek, 200, 2001)
	await(t, back, "the same results", func(s *view.Snapshot) bool {
		return states("block leads outlet by 4.2 s")(s) && s.Ticks > 1990 && results(s) == results(forward.Snapshot())
	})
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	lines := rigCSV(5000)
	data := strings.Join(lines, "")
	unbroken, _ := startLive(t, configFor(ingest.Input{Address: writeFile(t, lines)}))
	path := writeFile(t, nil)
	config := configFor(ingest.Input{Address: path})
	config.State = filepath.Join(t.TempDir(), "rig.state")
	// Each cut falls inside a line, and the first before anything has settled.
	for _, cut := range []int{100, len(data) / 3, len(data) / 2, len(data)} {
		if err := os.WriteFile(path, []byte(data[:cut]), 0o600); err != nil {
			t.Fatal(err)
		}
		m, stop := startLive(t, config)
		await(t, m, "the file's end", func(s *view.Snapshot) bool { return s.Sources[0].Bytes == int64(cut) })
		if cut == len(data) {
			await(t, m, "the same results", func(s *view.Snapshot) bool {
				return hasSamples(5000)(s) && s.Ticks > 4990 && results(s) == results(unbroken.Snapshot())
			})
		}
		stop()
	}
	config.Ingest = configFor(ingest.Input{Address: path}, "probes=8").Ingest
	if _, err := Open(config); err == nil || !strings.Contains(err.Error(), "--probes=8") {
		t.Errorf("clashing settings gave %v", err)
	}
}

func TestMonitoringOutlivesAFailedCheckpoint(t *testing.T) {
	config := configFor(ingest.Input{Address: "demo", Transport: demo.Rig{}})
	config.State = filepath.Join(t.TempDir(), "rig.state")
	obstacle := filepath.Join(config.State+".tmp", "in-the-way")
	if err := os.MkdirAll(obstacle, 0o700); err != nil {
		t.Fatal(err)
	}
	m, _ := startLive(t, config)
	failed := await(t, m, "a warning", func(s *view.Snapshot) bool { return strings.Contains(strings.Join(s.Warnings, ""), "cannot save") })
	os.RemoveAll(config.State + ".tmp")
	await(t, m, "recovery", func(s *view.Snapshot) bool { return len(s.Warnings) == 0 && s.Ticks > failed.Ticks })
}

func TestEventsFollowTheRig(t *testing.T) {
	rng := synth.NewRand(9)
	signal := synth.Coloured(rng, 40000)
	feed := newScript(sources.File, sources.Chunk{Data: []byte("time,a,b,c\n")})
	config := configFor(ingest.Input{Address: "rig", Transport: feed}, "expect=a>b=4s..5s")
	m, _ := startLive(t, config)
	row := 100
	grow := func(rows, lag int, c string) {
		var data []byte
		for end := row + rows; row < end; row++ {
			data = fmt.Appendf(data, "%.1f,%.3f,%.3f,%s\n", float64(row)/10, signal[row], signal[row-lag], c)
		}
		feed.chunks <- sources.Chunk{Data: data, CaughtUp: c != ""}
		await(t, m, "the rows", func(s *view.Snapshot) bool { return s.Ticks > int64(row-200) })
	}
	grow(8000, 42, "1")
	if s := await(t, m, "the pair", raised(view.PairFound)); s.Events[0].LagSeconds != 4.2 || slices.ContainsFunc(s.Events[1:], func(e view.Event) bool { return e.Kind != view.LinkFound }) {
		t.Errorf("a steady rig raised %+v", s.Events)
	}
	for !raised(view.ExpectFailed)(m.Snapshot()) && row < 30000 {
		grow(1500, 70, "")
	}
	for _, kind := range []view.EventKind{view.LinkFound, view.ExpectFailed, view.LagChanged, view.ChannelSilent} {
		await(t, m, string(kind), raised(kind))
	}
}

func TestALastLineWithNoEndIsUsedOnlyInAFileAtRest(t *testing.T) {
	for age, want := range map[time.Duration]int64{time.Hour: 500, -time.Hour: 499} {
		lines := rigCSV(500)
		lines[500] = strings.TrimSuffix(lines[500], "\n")
		path := writeFile(t, lines)
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		m, _ := startLive(t, configFor(ingest.Input{Address: path}))
		await(t, m, fmt.Sprint(want, " samples"), func(s *view.Snapshot) bool { return hasSamples(want)(s) && s.Ticks == want-1 })
	}
}

func TestAFilePouringThroughAPipeHasNoClock(t *testing.T) {
	var chunks []sources.Chunk
	buffer, began := []byte(strings.Repeat("1,2,3,4,5,6,7,8\n8,7,6,5,4,3,2,1\n", 500)), time.Now()
	for i := range 100 {
		chunks = append(chunks, sources.Chunk{Data: buffer, Arrival: began.Add(time.Duration(i) * 100 * time.Millisecond)})
	}
	config := configFor(newScript(sources.Pipe, chunks...).ended(), "model=none")
	if s := runToEnd(t, config); s.Timebase.Seconds != 0 || s.Ticks != 100_000 {
		t.Errorf("%d ticks of %g s", s.Ticks, s.Timebase.Seconds)
	}
}
