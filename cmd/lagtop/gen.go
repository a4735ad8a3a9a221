package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

// A data set is made whole in memory.
const mostGeneratedRows = 20_000_000

type dataSet struct {
	name, about string
	make        func(seed uint64, rows int) synth.Table
}

func dataSets() []dataSet {
	return []dataSet{
		{"rig", "the water loop of `lagtop demo`, without its bypass and draught", synth.RigTable},
		{"steptest", "a heater switched by hand; with more rows, the flow is halved after 30 minutes", synth.StepTestTable},
		{"sines", "BRAID's mixture of sine waves", synth.Sines},
		{"spiketrains", "BRAID's periodic pulses in noise", synth.SpikeTrains},
		{"burst", "one seismic-like burst at two stations", synth.Burst},
		{"moving-object", "the DKF paper's object on straight runs", synth.MovingObject},
		{"load", "hourly electric load", synth.Load},
		{"traffic", "noisy network traffic", synth.Traffic},
	}
}

func newGenCommand() *cobra.Command {
	var seed uint64
	var rows int
	command := &cobra.Command{
		Use:     "gen KIND",
		Short:   "Write a generated data set as CSV",
		Long:    "Write a generated data set as CSV. The kinds are:\n",
		Example: "  lagtop gen sines | lagtop report --rule paper",
		RunE: func(command *cobra.Command, args []string) error {
			kind := slices.Index(command.ValidArgs, strings.Join(args, " "))
			if kind < 0 {
				return usagef("name one kind: %s", strings.Join(command.ValidArgs, ", "))
			} else if rows < 0 || rows > mostGeneratedRows {
				return usagef("--rows must lie between 1 and %d", mostGeneratedRows)
			}
			return writeTable(dataSets()[kind].make(seed, rows))
		},
	}
	for _, set := range dataSets() {
		command.ValidArgs = append(command.ValidArgs, set.name)
		command.Long += fmt.Sprintf("\n  %-15s%s", set.name, set.about)
	}
	command.Flags().Uint64Var(&seed, "seed", 1, "seed `N` of the random numbers")
	command.Flags().IntVar(&rows, "rows", 0, "write `N` rows (default: the kind's own length)")
	return command
}

func writeTable(table synth.Table) error {
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintf(out, "time (s),%s\n", strings.Join(table.Names, ","))
	var line []byte
	for row := range table.Columns[0] {
		line = sample.Elapsed.AppendTime(line[:0], float64(row)*table.Step)
		for _, column := range table.Columns {
			line = strconv.AppendFloat(append(line, ','), column[row], 'g', 9, 64)
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
