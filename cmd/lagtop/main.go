// Command lagtop is top for time lags: it watches sensor streams, finds which
// follow which and by how long, and shows how few samples each need send.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/text"
)

// version is set by the release build.
var version string

const (
	statusFailed     = 1
	statusUsage      = 2
	statusUnexpected = 3
)

// statusError is an error with an exit status of its own.
type statusError struct {
	error
	status int
}

func usage(err error) error {
	if err == nil {
		return nil
	}
	return statusError{err, statusUsage}
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

func main() { os.Exit(run()) }

func run() int {
	command, err := newRootCommand().ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	for line := range strings.SplitSeq(redacted(err.Error(), os.Args[1:]), "\n") {
		say(line)
	}
	withStatus, ok := errors.AsType[statusError](err)
	if !ok {
		return statusFailed
	} else if withStatus.status == statusUsage {
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", command.CommandPath())
	}
	return withStatus.status
}

// say writes a line, which may hold users' text, to standard error.
func say(line string) { _ = logLine(line) }

func logLine(line string) error {
	_, err := fmt.Fprintln(os.Stderr, "lagtop:", text.Escape(line))
	return err
}

func warn(line string) { say("warning: " + line) }

func newRootCommand() *cobra.Command {
	root := newWatchCommand()
	root.Version = currentVersion()
	root.SetVersionTemplate("lagtop {{.Version}}\n")
	root.Flags().Bool("version", false, "show the version")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usage(err) })
	root.AddCommand(newDemoCommand(), newReplayCommand(), newReportCommand(), newExportCommand(), newInspectCommand(), newSendCommand(),
		newServeCommand(), newAttachCommand(), newPortsCommand(), newGenCommand())
	for _, command := range append(root.Commands(), root) {
		if command.RunE != nil && (readsSources(command) || command.Name() == "demo" || command.Name() == "attach") {
			takeConfig(command)
		} else {
			command.PreRunE = keepFilesApart
		}
	}
	arrangeHelp(root)
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func noArguments(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usagef("`%s` takes no arguments, and was given %q", command.CommandPath(), args[0])
	}
	return nil
}
