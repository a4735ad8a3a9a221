//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/filter/boardtest"
)

// boardFrames returns a run of the C sender on two channels, c0 and c1.
func boardFrames(t *testing.T, keyEvery uint8) (boardtest.Script, [][]byte) {
	boardtest.Need(t, "cc", "gcc")
	workshop, err := boardtest.NewWorkshop(projectRoot, t.TempDir())
	must(t, err)
	pipe, err := workshop.BuildPipe("pipe", "")
	must(t, err)
	wave, ramp := make([]float64, 600), make([]float64, 600)
	for i := range wave {
		wave[i], ramp[i] = 10*math.Sin(float64(i)/30), 101325+float64(i)/7
	}
	script := boardtest.Steady(0.25, 100, wave, ramp)
	script.KeyEvery = keyEvery
	frames, err := pipe.Run(script)
	must(t, err)
	return script, frames
}

// exporting starts a raw export, and returns a function that gives a board's samples so far, and all its text.
func exporting(t *testing.T, source string) func() ([]boardtest.Sample, string) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out.csv"))
	must(t, err)
	process := lagtop("export", source, "--raw")
	process.Stdout = out
	must(t, process.Start())
	t.Cleanup(func() { kill(process); out.Close() })
	return func() (samples []boardtest.Sample, all string) {
		written, err := os.ReadFile(out.Name())
		must(t, err)
		for line := range strings.Lines(string(written)) {
			if row, whole := strings.CutSuffix(line, "\n"); whole && (strings.Contains(row, ",c0,") || strings.Contains(row, ",c1,")) {
				cells := strings.Split(row, ",")
				seconds, _ := strconv.ParseFloat(cells[0], 64)
				value, _ := strconv.ParseFloat(cells[2], 64)
				samples = append(samples, boardtest.Sample{Name: cells[1], Ms: int64(math.Round(seconds * 1000)), Value: value})
			}
		}
		return samples, string(written)
	}
}

// awaitSamples wants what the link's receiver alone makes of the frames, and returns it with the export's times.
func awaitSamples(t *testing.T, exported func() ([]boardtest.Sample, string), script boardtest.Script, frames [][]byte) []boardtest.Sample {
	t.Helper()
	want := boardtest.Receive(frames).Samples
	must(t, script.CheckSome(want))
	await(t, fmt.Sprint(len(want), " samples"), func() bool { got, _ := exported(); return len(got) >= len(want) })
	got, _ := exported()
	same := func(a, b boardtest.Sample) bool { return a.Name == b.Name && a.Value == b.Value }
	if !slices.EqualFunc(got, want, same) || len(got) < len(script.Samples())/2 {
		t.Errorf("the %d samples differ from the %d wanted, or are too few", len(got), len(want))
	}
	return got
}

func TestABoardsCaptureWithItsPrints(t *testing.T) {
	t.Parallel()
	script, frames := boardFrames(t, 16)
	capture := filepath.Join(t.TempDir(), "capture")
	must(t, os.WriteFile(capture, append([]byte("rst:0x1,boot:0x13\r\nready\r\n"), bytes.Join(frames, []byte("heap: 1200\r\n"))...), 0o600))
	must(t, script.Check(awaitSamples(t, exporting(t, capture), script, frames)))
}

func TestABoardIsJoinedInMidStreamAfterItsPrintsWereTakenForRows(t *testing.T) {
	t.Parallel()
	script, frames := boardFrames(t, 16)
	board, port := rawPty(t)
	go func() { _, _ = io.Copy(io.Discard, board) }() // lagtop replies.
	exported := exporting(t, port.Name())
	await(t, "a print to be read as a row", func() bool {
		fmt.Fprint(board, "heap: 1200\r\n")
		_, all := exported()
		return strings.Contains(all, "heap")
	})
	line := bytes.Join(frames[20:], []byte("heap: 1200\r\n"))[5:]
	for piece := range slices.Chunk(line, 7) {
		_, err := board.Write(piece)
		must(t, err)
	}
	awaitSamples(t, exported, script, frames[21:]) // The prints have put it on the host's clock.
}

func TestABoardOverUDPWithLoss(t *testing.T) {
	t.Parallel()
	script, frames := boardFrames(t, 2)
	free, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	board, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer board.Close()
	free.Close()
	exported := exporting(t, "udp://"+free.LocalAddr().String())
	send := func(frame []byte) {
		_, err := board.WriteTo(frame, free.LocalAddr())
		must(t, err)
	}
	reply := make([]byte, 1200)
	await(t, "a request for a key frame", func() bool {
		send(frames[1])
		must(t, board.SetReadDeadline(time.Now().Add(100*time.Millisecond)))
		_, _, err := board.ReadFrom(reply)
		return err == nil
	})
	if reply[0] != 0xf7 {
		t.Errorf("a reply begins with %#x, and not with LAGTOP_REPLY", reply[0])
	}
	var arrived [][]byte
	for i, frame := range frames[2:] {
		if i%9 != 4 {
			arrived = append(arrived, frame)
			send(frame)
		}
	}
	must(t, script.CheckSome(awaitSamples(t, exported, script, arrived)))
}
