package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

func set(t *testing.T, m view.Monitor, pairs ...string) {
	t.Helper()
	for _, pair := range pairs {
		if err := m.Do(view.Command{Action: view.Set, Text: pair}); err != nil {
			t.Fatal(err)
		}
	}
}

// piped gives the lines as a pipe would, which cannot be read twice.
func piped(lines []string) *script {
	return newScript(sources.Pipe, sources.Chunk{Data: []byte(strings.Join(lines, "")), Arrival: time.Now()})
}

func agrees(t *testing.T, m view.Monitor, fresh *view.Snapshot) {
	t.Helper()
	await(t, m, "the results of a fresh run:\n"+results(fresh), func(s *view.Snapshot) bool { return results(s) == results(fresh) })
}

func TestAChangeGivesTheFindingsOfAFreshRun(t *testing.T) {
	lines := rigCSV(3000)
	path := writeFile(t, lines)
	recording := configFor(ingest.Input{Address: path})
	recording.Ingest.Record = filepath.Join(t.TempDir(), "rig.rec")
	runToEnd(t, recording)
	marker := "missing=" + strings.Split(lines[700], ",")[2]
	for kind, in := range map[string]ingest.Input{"file": {Address: path}, "pipe": piped(lines).ended(), "recording": {Address: recording.Ingest.Record}} {
		t.Run(kind, func(t *testing.T) {
			config := configFor(in, "only=heater,block", "until=1000", marker)
			config.Live = true
			m, err := Open(config)
			if err != nil {
				t.Fatal(err)
			}
			start(t, m)
			agrees(t, m, runToEnd(t, configFor(ingest.Input{Address: path}, "only=heater,block", "until=1000", marker)))
			set(t, m, "only=block,outlet", "until=\nfrom=10s", "missing=", "tick=200ms")
			agrees(t, m, runToEnd(t, configFor(ingest.Input{Address: path}, "only=block,outlet", "tick=200ms", "from=10s")))
		})
	}
}

func TestReadingGoesOnThroughAChangeAndIsRecordedOnce(t *testing.T) {
	lines := rigCSV(3000)
	feed, path := piped(lines[:1000]), writeFile(t, lines[:1000])
	for kind, in := range map[string]ingest.Input{"file": {Address: path}, "pipe": {Address: "rig", Transport: feed}} {
		config := configFor(in)
		config.Ingest.Record = filepath.Join(t.TempDir(), "rig.rec")
		m, stop := startLive(t, config)
		await(t, m, "the first rows", func(s *view.Snapshot) bool { return s.Ticks > 900 })
		set(t, m, "only=block,outlet")
		if kind == "pipe" {
			feed.chunks <- sources.Chunk{Data: []byte(strings.Join(lines[1000:], "")), Arrival: time.Now()}
		} else {
			appendTo(t, path, lines[1000:])
		}
		await(t, m, "all rows of two channels", func(s *view.Snapshot) bool { return len(s.Channels) == 2 && s.Ticks > 2900 })
		stop()
		if s := runToEnd(t, configFor(ingest.Input{Address: config.Ingest.Record})); !hasSamples(3000)(m.Snapshot()) || !hasSamples(3000)(s) || s.Sources[0].Lines != 3001 {
			t.Errorf("%s: it ended with %s and recorded %+v", kind, results(m.Snapshot()), s.Sources)
		}
	}
}

func appendTo(t *testing.T, path string, lines []string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.WriteString(strings.Join(lines, ""))
	}
	if err != nil || file.Close() != nil {
		t.Fatal(err)
	}
}

func TestAThresholdChangesWithNoNewRun(t *testing.T) {
	m, _ := startLive(t, configFor(piped(rigCSV(3000)).ended(), "only=block,outlet"))
	await(t, m, "the pair", states("block leads outlet by 4.2 s"))
	before := m.current.Load()
	set(t, m, "threshold=0.9999", "rule=paper")
	await(t, m, "a stricter verdict", func(s *view.Snapshot) bool {
		return s.Settings.Threshold == 0.9999 && !states("block leads outlet by 4.2 s")(s)
	})
	if m.current.Load() != before {
		t.Error("a new run was begun")
	}
}

func TestASettingThatDoesNotSuitCostsNothing(t *testing.T) {
	m, _ := startLive(t, configFor(piped(rigCSV(3000)).ended()))
	await(t, m, "the rows", hasSamples(3000))
	if err := m.Do(view.Command{Action: view.Set, Text: "tick=soon"}); err == nil {
		t.Error("a bad value was taken")
	}
	for key, value := range map[string]string{"from": "2025-03-14", "window": "200ms"} {
		set(t, m, key+"="+value)
		await(t, m, "word of --"+key, func(s *view.Snapshot) bool { return strings.Contains(strings.Join(s.Warnings, ""), "--"+key) })
		set(t, m, key+"=")
		await(t, m, "the rows again", func(s *view.Snapshot) bool { return hasSamples(3000)(s) && len(s.Warnings) == 0 })
	}
}

