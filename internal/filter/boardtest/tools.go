// Package boardtest builds and drives the C sender in core/dkf/arduino, for its
// tests and its figures. The tests that need a missing tool are skipped, unless
// LAGTOP_NEED_TOOLS is set, as it is in CI.
package boardtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Library is the C sender's folder, from the project's root.
const Library = "core/dkf/arduino"

// Strict are the warnings that the library is held to.
const Strict = "-std=c99 -Wall -Wextra -pedantic -Wshadow -Werror"

// Need ends a test that lacks a program or an absolute path, which Debian has in that package.
func Need(t testing.TB, tool, debian string) {
	t.Helper()
	_, err := exec.LookPath(tool)
	if filepath.IsAbs(tool) {
		_, err = os.Stat(tool)
	}
	if err != nil {
		Lack(t, tool, debian)
	}
}

// Lack ends a test for want of something.
func Lack(t testing.TB, what, debian string) {
	t.Helper()
	end := t.Skipf
	if os.Getenv("LAGTOP_NEED_TOOLS") != "" {
		end = t.Fatalf
	}
	end("%s is missing: install %s", what, debian)
}

// Workshop is a folder with a copy of the library. Copying tells Go's test cache what the tests depend on.
type Workshop string

// NewWorkshop copies the library from a project's root into an empty folder.
func NewWorkshop(root, folder string) (Workshop, error) {
	return Workshop(folder), os.CopyFS(folder, os.DirFS(filepath.Join(root, Library)))
}

// Path gives the full name of one of its files.
func (w Workshop) Path(name string) string { return filepath.Join(string(w), name) }

// Sources lists the library's C files.
func (w Workshop) Sources() []string {
	files, _ := filepath.Glob(w.Path("src/*.c"))
	return files
}

// Compile runs a compiler there, with flags that are parted by spaces, and then further arguments.
func (w Workshop) Compile(compiler, flags string, arguments ...string) error {
	command := exec.Command(compiler, slices.Concat(strings.Fields(flags), []string{"-Isrc"}, arguments)...)
	command.Dir = string(w)
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", compiler, flags, err, out)
	}
	return nil
}

// Pipe is the path of a build of extras/pipe.c.
type Pipe string

// BuildPipe compiles it with these flags besides Strict.
func (w Workshop) BuildPipe(name, flags string) (Pipe, error) {
	return Pipe(w.Path(name)), w.Compile("cc", Strict+" "+flags, append(w.Sources(), "extras/pipe.c", "-o", name)...)
}

// Run returns the frames that a script gives.
func (p Pipe) Run(s Script) ([][]byte, error) {
	out, _, err := Filter(s.Lines(), string(p), s.Arguments()...)
	return Frames(out), err
}

// Filter runs a program on some input.
func Filter(input []byte, program string, arguments ...string) (stdout, stderr []byte, err error) {
	var errors bytes.Buffer
	command := exec.Command(program, arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &errors
	if stdout, err = command.Output(); err != nil {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(program), err, &errors)
	}
	return stdout, errors.Bytes(), err
}

// Frames cuts a sender's output into its packets.
func Frames(stream []byte) (frames [][]byte) {
	const atLength = 4
	for len(stream) > atLength {
		size := min(max(int(stream[atLength]), atLength), len(stream))
		frames, stream = append(frames, stream[:size]), stream[size:]
	}
	return frames
}
