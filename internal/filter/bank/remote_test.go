package bank

import (
	"math"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/link"
)

func (r *rig) readFor(rows int, interval float64, signal func() float64) {
	for range rows {
		r.read(signal(), signal())
		r.wait(interval)
	}
}

func (r *rig) deltas() (sender, receiver float64) {
	return r.bank.Summary(1).Delta, Received(r.receiver, 1).Delta
}

func TestTheReceiverSetsDeltaWithinTheSendersLimits(t *testing.T) {
	for seed := range uint64(24) {
		interval, key := []float64{0.05, 2, 20}[seed%3], [][]byte{nil, []byte("a shared secret")}[seed/3%2]
		r := newRig(t, seed, Config{Delta: 0.5}, link.TransmitterConfig{Key: key, Limits: link.Limits{Open: true, Min: 0.1, Max: 4}}, "a", "b")
		signal := wanderer(r.rng)
		if seed >= 12 { // Its frames are smaller than a reply that asks for anything.
			signal = func() float64 { return 21.5 }
		}
		r.readFor(5, interval, signal)
		r.loss = float64(seed/6%2) / 4
		for _, c := range [][2]float64{{2, 2}, {100, 4}, {0, 0.1}, {0.5, 0.5}} {
			r.receiver.Channel(1).Ask(c[0])
			r.readFor(int(max(40, 20/interval)), interval, signal)
			if sender, receiver := r.deltas(); sender != c[1] || receiver != c[1] || r.bank.Summary(0).MaxDelta != 0.5 {
				t.Fatalf("seed %d: asked for %v, and the ends have %v and %v", seed, c[0], sender, receiver)
			}
		}
		if r.end(); r.judge() > 0 {
			t.Errorf("seed %d: %d samples are missing", seed, r.judge())
		}
	}
}

func TestOnlyASenderThatAllowsItObeys(t *testing.T) {
	key, open := []byte("a shared secret"), link.Limits{Open: true, Max: math.Inf(1)}
	// asking returns the replies of a receiver that has set a δ of 3.
	asking := func(key []byte) *rig {
		r := newRig(t, 1, Config{Delta: 0.5}, link.TransmitterConfig{Key: key, Limits: open}, "a", "b")
		r.readFor(20, 0.1, wanderer(r.rng))
		r.receiver.Channel(1).Ask(3)
		r.readFor(20, 0.1, wanderer(r.rng))
		return r
	}
	for name, c := range map[string]struct {
		sender  link.TransmitterConfig
		signing []byte
		want    float64
	}{
		"it allows it":       {link.TransmitterConfig{Limits: open}, nil, 3},
		"it does not":        {link.TransmitterConfig{}, nil, 0.5},
		"its key":            {link.TransmitterConfig{Key: key, Limits: open}, key, 3},
		"no key":             {link.TransmitterConfig{Key: key, Limits: open}, nil, 0.5},
		"another key":        {link.TransmitterConfig{Key: key, Limits: open}, []byte("another secret"), 0.5},
		"its limit is lower": {link.TransmitterConfig{Limits: link.Limits{Open: true, Max: 1}}, nil, 1},
	} {
		r := newRig(t, 1, Config{Delta: 0.5}, c.sender, "a", "b")
		r.readFor(20, 0.1, wanderer(r.rng))
		r.oneWay = true
		r.readFor(20, 0.1, wanderer(r.rng))
		for _, reply := range asking(c.signing).heard {
			r.out.Reply(reply)
		}
		if got, _ := r.deltas(); got != c.want || r.frames[0][2] != map[bool]byte{false: 1, true: 2}[c.sender.Limits.Open] {
			t.Errorf("%s: δ is %v, in version %d", name, got, r.frames[0][2])
		}
	}

	r := asking(key)
	old := r.heard
	r.receiver.Channel(1).Ask(1)
	r.readFor(20, 0.1, wanderer(r.rng))
	for _, reply := range old {
		r.out.Reply(reply)
	}
	if got, _ := r.deltas(); got != 1 {
		t.Errorf("old replies brought back a δ of %v", got)
	}
}

func TestADeltaThatWasAskedForEndsTheSendersOwnEstimates(t *testing.T) {
	r := newRig(t, 1, Config{Delay: 8}, link.TransmitterConfig{Limits: link.Limits{Open: true, Max: 100}}, "a", "b")
	signal := wanderer(r.rng)
	r.readFor(30, 0.05, signal)
	r.receiver.Channel(1).Ask(50)
	r.readFor(1000, 0.05, signal)
	if sender, receiver := r.deltas(); sender != 50 || receiver != 50 || r.bank.Summary(0).Delta == 0 {
		t.Errorf("the ends have %v and %v", sender, receiver)
	}
}
