package align

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
)

const midnight = epoch - 36930

// stamped is one file of 2000 rows and two channels, changed by edit if given.
func stamped(clock sample.Clock, stamp func(i float64) float64, edit func(w *world, rows []input) []input) func(*world) []feed {
	return func(w *world) []feed {
		rows := w.table(2000, clock, stamp, 0, 1)
		if edit != nil {
			rows = edit(w, rows)
		}
		return []feed{file(rows)}
	}
}

func restamp(stamps map[int]float64) func(*world, []input) []input {
	return func(_ *world, rows []input) []input {
		for i, stamp := range stamps {
			rows[i].Time = stamp
		}
		return rows
	}
}

func jitter(size float64) func(*world, []input) []input {
	return func(w *world, rows []input) []input {
		for i := range rows {
			rows[i].Time += w.between(-size, size)
		}
		return rows
	}
}

func lines(_ *world, rows []input) []input { return split(rows) }

// batches has each channel in turn write its lines for so many rows.
func batches(size int) func(*world, []input) []input {
	return func(_ *world, rows []input) []input {
		all := split(rows)
		for batch := range slices.Chunk(all, 2*size) {
			slices.SortStableFunc(batch, func(a, b input) int { return int(a.channels[0] - b.channels[0]) })
		}
		return all
	}
}

func TestStampsInBurstsAreTold(t *testing.T) {
	for gap, want := range map[float64]string{0.0002: "--rate 10", 0.1: "", 0.03: ""} {
		var o opening
		for i := range 400 {
			if o.steps = append(o.steps, gap); i%10 == 9 {
				o.steps[i] = 1 - 9*gap
			}
		}
		slices.Sort(o.steps)
		if got := o.burstDoubt(); !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("rows %v s apart: got %q, want %q", gap, got, want)
		}
	}
}

func reversed(_ *world, rows []input) []input {
	slices.Reverse(rows)
	return rows
}

// jumps is a clock that is set by the given amount at a row.
func jumps(clock func(float64) float64, row, by float64) func(float64) float64 {
	return func(i float64) float64 {
		if i >= row {
			return clock(i) + by
		}
		return clock(i)
	}
}

func wraps(clock func(float64) float64, modulus float64) func(float64) float64 {
	return func(i float64) float64 { return math.Mod(clock(i), modulus) }
}

func floors(clock func(float64) float64) func(float64) float64 {
	return func(i float64) float64 { return math.Floor(clock(i)) }
}

func TestRecordingsWithoutStamps(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "table", feeds: stamped(sample.NoClock, nil, nil), step: 1, ticks: 2000, clock: "row"},
		{name: "a line a channel", feeds: stamped(sample.NoClock, nil, lines), ticks: 2000, clock: "row"},
		{name: "a lost line", clock: "row", ticks: 2000, holes: 0.001,
			feeds: stamped(sample.NoClock, nil, func(_ *world, rows []input) []input {
				return keep(split(rows), func(i int) bool { return i != 100 && i != 901 })
			})},
		{name: "lines in any order", clock: "row", ticks: 2000, r: 0.97, holes: 0.01,
			feeds: stamped(sample.NoClock, nil, func(w *world, rows []input) []input {
				rows = split(rows)
				for i := 0; i < len(rows); i += 2 {
					j := i + w.rng.IntN(2)
					rows[i], rows[j] = rows[j], rows[i]
				}
				return rows
			})},
		{name: "two files", clock: "row", ticks: 2000, feeds: func(w *world) []feed {
			return []feed{file(w.table(2000, sample.NoClock, nil, 0)), file(w.table(2000, sample.NoClock, nil, 1))}
		}},
		{name: "a rate overrules stamps", clock: "row", step: 0.25, ticks: 2000, feeds: func(w *world) []feed {
			return []feed{{Stream: Stream{Backlog: true, Rate: 4}, rows: w.table(2000, sample.Calendar, every(-3, epoch), 0, 1)}}
		}},
		{name: "a tick without a rate", config: Config{Tick: 2}, feeds: stamped(sample.NoClock, nil, nil), clock: "row", warning: "--rate"},
		{name: "one stamp throughout", feeds: stamped(sample.Calendar, every(0, epoch), nil), clock: "row", ticks: 2000, warning: "--rate"},
		{name: "a long file on a pipe", clock: "row", feeds: func(w *world) []feed {
			return []feed{file(pour(w.table(60000, sample.NoClock, nil, 0, 1), 12000))}
		}},
		{name: "two slow pipes", clock: "row", feeds: func(w *world) []feed {
			return []feed{file(pour(w.table(2000, sample.NoClock, nil, 0), 600)), file(pour(w.table(2000, sample.NoClock, nil, 1), 900))}
		}},
		{name: "a burst on a pipe", clock: "row", feeds: stamped(sample.NoClock, nil, func(_ *world, rows []input) []input { return pour(rows, 1e6) })},
	})
}

