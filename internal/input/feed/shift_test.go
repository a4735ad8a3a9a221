package feed

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/input/derive"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

// resampled is a sink that puts the rows on ticks.
type resampled struct {
	grid    *align.Grid
	columns [3][]float64
}

func (r *resampled) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	if r.grid == nil {
		r.grid = align.NewGrid(base, r)
	}
	r.grid.Add(b, channels)
	return nil
}

func (r *resampled) Append(columns [][]float64) {
	for i, column := range columns {
		r.columns[i] = append(r.columns[i], column...)
	}
}

func (r *resampled) Skip(int64) {}

func TestALagBetweenUptimesDoesNotDependOnWhereTheTicksFall(t *testing.T) {
	const lag, tick, frame, rows, epoch = 7, 0.02, 10, 1000, 1.7e9
	signal := synth.White(synth.NewRand(1), rows+lag)
	twin, _ := derive.Parse("twin=b")
	for late := 0.0; late < tick; late += tick / 20 {
		for _, slower := range []float64{-tick / 5, tick / 5} {
			f, ticks := New(Config{MaxChannels: 3, Formulas: []*derive.Formula{twin}}), new(resampled)
			for stream, name := range []string{"a", "b"} {
				f.Open(Stream{})
				f.Declare(stream, "", []sample.Channel{{Name: name}})
			}
			for first := 0; first < rows; first += frame {
				sent := epoch + tick*float64(first+frame)
				if first == 0 {
					sent += late // The first frame's arrival sets tick 0.
				}
				for stream, uptime := range []float64{3, 9000} {
					var b sample.Batch
					for row := first; row < first+frame; row++ {
						b.Add(0, signal[row+lag-stream*lag])
						b.EndRow(sample.Row{Time: uptime + tick*float64(row), Arrival: sent + slower*float64(stream), Clock: sample.Elapsed})
					}
					if err := f.Add(stream, &b); err != nil {
						t.Fatal(err)
					}
				}
				if err := errors.Join(f.Pulse(sent+tick), f.Release(ticks, false)); err != nil {
					t.Fatal(err)
				}
			}
			const from, to = rows / 4, rows * 3 / 4
			a, b := ticks.columns[0][from:to], ticks.columns[1][from+lag:to+lag]
			if r := stat.Correlation(a, b, nil); math.IsNaN(r) || r < 0.9 {
				t.Errorf("with ticks %.3f s late and a link %v s slower, r at the lag is %.2f", late, slower, r)
			} else if !slices.Equal(b, ticks.columns[2][from+lag:to+lag]) {
				t.Errorf("with ticks %.3f s late, a derived channel is not in step with its input", late)
			}
		}
	}
}
