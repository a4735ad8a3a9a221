//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// crashSoon records rig.csv up to these rows, and leaves the checkpoint as it was.
func (b *testBench) crashSoon(rows []string) {
	checkpoint := contents(b.t, filepath.Join(b.folder, "state"))
	b.serveRows(rows, "--record", "run.rec")
	b.stop()
	b.write("state", checkpoint)
}

func (b *testBench) expectRecorded(rows []string) {
	b.t.Helper()
	b.write("want.csv", []byte("time,inlet,outlet\n"+strings.Join(rows, "")))
	if got, want := string(b.run("export", "run.rec", "--raw")), string(b.run("export", "want.csv", "--raw")); got != want {
		b.t.Errorf("the recording gives %d lines, want %d", strings.Count(got, "\n"), strings.Count(want, "\n"))
	}
}

func TestARecordingSkipsNothingOfAFileThatReplacedAnUnsavedOne(t *testing.T) {
	t.Parallel()
	b, rows := newBench(t, "lagtop", ""), delayedRows(900)
	b.write("rig.csv", nil)
	b.serve(nil, "rig.csv", "--state", "state", "--record", "run.rec")
	b.expect(func(r flatReport) []string {
		if r["sources.0.state"] != "following" {
			return []string{"the file is not followed"}
		}
		return nil
	})
	b.stop()
	b.crashSoon(rows[:300])
	b.write("rig.csv", nil)
	b.crashSoon(rows[300:600])
	b.serveRows(rows[300:], "--record", "run.rec")
	b.stop()
	b.expectRecorded(rows)
}

func TestARecordingRepeatsNothingAfterAPowerCutAndACrash(t *testing.T) {
	t.Parallel()
	b, rows := newBench(t, "lagtop", ""), delayedRows(1200)
	path := filepath.Join(b.folder, "run.rec")
	b.serveRows(rows[:300], "--record", "run.rec")
	b.stop()
	synced := int64(len(contents(t, path)))
	b.serveRows(rows[:600], "--record", "run.rec")
	b.stop()
	must(t, os.Truncate(path, synced))
	b.crashSoon(rows[:900])
	b.serveRows(rows, "--record", "run.rec")
	b.stop()
	// The first line after a loss may have been cut, and is not trusted.
	b.expectRecorded(append(rows[:300:300], rows[601:]...))
}
