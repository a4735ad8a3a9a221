//go:build linux

package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

//go:embed peer.py
var peerProgram string

// cost is what one run of a command took.
type cost struct {
	seconds, processorSeconds, mebibytes float64
	lastLine                             string
}

func peakMebibytes(process *os.ProcessState) float64 {
	return float64(process.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// measure gives the median of several runs by processor time, each of which must find the planted lag.
func measure(runs int, command func() *exec.Cmd) (cost, error) {
	var costs []cost
	for range runs {
		process, began := command(), time.Now()
		process.Stderr = os.Stderr
		out, err := process.Output()
		if err != nil {
			return cost{}, err
		} else if !strings.Contains(string(out), fmt.Sprint("c0 leads c1 by ", plantedLag)) {
			return cost{}, fmt.Errorf("%s missed the planted lag", process.Path)
		}
		state, lines := process.ProcessState, strings.Split(strings.TrimSpace(string(out)), "\n")
		costs = append(costs, cost{time.Since(began).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMebibytes(state), lines[len(lines)-1]})
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.processorSeconds, b.processorSeconds) })
	return costs[runs/2], nil
}

func (b bench) makeCSV(channels, rows int) (string, error) {
	file, err := os.Create(filepath.Join(b.folder, "data.csv"))
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(writeCSV(file, channels, rows), file.Sync(), file.Close())
}

func (b bench) report(args ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return exec.Command(b.binary, append([]string{"report"}, args...)...) }
}

// files needs a Python with polars and scipy: $PYTHON, or else python3.
func (b bench) files() error {
	python := cmp.Or(os.Getenv("PYTHON"), "python3")
	for _, size := range []struct{ channels, rows, peerRuns int }{{8, 1 << 20, 3}, {64, 1 << 18, 3}, {512, 1 << 15, 1}} {
		path, err := b.makeCSV(size.channels, size.rows)
		if err != nil {
			return err
		}
		peer, err := measure(size.peerRuns, func() *exec.Cmd { return exec.Command(python, "-c", peerProgram, path) })
		if err != nil {
			return fmt.Errorf("the peer needs $PYTHON to name a Python with polars and scipy: %w", err)
		}
		// The peer is not charged for starting Python and its imports.
		if peer.processorSeconds, err = strconv.ParseFloat(peer.lastLine, 64); err != nil {
			return err
		}
		fmt.Printf("%d channels x %d rows: polars and scipy %.2f processor seconds, %.0f MiB\n", size.channels, size.rows, peer.processorSeconds, peer.mebibytes)
		for _, flags := range []string{"", "--model none"} {
			ours, err := measure(3, b.report(append(strings.Fields(flags), path)...))
			if err != nil {
				return err
			}
			fmt.Printf("  %s: %.2f processor seconds (%.1f times less), %.0f MiB\n",
				strings.TrimSpace("lagtop "+flags), ours.processorSeconds, peer.processorSeconds/ours.processorSeconds, ours.mebibytes)
		}
	}
	return nil
}

func (b bench) growth() error {
	for _, size := range [][2]int{{8, 1 << 16}, {8, 1 << 19}, {8, 1 << 22}, {32, 1 << 16}, {128, 1 << 16}, {512, 1 << 16}} {
		path, err := b.makeCSV(size[0], size[1])
		if err != nil {
			return err
		}
		ours, err := measure(1, b.report(path))
		if err != nil {
			return err
		}
		fmt.Printf("%d channels x %d rows: %.2f s, %.0f MiB\n", size[0], size[1], ours.seconds, ours.mebibytes)
	}
	return nil
}

// pipe repeats a file's rows, so that making them is not what is timed.
func (b bench) pipe() error {
	path, err := b.makeCSV(8, 2_000_000)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	header := int64(len(newRig(8).header()))
	for _, repeats := range []int{1, 10} {
		ours, err := measure(3, func() *exec.Cmd {
			pieces := []io.Reader{io.NewSectionReader(file, 0, header)}
			for range repeats {
				pieces = append(pieces, io.NewSectionReader(file, header, 1<<40))
			}
			process := b.report("-")()
			process.Stdin = io.MultiReader(pieces...)
			return process
		})
		if err != nil {
			return err
		}
		fmt.Printf("8 channels x %d rows on a pipe: %.2f s, %.0f MiB\n", repeats*2_000_000, ours.seconds, ours.mebibytes)
	}
	return nil
}
