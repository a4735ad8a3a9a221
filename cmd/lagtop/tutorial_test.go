//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// TestManualExamplesRun types each page's console blocks into one folder. In what a
// command should print, … stands for anything. A block opened with
//
//	```console screen "2" "a"
//
// runs on a terminal. The texts are typed, and then its lines must show.
func TestManualExamplesRun(t *testing.T) {
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/recipes.md"} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			examples, sh := examplesOf(t, page), newShell(t)
			if len(examples) == 0 {
				t.Fatal("no examples")
			}
			for _, e := range examples {
				sh.try(e)
			}
		})
	}
}

type example struct {
	command, output string
	onScreen        bool
	keys            []string
}

func examplesOf(t *testing.T, page string) (examples []example) {
	text, err := os.ReadFile(filepath.Join(projectRoot, page))
	must(t, err)
	for _, block := range regexp.MustCompile("(?s)```console(.*?)(\n.*?)```").FindAllStringSubmatch(string(text), -1) {
		for _, entry := range strings.Split(block[2], "\n$ ")[1:] {
			command, output, _ := strings.Cut(entry, "\n")
			examples = append(examples, example{command: command, output: output})
		}
		last := &examples[len(examples)-1]
		last.onScreen = strings.HasPrefix(block[1], " screen")
		for _, quoted := range regexp.MustCompile(`".*?"`).FindAllString(block[1], -1) {
			keys, err := strconv.Unquote(quoted)
			must(t, err)
			last.keys = append(last.keys, keys)
		}
	}
	return examples
}

func (e example) fits(printed string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	pattern := regexp.MustCompile(` ?… ?`).ReplaceAllString(regexp.QuoteMeta(squeeze(e.output)), ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(printed))
}

// shell is a user at home in a clone, whose ssh leads back to the same place.
type shell struct {
	t    *testing.T
	home string
	// busy says that a command runs in the background, which others may have to wait for.
	busy bool
}

func newShell(t *testing.T) *shell {
	core, err := filepath.Abs(projectRoot + "/core")
	must(t, err)
	home := shortTempDir(t)
	must(t, os.Symlink(core, filepath.Join(home, "core")))
	return &shell{t: t, home: home}
}

func (sh *shell) command(line string) *exec.Cmd {
	ctx, stop := context.WithTimeout(sh.t.Context(), 2*time.Minute)
	sh.t.Cleanup(stop)
	c := exec.CommandContext(ctx, "sh", "-c", `ssh() { shift 2; "$@"; }; `+line)
	c.Dir, c.SysProcAttr = sh.home, &syscall.SysProcAttr{Setsid: true}
	c.Env = append(os.Environ(), "HOME="+sh.home, "XDG_STATE_HOME=", "TERM=xterm-256color", "LC_ALL=C.UTF-8")
	c.Cancel = func() error { return syscall.Kill(-c.Process.Pid, syscall.SIGKILL) }
	return c
}

func (sh *shell) try(e example) {
	if _, err := exec.LookPath("cc"); err != nil && strings.HasPrefix(e.command, "cc ") {
		sh.t.Skip("the rest needs a C compiler")
	}
	if line, inBackground := strings.CutSuffix(e.command, " &"); inBackground {
		c := sh.command(line)
		must(sh.t, c.Start())
		sh.t.Cleanup(func() { _ = c.Wait() })
		sh.busy = true
	} else if e.onScreen {
		sh.watch(e)
	} else {
		sh.expect(e, sh.busy, func() string {
			out, err := sh.command(e.command).CombinedOutput()
			if err != nil {
				out = fmt.Appendf(nil, "[%v] %s [%[1]v]", err, out)
			}
			return string(out)
		})
	}
}

// watch waits for the file to be read, and types each text once the one before has had an effect.
func (sh *shell) watch(e example) {
	c := sh.command(e.command)
	terminal, err := pty.StartWithSize(c, &pty.Winsize{Cols: 80, Rows: 24})
	must(sh.t, err)
	defer terminal.Close()
	screen := vt.NewSafeEmulator(80, 24)
	go func() { _, _ = io.Copy(screen, terminal) }()
	go func() { _, _ = io.Copy(io.Discard, screen) }() // its answers to queries
	text := func() string { return ansi.Strip(screen.Render()) }
	ready := regexp.MustCompile(`(?s)following.*\d confirmed`)
	await(sh.t, "a finding from "+e.command, func() bool { return ready.MatchString(text()) })
	for _, keys := range e.keys {
		before := text()
		_, err := terminal.WriteString(keys)
		must(sh.t, err)
		await(sh.t, "an answer to "+keys, func() bool { return text() != before })
	}
	sh.expect(e, true, text)
	_, err = terminal.WriteString("q")
	must(sh.t, errors.Join(err, c.Wait()))
}

func (sh *shell) expect(e example, mayWait bool, printed func() string) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if got := printed(); e.fits(got) {
			return
		} else if !mayWait || time.Now().After(deadline) {
			sh.t.Fatalf("$ %s\n%s\nThe manual says:\n%s", e.command, got, e.output)
		}
	}
}
