//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// fullFIFO makes a FIFO that has a reader but no room, and opens it for writing.
func fullFIFO(t *testing.T, path string) *os.File {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	held, err := syscall.Open(path, syscall.O_RDWR|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	for err == nil {
		_, err = syscall.Write(held, make([]byte, 4096))
	}
	file, failure := os.OpenFile(path, os.O_WRONLY, 0)
	if !errors.Is(err, syscall.EAGAIN) || failure != nil {
		t.Fatal(err, failure)
	}
	t.Cleanup(func() { file.Close(); syscall.Close(held) })
	return file
}

// startBlocked runs lagtop in a new folder that holds rig.csv and a FIFO called
// full. With streams, its standard output and error are that FIFO.
func startBlocked(t *testing.T, streams bool, args ...string) (process *exec.Cmd, stderr *strings.Builder) {
	process, stderr = lagtop(args...), new(strings.Builder)
	process.Dir, process.Stderr = shortTempDir(t), stderr
	if full := fullFIFO(t, filepath.Join(process.Dir, "full")); streams {
		process.Stdout, process.Stderr = full, full
	}
	data := "time,inlet,outlet\n" + strings.Join(delayedRows(4000), "")
	if err := errors.Join(os.WriteFile(filepath.Join(process.Dir, "rig.csv"), []byte(data), 0o600), process.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Process.Kill() })
	return process, stderr
}

// statusAfterSIGTERM is -1 for a process that had to be killed.
func statusAfterSIGTERM(process *exec.Cmd) int {
	defer time.AfterFunc(time.Minute, func() { _ = process.Process.Kill() }).Stop()
	_ = process.Process.Signal(syscall.SIGTERM)
	_ = process.Wait()
	return process.ProcessState.ExitCode()
}

func hasGrown(path string, size int64) func() bool {
	return func() bool { info, err := os.Stat(path); return err == nil && info.Size() > size }
}

func TestSIGTERMEndsAServiceWhoseOutputsAreAllBlocked(t *testing.T) {
	t.Parallel()
	process, _ := startBlocked(t, true, "serve", "rig.csv", "--socket", "s", "--state", "state", "--events", "full", "--on-event", "echo >> hooked; echo; sleep 600")
	await(t, "the hook", hasGrown(filepath.Join(process.Dir, "hooked"), 0))
	state := filepath.Join(process.Dir, "state")
	os.Remove(state)
	if status := statusAfterSIGTERM(process); status != 0 || !hasGrown(state, 0)() {
		t.Errorf("exit status %d, and a checkpoint: %v", status, hasGrown(state, 0)())
	}
}

func TestSIGTERMEndsACommandWhoseOutputIsBlocked(t *testing.T) {
	t.Parallel()
	commands := map[string]bool{"export --raw": true, "report": true, "send --dest -": true, "send --dest full": false}
	var ending sync.WaitGroup
	defer ending.Wait()
	for command, streams := range commands {
		process, stderr := startBlocked(t, streams, append(strings.Fields(command), "rig.csv", "--follow", "--record", "seen")...)
		// The recording's header quotes part of the file, and comes before any reading.
		size := len(contents(t, filepath.Join(process.Dir, "rig.csv")))
		await(t, "the rows to be read", hasGrown(filepath.Join(process.Dir, "seen"), int64(size)))
		ending.Go(func() {
			if status := statusAfterSIGTERM(process); status != statusFailed || !streams && !strings.Contains(stderr.String(), "--dest has been blocked") {
				t.Errorf("%s: exit status %d: %s", command, status, stderr)
			}
		})
	}
}

func TestEventsCanShareARedirectedStreamWithTheLog(t *testing.T) {
	t.Parallel()
	folder := shortTempDir(t)
	data, path := filepath.Join(folder, "rig.csv"), filepath.Join(folder, "log")
	log, err := os.Create(path)
	if err := errors.Join(err, os.WriteFile(data, []byte("time,inlet,outlet\n"+strings.Join(delayedRows(4000), "")), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	process := lagtop("serve", data, "--socket", filepath.Join(folder, "s"), "--events", "/dev/stdout")
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	defer kill(process)
	await(t, "the event and its line in the log", func() bool {
		both, _ := os.ReadFile(path)
		return strings.Contains(string(both), "Z inlet leads") && strings.Contains(string(both), "\n{\"time\"")
	})
}
