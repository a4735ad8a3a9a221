package link

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

func TestLossyLink(t *testing.T) {
	for _, c := range []struct {
		loss, least float64
		twoWay      bool
	}{{0, 1, true}, {0.05, 1, true}, {0.2, 0.995, true}, {0, 1, false}, {0.05, 0.995, false}, {0.2, 0.85, false}} {
		var taken, arrived, bytes int
		for seed := range uint64(20) {
			n := newNetwork(t, seed, c.loss, c.twoWay)
			n.run(6000)
			taken += n.sensors[0].taken
			arrived += n.finish()
			bytes += n.forth.bytes
			if n.back != nil && n.back.bytes > n.forth.bytes/4 {
				t.Errorf("%+v: %d bytes of replies to %d", c, n.back.bytes, n.forth.bytes)
			}
		}
		share := float64(arrived) / float64(taken)
		t.Logf("loss %2.0f%%, two-way %-5v: %.2f%% arrived, %.2f bytes a sample", 100*c.loss, c.twoWay, 100*share, float64(bytes)/float64(taken))
		if share < c.least {
			t.Errorf("%+v: only %v arrived", c, share)
		}
	}
}

func TestRestartedReceiverJoinsLate(t *testing.T) {
	for _, twoWay := range []bool{true, false} {
		n := newNetwork(t, 1, 0.05, twoWay)
		n.run(2000)
		n.receiver, n.out = NewReceiver(ReceiverConfig{}), sample.Batch{}
		n.run(2000)
		if n.finish(); len(n.out.Rows) < 1750 || len(n.out.Rows) > 2050 {
			t.Errorf("two-way %v: %d rows of 2000", twoWay, len(n.out.Rows))
		}
	}
}

func TestALateStartIsToldAsSuchAndIsNoGap(t *testing.T) {
	frames := rowFrames(t, TransmitterConfig{Lossy: true}, 200) // a key frame in every 16 or so
	for _, from := range []int{0, 3, youngStream - 1, youngStream + 3} {
		for _, lost := range []int{0, 1} {
			r, out := NewReceiver(ReceiverConfig{}), new(sample.Batch)
			feed(t, r, out, startTime, slices.Concat(frames[from:150], frames[150+lost:])...)
			r.Finish(out)
			if stats := r.Stats(); stats.Gaps != int64(lost) || slices.Contains(stats.Warnings, errJoined.Error()) != (from > 0) || len(out.Rows) < 160-from {
				t.Errorf("from frame %d, with %d lost later: %d rows and %+v", from, lost, len(out.Rows), stats)
			}
		}
	}
}

func countBreaks(b *sample.Batch) (count int) {
	for _, row := range b.Rows {
		if row.Break {
			count++
		}
	}
	return count
}

func TestRestartedSenderKeepsItsChannels(t *testing.T) {
	n := newNetwork(t, 1, 0, true)
	n.run(1000)
	n.sensors[0] = n.newSensor(2, 1)
	n.run(1000)
	n.finish()
	if len(n.receiver.Channels()) != 4 || len(n.out.Rows) < 1985 || countBreaks(&n.out) != 1 {
		t.Errorf("%v, %d rows, %d breaks", n.receiver.Channels(), len(n.out.Rows), countBreaks(&n.out))
	}
}

func TestSendersWithTheSameNamesStayApart(t *testing.T) {
	n := newNetwork(t, 1, 0.05, true)
	n.run(200)
	n.sensors = append(n.sensors, n.newSensor(2, 2))
	n.sensors[1].offset = 100
	n.run(2000)
	taken := n.sensors[0].taken + n.sensors[1].taken
	if arrived := n.finish(); arrived != taken || len(n.receiver.Channels()) != 8 {
		t.Errorf("%d of %d arrived on %v", arrived, taken, n.receiver.Channels())
	}
}

