// Command responsetables prints the tables behind docs/accuracy.md, in Markdown. Its
// figures come from seeded signals, so every run gives the same ones.
//
//	go run ./internal/tools/responsetables [-trials N] [plants|switches|delays|unrelated]...
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/parallel"
	"github.com/lagtop/lagtop/internal/synth"
)

func main() {
	trials := flag.Int("trials", 400, "plants of each kind; unrelated pairs get five times as many")
	flag.Parse()
	tables := map[string]func(trials int){"plants": plants, "switches": switches, "delays": delays, "unrelated": unrelated}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"plants", "switches", "delays", "unrelated"}
	}
	for _, name := range names {
		table, ok := tables[name]
		if !ok || *trials < 1 {
			fmt.Fprintln(os.Stderr, "responsetables: want 1 trial or more, and the tables plants, switches, delays or unrelated")
			os.Exit(2)
		}
		table(*trials)
		fmt.Println()
	}
}

// repeat runs a trial with each of so many seeds.
func repeat[T any](trials int, trial func(rng *rand.Rand) T) []T {
	outcomes := make([]T, trials)
	parallel.Do(parallel.Workers(), trials, func(_, i int) { outcomes[i] = trial(synth.NewRand(uint64(i))) })
	return outcomes
}

// judge returns the finding for two channels, as a report would give it.
func judge(first, second []float64) finding.Finding {
	engine, err := finding.NewEngine(finding.Config{})
	if err != nil {
		panic(err)
	}
	engine.Append([][]float64{first, second})
	return engine.Findings(finding.Query{All: true})[0]
}

func count[T any](outcomes []T, holds func(T) bool) (n int) {
	for _, outcome := range outcomes {
		if holds(outcome) {
			n++
		}
	}
	return n
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}
