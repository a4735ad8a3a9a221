package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/monitor"
)

func newReplayCommand() *cobra.Command {
	var setup setupFlags
	var screen screenFlags
	var speed float64
	command := &cobra.Command{
		Use:     "replay FILE...",
		Short:   "Watch a recording, paced by its own clock",
		Long:    "Watch data files, or a recording made with --record, at the pace of their own clock.\nKeys pause, step, change the speed and seek.",
		Example: "  lagtop replay run.csv --speed 10",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a file to replay")
			} else if err := checkSpeed(speed); err != nil {
				return err
			}
			in, err := setup.config(args)
			if err != nil {
				return err
			}
			for _, file := range in.Inputs {
				if info, err := os.Stat(file.Address); err == nil && !info.Mode().IsRegular() || file.IsStream() {
					return usagef("replay seeks, so it needs files; keep a stream first with `lagtop SOURCE --record FILE`")
				}
			}
			if err := findOffsets(&in); err != nil {
				return err
			}
			player, err := monitor.OpenPlayer(monitor.Config{Ingest: in}, speed)
			if err != nil {
				return err
			}
			return screen.showRunning(command.Context(), player)
		},
	}
	command.Flags().Float64Var(&speed, "speed", 0, "play at `N` times the recording's clock (default: 1, or ten ticks a second if faster)")
	setup.declare(command)
	screen.declare(command)
	return command
}
