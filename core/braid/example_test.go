package braid_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/lagtop/lagtop/core/braid"
)

// recording returns a signal that wanders about 0, and the same some ticks later.
func recording(ticks, lag int) (inlet, outlet []float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	signal := make([]float64, ticks+lag)
	for t := 1; t < len(signal); t++ {
		signal[t] = 0.9*signal[t-1] + rng.NormFloat64()
	}
	return signal[lag:], signal[:ticks]
}

func Example() {
	set, err := braid.New(braid.Config{})
	if err != nil {
		log.Fatal(err)
	}
	inlet, outlet := set.AddChannel(), set.AddChannel()

	x, y := recording(10000, 42)
	for t := 0; t < len(x); t += 100 { // any number of ticks at a time
		set.Append([][]float64{x[t : t+100], y[t : t+100]})
	}

	if peak, ok := braid.Earliest(set.Curve(nil, inlet, outlet), 0.4); ok {
		fmt.Printf("inlet leads outlet by %d ticks, r = %.2f\n", peak.Lag, peak.R)
	}
	// Output: inlet leads outlet by 42 ticks, r = 1.00
}

// Missing ticks keep their place in time, so the lag is the same with them.
func ExampleSet_Skip() {
	set, err := braid.New(braid.Config{MaxLag: 100})
	if err != nil {
		log.Fatal(err)
	}
	inlet, outlet := set.AddChannel(), set.AddChannel()

	x, y := recording(3000, 7)
	x[10] = math.NaN() // one reading is lost
	set.Append([][]float64{x[:1000], y[:1000]})
	set.Skip(500) // the cable is unplugged
	set.Append([][]float64{x[1500:], y[1500:]})

	peak, _ := braid.Earliest(set.Curve(nil, outlet, inlet), 0.4)
	fmt.Println(set.Ticks(), peak.Lag)
	// Output: 3000 -7
}

// A View shares each channel's work among its pairs.
func ExampleSet_View() {
	set, err := braid.New(braid.Config{})
	if err != nil {
		log.Fatal(err)
	}
	names := []string{"pump", "flow", "level"}
	for range names {
		set.AddChannel()
	}
	x, _ := recording(5030, 0)
	set.Append([][]float64{x[30:], x[20:5020], x[:5000]})

	view := set.View()
	var curve []braid.Point
	for a := range names {
		for b := a + 1; b < len(names); b++ {
			curve = view.Curve(curve[:0], a, b)
			if peak, ok := braid.Earliest(curve, 0.4); ok {
				fmt.Println(names[a], "leads", names[b], "by", peak.Lag)
			}
		}
	}
	// Output:
	// pump leads flow by 10
	// pump leads level by 30
	// flow leads level by 20
}

// A Pair gives the lag after every tick.
func ExamplePair() {
	pair, err := braid.NewPair(braid.Config{})
	if err != nil {
		log.Fatal(err)
	}
	x, y := recording(2000, 42)
	var peak braid.Peak
	for t := range x {
		pair.Append(x[t], y[t])
		peak, _ = pair.Earliest(0.8)
	}
	fmt.Println(peak.Lag)
	// Output: 42
}
