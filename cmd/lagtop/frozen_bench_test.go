//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// testBench is a folder in which one lagtop, this build or a release, is run.
type testBench struct {
	t               *testing.T
	program, folder string
	flags           []string
	server          *exec.Cmd
	ended           chan struct{}
}

func newBench(t *testing.T, program, flags string) *testBench {
	b := &testBench{t: t, program: program, folder: shortTempDir(t), flags: strings.Fields(flags)}
	b.write("key", []byte("a key for the frozen samples\n"))
	return b
}

func (b *testBench) write(name string, data []byte) {
	must(b.t, os.WriteFile(filepath.Join(b.folder, name), data, 0o600))
}

func (b *testBench) restore(checkpoint []byte) {
	b.write("state", checkpoint)
	b.flags = append(b.flags, "--state", "state")
}

func (b *testBench) command(args ...string) *exec.Cmd {
	command := exec.Command(b.program, args...)
	command.Dir, command.Env = b.folder, lagtop().Env
	return command
}

func (b *testBench) run(args ...string) []byte {
	var complaints strings.Builder
	command := b.command(append(args, b.flags...)...)
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		b.t.Fatalf("%v: %s", err, &complaints)
	}
	return out
}

// serve returns once the sources are open.
func (b *testBench) serve(stdin io.Reader, addresses ...string) {
	log, err := os.Create(filepath.Join(b.folder, "log"))
	must(b.t, err)
	defer log.Close()
	b.server, b.ended = b.command(slices.Concat([]string{"serve", "--socket", "s", "--max-lag", "40"}, b.flags, addresses)...), make(chan struct{})
	b.server.Stdin, b.server.Stderr = stdin, log
	must(b.t, b.server.Start())
	go func() { _ = b.server.Wait(); close(b.ended) }()
	b.t.Cleanup(func() { _ = b.server.Process.Kill(); <-b.ended })
	if stdin != nil || strings.Contains(addresses[0], "://") {
		b.expect(func(r flatReport) []string {
			if state := r["sources.0.state"]; state != "reading" && state != "following" {
				return []string{"the source is not open"}
			}
			return nil
		})
	}
}

// rest outlasts every quiet spell. It is only for making samples.
func (b *testBench) rest() { time.Sleep(5 * time.Second) }

func (b *testBench) stop() {
	must(b.t, b.server.Process.Signal(syscall.SIGTERM))
	<-b.ended
}

// expect waits for a report in which nothing is wrong.
func (b *testBench) expect(check func(flatReport) (wrong []string)) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		wrong := check(b.report())
		if len(wrong) == 0 {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatal(strings.Join(wrong, "\n"))
		}
	}
}

// report is empty until the server answers.
func (b *testBench) report() flatReport {
	select {
	case <-b.ended:
		b.t.Fatalf("the server has ended: %s", contents(b.t, filepath.Join(b.folder, "log")))
	default:
	}
	out, _ := b.command("report", "--socket", "s", "--format", "json").Output()
	return parseReport(out)
}

// flatReport holds each value of a JSON report under a path such as pairs.0.r.
type flatReport map[string]any

func parseReport(data []byte) flatReport {
	r := flatReport{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				add(path+"."+key, inner)
			}
		case []any:
			for i, inner := range value {
				add(fmt.Sprint(path, ".", i), inner)
			}
		default:
			r[path[1:]] = value
		}
	}
	var document map[string]any
	_ = json.Unmarshal(data, &document)
	add("", document)
	return r
}

// outcome is the part of a report that follows from the input alone, and so
// must be the same in every version.
func (r flatReport) outcome() (lines []string) {
	each := func(list string, line func(field func(string) any) string) {
		for i := 0; ; i++ {
			field := func(name string) any { return r[fmt.Sprint(list, ".", i, ".", name)] }
			if field("name") == nil && field("leader") == nil {
				return
			} else if text := line(field); text != "" {
				lines = append(lines, text)
			}
		}
	}
	if r["sources.0.clock"] != "arrival" {
		lines = append(lines, fmt.Sprintf("tick %v, from %v", r["tick_seconds"], r["span.from"]))
	}
	each("sources", func(f func(string) any) string {
		return fmt.Sprintf("source %v: %v clock, %v skipped", f("name"), f("clock"), f("skipped"))
	})
	each("channels", func(f func(string) any) string {
		return fmt.Sprintf("channel %v: %v samples, mean %.9g, %v to %v", f("name"), f("samples"), f("mean"), f("min"), f("max"))
	})
	each("pairs", func(f func(string) any) string {
		if r, _ := f("r").(float64); f("verdict") != "confirmed" || r < 0.8 || f("lag_ticks") == 0.0 {
			return ""
		}
		return fmt.Sprintf("%v leads %v by %v ticks", f("leader"), f("follower"), f("lag_ticks"))
	})
	return lines
}

func (r flatReport) departsFrom(outcome []string) []string {
	if got := r.outcome(); !slices.Equal(got, outcome) {
		return slices.Concat([]string{"the release had:"}, outcome, []string{"this build has:"}, got)
	}
	return nil
}

func (r flatReport) differences(unbroken flatReport, excused []string) (wrong []string) {
	paths := maps.Clone(r)
	maps.Copy(paths, unbroken)
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		part, _, _ := strings.Cut(path, ".")
		got, isNumber := r[path].(float64)
		want, _ := unbroken[path].(float64)
		if part == "simulated_link" || strings.Contains(path, ".choices") {
			continue // These rest on the samples since the resume.
		}
		// Another processor may round the sums in a checkpoint otherwise.
		if r[path] != unbroken[path] && (!isNumber || math.Abs(got-want) >= 1e-11*math.Abs(want)) && !slices.Contains(excused, part) {
			wrong = append(wrong, fmt.Sprintf("%s is %v, and %v in an unbroken run", path, r[path], unbroken[path]))
		}
	}
	return wrong
}
