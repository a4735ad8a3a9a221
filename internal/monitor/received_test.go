package monitor

import (
	"errors"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/filter/send"
	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

// startSender sends a row every 10 ms until the test ends, to a monitor that it starts.
func startSender(t *testing.T, limits link.Limits, values ...string) *Monitor {
	free, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := "udp://" + free.LocalAddr().String()
	free.Close()
	m, _ := startLive(t, configFor(ingest.Input{Address: address}, values...))
	dest, err := sources.Dial(t.Context(), address, sources.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sender, err := send.New(send.Config{Filter: bank.Config{Delta: 0.5}, Limits: limits}, dest)
	if err != nil {
		t.Fatal(err)
	}
	var sending sync.WaitGroup
	sending.Go(func() {
		var failure error
		for row := 0.0; t.Context().Err() == nil && failure == nil; row++ {
			var b sample.Batch
			b.Add(0, row*row)
			b.EndRow(sample.Row{Time: row / 100})
			failure = sender.Add(&b, []sample.Channel{{Name: "level"}}, sample.Timebase{Clock: sample.Elapsed, Step: 0.01, Seconds: 0.01})
			time.Sleep(10 * time.Millisecond)
		}
		if err := errors.Join(failure, sender.Close(), dest.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(sending.Wait)
	return m
}

func hasDelta(delta float64, warning string) func(*view.Snapshot) bool {
	return func(s *view.Snapshot) bool {
		return len(s.Channels) == 1 && s.Channels[0].DKF != nil && s.Channels[0].DKF.Delta == delta && strings.Contains(strings.Join(s.Warnings, "\n"), warning)
	}
}

func TestAFlagAKeyAndThePromptEachSetASendersDelta(t *testing.T) {
	t.Parallel()
	m := startSender(t, link.Limits{Open: true, Max: 4}, "delta=1")
	await(t, m, "the flag's δ", hasDelta(1, ""))
	if err := m.Do(view.Command{Action: view.SetDelta, Value: 2}); err != nil {
		t.Fatal(err)
	}
	await(t, m, "the key's δ", hasDelta(2, ""))
	if err := m.Do(view.Command{Action: view.Set, Text: "delta=level=9"}); err != nil {
		t.Fatal(err)
	}
	await(t, m, "the sender's limit", hasDelta(4, "beyond the sender's limits"))
}

func TestASenderThatKeepsItsDeltaIsToldOf(t *testing.T) {
	t.Parallel()
	m := startSender(t, link.Limits{}, "delta=1")
	await(t, m, "a warning", hasDelta(0.5, "--remote-delta"))
	if err := m.Do(view.Command{Action: view.SetDelta, Value: 2}); !errors.Is(err, errFixedDelta) {
		t.Error(err)
	}
}
