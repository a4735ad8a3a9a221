package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/monitor"
	"github.com/lagtop/lagtop/internal/output/alert"
	"github.com/lagtop/lagtop/internal/output/metrics"
	"github.com/lagtop/lagtop/internal/output/remote"
	"github.com/lagtop/lagtop/internal/view"
)

type serveCommand struct {
	setup                                   setupFlags
	socket, state, metrics, events, onEvent string
}

func newServeCommand() *cobra.Command {
	var s serveCommand
	command := &cobra.Command{
		Use:   "serve SOURCE...",
		Short: "Keep monitoring with no terminal",
		Long:  "Keep monitoring with no terminal, until Ctrl-C or SIGTERM; a hang-up does not end it.\n`lagtop attach` shows its screen and `lagtop report --socket` prints its findings.",
		Example: `  lagtop serve /dev/ttyUSB0 --state rig.state &
  lagtop serve mqtt://broker/lab/# --metrics :9464 --events events.jsonl`,
		RunE: s.run,
	}
	flags := command.Flags()
	flags.StringVar(&s.socket, "socket", "", socketUsage)
	flags.StringVar(&s.state, "state", "", "keep checkpoints in `FILE`, and resume from it")
	flags.StringVar(&s.metrics, "metrics", "", "serve Prometheus metrics on `HOST:PORT`; with no host, to this machine only")
	flags.StringVar(&s.events, "events", "", "append events to `FILE` as JSON lines")
	flags.StringVar(&s.onEvent, "on-event", "", "run this shell `COMMAND` for each event, which it gets on standard input and as LAGTOP_EVENT_*")
	s.setup.declare(command)
	s.setup.declareRecord(command)
	return command
}

func (s *serveCommand) run(command *cobra.Command, args []string) error {
	in, err := s.setup.config(args)
	if err != nil {
		return err
	}
	in.Follow, in.Tolerant = true, true
	config := monitor.Config{Ingest: in, Live: true, State: s.state}
	// The terminal that started it may go, and its standard error with it.
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	ctx, stop := untilSignal(command.Context())
	defer stop()
	// Last of all, so that a blocked log cannot cost the checkpoint.
	defer leaveIfStreamsStall(terminated())

	path, err := socketPath(s.socket)
	if err != nil {
		return err
	}
	server, err := remote.Listen(path)
	if err != nil {
		return err
	}
	defer server.Close()
	var scrapes *metrics.Server
	if s.metrics != "" {
		if scrapes, err = metrics.Listen(s.metrics); err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		defer scrapes.Close()
	}
	outlets := alert.NewOutlets(logLine)
	defer outlets.Close(patience)
	if err := s.addOutlets(outlets); err != nil {
		return err
	}
	config.OnEvent = outlets.Send
	m, err := monitor.Open(config)
	if err != nil {
		return err
	}
	outlets.Say("serving on " + path)
	tellOffsets(m.Snapshot().Sources, outlets.Say)
	return cmp.Or(serve(ctx, m, server, scrapes, outlets), m.Close())
}

func (s *serveCommand) addOutlets(outlets *alert.Outlets) error {
	if stream := streamNamed(s.events); stream != nil {
		outlets.Add(alert.NewStream(stream))
	} else if s.events != "" {
		file, err := alert.NewFile(s.events, outlets.Warn)
		if err != nil {
			return err
		}
		outlets.Add(file)
	}
	if s.onEvent != "" {
		outlets.Add(alert.NewCommand(s.onEvent, alert.DefaultLimits(), os.Stderr, outlets.Warn))
	}
	return nil
}

// serve goes on answering after its sources have ended.
func serve(ctx context.Context, m *monitor.Monitor, server *remote.Server, scrapes *metrics.Server, outlets *alert.Outlets) error {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	shown := outlets.Annotate(m)
	running.Go(func() { server.Serve(ctx, shown) })
	running.Go(func() { logWarnings(ctx, shown, outlets.Warn) })
	if scrapes != nil {
		running.Go(func() { scrapes.Serve(ctx, shown.Snapshot) })
		outlets.Say("metrics at " + scrapes.URL())
	}
	defer abandonOnSecondSignal(m.Abandon)()
	return m.Run(ctx)
}

// logWarnings writes each standing warning when it first appears. One that
// only changes its figures, their plurals or its example is the same warning.
func logWarnings(ctx context.Context, m view.Monitor, warn func(string)) {
	particulars := regexp.MustCompile(`\d+|s\b|, such as .*?(, |: |$)`)
	var standing []string
	for {
		var current []string
		for _, warning := range m.Snapshot().Warnings {
			gist := particulars.ReplaceAllString(warning, "")
			if current = append(current, gist); !slices.Contains(standing, gist) {
				warn(warning)
			}
		}
		standing = current
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}