func TestRecordingsWithStamps(t *testing.T) {
	seconds := every(1, epoch)
	runScenarios(t, []scenario{
		{name: "tenths", feeds: stamped(sample.Calendar, every(0.1, epoch), nil), step: 0.1, ticks: 2000, verbatim: true},
		{name: "milliseconds", feeds: stamped(sample.Calendar, every(0.001, epoch), lines), step: 0.001, ticks: 2000, verbatim: true},
		{name: "negative picoseconds", feeds: stamped(sample.Elapsed, every(2e-11, -1e-8), nil), step: 2e-11, ticks: 2000, verbatim: true},
		{name: "an odd step", feeds: stamped(sample.Elapsed, every(0.000977, 0), nil), step: 0.000977, verbatim: true},
		{name: "60 Hz in milliseconds", step: 1.0 / 60, ticks: 2000, verbatim: true,
			feeds: stamped(sample.Elapsed, func(i float64) float64 { return math.Round(i/60*1e3) / 1e3 }, nil)},
		{name: "months", step: sample.Month, ticks: 2000, verbatim: true, feeds: stamped(sample.Calendar, func(i float64) float64 {
			return float64(time.Date(1900, time.Month(1+i), 1, 0, 0, 0, 0, time.UTC).Unix())
		}, nil)},
		{name: "slight jitter", feeds: stamped(sample.Calendar, seconds, jitter(0.1)), step: 1, ticks: 2000, verbatim: true},
		{name: "heavy jitter", feeds: stamped(sample.Calendar, seconds, jitter(0.35)), step: 1, ticks: 2000, r: 0.98, holes: 0.002, verbatim: true},
		{name: "drift", feeds: stamped(sample.Elapsed, every(1.0015, 0), jitter(0.02)), step: 1, ticks: 2003, r: 0.97, verbatim: true},
		{name: "dropped rows", step: 1, ticks: 2000, r: 0.995, holes: 0.25, verbatim: true,
			feeds: stamped(sample.Calendar, seconds, func(w *world, rows []input) []input {
				return keep(jitter(0.02)(w, rows), func(int) bool { return w.rng.Float64() > 0.2 })
			})},
		{name: "some half steps", step: 600, r: 0.9, holes: 0.03, verbatim: true, feeds: stamped(sample.Calendar, func(i float64) float64 {
			if int(i)%40 == 20 {
				return epoch + 600*i + 300
			}
			return epoch + 600*i
		}, nil)},
		{name: "five minutes, then ten", step: 300, ticks: 2000, r: 0.99, holes: 0.02, verbatim: true, feeds: func(w *world) []feed {
			w.blur(5)
			return []feed{file(keep(w.table(2000, sample.Calendar, every(300, epoch), 0, 1), func(i int) bool { return i < 600 || i%2 == 0 }))}
		}},
		{name: "a long gap", feeds: stamped(sample.Calendar, jumps(seconds, 900, 3e8), nil), ticks: 3e8, holes: 0.05, verbatim: true},

		{name: "coarse", feeds: stamped(sample.Calendar, floors(every(0.25, epoch+0.5)), nil), step: 0.25, ticks: 2000},
		{name: "coarse lines", feeds: stamped(sample.Calendar, floors(every(0.1, epoch+0.75)), lines), step: 0.1, ticks: 2000},
		{name: "coarse batches", feeds: stamped(sample.Calendar, floors(every(0.1, epoch)), batches(10)), step: 0.1, ticks: 2000},
		{name: "coarse batches across stamps", feeds: stamped(sample.Calendar, floors(every(0.1, epoch+0.35)), batches(4)), step: 0.1, ticks: 2000, r: 0.995},
		{name: "coarse and uneven", feeds: stamped(sample.Calendar, floors(every(0.0713, epoch+0.4)), nil), step: 0.0713, loose: true, r: 0.97},
		{name: "barely coarse", feeds: stamped(sample.Calendar, floors(every(0.7, epoch)), nil), step: 0.7, loose: true, r: 0.95, holes: 0.002},
		{name: "coarse turns fine", step: 0.125, ticks: 2000, feeds: stamped(sample.Calendar, func(i float64) float64 {
			if i < 1000 {
				return epoch + math.Floor(i/8)
			}
			return epoch + i/8
		}, nil)},
		{name: "fine turns coarse", step: 0.125, ticks: 2000, feeds: stamped(sample.Calendar, func(i float64) float64 {
			if i >= 1000 {
				return epoch + math.Floor(i/8)
			}
			return epoch + i/8
		}, nil)},
		{name: "stamped in bursts", step: 0.01, loose: true, r: 0.9, holes: 0.005,
			feeds: stamped(sample.Calendar, seconds, func(w *world, rows []input) []input {
				for i, r := range w.arrive(rows, 0.01) {
					rows[i].Time, rows[i].Arrival = r.Arrival, nan
				}
				return rows
			})},
		{name: "a garbled stamp", feeds: stamped(sample.Calendar, seconds, restamp(map[int]float64{500: nan})), ticks: 2000, r: 0.998, holes: 0.001},

		{name: "no stamp on the first line", ticks: 2000, feeds: stamped(sample.Calendar, seconds, func(w *world, rows []input) []input {
			return restamp(map[int]float64{0: nan})(w, split(rows))
		})},
		{name: "wild stamps", step: 1, ticks: 2000, late: 4, holes: 0.002, warning: "4 rows",
			feeds: stamped(sample.Calendar, seconds, restamp(map[int]float64{300: 4e9, 900: 0, 1200: 4e9, 1201: 4e9 + 1}))},
		{name: "wild early first", feeds: stamped(sample.Calendar, seconds, restamp(map[int]float64{0: 0})), ticks: 2000, late: 1},
		{name: "wild late first", feeds: stamped(sample.Calendar, seconds, restamp(map[int]float64{0: epoch + 500})), ticks: 2000, late: 1},
		{name: "wild second", feeds: stamped(sample.Calendar, seconds, restamp(map[int]float64{1: 4e9})), ticks: 2000, late: 1, holes: 0.001},
		{name: "wild last", feeds: stamped(sample.Calendar, seconds, restamp(map[int]float64{1999: 4e9})), ticks: 2000, late: 1},
		{name: "wild for a while", ticks: 2000, warning: "set back", feeds: stamped(sample.Calendar, jumps(jumps(seconds, 500, -1e9), 600, 1e9), nil), r: 0.999},

		{name: "midnight", feeds: stamped(sample.TimeOfDay, wraps(every(0.5, day-90), day), nil), step: 0.5, ticks: 2000},
		{name: "one o'clock with no PM", feeds: stamped(sample.TimeOfDay, jumps(every(1, 13*hour-900), 900, -day/2), nil), step: 1, ticks: 2000},
		{name: "a leap of years", feeds: stamped(sample.Calendar, jumps(seconds, 1000, 4e8), nil), warning: "by years", holes: 0.05},
		{name: "the stamps stop", warning: "stamps stopped", r: 0.85, feeds: stamped(sample.Calendar, seconds, func(_ *world, rows []input) []input {
			for i := 1800; i < len(rows); i++ {
				rows[i].Time = nan
			}
			return rows
		})},
		{name: "many midnights", feeds: stamped(sample.TimeOfDay, wraps(every(hour, 0), day), nil), step: hour, ticks: 2000},
		{name: "millis wraps", feeds: stamped(sample.Elapsed, wraps(every(0.1, 0x1p32/1e3-50), 0x1p32/1e3), nil), step: 0.1, ticks: 2000},
		{name: "16 bits wrap", feeds: stamped(sample.Elapsed, wraps(every(0.1, 3), 65.536), lines), step: 0.1, ticks: 2000},
		{name: "reboots", feeds: stamped(sample.Elapsed, jumps(jumps(every(0.1, 2), 1000, -100), 1030, -3), nil), step: 0.1, ticks: 2000, warning: "restarted"},
		{name: "the repeated hour", feeds: stamped(sample.Calendar, jumps(every(60, midnight-day), 1560, -hour), nil), ticks: 2000, warning: "--zone"},
		{name: "the repeated hour in ten minutes", feeds: stamped(sample.Calendar, jumps(every(600, midnight-day), 162, -hour), nil), ticks: 2000, warning: "--zone"},
		{name: "the skipped hour", feeds: stamped(sample.Calendar, jumps(every(60, midnight-day), 1560, hour), nil), ticks: 2060, holes: 0.03, verbatim: true},
		{name: "autumn and spring", feeds: stamped(sample.Calendar, jumps(jumps(every(600, midnight-day), 156, -hour), 1000, hour), nil), ticks: 2000, warning: "--zone"},

		{name: "slightly shuffled", warning: "go back", step: 1, ticks: 2000, verbatim: true, feeds: stamped(sample.Calendar, seconds, func(w *world, rows []input) []input {
			for part := range slices.Chunk(rows, 6) {
				w.rng.Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
			}
			return rows
		})},
		{name: "late rows", warning: "go back 2 times", ticks: 2000, verbatim: true, feeds: stamped(sample.Calendar, seconds, func(_ *world, rows []input) []input {
			return slices.Concat(rows[:300], rows[301:700], rows[300:301], rows[700:900], rows[920:950], rows[900:920], rows[950:])
		})},
		{name: "newest first", feeds: stamped(sample.Calendar, seconds, reversed), ticks: 2000, verbatim: true},
		{name: "newest first and coarse", feeds: stamped(sample.Calendar, floors(every(0.25, epoch)), reversed), step: 0.25, ticks: 2000},
		{name: "newest first over midnight", feeds: stamped(sample.TimeOfDay, wraps(every(1, day-500), day), reversed), ticks: 2000},
		{name: "newest first on a pipe", ticks: 2000, verbatim: true, feeds: stamped(sample.Calendar, seconds, func(w *world, rows []input) []input {
			return pour(reversed(w, rows), 300)
		})},
		{name: "shuffled", warning: "go back", ticks: 2000, verbatim: true, feeds: stamped(sample.Calendar, seconds, func(w *world, rows []input) []input {
			w.rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			return rows
		})},
		{name: "set anew at each start", step: 60, ticks: 2000, warning: "restarted", feeds: func(w *world) []feed {
			f := file(w.table(2000, sample.Calendar, jumps(jumps(every(60, epoch), 700, -700*60), 1500, -800*60+1), 0, 1))
			f.Unordered = true
			return []feed{f}
		}},
		{name: "set anew after a short run", step: 60, ticks: 2000, warning: "restarted", feeds: stamped(sample.Calendar, jumps(every(60, epoch), 20, -20*60), nil)},
		{name: "grouped by channel", ticks: 2000, verbatim: true, feeds: func(w *world) []feed {
			return []feed{file(append(w.table(2000, sample.Calendar, seconds, 0), w.table(2000, sample.Calendar, seconds, 1)...))}
		}},
	})
}

