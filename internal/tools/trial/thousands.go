//go:build linux

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

const thousandsOfChannels = 4096

// planted pipes 8,192 rows of a crowd into a report.
func (b bench) planted() error {
	const rows = 8192
	c, process := newCrowd(thousandsOfChannels), b.report("-", "--format", "json")()
	pipe, err := process.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		defer pipe.Close()
		out := bufio.NewWriterSize(pipe, 1<<20)
		_, err := out.Write(append([]byte("time,"), c.header()...))
		for i := 0; i < rows && err == nil; i++ {
			_, err = out.Write(c.appendRow(fmt.Appendf(out.AvailableBuffer(), "%.2f,", float64(i)/100)))
		}
		_ = out.Flush() // If the report has gone, its own error says why.
	}()
	process.Stderr = os.Stderr
	out, err := process.Output()
	var result outcome
	if err = cmp.Or(err, json.Unmarshal(out, &result)); err != nil {
		return err
	}
	state := process.ProcessState
	fmt.Printf("%d channels, %d rows: %.1f s of CPU, %.0f MiB\n", len(result.Channels), rows, (state.UserTime() + state.SystemTime()).Seconds(), peakMebibytes(state))
	c.score(result)
	return nil
}

// thousands watches a crowd at 100 Hz.
func (b bench) thousands(length time.Duration) error {
	c := newCrowd(thousandsOfChannels - 2)
	result, err := b.watch(c, length)
	if err == nil {
		c.score(result)
	}
	return err
}

// look times one comparison of a pair's sketches, on one core.
func look() error {
	return passThrough("go", "test", "-run", "^$", "-bench", ".", "-cpu", "1", "./internal/lags/screen")
}
