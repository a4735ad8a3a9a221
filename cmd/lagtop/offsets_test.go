//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

// stamps write the time of a row, ten to a second, from a start in seconds.
type stamps func(row int) string

func uptimes(start, drift float64) stamps {
	return func(row int) string { return fmt.Sprintf("%.6f,", start+float64(row)/10*(1+drift)) }
}

func dates(layout string, start float64) stamps {
	return func(row int) string { return sample.WallTime(start+float64(row)/10).Format(layout) + "," }
}

func noStamps(int) string { return "" }

func logOf(stamp stamps, values []float64) []byte {
	table := []byte("x\n")
	if stamp(0) != "" {
		table = []byte("time (s),x\n")
	}
	for i, v := range values {
		table = fmt.Appendf(table, "%s%.4f\n", stamp(i), v)
	}
	return table
}

// benchOfTwoClocks writes left.csv and right.csv, which begins 700 rows later.
func benchOfTwoClocks(t *testing.T, left, right stamps) *testBench {
	rng := synth.NewRand(5)
	signal := synth.Coloured(rng, 6000)
	b := newBench(t, "lagtop", "")
	b.write("left.csv", logOf(left, signal[:5000]))
	b.write("right.csv", logOf(right, synth.Noisy(rng, signal[700:], 0.1)))
	return b
}

func (b *testBench) refuses(status int, words string, args ...string) {
	b.t.Helper()
	command := b.command(args...)
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != status || !strings.Contains(string(out), words) {
		b.t.Errorf("%q: want status %d and %q, got %d: %s", args, status, words, command.ProcessState.ExitCode(), out)
	}
}

func TestAFoundOffsetJoinsAnyTwoClocksAndCanBeGivenBack(t *testing.T) {
	t.Parallel()
	const march, clock = 1741946400, "15:04:05.000"
	for name, c := range map[string]struct {
		left, right stamps
		field       string
		want        float64
	}{
		"uptimes":                   {uptimes(10, 0), uptimes(5000, 0), "seconds", 80 - 5000},
		"a fast clock":              {uptimes(10, 0), uptimes(5000, 2e-3), "drift_ppm", 2000},
		"an uptime onto dates":      {dates(time.RFC3339Nano, march), uptimes(3, 0), "seconds", march + 67},
		"dates onto an uptime":      {uptimes(3, 0), dates(time.RFC3339Nano, march), "seconds", 73 - march},
		"times of day onto dates":   {dates(time.RFC3339Nano, march), dates(clock, 3600), "seconds", march + 70 - 3600},
		"times of day, far apart":   {dates(clock, 80000), dates(clock, 600), "seconds", 80070 - 600},
		"rows that have no clock":   {noStamps, noStamps, "rows", 700},
		"an uptime onto a midnight": {dates(clock, 86200), uptimes(0, 0), "seconds", 86270},
	} {
		t.Run(name, func(t *testing.T) {
			b := benchOfTwoClocks(t, c.left, c.right)
			r := parseReport(b.run("report", "left.csv", "right.csv,offset=auto", "--format", "json"))
			within := map[string]float64{"seconds": 0.005, "rows": 0.05, "drift_ppm": 20}[c.field]
			if got, _ := r["sources.1.offset."+c.field].(float64); math.Abs(got-c.want) > within {
				t.Errorf("%s is %v, want %v", c.field, got, c.want)
			}
			if r["pairs.0.verdict"] != "confirmed" || r["pairs.0.lag_ticks"] != 0.0 || r["ticks"] != 6000.0 || r["sources.1.offset.pair.0"] != "left/x" || r["warnings.0"] != nil {
				t.Errorf("got %v", r)
			}
			found := b.run("export", "left.csv", "right.csv,offset=auto", "--record", "run.rec")
			if !bytes.Equal(found, b.run("export", "left.csv", fmt.Sprint("right.csv,", r["sources.1.offset.settings"]))) {
				t.Error("the offset, given back, makes another table")
			} else if !bytes.Equal(found, b.run("export", "run.rec")) {
				t.Error("the recording makes another table")
			}
		})
	}
}

func TestTheFirstFileKeepsItsClockIfAllAreToBeFound(t *testing.T) {
	t.Parallel()
	b := benchOfTwoClocks(t, uptimes(10, 0), uptimes(5000, 0))
	r := parseReport(b.run("report", "right.csv", "left.csv", "--offset", "auto", "--format", "json"))
	if got, _ := r["sources.1.offset.seconds"].(float64); r["sources.0.offset.seconds"] != nil || math.Abs(got-4920) > 0.005 {
		t.Errorf("got %v", r)
	}
}

func TestAnOffsetThatCannotBeHadIsExplained(t *testing.T) {
	t.Parallel()
	b := benchOfTwoClocks(t, uptimes(10, 0), uptimes(5000, 0))
	rng := synth.NewRand(6)
	b.write("stranger.csv", logOf(uptimes(0, 0), synth.Walk(rng, 3000)))
	b.write("rows.csv", logOf(noStamps, synth.Walk(rng, 300)))
	pattern := synth.Coloured(rng, 400)
	b.write("loop.csv", logOf(uptimes(0, 0), append(append(pattern, pattern...), pattern...)))
	b.refuses(0, "offset=auto", "report", "left.csv", "right.csv")
	b.refuses(1, "stranger.csv: offset=auto: no pair", "report", "left.csv", "right.csv,offset=auto", "stranger.csv,offset=auto")
	b.refuses(1, "match as well 40 s further on", "export", "loop.csv", "loop.csv,offset=auto")
	b.refuses(1, "needs a file", "report", "left.csv", "udp://127.0.0.1:0,offset=auto")
	b.refuses(1, "needs another file", "report", "left.csv,offset=auto")
	b.refuses(1, "another has none", "report", "left.csv", "rows.csv,offset=auto")
	b.refuses(1, "has no clock", "report", "rows.csv,offset=2s")
	b.refuses(1, "needs a unit", "report", "left.csv", "right.csv,offset=20")
	b.refuses(2, "want auto, a time", "report", "left.csv,offset=soon")
	b.refuses(2, "finds the drift too", "report", "left.csv", "right.csv,offset=auto,drift=3ppm")
}

// The file has been replaced, so a second search would fail.
func TestAServerKeepsItsOffsetThroughARestart(t *testing.T) {
	t.Parallel()
	b := benchOfTwoClocks(t, uptimes(10, 0), uptimes(5000, 0))
	b.serve(nil, "left.csv", "right.csv,offset=auto", "--state", "state")
	b.expectValue("sources.1.used", 5301)
	found, _ := b.report()["sources.1.offset.seconds"].(float64)
	if b.stop(); math.Abs(found+4920) > 0.005 {
		t.Fatalf("found %v", found)
	}
	b.write("right.csv", []byte("time (s),x\n"))
	b.serve(nil, "left.csv", "right.csv,offset=auto", "--state", "state")
	b.expectValue("sources.1.offset.seconds", found)
}
