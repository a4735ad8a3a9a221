package bank

import (
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/filter/link"
)

func TestASlowSensorSendsNoMorePacketsThanReadings(t *testing.T) {
	for seed := range uint64(24) {
		interval := []float64{0.5, 1, 3, 12, 60, 400}[seed%6]
		r := newRig(t, seed, Config{Delta: 0.5, Delay: int(seed / 12 * 8)}, link.TransmitterConfig{}, "oven")
		noise, steady := float64(seed/6%2)*10, seed%5 != 0
		for readings := 1; readings <= 40; readings++ {
			r.read(21.5 + noise*r.rng.NormFloat64())
			if steady {
				r.wait(interval)
			} else {
				r.wait(glance + interval*r.rng.ExpFloat64())
			}
			if len(r.frames) > readings+2 || steady && readings > 2 && !strings.HasPrefix(r.state(), "up") && r.line.bank.config.Delay == 0 {
				t.Fatalf("seed %d: %d packets for %d readings; %s", seed, len(r.frames), readings, r.state())
			}
		}
		if r.end(); len(r.frames) > 40+3 || r.judge() > 0 || steady && noise == 0 && interval <= 3 && len(r.frames) > 16 {
			t.Errorf("seed %d: %d packets, %d samples missing", seed, len(r.frames), r.judge())
		}
	}
}

func TestASlowSensorsSilenceIsNotAgreement(t *testing.T) {
	for _, c := range []struct{ interval, heartbeat, noticed float64 }{
		{0.1, 0, 4}, {3, 0, 31}, {60, 0, 230}, {400, 0, 1210}, {3, 1, 4}, {3, 600, 1810},
	} {
		r := newRig(t, 1, Config{Delta: 0.5, Heartbeat: c.heartbeat}, link.TransmitterConfig{}, "oven")
		for range 30 + int(c.heartbeat) {
			r.read(21.5)
			r.wait(c.interval)
		}
		before, rows := r.state(), len(r.got.Rows)
		r.loss = 1
		for waited := 0.0; waited < c.noticed; waited += c.interval {
			r.read(99)
			r.wait(c.interval)
		}
		if !strings.HasPrefix(before, "up") || !strings.HasPrefix(r.state(), "unreachable") || len(r.got.Rows) != rows {
			t.Errorf("%+v: %q, then %q with %d rows more", c, before, r.state(), len(r.got.Rows)-rows)
		}
	}
}

func TestAHeartbeatThatIsSetIsKept(t *testing.T) {
	for _, heartbeat := range []float64{0.5, 5, 60} {
		r := newRig(t, 1, Config{Delta: 0.5, Heartbeat: heartbeat}, link.TransmitterConfig{}, "oven")
		for range 100 {
			r.read(21.5)
			r.wait(1)
		}
		r.wait(200)
		if want := 300 / heartbeat; float64(len(r.frames)) < 0.95*want || float64(len(r.frames)) > 1.05*want+1 || !strings.HasPrefix(r.state(), "up") {
			t.Errorf("every %v s: %d packets; %s", heartbeat, len(r.frames), r.state())
		}
	}
}

func TestASlowLinkMendsItsLosses(t *testing.T) {
	for seed := range uint64(12) {
		interval, key := []float64{3, 30, 200}[seed%3], [][]byte{nil, []byte("a shared secret")}[seed/3%2]
		r := newRig(t, seed, Config{Delta: 0.5}, link.TransmitterConfig{Key: key}, "oven")
		r.oneWay = seed >= 6
		signal := wanderer(r.rng)
		for row := range 80 {
			r.read(signal())
			r.wait(interval)
			r.loss = float64(min(row, 1)) / 10
		}
		// All three copies of a frame can be lost, and only a two-way link asks for more.
		allowed := 0
		if r.oneWay {
			allowed = 1
		}
		r.loss = 0
		r.end()
		if stats := r.receiver.Stats(); r.judge() > allowed || stats.Refused > 0 {
			t.Errorf("seed %d: %d samples are missing; %+v", seed, r.judge(), stats)
		}
	}
}
