package link

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

func TestOnlySignedFreshFramesCountAndOnlyOnce(t *testing.T) {
	key, ledger := []byte("a shared secret"), new(Ledger)
	signed, samples := record(t, TransmitterConfig{Key: key}, 2000)
	unsigned, _ := record(t, TransmitterConfig{}, 2000)
	forged, _ := record(t, TransmitterConfig{Key: []byte("another secret")}, 2000)
	for _, c := range []struct {
		name    string
		config  ReceiverConfig
		frames  [][]byte
		age     float64
		samples int
		warning refusal
	}{
		{"unsigned", ReceiverConfig{Key: key}, unsigned, 0, 0, errUnsigned},
		{"forged", ReceiverConfig{Key: key}, forged, 0, 0, errForged},
		{"old", ReceiverConfig{Key: key}, signed, 200, 0, errStale},
		{"an old file", ReceiverConfig{Key: key, Backlog: true}, signed, 1e6, samples, ""},
		{"no key", ReceiverConfig{}, signed, 0, samples, errUnchecked},
		{"from before the start", ReceiverConfig{Key: key, Since: startTime + 1}, signed, 1, 0, errEarly},
		{"from the second of the start", ReceiverConfig{Key: key, Since: startTime}, signed, 1, samples, ""},
		{"a file from before the start", ReceiverConfig{Key: key, Since: startTime + 1, Backlog: true}, signed, 1, samples, ""},
		{"replayed", ReceiverConfig{Key: key, Ledger: ledger}, slices.Concat(signed, signed), 1, samples, ""},
		{"replayed from elsewhere", ReceiverConfig{Key: key, Ledger: ledger}, signed, 2, 0, ""},
	} {
		r, out := NewReceiver(c.config), new(sample.Batch)
		feed(t, r, out, startTime+c.age, c.frames...)
		if got := judge(t, r, out); got != c.samples || c.warning != "" && !slices.Contains(r.Stats().Warnings, c.warning.Error()) {
			t.Errorf("%s: %d samples, %+v", c.name, got, r.Stats())
		}
	}
	err := NewReceiver(ReceiverConfig{Key: key, Backlog: true}).Feed(new(sample.Batch), forged[0], math.NaN())
	if !errors.Is(err, errForged) {
		t.Errorf("a file with another key: %v", err)
	}
	sender := NewTransmitter(TransmitterConfig{Key: key, Lossy: true}, startTime)
	if sender.Reply(frame{Flags: flagReply, Body: []byte{0, 0}}.seal(nil)); sender.WasHeard() {
		t.Error("the sender obeyed an unsigned reply")
	}
}

// The stream is young, so a new receiver asks for its start, and the sender obliges.
func TestARestartedReceiverTakesNothingAgainAndSoonJoins(t *testing.T) {
	key := []byte("a shared secret")
	for _, twoWay := range []bool{true, false} {
		n := newNetwork(t, 1, 0, twoWay)
		n.sensors = []*sensor{newSensor(t, TransmitterConfig{Key: key, Lossy: true, Heartbeats: true}, n.now(), testNames...)}
		n.receiver = NewReceiver(ReceiverConfig{Key: key, Since: startTime})
		n.run(150)
		used := n.out.Rows[len(n.out.Rows)-1].Time
		n.receiver = NewReceiver(ReceiverConfig{Key: []byte("it is down")})
		n.run(55)
		n.receiver = NewReceiver(ReceiverConfig{Key: key, Since: startTime + 2})
		n.out.Reset()
		n.run(400)
		if len(n.out.Rows) == 0 {
			t.Fatalf("two-way %v: still %+v", twoWay, n.receiver.Stats())
		}
		n.finish()
		if first := n.out.Rows[0].Time; first <= used || first > 4 || len(n.out.Rows) != n.row-int(math.Round(first/rowStep)) {
			t.Errorf("two-way %v: %d rows from %v s, and the first run had them to %v s", twoWay, len(n.out.Rows), first, used)
		}
	}
}

