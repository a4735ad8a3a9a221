//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lagtop/lagtop/internal/settings"
)

const flagsIntro = `# Flags

Made from the code by ` + "`go test ./cmd/lagtop -run Manual -update`" + `. A flag marked + can be repeated.
Those marked ↻ or ✓ can [change while running](screen.md#changing-a-setting): ↻ starts the analysis again, and ✓ loses nothing.
`

func TestManualListsTheFlags(t *testing.T) {
	path, page := projectRoot+"/docs/flags.md", flagsIntro+settingTables()+commandTable()
	if *update {
		must(t, os.WriteFile(path, []byte(page), 0o666))
	}
	if written, _ := os.ReadFile(path); string(written) != page {
		t.Error("docs/flags.md is stale: run with -update")
	}
}

func settingTables() string {
	var out strings.Builder
	var group settings.Group
	flags := newRootCommand().Flags()
	for _, s := range settings.Table() {
		if s.Group != group {
			group = s.Group
			fmt.Fprintf(&out, "\n| %s | |\n|---|---|\n", group)
		}
		marks := map[settings.Effect]string{settings.OnRun: "↻", settings.OnVerdicts: "✓"}[s.Effect]
		if s.List {
			marks = "+" + marks
		}
		if flag := flags.Lookup(s.Key); flag != nil {
			out.WriteString(flagRow(flag, marks))
		}
	}
	return out.String()
}

// commandTable has the flags that are no settings, each with the commands that take it.
func commandTable() string {
	type use struct {
		flag     *pflag.Flag
		commands []string
	}
	var uses []use
	root := newRootCommand()
	for _, command := range append(root.Commands(), root) {
		command.Flags().VisitAll(func(f *pflag.Flag) {
			if _, isSetting := f.Value.(settingFlag); isSetting {
				return
			}
			i := slices.IndexFunc(uses, func(u use) bool { return u.flag.Name == f.Name && u.flag.Usage == f.Usage })
			if i < 0 {
				i, uses = len(uses), append(uses, use{flag: f})
			}
			uses[i].commands = append(uses[i].commands, command.Name())
		})
	}
	table := "\n| Commands' own | |\n|---|---|\n"
	for _, u := range uses {
		if len(u.commands) > 3 {
			u.commands = nil // --help names these.
		}
		table += flagRow(u.flag, strings.Join(u.commands, ", "))
	}
	return table
}

func flagRow(f *pflag.Flag, remark string) string {
	value, usage := pflag.UnquoteUsage(f)
	if !slices.Contains([]string{"", "false", "0", "[]"}, f.DefValue) {
		usage += " (default " + f.DefValue + ")"
	}
	return fmt.Sprintf("| %s | %s |\n", strings.TrimSpace("`"+strings.TrimSpace("--"+f.Name+" "+value)+"` "+remark), strings.NewReplacer("|", `\|`, "*", `\*`).Replace(usage))
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(projectRoot + "/docs/*.md")
	link, heading, punctuation := regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\d -]`)
	for _, page := range append(pages, projectRoot+"/README.md", projectRoot+"/CHANGELOG.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := text
			if match[1] != "" {
				target, err = os.ReadFile(filepath.Join(filepath.Dir(page), match[1]))
			}
			isAnchor := func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			}
			if err != nil || match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(target), -1), isAnchor) {
				t.Errorf("%s: %s leads nowhere", page, match[0][1:])
			}
			err = nil
		}
	}
}
