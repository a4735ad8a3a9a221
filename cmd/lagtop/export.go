package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/settings"
)

// spooledExport has written nothing yet, so it can start again with a finer tick.
type spooledExport struct{ *report.AlignedExport }

func (e spooledExport) Begin(settings.Analysis) { e.Restart() }

func newExportCommand() *cobra.Command {
	var setup setupFlags
	var batch batchFlags
	var raw, removeLags bool
	command := &cobra.Command{
		Use:   "export SOURCE...",
		Short: "Write the samples as CSV",
		Long:  "Write the samples as CSV: a row for each tick with every channel on one clock, or\nwith --raw a row of time,channel,value for each sample as it was read.",
		Example: `  lagtop export fast.csv slow.jsonl --tick 1s > merged.csv
  lagtop export phone.csv board.csv,offset=auto --remove-lags > one.csv
  lagtop export udp://:9000 --raw --for 1h > samples.csv`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			in, err := setup.config(args)
			if err != nil {
				return err
			} else if raw && removeLags {
				return usagef("--remove-lags moves columns of the aligned table, so it cannot go with --raw")
			} else if !removeLags {
				in.Analysis.Feed.NeedsSeconds = "" // A config file's --max-lag has no bearing.
			}
			ctx, stop, err := batch.apply(command.Context(), &in)
			if err != nil {
				return err
			}
			defer stop()
			in.Unticked = raw
			source, err := openCopier(in)
			if err != nil {
				return err
			}
			defer func() { err = cmp.Or(err, source.pipeline.Close()) }()
			if raw {
				return source.run(ctx, report.NewRawExport(os.Stdout), true)
			} else if removeLags {
				return exportWithoutLags(ctx, source, in.Analysis)
			}
			streaming := batch.follow || source.pipeline.IsEndless() && batch.limit == ""
			export, err := report.NewAlignedExport(os.Stdout, streaming)
			if err != nil {
				return err
			} else if streaming {
				return cmp.Or(source.run(ctx, export, true), export.Close())
			}
			return cmp.Or(source.run(ctx, spooledExport{export}, true), export.Close())
		},
	}
	command.Flags().BoolVar(&raw, "raw", false, "write each sample as it was read, with no alignment")
	command.Flags().BoolVar(&removeLags, "remove-lags", false, "move each confirmed follower back onto its leader, and say by how much")
	batch.declare(command)
	setup.declare(command, settings.Input, settings.Time, settings.Channels)
	setup.declareSome(command, "Lags, for --remove-lags", func(s settings.Setting) bool {
		return slices.Contains([]string{"max-lag", "threshold", "probes", "driver", "memory"}, s.Key)
	})
	setup.declareRecord(command)
	return command
}
