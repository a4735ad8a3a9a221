package audit

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// doubts audits 250 rows of one channel, with or without a clock.
func doubts(timed bool, value func(i int) float64) string {
	s := Sample{Layout: &layout.Layout{Separator: ",", Header: []string{"flow"}}, Channels: []string{"flow"}}
	for i := range 250 {
		r := Record{Line: scan.Line{Text: []byte("1"), Number: int64(i + 2)}, Cells: []Cell{}, Time: math.NaN(), Channels: []int32{0}, Values: []float64{value(i)}}
		if timed {
			r.Time = float64(i)
		}
		s.Records = append(s.Records, r)
	}
	return strings.Join(s.Doubts(new(Told)), "\n")
}

func TestReadingsDrawNoDoubt(t *testing.T) {
	for seed := range uint64(40) {
		random, level := rand.New(rand.NewPCG(seed, 0)), 0.0
		noise, period := random.NormFloat64, 9+40*random.Float64()
		for name, value := range map[string]func(i int) float64{
			"noise":           func(int) float64 { return noise() },
			"a walk":          func(int) float64 { level += noise(); return level },
			"a wave":          func(i int) float64 { return math.Sin(2*math.Pi*float64(i)/period) + noise()/20 },
			"a square wave":   func(i int) float64 { return float64(i/int(period)%2) + noise()/50 },
			"a step response": func(i int) float64 { return math.Round(100*(1-math.Exp(-float64(i)/period)) + noise()/3) },
			"a switch":        func(i int) float64 { return float64(i / int(period) % 2) },
			"a set point":     func(i int) float64 { return float64(20 + i/60*5) },
		} {
			if said := doubts(seed%2 == 0, value); said != "" {
				t.Errorf("%s, seed %d: %s", name, seed, said)
			}
		}
	}
}

func TestCountersAndTurnsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for want, value := range map[string]func(i int) float64{
		"rises steadily": func(i int) float64 { return float64(i)*20 + random.Float64() },
		"falls steadily": func(i int) float64 { return float64(-i) },
		"starts again":   func(i int) float64 { return float64(i % 16) },
		"every 3 rows":   func(i int) float64 { return float64(i%3*10) + random.NormFloat64() },
		"first row":      func(i int) float64 { return float64(1000*(1-min(i, 1))) + random.NormFloat64() },
	} {
		if said := doubts(false, value); !strings.Contains(said, want) {
			t.Errorf("want %q; got %q", want, said)
		}
	}
}

func TestOnlyBlocksOfOneLengthAreTold(t *testing.T) {
	for last, told := range map[int64]bool{1001: true, 1400: false, 501: false} {
		var s Seams
		s.Add(500)
		if s.Add(501); (s.Doubt(last) != nil) != told {
			t.Errorf("%d lines: %q", last, s.Doubt(last))
		}
	}
}
