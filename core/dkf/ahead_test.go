package dkf

import (
	"math"
	"math/rand/v2"
	"testing"
)

// awkwardReadings joins stretches of levels, ramps, waves, noise, whole numbers and extremes.
func awkwardReadings(rng *rand.Rand, n int) (readings []float64) {
	for value := 0.0; len(readings) < n; {
		kind, slope := rng.IntN(7), rng.NormFloat64()
		for i := range 1 + rng.IntN(200) {
			reading := value
			switch kind {
			case 1:
				value += slope
			case 2:
				reading += 10 * math.Sin(float64(i)/4)
			case 3:
				reading += 3 * rng.NormFloat64()
			case 4:
				reading = math.Round(value) + float64(rng.IntN(3))
			case 5:
				value += rng.NormFloat64()
			case 6:
				reading = []float64{math.MaxFloat64, -math.MaxFloat64, 5e-324, 1e17, value}[min(rng.IntN(40), 4)]
			}
			readings = append(readings, reading)
		}
	}
	return readings[:n]
}

func TestLookingAheadKeepsEveryPromise(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 1))
		c := Config{Delta: []float64{0, 1e-300, 0.01, 0.5, 1, 1, 7, 1e300}[rng.IntN(8)], Smooth: []float64{0, 0, 0.01}[rng.IntN(3)]}
		if seed%5 == 0 {
			c.Model, c.Period = Model(rng.IntN(6)), 25
		}
		source, err := NewSource(c)
		if err != nil {
			t.Fatal(err)
		}
		var server Server
		readings, delay := awkwardReadings(rng, 1500), 1+rng.IntN(64)
		for i, reading := range readings {
			if rng.IntN(500) == 0 {
				source.Restart()
				server = Server{}
			}
			foreseen := source.WouldSend(reading)
			sent := source.StepAhead(readings[i:min(len(readings), i+1+rng.IntN(delay+1))])
			var value float64
			if !sent {
				value = server.Predict()
			} else if value, _, err = server.Update(source.AppendUpdate(nil)); err != nil {
				t.Fatal(seed, i, err)
			}
			if sent != foreseen || value != source.Published() || !(math.Abs(value-source.Reading()) <= c.Delta) {
				t.Fatalf("seed %d, %+v, reading %d: sent %v, foreseen %v, published %v for %v", seed, c, i, sent, foreseen, value, source.Reading())
			}
			if n := source.Counts(); c.Model == Auto && n.Sent > n.DeadbandSent+n.DeadbandSent/100+8 {
				t.Fatalf("seed %d: %+v", seed, n)
			}
		}
	}
}

// A line holds for some points if and only if it does for every three of them (Helly's theorem).
func plainReach(y []float64) int {
	for k := 2; k < len(y); k++ {
		for i := range k {
			for j := i + 1; j < k; j++ {
				if math.Abs(y[i]+(y[k]-y[i])*float64(j-i)/float64(k-i)-y[j]) > 2 {
					return k
				}
			}
		}
	}
	return len(y)
}

func TestNoLineIsLongerThanTheOneFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		y, slope, bend, noise := make([]float64, 2+rng.IntN(50)), 5*rng.NormFloat64(), 0.02*rng.NormFloat64(), rng.Float64()
		for i := range y {
			y[i] = (slope+bend*float64(i))*float64(i) + noise*rng.NormFloat64()
		}
		found, reach := run{y, 0, 1}.longestLine()
		if reach != plainReach(y) {
			t.Fatalf("reached %d of %v, want %d", reach, y, plainReach(y))
		}
		for i := range reach {
			if math.Abs(found.level+float64(i+1)*found.slope-y[i]) > 1+1e-9 {
				t.Fatalf("%+v misses point %d of %v", found, i, y)
			}
		}
	}
}

func TestACourseRunsOnPastWhatWasSeen(t *testing.T) {
	for name, signal := range map[string]func(i int) float64{
		"jitter of nearly 2δ": func(i int) float64 { return float64(i%2) * 1.9 },
		"a jittery ramp":      func(i int) float64 { return float64(i)/4 + float64(i%2)*1.8 },
	} {
		readings := make([]float64, 3200)
		for i := range readings {
			readings[i] = signal(i)
		}
		source, _ := NewSource(Config{Delta: 1})
		for i := range readings {
			source.StepAhead(readings[i:min(len(readings), i+33)])
		}
		if n := source.Counts(); n.Sent > 10 || n.DeadbandSent < 3000 {
			t.Errorf("%s: %+v", name, n)
		}
	}
}