func TestAResumeContinuesTheChangedAnalysis(t *testing.T) {
	lines := rigCSV(3000)
	config := configFor(ingest.Input{Address: writeFile(t, lines[:2001])})
	config.State = filepath.Join(t.TempDir(), "rig.state")
	m, stop := startLive(t, config)
	set(t, m, "only=block,outlet", "threshold=0.3")
	await(t, m, "two channels", func(s *view.Snapshot) bool { return len(s.Channels) == 2 && hasSamples(2000)(s) })
	stop()
	appendTo(t, config.Ingest.Inputs[0].Address, lines[2001:])
	m, _ = startLive(t, config)
	await(t, m, "the same two", func(s *view.Snapshot) bool {
		return len(s.Channels) == 2 && hasSamples(3000)(s) && s.Settings.Threshold == 0.3
	})
}

// speedsUp has some rows a second apart, and then 100 a second, in which b follows a by 0.2 s.
func speedsUp(slowRows int) []string {
	const fastRows = 17000
	signal, lines := synth.Coloured(synth.NewRand(4), slowRows+fastRows+20), []string{"time,a,b\n"}
	for i := range slowRows + fastRows {
		at, lag := float64(i), 0
		if i > slowRows {
			at, lag = float64(slowRows)+float64(i-slowRows)/100, 20
		}
		lines = append(lines, fmt.Sprintf("%.2f,%.3f,%.3f\n", at, signal[i+20], signal[i+20-lag]))
	}
	return lines
}

func TestRowsThatSpeedUpGetAFinerTick(t *testing.T) {
	lines := speedsUp(5000)
	want := results(runToEnd(t, configFor(ingest.Input{Address: writeFile(t, lines)}, "tick=10ms")))
	for kind, in := range map[string]ingest.Input{"file": {Address: writeFile(t, lines)}, "pipe": piped(lines).ended()} {
		if got := results(runToEnd(t, configFor(in))); got != want {
			t.Errorf("%s: got %s\nwant %s", kind, got, want)
		}
	}
	long := ingest.Input{Address: writeFile(t, speedsUp(45000))}
	s := runToEnd(t, configFor(long))
	if len(s.Pairs) != 1 || s.Pairs[0].Lag != 20 || !strings.Contains(fmt.Sprint(s.Warnings), "sped up") {
		t.Errorf("after a long slow stretch: %s", results(s))
	}
	if s := runToEnd(t, configFor(long, "until=900s")); s.Timebase.Seconds != 1 {
		t.Errorf("the slow stretch alone has a tick of %v s", s.Timebase.Seconds)
	}
}

func TestAFileAtRestGivesWhatAReportDoesUntilItGrows(t *testing.T) {
	lines := rigCSV(3000)
	last := strings.TrimSuffix(lines[2000], "\n")
	path := writeFile(t, append(slices.Clone(lines[:2000]), last[:len(last)-1]))
	config := configFor(ingest.Input{Address: path})
	config.Ingest.Settles = true
	m, _ := startLive(t, config)
	agrees(t, m, runToEnd(t, configFor(ingest.Input{Address: path})))
	if err := m.Do(view.Command{Action: view.SetDelta, Target: 1, Value: 0.5}); err != nil {
		t.Fatal(err)
	}
	agrees(t, m, runToEnd(t, configFor(ingest.Input{Address: path}, "delta=block=0.5")))
	appendTo(t, path, append([]string{last[len(last)-1:], "\n"}, lines[2001:]...))
	await(t, m, "the cut line whole", func(s *view.Snapshot) bool { return hasSamples(3000)(s) && s.Sources[0].Skipped == 0 })
}

func TestAFileAtRestThatIsRotatedKeepsItsPast(t *testing.T) {
	lines := rigCSV(3000)
	path := writeFile(t, lines[:2001])
	config := configFor(ingest.Input{Address: path})
	config.Ingest.Settles = true
	m, _ := startLive(t, config)
	await(t, m, "the rest", func(s *view.Snapshot) bool { return s.Ticks == 2000 })
	if err := os.Rename(writeFile(t, append(lines[:1:1], lines[2001:]...)), path); err != nil {
		t.Fatal(err)
	}
	await(t, m, "both files", func(s *view.Snapshot) bool {
		return hasSamples(3000)(s) && s.Ticks > 2990 && states("block leads outlet by 4.2 s")(s)
	})
}

func TestAResumeTakesAnotherWindowAndName(t *testing.T) {
	lines := rigCSV(6000)
	in := ingest.Input{Address: writeFile(t, lines[:2001])}
	config := configFor(in)
	config.State = filepath.Join(t.TempDir(), "rig.state")
	m, stop := startLive(t, config)
	await(t, m, "the rows", hasSamples(2000))
	stop()
	appendTo(t, in.Address, lines[2001:])
	config.Ingest = configFor(in, "window=5m", "rename=block=core").Ingest
	m, _ = startLive(t, config)
	await(t, m, "all rows, under the new settings", func(s *view.Snapshot) bool {
		return hasSamples(6000)(s) && s.Settings.Window == 3000 && states("core leads outlet by 4.2 s")(s) && strings.Contains(fmt.Sprint(s.Warnings), "began afresh")
	})
}
