package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/monitor"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/tui"
)

const sourceKinds = `A source is a file, a FIFO, a serial port, - for standard input, or an address:
udp://, tcp://, tcp-listen://, mqtt:// or nats://. Its format is detected.`

func newWatchCommand() *cobra.Command {
	var setup setupFlags
	var screen screenFlags
	command := &cobra.Command{
		Use:   "lagtop SOURCE...",
		Short: "top for time lags",
		Long: `lagtop is top for time lags. It watches sensor streams, finds which follow which and by
how long, and shows how few samples each sensor need send to be known within ±δ.

` + sourceKinds,
		Example: `  lagtop demo                        watch a simulated rig
  lagtop /dev/ttyUSB0 --baud 9600    watch a board
  lagtop oven.csv udp://:9000        a growing file and a socket, on one clock
  lagtop report step.csv             print lags, dead times and gains`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			in, err := setup.config(args)
			if err != nil {
				return err
			}
			return screen.watch(command.Context(), in)
		},
	}
	setup.declare(command)
	setup.declareRecord(command)
	screen.declare(command)
	return command
}

func (f *screenFlags) watch(ctx context.Context, in ingest.Config) error {
	if err := findOffsets(&in); err != nil {
		return err
	}
	in.Follow, in.Tolerant, in.Settles = true, true, true
	m, err := monitor.Open(monitor.Config{Ingest: in, Live: true})
	if err != nil {
		return err
	}
	return f.showRunning(ctx, m)
}

type screenFlags struct{ ascii bool }

func (f *screenFlags) declare(command *cobra.Command) {
	command.Flags().BoolVar(&f.ascii, "ascii", false, "draw with ASCII characters only")
}

func (f *screenFlags) show(ctx context.Context, m view.Monitor) error {
	ctx, stop := untilSignal(ctx)
	leaveIfStreamsStall(terminated())
	defer stop()
	return tui.Run(ctx, m, tui.Options{ASCII: f.ascii, Save: saveFindings, SaveSetup: saveSetup})
}

// runnable is a monitor or a player.
type runnable interface {
	view.Monitor
	Run(context.Context) error
	Close() error
}

// showRunning keeps the screen up after the input has ended, but not after a failure.
func (f *screenFlags) showRunning(ctx context.Context, m runnable) error {
	ctx, stop := context.WithCancel(ctx)
	result := make(chan error, 1)
	go func() {
		err := m.Run(ctx)
		stop()
		result <- err
	}()
	shown := f.show(ctx, m)
	stop()
	return cmp.Or(<-result, m.Close(), shown)
}

// saveFindings writes a JSON report to a new file in the working folder.
func saveFindings(s *view.Snapshot) (string, error) {
	stem := "lagtop-" + time.Now().Format("20060102-150405")
	for n, path := 2, stem+".json"; ; n, path = n+1, fmt.Sprintf("%s-%d.json", stem, n) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if err = errors.Join(report.JSON(file, s), file.Close()); err != nil {
			os.Remove(path) // Half a report is worse than none.
		}
		return path, err
	}
}
