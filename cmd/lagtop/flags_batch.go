package main

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
)

// batchFlags say when a command with no screen stops, and how fast it reads.
type batchFlags struct {
	follow bool
	limit  string
	speed  float64
}

func (f *batchFlags) declare(command *cobra.Command) {
	command.Flags().BoolVar(&f.follow, "follow", false, "keep following files until Ctrl-C")
	command.Flags().StringVar(&f.limit, "for", "", "follow for this `DURATION`, such as 30s or 2h")
	command.Flags().Float64Var(&f.speed, "speed", 0, "pace files at `N` times their own clock (default: full speed)")
}

// apply sets up the reading, and returns the context that ends it.
func (f *batchFlags) apply(ctx context.Context, config *ingest.Config) (context.Context, context.CancelFunc, error) {
	if err := checkSpeed(f.speed); err != nil {
		return nil, nil, err
	} else if f.speed > 0 {
		config.Pacer = ingest.NewPacer(f.speed)
	}
	seconds, err := sample.ParseSeconds(cmp.Or(f.limit, "0"))
	if err != nil || seconds == 0 && f.limit != "" {
		return nil, nil, usagef("--for %q: want a time such as 30s or 2h", f.limit)
	}
	if err := findOffsets(config); err != nil {
		return nil, nil, err
	}
	config.Follow = f.follow || seconds > 0
	ctx, stop := untilSignal(ctx)
	leaveIfStreamsStall(terminated())
	if seconds == 0 {
		return ctx, stop, nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	return ctx, func() { cancel(); stop() }, nil
}

func checkSpeed(speed float64) error {
	if !(speed >= 0) || math.IsInf(speed, 0) {
		return usagef("--speed must be above 0")
	}
	return nil
}
