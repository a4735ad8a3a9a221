// Oscillationtables prints the tables behind docs/accuracy.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/lags/oscillation"
	"github.com/lagtop/lagtop/internal/synth"
)

const ticks = 12000

func main() {
	trials := flag.Int("trials", 100, "runs for each row")
	flag.Parse()
	planted(*trials)
	unrelated(*trials)
}

func find(columns [][]float64) []oscillation.Oscillation {
	set, err := braid.New(braid.Config{Probes: 1, History: 1 << 16})
	if err != nil {
		log.Fatal(err)
	}
	for range columns {
		set.AddChannel()
	}
	set.Append(columns)
	return oscillation.Find(set, 0)
}

func count(n *int, holds bool) {
	if holds {
		*n++
	}
}

func planted(trials int) {
	const channels = 6
	fmt.Println("| Oscillation | Found, whole | Start told | Start's error, periods | First right | First wrong | If always there: found | given a start |\n|---|---|---|---|---|---|---|---|")
	for row, hunt := range synth.Hunts() {
		var whole, started, right, wrong, seen, invented int
		errors := []float64{}
		for trial := range trials {
			rng := rand.New(rand.NewPCG(uint64(row), uint64(trial)))
			period, began := 20*math.Pow(10, rng.Float64()), ticks*(0.3+0.3*rng.Float64())
			found := find(append(hunt.Plant(rng, channels, ticks, period, began), synth.Coloured(rng, ticks), synth.Walk(rng, ticks)))
			count(&whole, len(found) == 1 && len(found[0].Channels) == channels && slices.Max(found[0].Channels) < channels && math.Abs(found[0].Period/period-1) < 0.03)
			if len(found) > 0 && found[0].HasStart {
				o := found[0]
				started, errors = started+1, append(errors, math.Abs(float64(o.From)-began)/period)
				count(&right, o.HasFirst && o.Channels[0] == 0)
				count(&wrong, o.HasFirst && o.Channels[0] != 0)
			}
			found = find(hunt.Plant(rng, channels, ticks, period, -ticks))
			count(&seen, len(found) > 0)
			count(&invented, slices.ContainsFunc(found, func(o oscillation.Oscillation) bool { return o.HasStart }))
		}
		median := math.NaN()
		if slices.Sort(errors); started > 0 {
			median = errors[started/2]
		}
		fmt.Printf("| %s | %d | %d | %.2f | %d | %d | %d | %d |\n", hunt.Name, whole, started, median, right, wrong, seen, invented)
	}
}

// unrelated gives each signal a copy, so that one false cycle is enough for a finding.
func unrelated(trials int) {
	lengths := []int{300, 2000, ticks}
	fmt.Printf("\n| Signal | %d ticks | %d | %d | More than one period | Given a start |\n|---|---|---|---|---|---|\n", lengths[0], lengths[1], lengths[2])
	for row, signal := range synth.Signals() {
		var several, started int
		fmt.Print("| ", signal.Name)
		for _, n := range lengths {
			some := 0
			for trial := range trials {
				values := signal.Make(rand.New(rand.NewPCG(uint64(row*n), uint64(trial))), n)
				found := find([][]float64{values, values})
				count(&some, len(found) > 0)
				count(&several, len(found) > 1)
				count(&started, len(found) > 0 && found[0].HasStart)
			}
			fmt.Print(" | ", some)
		}
		fmt.Printf(" | %d | %d |\n", several, started)
	}
}
