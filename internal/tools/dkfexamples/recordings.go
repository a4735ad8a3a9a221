package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// Each channel is a sensor of its own that reads once a second, with this heartbeat.
	heartbeat, channelName = 240, "signal"
	// A trial has at most so many samples, and is left out if a deadband needs too few updates to compare with.
	mostSamples, leastUpdates = 20000, 30
)

func seconds() sample.Timebase { return sample.Timebase{Clock: sample.Elapsed, Step: 1, Seconds: 1} }

// sender is a row of the table.
type sender struct {
	name string
	send func(values []float64, delta float64) link.Traffic
	// ratios has its updates, packets and bytes over a deadband's, in each trial.
	ratios [3][]float64
}

func auto(delay int) func([]float64, float64) link.Traffic {
	return func(values []float64, delta float64) link.Traffic {
		var rows sample.Batch
		for i, v := range values {
			rows.Add(0, v)
			rows.EndRow(sample.Row{Time: float64(i)})
		}
		sent, _, _ := bank.Try(bank.Config{Delay: delay, Heartbeat: heartbeat}, delta, &rows, sample.Channel{Name: channelName}, seconds())
		return sent
	}
}

// compareRecordings prints what each sender sends over what a deadband does, for files
// written by "lagtop export --raw", at δ = 5% and 25% of each channel's standard deviation.
func compareRecordings(paths []string) error {
	senders := []sender{
		{name: "Swinging door, with any delay", send: func(v []float64, delta float64) link.Traffic { return framed(v, swingingDoor(v, delta)) }},
		{name: "`auto`", send: auto(0)}, {name: "`--delay 8`", send: auto(8)}, {name: "`--delay 32`", send: auto(32)},
	}
	for _, path := range paths {
		channels, err := readChannels(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		for _, values := range channels {
			for _, share := range []float64{0.05, 0.25} {
				compare(senders, values, share*stat.PopStdDev(values, nil))
			}
		}
	}
	if len(senders[0].ratios[0]) == 0 {
		return errors.New("no channel moves enough to compare senders on")
	}
	printHeader("Sender", "Updates", "Packets", "Bytes")
	printRow("Deadband", "1", "1", "1")
	for _, s := range senders {
		cells := []string{s.name}
		for _, ratios := range s.ratios {
			slices.Sort(ratios)
			cells = append(cells, fmt.Sprintf("%.2f (%.2f)", stat.GeometricMean(ratios, nil), stat.Quantile(0.5, stat.Empirical, ratios, nil)))
		}
		printRow(cells...)
	}
	fmt.Printf("\nGeometric mean (median) of %d trials.\n", len(senders[0].ratios[0]))
	return nil
}

func compare(senders []sender, values []float64, delta float64) {
	plain := framed(values, deadband(values, delta))
	for i := 0; i < len(senders) && plain.Updates >= leastUpdates; i++ {
		sent, ratios := senders[i].send(values, delta), &senders[i].ratios
		ratios[0] = append(ratios[0], float64(sent.Updates)/float64(plain.Updates))
		ratios[1] = append(ratios[1], float64(sent.Packets)/float64(plain.Packets))
		ratios[2] = append(ratios[2], float64(sent.Bytes)/float64(plain.Bytes))
	}
}

// readChannels returns the channels that are not constant.
func readChannels(path string) ([][]float64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 || !slices.Equal(rows[0], []string{"time", "channel", "value"}) {
		return nil, errors.New("want the output of lagtop export --raw")
	}
	var channels [][]float64
	numbers := map[string]int{}
	for _, row := range rows[1:] {
		value, err := strconv.ParseFloat(row[2], 64)
		if err != nil || math.IsNaN(value) {
			return nil, fmt.Errorf("%q is not a sample", row)
		}
		if _, known := numbers[row[1]]; !known {
			numbers[row[1]], channels = len(channels), append(channels, nil)
		}
		if values := &channels[numbers[row[1]]]; len(*values) < mostSamples {
			*values = append(*values, value)
		}
	}
	return slices.DeleteFunc(channels, func(values []float64) bool { return slices.Min(values) == slices.Max(values) }), nil
}
