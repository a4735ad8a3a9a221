// Boardtable measures the C sender against a deadband, on recordings as
// `lagtop export --raw` writes them. Run it from the project's root; it needs cc.
package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/internal/filter/boardtest"
)

const mostSamples = 20_000

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: boardtable RAW.csv...")
	}
	if err := printTable(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func printTable(paths []string) error {
	folder, err := os.MkdirTemp("", "boardtable")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	workshop, err := boardtest.NewWorkshop(".", folder)
	if err != nil {
		return err
	}
	lines, err := workshop.BuildPipe("lines", "-O1")
	if err != nil {
		return err
	}
	levels, err := workshop.BuildPipe("levels", "-O1 -DLAGTOP_LINES=0")
	if err != nil {
		return err
	}
	scripts, err := readScripts(paths)
	if err != nil {
		return err
	}
	fmt.Printf("%d channels, read once a second, with δ at 5%% and 25%% of the standard deviation, and heartbeat_s = 255.\n", len(scripts)/2)
	fmt.Print("Geometric mean (median) as a share of a deadband that sends each update at once, in the same frames, with the fewest key frames.\n\n")
	fmt.Print("| wait_ms | key_every | Updates | Packets | Bytes |\n|---|---|---|---|---|\n")
	deadband, err := measure(levels, scripts, 0, math.MaxUint8)
	if err != nil {
		return err
	}
	for _, row := range []struct {
		waitMs   uint16
		keyEvery uint8
	}{{0, 255}, {0, 16}, {0, 1}, {32_000, 16}} {
		costs, err := measure(lines, scripts, row.waitMs, row.keyEvery)
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %d |", row.waitMs, row.keyEvery)
		for column := range len(cost{}) {
			shares := make([]float64, len(costs))
			for i := range costs {
				shares[i] = float64(costs[i][column]) / float64(deadband[i][column])
			}
			slices.Sort(shares)
			fmt.Printf(" %.2f (%.2f) |", stat.GeometricMean(shares, nil), stat.Quantile(0.5, stat.Empirical, shares, nil))
		}
		fmt.Println()
	}
	return nil
}

// cost is updates, packets and bytes.
type cost [3]int

// measure fails if any sample is missing or beyond its bound.
func measure(pipe boardtest.Pipe, scripts []boardtest.Script, waitMs uint16, keyEvery uint8) (costs []cost, err error) {
	for _, s := range scripts {
		s.HeartbeatS, s.WaitMs, s.KeyEvery = math.MaxUint8, waitMs, keyEvery
		frames, err := pipe.Run(s)
		if err != nil {
			return nil, err
		}
		got := boardtest.Receive(frames)
		if err := s.Check(got.Samples); err != nil {
			return nil, err
		}
		costs = append(costs, cost{got.Updates, len(frames), len(bytes.Join(frames, nil))})
	}
	return costs, nil
}

// readScripts gives two for each channel that varies.
func readScripts(paths []string) (scripts []boardtest.Script, err error) {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		reader := csv.NewReader(bytes.NewReader(text))
		reader.FieldsPerRecord = 3
		rows, err := reader.ReadAll()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		channels := map[string][]float64{}
		for _, row := range rows {
			if v, err := strconv.ParseFloat(row[2], 32); err == nil && len(channels[row[1]]) < mostSamples {
				channels[row[1]] = append(channels[row[1]], v)
			}
		}
		for _, values := range channels {
			if slices.Min(values) < slices.Max(values) {
				spread := float32(stat.StdDev(values, nil))
				scripts = append(scripts, boardtest.Steady(0.05*spread, 1000, values), boardtest.Steady(0.25*spread, 1000, values))
			}
		}
	}
	return scripts, nil
}
