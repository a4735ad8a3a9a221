//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const streamSeconds = 20

// streamLoad is what a group's subjects carry, from `lagtop send` or as lines of text.
type streamLoad struct {
	subjects, channels, perSecond int
	text                          bool
}

// stream measures what a message costs on its way through JetStream. It needs nats-server.
func (b bench) stream() error {
	for _, load := range []streamLoad{{8, 4, 100, false}, {4, 64, 100, false}, {4, 2, 2000, true}} {
		if err := b.streamCost(load); err != nil {
			return err
		}
	}
	return nil
}

// crew is the processes of one kind.
type crew []*exec.Cmd

func (c *crew) start(process *exec.Cmd) error {
	err := process.Start()
	if err == nil {
		*c = append(*c, process)
	}
	return err
}

// stop returns the processor time that they have used.
func (c *crew) stop() (seconds float64) {
	for _, process := range *c {
		_ = process.Process.Signal(syscall.SIGINT)
	}
	for _, process := range *c {
		_ = process.Wait() // The status is the signal's.
		seconds += (process.ProcessState.UserTime() + process.ProcessState.SystemTime()).Seconds()
	}
	*c = nil
	return seconds
}

func (b bench) streamCost(load streamLoad) error {
	var server, serve, senders crew
	defer func() { senders.stop(); serve.stop(); server.stop() }()
	folder, err := os.MkdirTemp(b.folder, "")
	address, noAddress := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	if err := cmp.Or(err, noAddress, server.start(exec.Command("nats-server", "-js", "-a", host, "-p", port, "-sd", folder))); err != nil {
		return err
	}
	conn, err := nats.Connect(address, nats.RetryOnFailedConnect(true), nats.ReconnectWait(100*time.Millisecond))
	if err != nil {
		return err
	}
	defer conn.Close()
	js, _ := jetstream.New(conn) // Only an option can fail.
	kept, err := js.CreateStream(context.Background(), jetstream.StreamConfig{Name: "LAB", Subjects: []string{"lab.>"}})
	if err != nil {
		return err
	}
	socket := filepath.Join(folder, "s")
	if err := serve.start(exec.Command(b.binary, "serve", "nats://"+address+"/lab.>", "--socket", socket, "--state", filepath.Join(folder, "state"))); err != nil {
		return err
	}
	time.Sleep(2 * time.Second)
	if err := b.supplyStream(load, conn, &senders); err != nil {
		return err
	}
	offered := int64(load.subjects * load.channels * load.perSecond * streamSeconds)
	samples, err := b.awaitSamples(socket, offered)
	info, noInfo := kept.Info(context.Background())
	if err := cmp.Or(err, noInfo); err != nil {
		return err
	}
	messages := float64(info.State.Msgs)
	fmt.Printf("%d subjects of %d channels at %d Hz (text: %t): %d of %d samples, in %.0f messages a second of %.0f bytes on disk\n", load.subjects, load.channels,
		load.perSecond, load.text, samples, offered, messages/streamSeconds, float64(info.State.Bytes)/messages)
	for i, seconds := range []float64{senders.stop(), serve.stop(), server.stop()} {
		fmt.Printf("  %-8s %5.2f s of CPU, %5.0f µs a message\n", []string{"senders", "serve", "server"}[i], seconds, 1e6*seconds/messages)
	}
	return nil
}

func (b bench) supplyStream(load streamLoad, conn *nats.Conn, senders *crew) error {
	r, inputs := newRig(load.subjects*load.channels), make([]io.Writer, load.subjects)
	for i := 0; i < load.subjects && !load.text; i++ {
		process := exec.Command(b.binary, "send", "-", "--delta", "0.1", "--dest", fmt.Sprint(conn.ConnectedUrl(), "/lab.", i))
		input, err := process.StdinPipe()
		if err := cmp.Or(err, senders.start(process)); err != nil {
			return err
		}
		inputs[i] = input
	}
	began := time.Now()
	return pace(context.Background(), load.perSecond, load.perSecond*streamSeconds, func(row int) (err error) {
		stamp := began.Add(time.Duration(row) * time.Second / time.Duration(load.perSecond)).UTC().Format("2006-01-02T15:04:05.0000Z")
		cells := strings.Split(strings.TrimSpace(string(r.appendRow(nil))), ",")
		for i, input := range inputs {
			line := stamp + "," + strings.Join(cells[i*load.channels:][:load.channels], ",") + "\n"
			if load.text {
				err = errors.Join(err, conn.Publish(fmt.Sprint("lab.", i), []byte(line)))
			} else if _, failed := io.WriteString(input, line); failed != nil {
				return failed
			}
		}
		return err
	})
}

// awaitSamples returns how many a server has, once it has all or gets no more.
func (b bench) awaitSamples(socket string, want int64) (samples int64, err error) {
	for before := int64(-1); err == nil && before < samples && samples < want; {
		time.Sleep(5 * time.Second)
		var result outcome
		report, failed := b.report("--socket", socket, "--format", "json")().Output()
		before, samples, err = samples, 0, cmp.Or(failed, json.Unmarshal(report, &result))
		for _, c := range result.Channels {
			samples += c.Samples
		}
	}
	return samples, err
}
