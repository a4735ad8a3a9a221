//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var freezeWith = flag.String("freeze", "", "make the missing frozen samples with the released lagtop at this absolute `path`")

const frozenFolder = "../../testdata/formats/"

// scenario is a run from which a release stored something.
type scenario struct {
	name  string
	input sender
	flags string
	// unlike names the parts of the report in which an unbroken run may differ.
	unlike string
}

func checkpointScenarios(t *testing.T) []scenario {
	link := string(contents(t, frozenFolder+"link-v1-signed.dkf"))
	return []scenario{
		{name: "half-line", input: files{datedTable(600).further(26)}},
		{name: "no-format-yet", input: files{datedTable(0).padded()}, flags: "--model constant"},
		{name: "no-tick-yet", input: files{datedTable(2).padded()}, flags: "--model linear"},
		{name: "span", input: files{datedTable(600)}, flags: "--from 10s --until 80s --model quadratic"},
		{name: "before-span", input: files{datedTable(300)}, flags: "--from 10:00:40 --tick 200ms --max-lag 8s --probes 8 --memory 64MiB --model none"},
		{name: "window", input: files{jsonLines()}, flags: "--window 400 --model cubic"},
		{name: "windows-1252", input: files{europeanTable("\xb0")}, flags: "--missing -9999 --zone Europe/Paris --ignore Pumpe --model sinusoidal --period 20"},
		{name: "utf-16", input: files{europeanTable("°").inUTF16().further(41)}, flags: "--only *lauf*,Pumpe --model none"},
		{name: "reboot", input: files{rebootedTable()}, flags: "--delta 1 --delta outlet=2 --smooth 0.5 --model linear"},
		{name: "set-back", input: files{setBackTable()}, flags: "--model none"},
		{name: "wrap", input: files{wrappedTable()}, flags: "--group inlet,outlet --delta 1.5 --model constant"},
		{name: "coarse-stamps", input: files{coarseTable()}, flags: "--model none"},
		{name: "senders", input: files{longTable()}, flags: "--model none"},
		{name: "labelled", input: files{labelledLines()}, flags: "--model none"},
		{name: "sections", input: files{sectionedLines()}, flags: "--rate 20 --model none"},
		{name: "json-array", input: files{jsonArray()}, flags: "--model none"},
		{name: "nmea", input: files{nmeaSentences()}, flags: "--model none"},
		{name: "two-files", input: files(twoLoggers()), flags: "--model none"},
		{name: "signed-link", input: files{{"link.dkf", link[:len(link)*3/4], link[len(link)*3/4:]}}, flags: "--key-file key"},
		// A live source's downtime is a gap, and its tick is measured.
		{name: "date-order", input: pipe{parted: midnightTable()}, flags: "--model none", unlike: "sources pairs"},
		{name: "arrival", input: pipe{unstampedLines(), true}, flags: "--model constant", unlike: "span ticks tick_seconds sources pairs warnings"},
		{name: "udp-senders", input: datagrams(twoSenders()), flags: "--model none"},
		{name: "jetstream", input: keptStream(jsonLines()), flags: "--model none"},
	}
}

// frozen is what is kept beside a stored file.
type frozen struct {
	// Outcome is what the release itself made of the file.
	Outcome []string `json:"outcome"`
	// Surroundings are what a checkpoint holds of things that are new in each
	// run of a test, such as a port.
	Surroundings [][]byte `json:"surroundings,omitempty"`
}

// TestFrozenCheckpointsResume reads on from each checkpoint. The outcome must
// be the release's, and the whole report that of a run that was never stopped.
func TestFrozenCheckpointsResume(t *testing.T) {
	t.Parallel()
	if path, _ := filepath.Abs(frozenFolder + "link-v1-signed.dkf"); wanted(path) {
		b := newBench(t, *freezeWith, "--key-file key --delta 0.1 --dest "+path)
		files{datedTable(benchRows)}.place(b, false)
		b.run("send", "rig.csv")
	}
	resumeFrozen(t, "state-v1/", checkpointScenarios(t))
}

func TestFrozenCheckpointsOfVersion2Resume(t *testing.T) {
	t.Parallel()
	kept := strings.Fields("half-line no-tick-yet before-span windows-1252 reboot two-files signed-link jetstream")
	resumeFrozen(t, "state-v2/", slices.DeleteFunc(checkpointScenarios(t), func(s scenario) bool { return !slices.Contains(kept, s.name) }))
}

func resumeFrozen(t *testing.T, folder string, scenarios []scenario) {
	together(t, scenarios, func(t *testing.T, s scenario) {
		path := frozenFolder + folder + s.name
		if wanted(path + ".json") {
			freezeCheckpoint(t, s, path)
		}
		stored, want := thaw(t, path)
		resumed, unbroken := newBench(t, "lagtop", s.flags), newBench(t, "lagtop", s.flags)
		s.input.resume(resumed, want.checkpoint(stored))
		again, isRepeatable := s.input.(repeatable)
		if isRepeatable {
			unbroken.restore(nil)
			again.unbroken(unbroken)
		}
		resumed.expect(func(got flatReport) []string {
			if _, isBurst := s.input.(datagrams); isBurst { // Its pair was checked before the burst.
				maps.DeleteFunc(got, func(path string, _ any) bool { return strings.HasPrefix(path, "pairs.") })
				want.Outcome = slices.DeleteFunc(want.Outcome, func(line string) bool { return strings.Contains(line, " leads ") })
			}
			if wrong := got.departsFrom(want.Outcome); wrong != nil || !isRepeatable {
				return wrong
			}
			// When a pair was found depends on the watching, and a release raised fewer kinds of event.
			return got.differences(unbroken.report(), strings.Fields(s.unlike+" events"))
		})
	})
}

