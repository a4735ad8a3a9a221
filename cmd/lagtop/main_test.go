package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the transcripts' expected output, and add to api.txt")

// TestMain puts this binary on the PATH as lagtop.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lagtop": main, "test-broker": brokerMain})
}

func TestTranscripts(t *testing.T) {
	data, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, Setup: func(env *testscript.Env) error {
		env.Setenv("DATA", data)
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus}})
}

// expectStatus is `status N COMMAND...`.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// summary is the part of a JSON report that the tests look at.
type summary struct {
	Ticks   int64
	Sources []struct {
		State         string
		Gaps, Skipped int64
	}
	Channels []struct{ Samples int64 }
	Pairs    []struct {
		Verdict  string
		LagTicks int64 `json:"lag_ticks"`
	}
}

// served returns a server's report, which is empty while it does not answer.
func served(socket string) (s summary) {
	if out, err := lagtop("report", "--socket", socket, "--format", "json").Output(); err == nil {
		_ = json.Unmarshal(out, &s)
	}
	return s
}

func (s summary) samples() int64 {
	if len(s.Channels) == 0 {
		return 0
	}
	return s.Channels[0].Samples
}

func lagtop(args ...string) *exec.Cmd {
	command := exec.Command("lagtop", args...)
	command.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return command
}

// background starts lagtop, and kills it at the end of the test.
func background(t *testing.T, args ...string) (process *exec.Cmd, stderr *bytes.Buffer) {
	process, stderr = lagtop(args...), new(bytes.Buffer)
	process.Stderr = stderr
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kill(process) })
	return process, stderr
}

func kill(process *exec.Cmd) {
	_ = process.Process.Kill() // It may have ended already.
	_ = process.Wait()
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// shortTempDir leaves room for a socket's name.
func shortTempDir(t *testing.T) string {
	folder, err := os.MkdirTemp("", "lt")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}
