package bank

import (
	"math"
	"reflect"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

// One channel is steady, one has holes and one is far slower. The source pauses now and then.
func TestADelayKeepsTheBoundAndIsNoLongerThanAsked(t *testing.T) {
	for seed := range uint64(48) {
		rng := synth.NewRand(seed)
		c := Config{Delta: 0.5, Delay: []int{1, 2, 8, 32, 100}[rng.IntN(5)], Model: []string{"auto", "auto", "auto", "linear"}[rng.IntN(4)]}
		if seed%4 == 3 {
			c.Groups = [][]string{{"steady", "holed"}}
		}
		r := newRig(t, seed, c, link.TransmitterConfig{}, "steady", "holed", "slow")
		r.loss = []float64{0, 0.1, 0.25}[seed%3]
		signals := []func() float64{wanderer(rng), wanderer(rng), wanderer(rng)}
		for row := range 800 + rng.IntN(100) {
			values := []float64{signals[0](), math.NaN(), math.NaN()}
			if row/50%3 != 0 {
				values[1] = signals[1]()
			}
			if row%70 == 9 {
				values[2] = signals[2]()
			}
			r.read(values...)
			for channel, taken := range r.taken {
				// The oldest that is held has at most the delay behind it.
				if held := len(taken) - int(r.bank.Summary(channel).Samples); held > c.Delay {
					t.Fatalf("seed %d: %d samples of channel %d are held, at a delay of %d", seed, held, channel, c.Delay)
				}
			}
			r.wait(0.05)
			if row%300 == 299 {
				if r.wait(0.05*float64(c.Delay+1) + 0.4); len(r.line.state.Held.Rows) > 0 {
					t.Fatalf("seed %d: rows are held through a pause", seed)
				}
				if r.wait(12); r.loss == 0 && r.judge() > 0 {
					t.Fatalf("seed %d: samples are missing after a pause", seed)
				}
			}
		}
		if r.end(); r.judge() > 0 {
			t.Errorf("seed %d, %+v, loss %v: %d samples are missing; %s", seed, c, r.loss, r.judge(), r.state())
		}
	}
}

func TestADelayedUpdateArrivesInTime(t *testing.T) {
	const delay = 16
	r := newRig(t, 1, Config{Delta: 0.5, Delay: delay}, link.TransmitterConfig{}, "steps")
	for row := range 1000 {
		r.read(float64(row / 100 * 10))
		if r.wait(0.2); row%100 == delay && len(r.got.Rows) <= row-delay {
			t.Fatalf("at row %d, only %d have arrived", row, len(r.got.Rows))
		}
	}
}

func TestAHeartbeatThatIsSetEndsAWait(t *testing.T) {
	r := newRig(t, 1, Config{Delta: 0.5, Delay: 1000, Heartbeat: 2}, link.TransmitterConfig{}, "noise")
	for row := range 300 {
		r.read(10 * r.rng.NormFloat64())
		if r.wait(0.1); row-len(r.got.Rows) > 21 {
			t.Fatalf("at row %d, only %d have arrived", row, len(r.got.Rows))
		}
	}
	if len(r.frames) > 18 {
		t.Errorf("%d packets in 30 s", len(r.frames))
	}
}

func TestADelaySavesUpdatesAndMorePackets(t *testing.T) {
	load := synth.Load(1, 6000).Columns[0]
	prompt, delayed := run(Config{Delta: 100, Gauged: true}, load), run(Config{Delta: 100, Delay: 32}, load)
	s, before, after := delayed.Summary(0), prompt.Traffic(), delayed.Traffic()
	if s.MaxError > 100 || s.Samples != 6000 || s.Sent != after.Updates || s.Sent > s.DeadbandSent/4 ||
		after.Updates >= before.Updates || after.Packets > before.Packets/5 || after.Bytes > before.Bytes/2 {
		t.Errorf("%+v: %+v against %+v", s, after, before)
	}
	if plain := run(Config{Delta: 100}, load); !reflect.DeepEqual(plain.Summary(0), prompt.Summary(0)) || plain.Traffic() != nil {
		t.Errorf("counting packets changed %+v to %+v", plain.Summary(0), prompt.Summary(0))
	}
}

func TestHeldRowsOutlastACheckpoint(t *testing.T) {
	const rows = 3000
	whole, channels := table(synth.Load(1, rows).Columns[0], synth.Traffic(1, rows).Columns[0])
	c := Config{Delay: 20, Deltas: map[string]float64{"a": 100}}
	want, bank := run(c, synth.Load(1, rows).Columns[0], synth.Traffic(1, rows).Columns[0]), New(c)
	var part sample.Batch
	for from := 0; from < rows; from += 250 {
		saved, err := bank.MarshalBinary()
		if bank = New(c); err != nil || bank.UnmarshalBinary(saved) != nil {
			t.Fatal("the checkpoint failed", err)
		}
		part.Reset()
		part.AppendRows(whole, from, from+250)
		bank.Add(&part, channels, secondTicks)
	}
	bank.Flush()
	for channel := range channels {
		if !reflect.DeepEqual(bank.Summary(channel), want.Summary(channel)) || bank.Traffic().Updates != want.Traffic().Updates {
			t.Errorf("%+v, want %+v", bank.Summary(channel), want.Summary(channel))
		}
	}
}

func TestAGaugeCountsWhatALinkCarries(t *testing.T) {
	for _, c := range []Config{{}, {Delay: 16}, {Heartbeat: 1}, {Heartbeat: 30}} {
		for _, interval := range []float64{0.025, 0.5, 20} {
			c.Delta, c.Gauged = 2, true
			r, rows, signal := newRig(t, 1, c, link.TransmitterConfig{}, "a"), new(sample.Batch), wanderer(synth.NewRand(2))
			for range int(min(4000, 4000/interval)) {
				value := signal()
				rows.Add(0, value)
				rows.EndRow(sample.Row{Time: r.elapsed()})
				r.read(value)
				r.wait(interval)
			}
			r.end()
			rehearsal := New(c)
			rehearsal.Add(rows, r.channels, millisecondTicks)
			rehearsal.Flush()
			got, want := *rehearsal.Traffic(), r.receiver.Stats().Traffic
			near := func(a, b int64) bool { return math.Abs(float64(a-b)) <= 0.12*float64(b)+3 }
			if want != r.out.Traffic() || got.Samples != want.Samples || !near(got.Packets, want.Packets) || !near(got.Bytes, want.Bytes) {
				t.Errorf("%+v, every %v s: gauged %+v, sent %+v, received %+v", c, interval, got, r.out.Traffic(), want)
			}
		}
	}
}

func TestAGaugeLeapsOverGaps(t *testing.T) {
	rows, channels := table([]float64{1, 1, 1, 1})
	rows.Rows[2].Time, rows.Rows[3].Time = 1e9+1, 1e300
	bank := New(Config{Delta: 1, Heartbeat: 1, Gauged: true})
	bank.Add(rows, channels, secondTicks)
	if got := bank.Traffic().Packets; math.Abs(float64(got)-1.1e10) > 10 {
		t.Errorf("%d packets", got)
	}
}