func TestSeveralRecordings(t *testing.T) {
	pair := func(a, b sample.Clock, first, second func(float64) float64) func(*world) []feed {
		return func(w *world) []feed {
			return []feed{file(w.table(2000, a, first, 0)), file(w.table(2000, b, second, 1))}
		}
	}
	autumn := jumps(every(60, midnight-day), 1560, -hour)
	runScenarios(t, []scenario{
		{name: "one starts later", lag: lag + 5, holes: 0.003, verbatim: true, feeds: pair(sample.Calendar, sample.Calendar, every(1, epoch), every(1, epoch+5))},
		{name: "both repeat an hour", r: 0.99, late: 120, warning: "--zone", feeds: pair(sample.Calendar, sample.Calendar, autumn, autumn)},
		{name: "times of day beside dates", warning: "no dates", feeds: pair(sample.TimeOfDay, sample.Calendar, every(1, epoch-midnight), every(1, epoch))},
		{name: "either side of midnight", lag: lag + 5, holes: 0.003,
			feeds: pair(sample.TimeOfDay, sample.TimeOfDay, wraps(every(1, day-2), day), every(1, 3))},
		{name: "a slow one is interpolated", step: 0.1, r: 0.99, holes: 0.01, verbatim: true, feeds: func(w *world) []feed {
			w.blur(15)
			slow := keep(w.table(6000, sample.Elapsed, every(0.1, 0), 1), func(i int) bool { return i%20 == 3 })
			return []feed{file(w.table(6000, sample.Elapsed, every(0.1, 0), 0)), file(slow)}
		}},
		{name: "a fast one is averaged", config: Config{Tick: 0.7}, lag: 1, r: 0.99, holes: 0.01, feeds: func(w *world) []feed {
			return []feed{file(w.table(6000, sample.Elapsed, every(0.1, 0), 0)), file(w.table(6000, sample.Elapsed, every(0.1, 0), 1))}
		}},
		{name: "many files", config: Config{Tick: 1}, ticks: 600, verbatim: true, feeds: func(w *world) (feeds []feed) {
			for i := range 20 {
				rows := w.table(600, sample.Calendar, every(1, epoch), int32(i%2))
				feeds = append(feeds, file(keep(rows, func(row int) bool { return row%10 == i/2 })))
			}
			return feeds
		}},
		{name: "longer than the windows", ticks: 40000, verbatim: true, feeds: func(w *world) []feed {
			return []feed{file(w.table(40000, sample.Calendar, every(1, epoch), 0, 2, 3)), file(w.table(40000, sample.Calendar, every(1, epoch), 1))}
		}},
	})
}

func thrice(_ *world, rows []input) (copies []input) {
	for _, r := range rows {
		copies = append(copies, r, r, r)
	}
	return copies
}

func TestCopiesOfAReadingShareItsTick(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "rows", feeds: stamped(sample.Calendar, every(16, epoch), thrice), step: 16, ticks: 2000, verbatim: true},
		{name: "lines", step: 60, ticks: 2000, feeds: stamped(sample.Calendar, every(60, epoch), func(w *world, rows []input) []input {
			return thrice(w, split(rows))
		})},
	})
}

func TestEdgesGetATickFinerThanTheirLags(t *testing.T) {
	w := newWorld(1)
	var rows []input
	for i, at := 0, 0.0; i < 400; i++ {
		at += []float64{w.between(1e-3, 5e-3), 2e-4}[i%2]
		rows = append(rows, input{sample.Row{Time: at, Clock: sample.Elapsed, Arrival: math.NaN()}, []int32{0, 1}, []float64{float64((i/2 + 1) % 2), float64((i + 1) / 2 % 2)}})
	}
	if step := (&rig{tb: t, batch: 1 << 30}).run([]feed{file(rows)}).timeline.Timebase().Step; step != 1e-4 {
		t.Errorf("tick = %v", step)
	}
}