func freezeCheckpoint(t *testing.T, s scenario, path string) {
	first := newBench(t, *freezeWith, s.flags+" --state state")
	kept := frozen{Surroundings: s.input.begin(first)}
	first.rest()
	first.stop()
	stored := contents(t, filepath.Join(first.folder, "state"))
	second := newBench(t, *freezeWith, s.flags)
	s.input.resume(second, kept.checkpoint(stored))
	second.rest()
	kept.Outcome = second.report().outcome()
	freeze(t, path, stored, kept)
}

// checkpoint gives the stored one as it would be in other surroundings.
func (f frozen) checkpoint(stored []byte) checkpoint {
	return func(surroundings ...[]byte) []byte {
		body := stored[:len(stored)-crc32.Size]
		for i, then := range f.Surroundings {
			body = bytes.ReplaceAll(body, then, surroundings[i])
		}
		return binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
	}
}

func TestFrozenRecordingsOpen(t *testing.T) {
	t.Parallel()
	whole := func(p parted) parted { return p.further(len(p.after)) }
	link := string(contents(t, frozenFolder+"link-v1.dkf"))
	together(t, []scenario{
		{name: "csv", input: files{whole(europeanTable("\xb0"))}, flags: "--missing -9999 --zone Europe/Paris"},
		{name: "utf-16", input: files{whole(europeanTable("°").inUTF16())}},
		{name: "two-files", input: files{whole(twoLoggers()[0]), whole(twoLoggers()[1])}},
		{name: "json-lines", input: keptStream(jsonLines())},
		{name: "udp-senders", input: datagrams(twoSenders())},
		{name: "nmea", input: pipe{parted: nmeaSentences()}},
		{name: "link", input: files{{name: "link.dkf", before: link}}},
	}, func(t *testing.T, s scenario) {
		var reading []string
		if s.name == "utf-16" { // The release kept its -9999.
			reading = []string{"--missing", "none"}
		}
		openFrozenRecording(t, "recording-v1/"+s.name, reading, func(b *testBench) {
			b.flags = strings.Fields(s.flags + " --record run.rec")
			s.input.begin(b)
			b.rest()
			b.stop()
		})
	})
}

func TestFrozenRecordingsOfVersion2Open(t *testing.T) {
	t.Parallel()
	for name, record := range map[string]func(*testBench, []string){"appended": recordThroughRestarts, "from-a-resume": recordFromAResume} {
		t.Run(name, func(t *testing.T) {
			openFrozenRecording(t, "recording-v2/"+name, nil, func(b *testBench) { record(b, delayedRows(2000)) })
		})
	}
}

// openFrozenRecording calls record, which makes run.rec, only if the sample is wanted.
func openFrozenRecording(t *testing.T, name string, flags []string, record func(*testBench)) {
	path := frozenFolder + name
	read := func(program string, recording []byte) flatReport {
		b := newBench(t, program, "--format json")
		b.write("run.rec", recording)
		return parseReport(b.run(append([]string{"report", "run.rec"}, flags...)...))
	}
	if wanted(path + ".json") {
		b := newBench(t, *freezeWith, "")
		record(b)
		recording := contents(t, filepath.Join(b.folder, "run.rec"))
		freeze(t, path, recording, frozen{Outcome: read(*freezeWith, recording).outcome()})
	}
	recording, want := thaw(t, path)
	if wrong := read("lagtop", recording).departsFrom(want.Outcome); wrong != nil {
		t.Error(strings.Join(wrong, "\n"))
	}
}

// together runs more scenarios at once than t.Parallel would, as they mostly wait.
func together(t *testing.T, scenarios []scenario, test func(*testing.T, scenario)) {
	var running sync.WaitGroup
	places := make(chan struct{}, 8)
	for _, s := range scenarios {
		places <- struct{}{}
		running.Go(func() {
			t.Run(s.name, func(t *testing.T) { test(t, s) })
			<-places
		})
	}
	running.Wait()
}

// wanted never lets a sample be made again.
func wanted(path string) bool {
	_, err := os.Stat(path)
	return *freezeWith != "" && errors.Is(err, fs.ErrNotExist)
}

func freeze(t *testing.T, path string, stored []byte, kept frozen) {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = packer.Write(stored)
	description, err := json.MarshalIndent(kept, "", "  ")
	must(t, errors.Join(err, packer.Close(), os.MkdirAll(filepath.Dir(path), 0o750),
		os.WriteFile(path+".gz", packed.Bytes(), 0o600), os.WriteFile(path+".json", append(description, '\n'), 0o600)))
}

func thaw(t *testing.T, path string) (stored []byte, kept frozen) {
	must(t, json.Unmarshal(contents(t, path+".json"), &kept))
	unpacker, err := gzip.NewReader(bytes.NewReader(contents(t, path+".gz")))
	must(t, err)
	stored, err = io.ReadAll(unpacker)
	must(t, err)
	return stored, kept
}
