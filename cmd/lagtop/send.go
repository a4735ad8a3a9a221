package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/filter/send"
	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/sources"
)

type sendCommand struct {
	setup  setupFlags
	batch  batchFlags
	dest   string
	remote remoteDeltaFlag
}

func newSendCommand() *cobra.Command {
	var s sendCommand
	command := &cobra.Command{
		Use:   "send SOURCE... --dest DEST",
		Short: "Send only what cannot be predicted within ±δ",
		Long: `Run beside the sensor, and send only the samples that the far end cannot predict.
Any lagtop that reads the stream rebuilds every sample within ±δ.

DEST is a file, - for standard output, a serial port, udp://HOST:PORT, tcp://HOST:PORT,
mqtt://HOST/TOPIC or nats://HOST/SUBJECT. --key-file signs what is sent.`,
		Example: `  lagtop send /dev/ttyUSB0 --dest udp://monitor:9000 --delta 0.1
  lagtop send /dev/ttyUSB0 --dest udp://monitor:9000 --delay 32 --remote-delta=0.05..1
  lagtop send run.csv --dest run.dkf`,
		RunE: s.run,
	}
	command.Flags().StringVar(&s.dest, "dest", "", "`DEST` of the updates")
	s.remote.declare(command)
	s.batch.declare(command)
	s.setup.declare(command, settings.Input, settings.Time, settings.Channels, settings.Filter)
	s.setup.declareRecord(command)
	return command
}

func (s *sendCommand) run(command *cobra.Command, args []string) (err error) {
	switch {
	case s.remote.Open && slices.ContainsFunc(args, func(arg string) bool { return new(remoteDeltaFlag).setRange(arg) == nil }):
		return usagef("the limits go after an equals sign, as in --remote-delta=0.05..1")
	case s.dest == "":
		return usagef("--dest is needed: a file, or an address such as udp://monitor:9000")
	case s.dest == "-" && isTerminal(os.Stdout):
		return usagef("updates are not text; pipe them to another lagtop, or give --dest a file")
	case s.setup.values.Last("model") == settings.NoModel:
		return usagef("--model none would send nothing; `lagtop export --raw` writes every sample")
	}
	// The key is for what is sent, not for what is read.
	keyFile := s.setup.values.Last(settings.KeyFile)
	s.setup.values = s.setup.values.Where(settings.NoSecret)
	in, err := s.setup.config(args)
	if err != nil {
		return err
	}
	in.Unticked, in.Analysis.Feed.Forwards = true, true
	config := send.Config{Filter: in.Analysis.DKF}
	if keyFile != "" {
		if config.Key, err = settings.ReadKey(keyFile); err != nil {
			return err
		}
	}
	ctx, stop, err := s.batch.apply(command.Context(), &in)
	if err != nil {
		return err
	}
	defer stop()
	// The sources come first, so that a mistyped one leaves no empty file behind.
	source, err := openCopier(in)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, source.pipeline.Close()) }()
	dest, err := s.dial(ctx, source.pipeline, in.Follow)
	if err != nil {
		return err
	}
	if dest.Replies() != nil {
		config.Limits = link.Limits(s.remote)
	} else if s.remote.Open {
		warn("--remote-delta does nothing here, as no reply can come: it needs udp://, tcp:// or a serial port")
	}
	defer tellOutages(dest.Status)()
	watched := &watchedDestination{Destination: dest}
	leaveIfStalls(terminated(), "--dest", watched.probe)
	sender, err := send.New(config, watched)
	if err != nil {
		dest.Close()
		return err
	}
	if err := cmp.Or(source.run(ctx, sender, false), sender.Close(), dest.Close()); err != nil {
		return err
	}
	for _, warning := range sender.Warnings() {
		warn(warning)
	}
	if status := dest.Status(); status.Dropped > 0 {
		warn(text.Count(status.Dropped, "frame") + " could not be sent while the link was down")
	}
	say(sender.Summary())
	return nil
}

func (s *sendCommand) dial(ctx context.Context, from *ingest.Pipeline, follow bool) (*sources.Destination, error) {
	dest, err := ingest.ParseInput(s.dest)
	if err != nil {
		return nil, usagef("--dest: %w", err)
	}
	own, err := settings.ParseSource(s.setup.values.With(dest.Settings))
	if err != nil {
		return nil, usage(err)
	}
	options := own.Transport
	options.Overwrite, options.Follow = s.setup.overwrite, follow || from.IsEndless()
	return sources.Dial(ctx, dest.Address, options)
}

// watchedDestination lets a write that is blocked be noticed.
type watchedDestination struct {
	*sources.Destination
	writing sync.Mutex
}

func (d *watchedDestination) Write(frame []byte) (int, error) {
	d.writing.Lock()
	defer d.writing.Unlock()
	return d.Destination.Write(frame)
}

func (d *watchedDestination) probe() {
	d.writing.Lock()
	defer d.writing.Unlock()
}
