package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/chart"
	"github.com/lagtop/lagtop/internal/output/page"
	"github.com/lagtop/lagtop/internal/output/remote"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/view"
)

// curveFlag names the two channels whose curve is wanted, or is empty.
type curveFlag string

func (c *curveFlag) declare(command *cobra.Command) {
	command.Flags().StringVar((*string)(c), "curve", "", "print the correlation of channels `A,B` at each lag, as CSV; A leads at a positive lag")
}

// check refuses what it can before anything is read.
func (c curveFlag) check(command *cobra.Command, format string) error {
	switch flags := command.Flags(); {
	case !flags.Changed("curve"):
	case !strings.Contains(strings.Trim(string(c), ", "), ","):
		return usagef("--curve %q: want two channels, such as heater,outlet", c)
	case flags.Changed("format") && format != "csv":
		return usagef("--curve prints CSV, so it cannot go with --format %s", format)
	}
	return nil
}

// print writes what goes to standard output. A server's table is unfolded by the
// reader's --all as well as by its own.
func (r *reportCommand) print(m view.Monitor, s *view.Snapshot, all bool) error {
	if r.format == "html" {
		_, served := m.(*remote.Client)
		return page.Write(os.Stdout, m, s, page.Origin{Command: commandLine(os.Args[1:]), Version: currentVersion(), Made: time.Now(), Served: served})
	} else if r.curve == "" {
		shown := *s
		if r.format == "table" || r.format == "json" {
			shown = *withChoices(m, s)
		}
		shown.Settings.All = s.Settings.All || all
		return r.writer()(os.Stdout, &shown)
	}
	if err := printCurve(m, s, string(r.curve)); err != nil {
		return fmt.Errorf("--curve: %w", err)
	}
	return nil
}

// commandLine gives arguments as they would be typed in a shell, without credentials.
func commandLine(args []string) string {
	words, bare := []string{"lagtop"}, regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	for _, arg := range args {
		if arg = redacted(arg, []string{arg}); !bare.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

// printCurve gives the curve that the pair's finding rests on, so that the two agree.
func printCurve(m view.Monitor, s *view.Snapshot, names string) error {
	first, second, err := s.FindPair(names)
	if err != nil {
		return err
	}
	detail, err := m.Pair(first, second)
	if err != nil {
		return err
	}
	curve := chart.Curve(&detail, detail.Finding.Basis)
	if len(curve) == 0 {
		return fmt.Errorf("%q and %q have no curve: one is constant, or they have too few ticks in common", s.Channels[first].Name, s.Channels[second].Name)
	} else if detail.Finding.Basis == finding.Changes {
		warn("the curve is that of the changes, as the values hide this pair's lag")
	}
	return report.Curve(os.Stdout, curve, s.Timebase)
}
