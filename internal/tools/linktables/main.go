// Command linktables prints the tables behind docs/accuracy.md, in Markdown. All but its times
// come from seeded signals, so every run gives the same ones.
//
//	go run ./internal/tools/linktables [-seeds N] [part of a row's name]
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/synth"
)

func main() {
	seeds := flag.Int("seeds", 3, "networks of each size in a row")
	flag.Parse()
	if *seeds < 1 {
		fmt.Fprintln(os.Stderr, "linktables: want 1 seed or more")
		os.Exit(2)
	}
	runtime.GOMAXPROCS(1)
	fmt.Println("| Networks | Pairs | Called direct, and so | Direct, and called so | Others explained | Unknown | Time | Plain: called direct, and so | Plain: direct, and called so | Plain: time |")
	fmt.Println(strings.Repeat("|---", 10) + "|")
	for _, t := range trials() {
		if !strings.Contains(t.name, flag.Arg(0)) {
			continue
		}
		var ours, plain score
		for seed := range *seeds {
			for _, size := range t.sizes {
				wiring, columns := t.run(synth.NewRand(uint64(1000*seed+size)), size)
				start := processorTime()
				pairs := confirmed(columns)
				ours.add(wiring, pairs, processorTime()-start)
				start = processorTime()
				pairs = byPlainRegression(columns, pairs)
				plain.add(wiring, pairs, processorTime()-start)
			}
		}
		fmt.Printf("| %s | %d | %s | %s | %s | %s | %s | %s | %s | %s |\n", t.name, ours.pairs,
			share(ours.right, ours.called), share(ours.right, ours.direct), share(ours.explained, ours.pairs-ours.direct), share(ours.unknown, ours.pairs), ours.time(),
			share(plain.right, plain.called), share(plain.right, plain.direct), plain.time())
	}
}

func confirmed(columns [][]float64) []finding.Finding {
	engine, err := finding.NewEngine(finding.Config{})
	if err != nil {
		panic(err)
	}
	engine.Append(columns)
	return slices.DeleteFunc(engine.Findings(finding.Query{}), func(f finding.Finding) bool { return f.Verdict != finding.Confirmed })
}

// score counts confirmed pairs: those that are direct, those called so, and those that are both.
type score struct {
	pairs, direct, called, right, explained, unknown int
	networks                                         int
	spent                                            time.Duration
}

func (s *score) add(w synth.Wiring, pairs []finding.Finding, spent time.Duration) {
	s.networks, s.spent, s.pairs = s.networks+1, s.spent+spent, s.pairs+len(pairs)
	for _, f := range pairs {
		direct := w.Feeds(f.Leader, f.Follower)
		explains := func(via int) bool {
			if f.Link == finding.Indirect {
				return w.Reaches(f.Leader, via) && w.Reaches(via, f.Follower)
			}
			return w.Reaches(via, f.Leader) && w.Reaches(via, f.Follower)
		}
		for counter, holds := range map[*int]bool{
			&s.direct: direct, &s.called: f.Link == finding.Direct, &s.right: direct && f.Link == finding.Direct,
			&s.explained: !direct && slices.ContainsFunc(f.Via, explains), &s.unknown: f.Link == "",
		} {
			if holds {
				*counter++
			}
		}
	}
}

func (s *score) time() string { return fmt.Sprintf("%.2f s", s.spent.Seconds()/float64(s.networks)) }

func share(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(1, whole)))
}
