package main

import (
	"cmp"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/monitor"
	"github.com/lagtop/lagtop/internal/settings"
)

// setupFlags say what is read, and what is done with it.
type setupFlags struct {
	values    settings.Values
	record    string
	overwrite bool
}

// settingFlag is one row of the settings table as a flag.
type settingFlag struct {
	settings.Setting
	values *settings.Values
}

func (f settingFlag) Set(value string) error {
	*f.values = append(*f.values, f.Key+"="+value)
	return nil
}

func (f settingFlag) String() string { return cmp.Or(f.values.Last(f.Key), f.Default) }

func (f settingFlag) Type() string {
	if f.Switch {
		return "bool"
	}
	return "setting"
}

// declare gives the command the flags of some groups, or of all.
func (f *setupFlags) declare(command *cobra.Command, groups ...settings.Group) {
	if len(groups) == 0 {
		groups = []settings.Group{settings.Input, settings.Time, settings.Channels, settings.Lags, settings.Filter}
	}
	for _, group := range groups {
		f.declareSome(command, string(group), func(s settings.Setting) bool { return s.Group == group })
	}
}

func (f *setupFlags) declareSome(command *cobra.Command, heading string, chosen func(settings.Setting) bool) {
	addGroup(command, heading, func(flags *pflag.FlagSet) {
		for _, s := range settings.Table() {
			if !chosen(s) || s.Usage == "" {
				continue
			} else if flag := flags.VarPF(settingFlag{s, &f.values}, s.Key, "", s.Usage); s.Switch {
				flag.NoOptDefVal = "true"
			}
		}
	})
}

func (f *setupFlags) declareRecord(command *cobra.Command) {
	command.Flags().StringVar(&f.record, "record", "", "keep the raw input in `FILE`, which lagtop can read again")
	command.Flags().BoolVar(&f.overwrite, "overwrite", false, "replace an output file that exists")
}

func (f *setupFlags) analysis() (settings.Analysis, error) {
	a, err := settings.Parse(f.values)
	keepHeapNear(cmp.Or(a.Lags.Memory, finding.DefaultMemory))
	return a, usage(err)
}

func (f *setupFlags) config(args []string) (config ingest.Config, err error) {
	config = ingest.Config{Record: f.record, Overwrite: f.overwrite}
	if len(args) == 0 && !stdinHasData() {
		return config, usagef("name a source: a file, a serial port, - or an address such as udp://:9000; or try `lagtop demo`")
	} else if len(args) == 0 {
		args = []string{"-"}
	}
	for _, arg := range args {
		in, err := ingest.ParseInput(arg)
		if err != nil {
			return config, usage(err)
		}
		config.Inputs = append(config.Inputs, in)
	}
	config.Analysis, err = f.analysis()
	return config, err
}

func stdinHasData() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}

// keepHeapNear has garbage collected before the heap passes the budget by much.
// Left alone, the collector lets it grow to twice what is in use.
func keepHeapNear(budget int64) {
	const everythingElse = 96<<20 + monitor.RingBytes
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(budget + everythingElse)
	}
}
