package monitor

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/synth/demo"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rigCSV gives the header and then each row of the demo rig.
func rigCSV(rows int) []string {
	table := synth.RigTable(3, rows)
	lines := []string{"time (s)," + strings.Join(table.Names, ",") + "\n"}
	for row := range rows {
		line := fmt.Sprintf("%.1f", float64(row)*table.Step)
		for _, column := range table.Columns {
			line += fmt.Sprint(",", column[row])
		}
		lines = append(lines, line+"\n")
	}
	return lines
}

func writeFile(t *testing.T, lines []string) string {
	path := filepath.Join(t.TempDir(), "rig.csv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func configFor(in ingest.Input, values ...string) Config {
	analysis, err := settings.Parse(values)
	if err != nil {
		panic(err)
	}
	return Config{Ingest: ingest.Config{Inputs: []ingest.Input{in}, Analysis: analysis}}
}

// script is a transport that gives the chunks that it is sent.
type script struct {
	demo.Rig
	kind   sources.Kind
	chunks chan sources.Chunk
}

func newScript(kind sources.Kind, chunks ...sources.Chunk) *script {
	s := &script{kind: kind, chunks: make(chan sources.Chunk, len(chunks)+100)}
	for _, c := range chunks {
		s.chunks <- c
	}
	return s
}

func (s *script) Kind() sources.Kind { return s.kind }

func (s *script) Run(ctx context.Context, emit func(sources.Chunk) error) error {
	for {
		select {
		case c, ok := <-s.chunks:
			if !ok {
				return nil
			} else if err := emit(c); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

// ended makes an input of all that the script has been sent.
func (s *script) ended() ingest.Input {
	close(s.chunks)
	return ingest.Input{Address: "rig", Transport: s}
}

func runToEnd(t *testing.T, config Config) *view.Snapshot {
	t.Helper()
	m, err := Open(config)
	if err == nil {
		err = m.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	return m.Snapshot()
}

type running interface {
	Run(context.Context) error
	Close() error
}

// start runs a monitor until stop is called or the test ends.
func start(t *testing.T, m running) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := m.Run(ctx); err != nil {
			t.Error(err)
		}
		m.Close()
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func startLive(t *testing.T, config Config) (*Monitor, func()) {
	t.Helper()
	config.Live, config.Ingest.Follow = true, true
	m, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	return m, start(t, m)
}

func await(t *testing.T, m view.Monitor, what string, holds func(*view.Snapshot) bool) *view.Snapshot {
	t.Helper()
	for range 3000 {
		if s := m.Snapshot(); holds(s) {
			return s
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("gave up waiting for %s:\n%s", what, results(m.Snapshot()))
	return nil
}

// results is all that a snapshot says of the data, to the last digit.
func results(s *view.Snapshot) string {
	data := *s
	data.Sources = make([]view.Source, len(s.Sources))
	// When a pair was found, and the host's time, depend on the watching.
	data.Events, data.EventsOmitted = nil, 0
	for _, e := range s.Events {
		if kind, _ := shelfOf(e.Kind); kind == channelShelf || kind == outlierShelf || e.Kind == view.LagChanged {
			e.Time = time.Time{}
			data.Events = append(data.Events, e)
		}
	}
	var out bytes.Buffer
	if err := report.JSON(&out, &data); err != nil {
		return err.Error()
	}
	return out.String()
}

func states(sentence string) func(*view.Snapshot) bool {
	return func(s *view.Snapshot) bool {
		for _, f := range s.Pairs {
			if f.Sentence(s.Channels[f.Leader].Name, s.Channels[f.Follower].Name, s.Timebase.Seconds) == sentence {
				return true
			}
		}
		return false
	}
}

func raised(kind view.EventKind) func(*view.Snapshot) bool {
	return func(s *view.Snapshot) bool {
		for _, e := range s.Events {
			if e.Kind == kind {
				return true
			}
		}
		return false
	}
}

func hasSamples(n int64) func(*view.Snapshot) bool {
	return func(s *view.Snapshot) bool { return len(s.Channels) > 0 && s.Channels[0].Samples == n }
}
