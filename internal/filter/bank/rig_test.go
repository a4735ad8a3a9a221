package bank

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

const (
	startTime = 1.7e9
	// glance is how often a sender looks at its clock.
	glance = 0.025
)

var millisecondTicks = sample.Timebase{Clock: sample.Elapsed, Step: 0.001, Seconds: 0.001}

// reading is a sample as it was taken, with the δ that it was sent under.
type reading struct{ time, value, delta float64 }

// rig is a real sender and receiver on a simulated clock and network.
type rig struct {
	t        *testing.T
	rng      *rand.Rand
	bank     *Bank
	line     *Line
	out      *link.Transmitter
	receiver *link.Receiver
	channels []sample.Channel
	glances  int
	// Each packet, either way, is lost by this chance. Replies go nowhere on a one-way link.
	loss   float64
	oneWay bool

	taken         [][]reading
	got           sample.Batch
	frames, heard [][]byte
}

func newRig(t *testing.T, seed uint64, c Config, over link.TransmitterConfig, names ...string) *rig {
	r := &rig{t: t, rng: synth.NewRand(seed), bank: NewSending(c), taken: make([][]reading, len(names))}
	for _, name := range names {
		r.channels = append(r.channels, sample.Channel{Name: name})
	}
	over.Stream, over.Lossy, over.Heartbeats, over.Heartbeat, over.Delay = 7, true, true, c.Heartbeat, c.Delay
	over.Obey = func(channel int32, delta float64) {
		if err := r.bank.SetDelta(int(channel), delta); err != nil {
			t.Error(err)
		}
	}
	r.out, r.receiver = link.NewTransmitter(over, r.now()), link.NewReceiver(link.ReceiverConfig{Key: over.Key})
	r.line = NewLine(r.bank, r.out)
	r.line.Admit(r.channels, millisecondTicks)
	return r
}

func (r *rig) elapsed() float64 { return float64(r.glances*25) / 1000 }
func (r *rig) now() float64     { return startTime + r.elapsed() }

// read takes a row now. NaN leaves a channel out.
func (r *rig) read(values ...float64) {
	var b sample.Batch
	for channel, value := range values {
		if b.Add(int32(channel), value); !math.IsNaN(value) {
			r.taken[channel] = append(r.taken[channel], reading{r.elapsed(), value, r.bank.filters[channel].Config.Delta})
		}
	}
	b.EndRow(sample.Row{Time: r.elapsed()})
	r.line.Write(&b, 0, math.NaN())
}

func (r *rig) wait(seconds float64) {
	for range int(math.Round(seconds / glance)) {
		r.glances++
		r.line.Advance(r.now())
		for _, packet := range r.out.Take() {
			if r.frames = append(r.frames, packet); r.rng.Float64() >= r.loss {
				if err := r.receiver.Feed(&r.got, packet, r.now()); err != nil {
					r.t.Fatal(err)
				}
			}
		}
		if r.glances%4 == 0 {
			r.receiver.Pulse(&r.got, r.now())
		}
		for _, reply := range r.receiver.TakeReplies() {
			if !r.oneWay && r.rng.Float64() >= r.loss {
				r.heard = append(r.heard, reply)
				r.out.Reply(reply)
			}
		}
	}
}

func (r *rig) end() {
	r.line.Release()
	r.out.End()
	for r.wait(glance); !r.out.Done(); {
		r.wait(glance)
	}
	r.receiver.Finish(&r.got)
}

// judge fails on a sample that is wrong, repeated or invented, and counts those that are missing.
func (r *rig) judge() (missing int) {
	r.t.Helper()
	rest := map[string][]reading{}
	for channel, taken := range r.taken {
		rest[r.channels[channel].Name] = taken
		missing += len(taken)
	}
	for i, row := range r.got.Rows {
		for at := r.got.Start(i); at < row.End; at++ {
			name := r.receiver.Channels()[r.got.Channels[at]].Name
			taken := rest[name]
			for len(taken) > 0 && taken[0].time < row.Time {
				taken = taken[1:]
			}
			if len(taken) == 0 || taken[0].time != row.Time || !(math.Abs(taken[0].value-r.got.Values[at]) <= taken[0].delta) {
				r.t.Fatalf("%s is %v at %v, want %+v", name, r.got.Values[at], row.Time, taken[:min(1, len(taken))])
			}
			rest[name], missing = taken[1:], missing-1
		}
	}
	return missing
}

func (r *rig) state() string { return r.receiver.Stats().State }

// wanderer gives levels, ramps, noise and jumps in turn.
func wanderer(rng *rand.Rand) func() float64 {
	var value, slope, noise float64
	return func() float64 {
		if rng.IntN(60) == 0 {
			value += 20 * float64(rng.IntN(2)) * rng.NormFloat64()
			slope, noise = float64(rng.IntN(2))*rng.NormFloat64()/4, float64(rng.IntN(3))*rng.Float64()
		}
		value += slope
		return math.Round(100*(value+noise*rng.NormFloat64())) / 100
	}
}
