package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/monitor"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

// splitFlags cut a report into stretches.
type splitFlags struct {
	at    []string
	every string
	// studied is nil unless they are given.
	studied *monitor.Stretches
}

func (f *splitFlags) declare(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.at, "split", nil, "set the stretches before and after this `MOMENT` side by side; repeatable")
	command.Flags().StringVar(&f.every, "every", "", "set stretches of this `LENGTH` side by side, such as 1h or 5000")
}

// apply has the stretches studied while the whole is read.
func (f *splitFlags) apply(command *cobra.Command, in *ingest.Config, format string) error {
	flags := command.Flags()
	if !flags.Changed("split") && !flags.Changed("every") {
		return nil
	} else if format == "dot" || flags.Changed("curve") {
		return usagef("--split and --every make a table, so they cannot go with --curve or --format dot; use --from and --until")
	} else if len(f.at) >= monitor.MostStretches {
		return usagef("--split: there may be up to %d stretches", monitor.MostStretches)
	}
	if flags.Changed("every") && (in.Splits.Every.Set(f.every) != nil || in.Splits.Every.IsZero()) {
		return usagef("--every %q: want a count of ticks, such as 5000, or a time, such as 90s, 2h or 1d", f.every)
	}
	source, err := settings.ParseSource(in.Analysis.Values)
	for i := 0; i < len(f.at) && err == nil; i++ {
		moment, err := feed.ParseMoment(f.at[i], cmp.Or(source.Decode.Zone, time.UTC))
		if err != nil {
			return usagef("--split %q: %w", f.at[i], err)
		}
		in.Splits.At = append(in.Splits.At, moment)
	}
	f.studied = &monitor.Stretches{Analysis: in.Analysis}
	in.Stretches = f.studied
	keepHeapNear(2 * cmp.Or(in.Analysis.Lags.Memory, finding.DefaultMemory))
	return err
}

// addTo returns a finished snapshot with the stretches, if there are any.
func (f *splitFlags) addTo(s *view.Snapshot) *view.Snapshot {
	if f.studied == nil {
		return s
	}
	with := *s
	with.Stretches = f.studied.Finish()
	return &with
}
