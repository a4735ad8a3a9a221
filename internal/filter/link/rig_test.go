package link

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
)

const (
	testDelta = 0.25
	// rowStep is the time between rows, on the sender's clock and the simulated host's.
	rowStep   = 0.01
	startTime = 1.7e9
)

// truth is a signal's value at a row, and NaN where the sensor gave none.
func truth(name string, row int) float64 {
	t := float64(row)
	noise := float64(uint32(row)*2654435761>>8%1000) / 1000
	switch name[0] {
	case 'w':
		return math.Round(1000*math.Sin(t/50)+10*noise) / 100
	case 'n':
		return 2 * noise
	case 'g':
		if row/300%4 == 1 {
			return math.NaN()
		}
	}
	return float64(row%700) / 8
}

// sensor is a sender of truth.
type sensor struct {
	*Transmitter
	channels []sample.Channel
	sources  []*dkf.Source
	offset   float64
	taken    int
}

func newSensor(t testing.TB, c TransmitterConfig, now float64, names ...string) *sensor {
	s := &sensor{Transmitter: NewTransmitter(c, now)}
	for i, name := range names {
		source, err := dkf.NewSource(dkf.Config{Model: dkf.Model(i % 3), Delta: testDelta})
		if err != nil {
			t.Fatal(err)
		}
		s.channels, s.sources = append(s.channels, sample.Channel{Name: name}), append(s.sources, source)
	}
	return s
}

func (s *sensor) write(row sample.Row, base sample.Timebase, ids []int32, value func(id int32) float64) {
	if s.Round(math.NaN()); s.BeginRow(row, ids, s.channels, base) {
		for _, source := range s.sources {
			source.Restart()
		}
	}
	for _, id := range ids {
		s.sources[id].Step(value(id))
		s.Sample(s.sources[id].AppendUpdate(nil))
		s.taken++
	}
}

func (s *sensor) read(row int) {
	value := func(id int32) float64 { return truth(s.channels[id].Name, row) + s.offset }
	var ids []int32
	for id := range int32(len(s.channels)) {
		if !math.IsNaN(value(id)) {
			ids = append(ids, id)
		}
	}
	s.write(sample.Row{Time: float64(row) * rowStep}, sample.Timebase{Clock: sample.Elapsed, Step: rowStep}, ids, value)
}

var testNames = []string{"wave", "noise", "saw", "gappy"}

// record returns the frames of a whole run over a reliable transport, and its count of samples.
func record(t testing.TB, c TransmitterConfig, rows int) (frames [][]byte, samples int) {
	s := newSensor(t, c, startTime, testNames...)
	for row := range rows {
		s.read(row)
	}
	s.End()
	return s.Take(), s.taken
}

// judge fails on any wrong, repeated, invented or misordered sample, and returns
// their count. A channel named like "wave#2" comes from a sensor with an offset of 100.
func judge(t testing.TB, r *Receiver, b *sample.Batch) int {
	t.Helper()
	next := map[int32]int{}
	for i, row := range b.Rows {
		n := int(math.Round(row.Time / rowStep))
		for at := b.Start(i); at < row.End; at++ {
			name := r.Channels()[b.Channels[at]].Name
			want := truth(name, n)
			if name[len(name)-1] == '2' {
				want += 100
			}
			if !(math.Abs(b.Values[at]-want) <= testDelta) || n < next[b.Channels[at]] {
				t.Fatalf("%s at row %d is %v, want %v from row %d on", name, n, b.Values[at], want, next[b.Channels[at]])
			}
			next[b.Channels[at]] = n + 1
		}
	}
	return len(b.Values)
}

func feed(t testing.TB, r *Receiver, dst *sample.Batch, arrival float64, pieces ...[]byte) {
	t.Helper()
	for _, piece := range pieces {
		if err := r.Feed(dst, piece, arrival); err != nil {
			t.Fatal(err)
		}
	}
}

// wire is one direction of a network that loses datagrams in bursts of three on
// average, and also repeats, reorders and corrupts them.
type wire struct {
	rng    *rand.Rand
	loss   float64
	losing bool
	flying []datagram
	bytes  int
}

type datagram struct {
	data []byte
	due  float64
}

func newWire(seed uint64, loss float64) *wire { return &wire{rng: synth.NewRand(seed), loss: loss} }

// carry takes datagrams and returns those that arrive now.
func (w *wire) carry(now float64, sent [][]byte) (arrived [][]byte) {
	for _, data := range sent {
		w.bytes += len(data)
		chance := w.loss / (1 - w.loss) / 3
		if w.losing {
			chance = 2.0 / 3
		}
		if w.losing = w.rng.Float64() < chance; w.losing {
			continue
		}
		d := datagram{slices.Clone(data), now + 0.02}
		switch fault := w.rng.Float64(); {
		case fault < w.loss/10:
			d.data[w.rng.IntN(len(data))] ^= 1 << w.rng.IntN(8)
		case fault < w.loss/2:
			d.due += 0.3 * w.rng.Float64()
		case fault < w.loss:
			w.flying = append(w.flying, d)
		}
		w.flying = append(w.flying, d)
	}
	slices.SortStableFunc(w.flying, func(a, b datagram) int { return cmp.Compare(a.due, b.due) })
	for len(w.flying) > 0 && w.flying[0].due <= now {
		arrived, w.flying = append(arrived, w.flying[0].data), w.flying[1:]
	}
	return arrived
}

// network joins sensors to one receiver, on a simulated clock.
type network struct {
	t        *testing.T
	sensors  []*sensor
	receiver *Receiver
	out      sample.Batch
	// back is nil on a one-way link.
	forth, back *wire
	steps, row  int
}

func newNetwork(t *testing.T, seed uint64, loss float64, twoWay bool) *network {
	n := &network{t: t, receiver: NewReceiver(ReceiverConfig{}), forth: newWire(seed, loss)}
	if twoWay {
		n.back = newWire(seed+1000, loss)
	}
	n.sensors = []*sensor{n.newSensor(1, 1)}
	return n
}

func (n *network) now() float64 { return startTime + float64(n.steps)*rowStep }

func (n *network) newSensor(stream, origin uint32) *sensor {
	return newSensor(n.t, TransmitterConfig{Stream: stream, Origin: origin, Lossy: true, Heartbeats: true}, n.now(), testNames...)
}

func (n *network) step() {
	n.steps++
	var sent [][]byte
	for _, s := range n.sensors {
		s.Advance(n.now())
		sent = append(sent, s.Take()...)
	}
	feed(n.t, n.receiver, &n.out, n.now(), n.forth.carry(n.now(), sent)...)
	if n.steps%10 == 0 {
		n.receiver.Pulse(&n.out, n.now())
	}
	if replies := n.receiver.TakeReplies(); n.back != nil {
		for _, reply := range n.back.carry(n.now(), replies) {
			for _, s := range n.sensors {
				s.Reply(reply)
			}
		}
	}
}

// run takes rows in real time.
func (n *network) run(rows int) {
	for range rows {
		for _, s := range n.sensors {
			s.read(n.row)
		}
		n.row++
		n.step()
	}
}

// finish returns the count of samples that arrived, having judged them.
func (n *network) finish() int {
	n.t.Helper()
	for _, s := range n.sensors {
		for s.End(); !s.Done(); {
			n.step()
		}
	}
	n.sensors = nil
	for range 50 {
		n.step()
	}
	n.receiver.Finish(&n.out)
	return judge(n.t, n.receiver, &n.out)
}
