package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lagtop/lagtop/internal/monitor"
	"github.com/lagtop/lagtop/internal/output/picture"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/paths"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

type reportCommand struct {
	setup                setupFlags
	batch                batchFlags
	format, plot, socket string
	curve                curveFlag
	split                splitFlags
}

func newReportCommand() *cobra.Command {
	var r reportCommand
	command := &cobra.Command{
		Use:   "report SOURCE...",
		Short: "Print the findings, with no screen",
		Long:  "Read to the end of the files, or until Ctrl-C, and print the findings.\nThe exit status is 3 if a lag is not as --expect says.",
		Example: `  lagtop report run.csv
  lagtop report /dev/ttyUSB0 --for 5m --format json
  lagtop report run.csv --expect 'heater>outlet=4s..5s' --plot run.png
  lagtop report run.csv --format html > run.html
  lagtop report run.csv --split 10:30
  lagtop report run.csv --curve heater,outlet > curve.csv
  lagtop report run.csv --format dot | dot -Tsvg > links.svg`,
		RunE: r.run,
	}
	command.Flags().StringVar(&r.format, "format", "table", "`FORMAT` of the report: table, json, csv, html for a page, or dot for a graph of the direct links")
	command.Flags().StringVar(&r.plot, "plot", "", "also draw the matrix and the best curves in `FILE`, a .png or .svg")
	command.Flags().StringVar(&r.socket, "socket", "", "report on the lagtop that serves this `PATH`, in place of sources")
	r.curve.declare(command)
	r.split.declare(command)
	r.batch.declare(command)
	r.setup.declare(command)
	r.setup.declareRecord(command)
	return command
}

func (r *reportCommand) writer() func(io.Writer, *view.Snapshot) error {
	return map[string]func(io.Writer, *view.Snapshot) error{"table": report.Table, "json": report.JSON, "csv": report.CSV, "dot": report.Dot}[r.format]
}

func (r *reportCommand) plotFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(r.plot), "."))
}

func (r *reportCommand) run(command *cobra.Command, args []string) error {
	if r.writer() == nil && r.format != "html" {
		return usagef("--format %q: want table, json, csv, html or dot", r.format)
	} else if format := r.plotFormat(); r.plot != "" && format != "png" && format != "svg" {
		return usagef("--plot %q: want a name that ends in .png or .svg", r.plot)
	}
	if err := r.curve.check(command, r.format); err != nil {
		return err
	} else if command.Flags().Changed("socket") {
		return r.reportOnServer(command, args)
	}
	in, err := r.setup.config(args)
	if err != nil {
		return err
	} else if err := r.split.apply(command, &in, r.format); err != nil {
		return err
	}
	ctx, stop, err := r.batch.apply(command.Context(), &in)
	if err != nil {
		return err
	}
	defer stop()
	m, err := monitor.Open(monitor.Config{Ingest: in, Plots: r.format == "html"})
	if err != nil {
		return err
	}
	return cmp.Or(r.analyse(ctx, m, in.Analysis), m.Close())
}

func (r *reportCommand) analyse(ctx context.Context, m *monitor.Monitor, analysis settings.Analysis) error {
	defer abandonOnSecondSignal(m.Abandon)()
	err := withProgress(func() []view.Source { return m.Snapshot().Sources }, func() error { return m.Run(ctx) })
	if err = cmp.Or(err, m.CheckYield()); err != nil {
		return err
	}
	return r.write(m, analysis)
}

func goesWithSocket(flag string) bool {
	return slices.Contains([]string{"socket", "config", "format", "plot", "expect", "curve"}, flag)
}

func (r *reportCommand) reportOnServer(command *cobra.Command, args []string) error {
	command.Flags().Visit(func(f *pflag.Flag) {
		if !goesWithSocket(f.Name) && (f.Name != "all" || r.format != "table") {
			args = append(args, "--"+f.Name)
		}
	})
	if len(args) > 0 {
		return usagef("%s cannot go with --socket; give it to `lagtop serve`", args[0])
	}
	analysis, err := r.setup.analysis()
	if err != nil {
		return err
	}
	client, err := dial(command.Context(), r.socket)
	if err != nil {
		return err
	}
	defer client.Close()
	return r.write(client, analysis)
}

func (r *reportCommand) write(m view.Monitor, analysis settings.Analysis) error {
	s := r.split.addTo(m.Snapshot())
	if err := r.print(m, s, analysis.All); err != nil {
		return err
	}
	if r.curve != "" || r.format == "csv" || r.format == "dot" {
		tellOffsets(s.Sources, say)
	}
	warnOfLosses(s.Sources, s.Warnings)
	if r.plot != "" {
		var image bytes.Buffer
		if err := picture.Write(&image, r.plotFormat(), m); err != nil {
			return fmt.Errorf("--plot: %w", err)
		} else if err := paths.WriteWhole(r.plot, image.Bytes()); err != nil {
			return fmt.Errorf("--plot: %w", err)
		}
	}
	var unmet []error
	for _, expectation := range analysis.Expect {
		if outcome := expectation.Check(s); !outcome.Met {
			unmet = append(unmet, errors.New(outcome.Text))
		}
	}
	if len(unmet) > 0 {
		return statusError{errors.Join(unmet...), statusUnexpected}
	}
	return nil
}
