package braid

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/lagtop/lagtop/internal/synth"
)

// BenchmarkAppend gives the rate of the multiply-adds that BRAID calls for, with
// everything round the kernel included.
func BenchmarkAppend(b *testing.B) {
	const ticks = 1 << 16
	for _, channels := range []int{8, 64} {
		b.Run(fmt.Sprint(channels), func(b *testing.B) {
			rng, s := synth.NewRand(1), newSet(b, Config{})
			columns := make([][]float64, channels)
			for range channels {
				columns[s.AddChannel()] = synth.Walk(rng, ticks)
			}
			for b.Loop() {
				s.Append(columns)
			}
			each := float64(ticks * 6 * DefaultProbes * channels * (channels - 1) / 2)
			b.ReportMetric(each*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GMAC/s")
		})
	}
}

// naive is the paper's baseline: a sum of products for every lag up to n/2, here
// in both directions as the Set has them, and updated with vector instructions.
type naive struct {
	// past holds each channel's last n/2 ticks.
	past, products [2][]float64
}

func (n *naive) update(x, y float64) {
	floats.AddScaled(n.products[0], y, n.past[0])
	floats.AddScaled(n.products[1], x, n.past[1])
}

// detect is the least that a detection must do: read every sum.
func (n *naive) detect() int { return floats.MaxIdx(n.products[0]) + floats.MaxIdx(n.products[1]) }

// BenchmarkLagEveryTick times an update and the lag after it, at the paper's longest
// length of 1e7 ticks, and gives how many times longer the naive method takes.
func BenchmarkLagEveryTick(b *testing.B) {
	const ticks, rounds = 10_000_000, 30
	for _, c := range []struct {
		name   string
		signal func(*rand.Rand, int) []float64
		noise  float64
	}{{"related", synth.Coloured, 1}, {"unrelated", synth.Coloured, 1e6}, {"drifting", synth.Walk, 1}} {
		b.Run(c.name, func(b *testing.B) {
			rng := synth.NewRand(1)
			x, y := synth.Delayed(rng, c.signal(rng, ticks+1000), 1000, c.noise)
			baseline := naive{past: [2][]float64{x[ticks/2 : ticks], y[ticks/2 : ticks]}}
			baseline.products = [2][]float64{synth.White(rng, ticks/2), synth.White(rng, ticks/2)}
			start := time.Now()
			for t := range rounds {
				baseline.update(x[t], y[t])
				baseline.detect()
			}
			slow := float64(time.Since(start).Nanoseconds()) / rounds

			pair := newPair(b, Config{})
			for t := range ticks {
				pair.Append(x[t], y[t])
			}
			for t := ticks - 1; b.Loop(); t = (t + ticks - 1) % ticks { // backwards, so that no signal jumps
				pair.Append(x[t], y[t])
				pair.Earliest(0.4)
			}
			b.ReportMetric(slow*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "times-naive")
		})
	}
}
