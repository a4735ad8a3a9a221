// Command dkfexamples repeats the paper's three examples on generated signals or,
// given recordings, prints the table of docs/dkf.md. For the examples, a cell is
// the share of readings sent, with the mean error in brackets.
//
// The manual's table is from these public recordings, which are not part of the
// project: Air Quality (S. De Vito et al., ENEA; UCI); series J and M (Box and
// Jenkins); hourly load, West region (PJM Interconnection); Arduino currents
// (aruiz26/sbel-arduino); a weather station (C. Druee, R package readmet); a
// LabVIEW sample (LADISK, ladisk/lvm_read); request counts (Numenta Anomaly
// Benchmark); Occupancy Detection (L. Candanedo and V. Feldheim; UCI); recruitment
// and the Southern Oscillation Index (R. Mendelssohn, NOAA; R package astsa); an
// oscilloscope trace (S. Prahl, RigolWFM); the Aude at Carcassonne and Ventenac
// (Hub'Eau, collected by Kalisio); cruise NBP1406 (US Antarctic Program; OpenRVDAS);
// daily sunspots (WDC-SILSO, Royal Observatory of Belgium); and the Temperature
// Control Lab (J. Hedengren, APMonitor).
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/text"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 {
		if err := compareRecordings(os.Args[1:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	track, load, traffic := synth.MovingObject(1, 0).Columns, synth.Load(1, 0).Columns, synth.Traffic(1, 0).Columns
	table("Moving object", "δ", track, []dkf.Model{dkf.Constant, dkf.Linear, dkf.Quadratic, dkf.Auto}, []float64{1, 3, 10, 30, 100},
		func(delta float64) dkf.Config { return dkf.Config{Delta: delta} })
	table(fmt.Sprintf("Hourly load, standard deviation %.0f", stat.PopStdDev(load[0], nil)), "δ", load,
		[]dkf.Model{dkf.Linear, dkf.Sinusoidal, dkf.Auto}, []float64{50, 100, 175, 350},
		func(delta float64) dkf.Config { return dkf.Config{Delta: delta} })
	smoothed := []dkf.Model{dkf.Constant, dkf.Linear, dkf.Auto}
	table("Traffic, F = 1e-7", "δ", traffic, smoothed, []float64{0.5, 1, 3, 10},
		func(delta float64) dkf.Config { return dkf.Config{Delta: delta, Smooth: 1e-7} })
	table("Traffic, δ = 10", "F", traffic, smoothed, []float64{1e-9, 1e-7, 1e-5, 1e-3, 1e-1},
		func(f float64) dkf.Config { return dkf.Config{Delta: 10, Smooth: f} })
}

// outcome's error is the paper's: the mean over readings of the sum over coordinates.
type outcome struct{ sent, meanError, rawOutside float64 }

func (o outcome) String() string {
	return fmt.Sprintf("%s%% (%s)", text.Number(100*o.sent, 2), text.Number(o.meanError, 2))
}

// simulate runs a filter on a vector reading, and a deadband on the same values after any smoothing.
func simulate(c dkf.Config, columns [][]float64) (filter, deadband outcome) {
	group := make(dkf.Group, len(columns))
	for i := range group {
		var err error
		if group[i], err = dkf.NewSource(c); err != nil {
			log.Fatal(err)
		}
	}
	n := float64(len(columns[0]))
	reading, held := make([]float64, len(columns)), make([]float64, len(columns))
	for row := range columns[0] {
		for i, column := range columns {
			reading[i] = column[row]
		}
		before := group[0].Counts().DeadbandSent
		group.Step(reading)
		for i, source := range group {
			if source.Counts().DeadbandSent > before {
				held[i] = source.Reading()
			}
			deadband.meanError += math.Abs(held[i]-source.Reading()) / n
			filter.meanError += math.Abs(source.Published()-source.Reading()) / n
			if math.Abs(source.Published()-reading[i]) > c.Delta {
				filter.rawOutside += 1 / n
			}
		}
	}
	counts := group[0].Counts()
	filter.sent, deadband.sent = float64(counts.Sent)/n, float64(counts.DeadbandSent)/n
	return filter, deadband
}

func table(title, variable string, columns [][]float64, models []dkf.Model, values []float64, configure func(float64) dkf.Config) {
	header := []string{variable, "deadband"}
	for _, model := range models {
		header = append(header, model.String())
	}
	smoothed := configure(values[0]).Smooth > 0
	if smoothed {
		header = append(header, "raw samples beyond δ")
	}
	fmt.Printf("%s:\n\n", title)
	printHeader(header...)
	for _, value := range values {
		cells := []string{fmt.Sprint(value), ""}
		var filter, deadband outcome
		for _, model := range models {
			c := configure(value)
			if c.Model = model; model == dkf.Sinusoidal {
				c.Period = 24
			}
			filter, deadband = simulate(c, columns)
			cells = append(cells, filter.String())
		}
		if cells[1] = deadband.String(); smoothed {
			cells = append(cells, fmt.Sprintf("%.1f%%", 100*filter.rawOutside))
		}
		printRow(cells...)
	}
	fmt.Println()
}

func printHeader(cells ...string) {
	printRow(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
