package main

import (
	"log"
	"math"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
)

// deadband marks the readings that are more than δ from the last one marked.
func deadband(values []float64, delta float64) []bool {
	sent, held := make([]bool, len(values)), math.Inf(1)
	for i, v := range values {
		if math.Abs(v-held) > delta {
			sent[i], held = true, v
		}
	}
	return sent
}

// swingingDoor marks the corners of joined lines that stay within δ. Each line
// runs for as long as any from its first corner can, however long that takes. A
// corner lies on the line, not on a reading, which would let errors reach 2δ.
func swingingDoor(values []float64, delta float64) []bool {
	sent := make([]bool, len(values))
	sent[0], sent[len(sent)-1] = true, true
	corner, level, low, high := 0, values[0], math.Inf(-1), math.Inf(1)
	for i := 1; i < len(values); i++ {
		steps := float64(i - corner)
		if least, most := (values[i]-delta-level)/steps, (values[i]+delta-level)/steps; least <= high && most >= low {
			low, high = max(low, least), min(high, most)
			continue
		}
		corner, level, sent[i-1] = i-1, level+(low+high)/2*(steps-1), true
		low, high = values[i]-delta-level, values[i]+delta-level
	}
	return sent
}

// framed counts what a baseline would send in lagtop's frames, if each mark cost
// no more than its reading.
func framed(values []float64, sent []bool) link.Traffic {
	exact, err := dkf.NewSource(dkf.Config{})
	if err != nil {
		log.Fatal(err)
	}
	gauge := link.NewGauge(heartbeat, 0)
	var update []byte
	for i, v := range values {
		gauge.Pass(float64(i), nil)
		gauge.Round(math.NaN())
		gauge.BeginRow(sample.Row{Time: float64(i)}, []int32{0}, []sample.Channel{{Name: channelName}}, seconds())
		if !sent[i] {
			gauge.Sample(nil)
			continue
		} else if exact.Step(v) {
			update = exact.AppendUpdate(update[:0])
		}
		gauge.Sample(update)
	}
	gauge.End()
	return gauge.Traffic()
}