func TestSilenceIsNotAgreement(t *testing.T) {
	n := newNetwork(t, 1, 0, true)
	n.run(500)
	sensors := n.sensors
	n.sensors = nil
	wait := func(steps int) (string, int64, int) {
		for range steps {
			n.step()
		}
		return n.receiver.Stats().State, n.receiver.Channel(0).Provisional, len(n.out.Rows)
	}
	state, provisional, rows := wait(100)
	if !strings.HasPrefix(state, "up; ") || provisional < 90 || provisional > 120 {
		t.Errorf("after a second: %q, %d provisional", state, provisional)
	}
	if state, provisional, later := wait(300); !strings.HasPrefix(state, "unreachable") || provisional != 0 || later != rows {
		t.Errorf("after four: %q, %d provisional, %d rows more", state, provisional, later-rows)
	}
	n.sensors = sensors
	n.run(100)
	if arrived := n.finish(); arrived != sensors[0].taken {
		t.Errorf("%d of %d arrived", arrived, sensors[0].taken)
	}
}

func TestOutageBeyondTheHistoryIsOneGap(t *testing.T) {
	n := newNetwork(t, 1, 0, true)
	n.run(500)
	for range 150 * 100 {
		n.steps++
		n.sensors[0].read(n.row)
		n.row++
		n.sensors[0].Advance(n.now())
		n.sensors[0].Take()
	}
	n.run(2000)
	n.finish()
	if stats := n.receiver.Stats(); stats.Gaps != 1 || countBreaks(&n.out) != 1 || len(n.out.Rows) < 2150 {
		t.Errorf("%+v, %d rows", stats, len(n.out.Rows))
	}
}

func TestUnpacedSenderWaitsForItsReceiver(t *testing.T) {
	n := newNetwork(t, 1, 0.05, true)
	s := n.sensors[0]
	for n.row < 60000 {
		for ; s.Ready(); n.row++ {
			s.read(n.row)
		}
		if n.step(); s.Unconfirmed() > window+2 {
			t.Fatalf("%d frames in flight", s.Unconfirmed())
		}
	}
	if arrived := n.finish(); arrived != s.taken {
		t.Errorf("%d of %d arrived", arrived, s.taken)
	}
}

func TestCheckpointsChangeNothing(t *testing.T) {
	unbroken, broken := newNetwork(t, 4, 0.2, true), newNetwork(t, 4, 0.2, true)
	for range 30 {
		saved, err := broken.receiver.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		broken.receiver = NewReceiver(ReceiverConfig{})
		if err := broken.receiver.UnmarshalBinary(saved); err != nil {
			t.Fatal(err)
		}
		if saved[len(saved)/2]++; NewReceiver(ReceiverConfig{}).UnmarshalBinary(saved) == nil {
			t.Fatal("damage went unnoticed")
		}
		unbroken.run(77)
		broken.run(77)
	}
	if unbroken.finish() != broken.finish() || !reflect.DeepEqual(unbroken.out, broken.out) ||
		!reflect.DeepEqual(unbroken.receiver.Stats(), broken.receiver.Stats()) {
		t.Error("the runs differ")
	}
}

func readFile(t testing.TB, data []byte, chunk int) (*Receiver, *sample.Batch) {
	t.Helper()
	r, out := NewReceiver(ReceiverConfig{Backlog: true}), new(sample.Batch)
	feed(t, r, out, math.NaN(), slices.Collect(slices.Chunk(data, chunk))...)
	r.Finish(out)
	return r, out
}

func TestDamagedFileGivesUpWhatIsIntact(t *testing.T) {
	frames, samples := record(t, TransmitterConfig{}, 20000)
	whole := bytes.Join(frames, nil)
	if r, out := readFile(t, whole, 7); judge(t, r, out) != samples || r.Stats().Warnings != nil {
		t.Fatalf("an intact file gave %d of %d samples, %+v", len(out.Values), samples, r.Stats())
	}
	for at := 0; at < len(whole); at += len(whole)/6 + 1 {
		flipped := slices.Clone(whole)
		flipped[at] ^= 0x10
		for _, data := range [][]byte{flipped, slices.Concat(whole[:at], whole[at+30:]), whole[:len(whole)-1-at/10]} {
			r, out := readFile(t, data, 1<<20)
			if arrived := judge(t, r, out); arrived < samples*8/10 || arrived == samples || r.Stats().Warnings == nil {
				t.Fatalf("damage at %d: %d of %d samples, %+v", at, arrived, samples, r.Stats())
			}
			if small, pieces := readFile(t, data, 100); !slices.Equal(out.Values, pieces.Values) || !reflect.DeepEqual(r.Stats(), small.Stats()) {
				t.Fatalf("damage at %d: the size of chunks matters", at)
			}
		}
	}
}
