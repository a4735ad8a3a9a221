//go:build linux

package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/sources"
)

const (
	siteDelta   = 0.02
	siteRound   = 1000 // rows
	siteLongest = 30   // lag
)

// site is a JetStream server, and the subjects that carry one signal with various lags.
type site struct {
	t            *testing.T
	port, folder string
	broker       *exec.Cmd
	client       jetstream.JetStream
	senders      map[string]*siteSender
	lags         map[string]int
	signal       []float64
	rows         int // given to each subject
}

type siteSender struct {
	*exec.Cmd
	input io.Writer
	log   string
}

func (s *site) address(subject string) string { return "nats://127.0.0.1:" + s.port + "/" + subject }

func (s *site) launch(process *exec.Cmd) *exec.Cmd {
	must(s.t, process.Start())
	s.t.Cleanup(func() { kill(process) })
	return process
}

func (s *site) startBroker() {
	s.broker = s.launch(exec.Command("test-broker", s.port, s.folder))
	await(s.t, "the broker", func() bool {
		conn, err := nats.Connect("127.0.0.1:"+s.port, nats.NoReconnect(), nats.Timeout(time.Minute))
		if err == nil {
			s.t.Cleanup(conn.Close)
			s.client, err = jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
		}
		return err == nil
	})
}

func (s *site) startSender(subject string) {
	log, err := os.Create(filepath.Join(s.folder, subject+".log"))
	must(s.t, err)
	defer log.Close()
	process := lagtop("send", "-", "--delta", fmt.Sprint(siteDelta), "--dest", s.address(subject))
	process.Stderr = log
	input, err := process.StdinPipe()
	must(s.t, err)
	s.senders[subject] = &siteSender{s.launch(process), input, log.Name()}
}

func (s *site) value(subject string, row int) float64 {
	return math.Round(1000*s.signal[siteLongest+row-s.lags[subject]]) / 1000
}

func (s *site) line(subject string, row int) string {
	return fmt.Sprintf("time=%d v=%v\n", 1_700_000_000+row, s.value(subject, row))
}

// send gives each sender another round of rows.
func (s *site) send() {
	for subject, sender := range s.senders {
		var round strings.Builder
		for row := range siteRound {
			round.WriteString(s.line(subject, s.rows+row))
		}
		_, err := io.WriteString(sender.input, round.String())
		must(s.t, err)
	}
	s.rows += siteRound
}

// publish gives the last round as plain text.
func (s *site) publish(subject string) {
	for row := s.rows - siteRound; row < s.rows; row++ {
		_, err := s.client.PublishAsync(subject, []byte(s.line(subject, row)))
		must(s.t, err)
	}
	<-s.client.PublishAsyncComplete()
}

func (s *site) serve(group *testBench, subjects string) {
	group.serve(nil, s.address(subjects)+",name=own", s.address("lab.ref.>")+",name=shared", "--state", "state", "--record", "run.rec")
	group.expect(func(r flatReport) []string {
		if r["sources.1.state"] != "reading" {
			return []string{"the reference is not open"}
		}
		return nil
	})
}

// expectAll waits for a group to have had each row of its three subjects once.
func (s *site) expectAll(group *testBench) {
	s.t.Helper()
	for channel := range 3 {
		group.expectValue(fmt.Sprint("channels.", channel, ".samples"), float64(s.rows))
	}
	for source := range 2 {
		for _, loss := range []string{"skipped", "dropped", "gaps"} {
			group.expectValue(fmt.Sprint("sources.", source, ".", loss), 0)
		}
	}
}

// checkRecording compares every sample that a group got with what was measured.
func (s *site) checkRecording(group *testBench) {
	samples, err := csv.NewReader(strings.NewReader(string(group.run("export", "run.rec", "--raw")))).ReadAll()
	must(s.t, err)
	if len(samples) != 1+3*s.rows {
		s.t.Errorf("the recording has %d samples, want %d", len(samples)-1, 3*s.rows)
	}
	next := map[string]int{}
	for _, sample := range samples[1:] {
		subject := strings.Split(sample[1], "/")[1]
		value, err := strconv.ParseFloat(sample[2], 64)
		if want := s.value(subject, next[subject]); err != nil || math.Abs(value-want) > siteDelta {
			s.t.Fatalf("row %d is %v, want %v", next[subject], sample, want)
		}
		next[subject]++
	}
}

func TestGroupsOnOneStreamSurviveAKillOfEachPart(t *testing.T) {
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &site{
		t: t, port: fmt.Sprint(free.Addr().(*net.TCPAddr).Port), folder: t.TempDir(), senders: map[string]*siteSender{},
		lags:   map[string]int{"lab.ref.drive": 0, "lab.a.one": 7, "lab.a.two": 12, "lab.b.one": 20, "lab.b.text": siteLongest},
		signal: synth.Coloured(synth.NewRand(1), siteLongest+3*siteRound),
	}
	must(t, free.Close())
	s.startBroker()
	_, err = s.client.CreateStream(t.Context(), jetstream.StreamConfig{Name: "LAB", Subjects: []string{"lab.>"}})
	must(t, err)
	a, b := newBench(t, "lagtop", ""), newBench(t, "lagtop", "")
	s.serve(a, "lab.a.>")
	s.serve(b, "lab.b.>")
	for _, subject := range []string{"lab.ref.drive", "lab.a.one", "lab.a.two", "lab.b.one"} {
		s.startSender(subject)
	}
	s.send()
	s.publish("lab.b.text")
	s.expectAll(a)
	s.expectAll(b)

	a.crash()
	kill(s.senders["lab.a.two"].Cmd)
	s.startSender("lab.a.two")
	s.send()
	s.publish("lab.b.text")
	s.expectAll(b)

	kill(s.broker)
	s.send()
	for subject, sender := range s.senders {
		await(t, "word of the outage from "+subject, func() bool { return strings.Contains(string(contents(t, sender.log)), "is down") })
	}
	s.startBroker()
	s.publish("lab.b.text")
	s.serve(a, "lab.a.>")
	s.expectAll(a)
	s.expectAll(b)

	for group, want := range map[*testBench]string{a: "own/lab.a.one/v by 7 ticks", b: "own/lab.b.one/v by 20 ticks"} {
		group.expect(func(r flatReport) []string {
			if found := r.outcome(); !slices.Contains(found, "shared/lab.ref.drive/v leads "+want) {
				return append(found, "want "+want)
			}
			return nil
		})
		group.stop()
		s.checkRecording(group)
	}
}

func TestASenderTellsOfAnOutageOnce(t *testing.T) {
	up, down := sources.Status{Address: "hub", State: sources.Reading}, sources.Status{Address: "hub", State: sources.Retrying, Problem: "refused"}
	back := up
	back.Dropped = 3
	var news outageNews
	var told []string
	for _, status := range []sources.Status{up, down, up, down, down, down, back, back} {
		told = append(told, news.next(status)...)
	}
	if want := []string{"hub is down: refused", "hub is back; 3 frames lost"}; !slices.Equal(told, want) {
		t.Errorf("got %q, want %q", told, want)
	}
}
