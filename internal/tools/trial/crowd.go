//go:build linux

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/lagtop/lagtop/internal/synth"
)

// wander is a signal: an autoregression of order 1, or with jumps a switch.
type wander struct {
	kind                 string
	memory, jumps, value float64
}

func (w *wander) next(rng *rand.Rand) float64 {
	if w.jumps == 0 {
		w.value = w.memory*w.value + math.Sqrt(1-w.memory*w.memory)*rng.NormFloat64()
	} else if rng.Float64() < w.jumps || w.value == 0 {
		w.value = math.Copysign(1, -w.value)
	}
	return w.value
}

func wanders() []wander {
	return []wander{{kind: "white noise"}, {kind: "coloured noise", memory: 0.9}, {kind: "switch", jumps: 1.0 / 200}, {kind: "drift", memory: 0.9999}}
}

// plant is a follower of the channel before it.
type plant struct {
	past  []float64 // as long as the lag
	noise float64
}

// crowd makes rows of thousands of channels, none of them flat. In each eight, the second
// follows the first with an r of 0.5 to 1, by 1 to 500 ticks spread evenly in logarithm.
// The rest are unrelated.
type crowd struct {
	rng     *rand.Rand
	signals []wander
	plants  map[int]plant
	row     int
}

func newCrowd(channels int) *crowd {
	c, kinds := &crowd{rng: synth.NewRand(1), plants: map[int]plant{}}, wanders()
	for i := range channels {
		if i%8 > 1 {
			c.signals = append(c.signals, kinds[i%len(kinds)])
			continue
		}
		c.signals = append(c.signals, kinds[i/8%3]) // a drift under so much noise has no exact lag
		if r := 0.5 + c.rng.Float64()/2; i%8 == 1 {
			c.plants[i] = plant{make([]float64, int(math.Pow(501, c.rng.Float64()))), math.Sqrt(1/(r*r) - 1)}
		}
	}
	return c
}

func (c *crowd) header() []byte { return newRig(len(c.signals)).header() }

func (c *crowd) appendRow(line []byte) []byte {
	var v float64
	for i := range c.signals {
		if p, planted := c.plants[i]; planted {
			slot := &p.past[c.row%len(p.past)]
			v, *slot = *slot+p.noise*c.rng.NormFloat64(), v
		} else {
			v = c.signals[i].next(c.rng)
		}
		line = append(strconv.AppendFloat(line, math.Round(v*1e4)/1e4, 'f', -1, 64), ',')
	}
	c.row++
	line[len(line)-1] = '\n'
	return line
}

// score prints how many of the planted pairs were confirmed, and how many others.
func (c *crowd) score(result outcome) {
	planted, confirmed, exact, wrong := map[string]int{}, map[string]int{}, map[string]int{}, 0
	for i := range c.plants {
		planted[c.signals[i].kind]++
	}
	for _, f := range result.Pairs {
		if f.Verdict != "confirmed" || f.Leader == "early" && f.Follower == "late" {
			continue
		}
		leader, _ := strconv.Atoi(strings.TrimPrefix(f.Leader, "c"))
		follower, _ := strconv.Atoi(strings.TrimPrefix(f.Follower, "c"))
		second := max(leader, follower)
		if p, ok := c.plants[second]; !ok || min(leader, follower) != second-1 {
			wrong++
		} else if confirmed[c.signals[second].kind]++; follower == second && f.LagTicks == len(p.past) {
			exact[c.signals[second].kind]++
		}
	}
	for _, w := range wanders() {
		if planted[w.kind] > 0 {
			fmt.Printf("%s: %d pairs planted, %d confirmed, %d at the exact lag\n", w.kind, planted[w.kind], confirmed[w.kind], exact[w.kind])
		}
	}
	fmt.Printf("%d false confirmations among %d pairs; %d candidates\n", wrong, result.Screening.Pairs, result.Screening.Candidates)
}
