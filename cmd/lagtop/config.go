package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lagtop/lagtop/internal/input/ingest"
)

const sourcesKey = "sources"

// setup is a config file: sources, and flags by their names. TOML gives each
// value its type, and a flag takes any as text.
type setup map[string]any

func readSetup(path string) (setup, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var s setup
	err = toml.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &s)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return s, err
}

// values returns a key's value, or those of its list.
func (s setup) values(key string) ([]string, error) {
	list, isList := s[key].([]any)
	if !isList && s[key] != nil {
		list = []any{s[key]}
	}
	var values []string
	for _, value := range list {
		switch v := value.(type) {
		case map[string]any, []any:
			return nil, fmt.Errorf("%s: want a value or a list of them", key)
		case time.Time:
			values = append(values, v.Format(time.RFC3339Nano))
		default:
			values = append(values, fmt.Sprint(v))
		}
	}
	return values, nil
}

// takeConfig gives a command the flag --config, and has its files checked once that is applied.
func takeConfig(command *cobra.Command) {
	var path string
	command.Flags().StringVar(&path, "config", "", "take sources and flags from this TOML `FILE`; those given here win")
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if path != "" {
			if args, err = applySetup(command, path, args); err != nil {
				return usagef("--config %s: %w", path, err)
			}
		}
		if err := keepFilesApart(command, args); err != nil {
			return err
		}
		return run(command, args)
	}
}

// applySetup sets the flags that were not given, and returns the sources. It passes
// over the keys of other commands, so that one file serves them all.
func applySetup(command *cobra.Command, path string, args []string) ([]string, error) {
	s, err := readSetup(path)
	if err != nil {
		return nil, err
	}
	besideSetup := func(file string) string {
		if filepath.IsAbs(file) || filepath.Dir(path) == "." || file == "" {
			return file
		}
		return filepath.Join(filepath.Dir(path), file)
	}
	// A report on a server takes nothing else, and one on sources has no server.
	remote := command.Name() == "report" && command.Flags().Changed("socket")
	for _, key := range slices.Sorted(maps.Keys(s)) {
		values, err := s.values(key)
		switch flag := command.Flags().Lookup(key); {
		case err != nil:
			return nil, err
		case key == sourcesKey:
			if len(args) == 0 && readsSources(command) && !remote {
				args, err = sourcesAt(values, besideSetup)
			}
		case key == "config" || !isFlag(command.Root(), key):
			err = fmt.Errorf("there is no flag called %q", key)
		case flag != nil && !flag.Changed && (command.Name() != "report" || key != "socket") && (!remote || goesWithSocket(key)):
			err = setFlag(command.Flags(), flag, values, besideSetup)
		}
		if err != nil {
			return nil, err
		}
	}
	return args, nil
}

func sourcesAt(spellings []string, place func(string) string) (args []string, err error) {
	for _, spelling := range spellings {
		in, err := ingest.ParseInput(spelling)
		if err != nil {
			return nil, err
		}
		args = append(args, in.MapPaths(place).String())
	}
	return args, nil
}

func setFlag(flags *pflag.FlagSet, flag *pflag.Flag, values []string, place func(string) string) error {
	_, repeats := flag.Value.(pflag.SliceValue)
	if setting, _ := flag.Value.(settingFlag); len(values) > 1 && !setting.List && !repeats {
		return fmt.Errorf("%s takes one value, not a list", flag.Name)
	}
	for _, value := range values {
		if namesFile(flag) || flag.Name == "socket" {
			value = place(value)
		}
		if err := flags.Set(flag.Name, value); err != nil {
			return err
		}
	}
	return nil
}

func isFlag(command *cobra.Command, name string) bool {
	return command.Flags().Lookup(name) != nil || slices.ContainsFunc(command.Commands(), func(sub *cobra.Command) bool { return isFlag(sub, name) })
}

func readsSources(command *cobra.Command) bool { return command.Flags().Lookup("input-format") != nil }
