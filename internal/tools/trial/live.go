//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"time"
)

// outcome is the part of a JSON report that the trials look at.
type outcome struct {
	Sources []struct {
		Name                          string
		Lines, Skipped, Dropped, Gaps int64
	}
	Channels []channelOutcome
	Pairs    []struct {
		Leader, Follower, Verdict string
		LagSeconds                float64 `json:"lag_seconds"`
		LagTicks                  int     `json:"lag_ticks"`
	}
	Screening struct{ Pairs, Candidates int }
}

type channelOutcome struct {
	Name    string
	Samples int64
}

// freeAddress returns a loopback address that nothing is using.
func freeAddress() (string, error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return probe.Addr().String(), probe.Close()
}

// pace calls send perSecond times a second, until count or ctx is reached.
func pace(ctx context.Context, perSecond, count int, send func(i int) error) error {
	for began, sent := time.Now(), 0; sent < count && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		for due := min(count, int(time.Since(began).Seconds()*float64(perSecond))); sent < due; sent++ {
			if err := send(sent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b bench) udp() error {
	const perSecond, count = 100_000, 1_000_000
	r, lines := newRig(8), make([][]byte, count)
	for i := range lines {
		lines[i] = r.appendRow(nil)
	}
	address, err := freeAddress()
	if err != nil {
		return err
	}
	var out bytes.Buffer
	process := b.report("udp://"+address, "--format", "json", "--for", "14s")()
	process.Stdout, process.Stderr = &out, os.Stderr
	if err := process.Start(); err != nil {
		return err
	}
	time.Sleep(time.Second)
	conn, err := net.Dial("udp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	began := time.Now()
	err = pace(context.Background(), perSecond, count, func(i int) error {
		_, err := conn.Write(lines[i])
		return err
	})
	took := time.Since(began)
	var result outcome
	if err = cmp.Or(err, process.Wait(), json.Unmarshal(out.Bytes(), &result)); err != nil {
		return err
	}
	fmt.Printf("%d datagrams in %.1f s: %d used, %d dropped, %.1f s of CPU\n", count, took.Seconds(), result.Channels[0].Samples,
		result.Sources[0].Dropped, (process.ProcessState.UserTime() + process.ProcessState.SystemTime()).Seconds())
	return nil
}
