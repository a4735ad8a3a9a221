package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

const groupKey = "group"

// addGroup declares flags that the help lists under one title.
func addGroup(command *cobra.Command, title string, declare func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(title, pflag.ContinueOnError)
	flags.SortFlags, command.Flags().SortFlags = false, false
	declare(flags)
	flags.VisitAll(func(f *pflag.Flag) { f.Annotations = map[string][]string{groupKey: {title}} })
	command.Flags().AddFlagSet(flags)
}

// arrangeHelp keeps the root's help to one screen, by giving its flags a topic of their own.
func arrangeHelp(root *cobra.Command) {
	topic := &cobra.Command{Use: "flags", Short: "List the flags of the live view"}
	topic.SetHelpFunc(func(*cobra.Command, []string) { fmt.Fprint(root.OutOrStdout(), flagGroups(root)[1:]) })
	root.AddCommand(topic)
	root.CompletionOptions.HiddenDefaultCmd = true
	root.SetHelpFunc(func(command *cobra.Command, _ []string) {
		if command == root {
			fmt.Fprint(root.OutOrStdout(), overview(root))
		} else {
			fmt.Fprint(root.OutOrStdout(), commandHelp(command))
		}
	})
}

func overview(root *cobra.Command) string {
	return fmt.Sprintf("lagtop is %s: which signal follows which, and by how long.\n\n%s\n\n%s\n%s\n\n%s\n",
		root.Short, root.Example, commandList(root), sourceKinds, "More: lagtop COMMAND --help, lagtop help flags, and ? on the screen.")
}

func commandHelp(command *cobra.Command) string {
	help := fmt.Sprintf("Usage: %s\n", command.UseLine())
	if command.HasExample() {
		help += "\n" + command.Example + "\n"
	}
	help += "\n" + cmp.Or(command.Long, command.Short) + "\n"
	if command.HasAvailableSubCommands() {
		help += "\n" + commandList(command)
	}
	return help + flagGroups(command)
}

func commandList(parent *cobra.Command) string {
	var out strings.Builder
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() {
			fmt.Fprintf(&out, "  %-11s%s\n", command.Name(), command.Short)
		}
	}
	return out.String()
}

func flagGroups(command *cobra.Command) string {
	titles, groups := []string{"Flags"}, map[string]*pflag.FlagSet{"Flags": new(pflag.FlagSet)}
	command.Flags().VisitAll(func(f *pflag.Flag) {
		title := titles[0]
		if group := f.Annotations[groupKey]; group != nil {
			title = group[0]
		}
		if groups[title] == nil {
			titles, groups[title] = append(titles, title), new(pflag.FlagSet)
		}
		groups[title].AddFlag(f)
	})
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		width = 110
	}
	var out strings.Builder
	for _, title := range titles {
		fmt.Fprintf(&out, "\n%s:\n%s", title, groups[title].FlagUsagesWrapped(width))
	}
	return out.String()
}
