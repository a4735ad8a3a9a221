// Command lagtables prints the tables behind docs/accuracy.md, in Markdown. Its figures
// come from seeded signals, so every run gives the same ones.
//
//	go run ./internal/tools/lagtables [paper|planted|unrelated|detection|onset|fine|traps|steady|precision]...
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
)

func main() {
	tables := map[string]func(){
		"paper": paper, "planted": planted, "unrelated": unrelated, "detection": detection, "onset": onset, "precision": precision,
		"fine": fine, "traps": traps, "steady": steady,
	}
	known := slices.Sorted(maps.Keys(tables))
	names := os.Args[1:]
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		table, ok := tables[name]
		if !ok {
			fmt.Fprintf(os.Stderr, "lagtables: no table is called %q: want one of %s\n", name, strings.Join(known, ", "))
			os.Exit(2)
		}
		table()
		fmt.Println()
	}
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

// judge returns the finding for every pair of some channels.
func judge(rule finding.Rule, columns ...[]float64) []finding.Finding {
	return engineOf(rule, columns...).Findings(finding.Query{All: true})
}

func engineOf(rule finding.Rule, columns ...[]float64) *finding.Engine {
	engine, err := finding.NewEngine(finding.Config{Rule: rule})
	if err != nil {
		panic(err)
	}
	engine.Append(columns)
	return engine
}

// signed is a finding's lag, negative if the later channel leads.
func signed(f finding.Finding) int {
	if f.Leader > f.Follower {
		return -int(f.Lag)
	}
	return int(f.Lag)
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