func TestStateAndRepliesAreBounded(t *testing.T) {
	r, out := NewReceiver(ReceiverConfig{}), new(sample.Batch)
	var received, replied int
	for i := range 12000 {
		name := fmt.Sprint(i)
		f := frame{Flags: flagRepairs, Stream: uint32(i % 50), Sequence: uint64(i * 3)}
		if i%2 == 0 {
			f = frame{Flags: flagKey, Stream: uint32(i % 20), Sequence: uint64(i * 3),
				Body: append([]byte{0, 0, 0, 0, 0, 0, 0, opChannel<<1 | 1, 0, byte(len(name))}, name...)}
		}
		data, now := f.seal(nil), startTime+float64(i)/1e4
		feed(t, r, out, now, data)
		if i%500 == 0 {
			r.Pulse(out, now)
		}
		received, replied = received+len(data), replied+len(bytes.Join(r.TakeReplies(), nil))
		if replied > received || len(r.state.Streams) > maxStreams || r.state.held() > maxHeld || len(r.Channels()) > MaxChannels {
			t.Fatalf("frame %d: %d bytes for %d, %d streams, %d held, %d channels", i, replied, received, len(r.state.Streams), r.state.held(), len(r.Channels()))
		}
	}
	if !slices.Contains(r.state.Refusals, errChannels) || !slices.Contains(r.state.Refusals, errStreams) {
		t.Errorf("the limits went unmentioned: %v", r.state.Refusals)
	}
}

func TestOneCallGivesBoundedOutput(t *testing.T) {
	s := newSensor(t, TransmitterConfig{}, startTime, slices.Repeat([]string{"flat"}, 16)...)
	ids := []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	for row := range 70000 {
		s.write(sample.Row{Time: float64(row)}, sample.Timebase{Step: 1}, ids, func(int32) float64 { return 1 })
	}
	s.End()
	r, out := NewReceiver(ReceiverConfig{Backlog: true}), new(sample.Batch)
	feed(t, r, out, math.NaN(), bytes.Join(s.Take(), nil))
	if len(out.Values) > samplesPerCall+maxSamples || !r.Pending() {
		t.Errorf("%d samples from one call", len(out.Values))
	}
	if r.Finish(out); len(out.Values) != s.taken || len(r.Channels()) != 16 {
		t.Errorf("%d of %d samples, on %v", len(out.Values), s.taken, r.Channels())
	}
}

func TestSniff(t *testing.T) {
	frames, _ := record(t, TransmitterConfig{}, 10)
	whole := frames[0]
	if !Sniff(slices.Concat([]byte("boot\xf7\x9d\x01\x00\xff\x03"), whole)) || Sniff(whole[:len(whole)-1]) || Sniff([]byte("t,°C\n1,2\n")) {
		t.Error("only a whole frame counts, wherever it is")
	}
}

// FuzzReceiver seals its input as frames, or the checksum would stop nearly everything.
func FuzzReceiver(f *testing.F) {
	frames, _ := record(f, TransmitterConfig{}, 40)
	first, err := open(frames[0], nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(first.Body, first.Body[7:], frames[0], byte(0), byte(1))
	f.Add(first.Body, []byte{3, 0, 1, 'x', 5, 7, 4, 1, 0, 0x80, 2, 1, 3, 0xe1, 1}, []byte(magic), byte(flagRepairs), byte(1))
	f.Fuzz(func(t *testing.T, key, second, raw []byte, flags, sequence byte) {
		r, out := NewReceiver(ReceiverConfig{}), new(sample.Batch)
		data := slices.Concat(frame{Flags: flagKey, Body: key}.seal(nil),
			frame{Flags: flags, Stream: uint32(sequence >> 7), Sequence: uint64(sequence & 127), Body: second}.seal(nil), raw)
		feed(t, r, out, startTime, data)
		for i := range 20 {
			r.Pulse(out, startTime+float64(i))
		}
		r.Finish(out)
		if len(bytes.Join(r.TakeReplies(), nil)) > len(data) || r.Stats().State == "" {
			t.Error("the replies outweigh the input")
		}
		for i, value := range out.Values {
			if !isFinite(value) || int(out.Channels[i]) >= len(r.Channels()) {
				t.Fatalf("sample %d is %v on channel %d", i, value, out.Channels[i])
			}
		}
		s := newSensor(t, TransmitterConfig{Lossy: true}, startTime, "wave")
		s.read(0)
		s.End()
		s.Reply(data)
	})
}
