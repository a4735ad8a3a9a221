package align

import (
	"math"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

func TestOnlyNewReadingsAtTheFirstStampAreANewRun(t *testing.T) {
	wave := func(i float64) float64 { return math.Sin(i / 10) }
	for name, c := range map[string]struct {
		from  float64
		value func(float64) float64
		want  bool
	}{
		"a board starts again":       {0, func(i float64) float64 { return math.Cos(i / 7) }, true},
		"a logger is read out twice": {0, wave, false},
		"and rounded otherwise":      {0, func(i float64) float64 { return math.Round(wave(i)*10) / 10 }, false},
		"another channel is listed":  {0, func(float64) float64 { return nan }, false},
		"the odd rows follow":        {30, func(i float64) float64 { return wave(i + 50) }, false},
	} {
		var rows []input
		for i := range 200 {
			at, value := 60*float64(i), wave(float64(i))
			if i >= 100 {
				at, value = c.from+60*float64(i-100), c.value(float64(i-100))
			}
			rows = append(rows, input{Row: sample.Row{Time: epoch + at, Clock: sample.Calendar}, channels: []int32{0}, values: []float64{value}})
		}
		var q queue
		if q.push(batchOf(rows...)); q.startsAgain(sample.Calendar) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
