package link

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/sample"
)

func frozen(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The frozen stream is stream 2: 300 rows of truth, from a sender that allows a δ
// from 0.1 to 2. The frozen reply answers its first frame, and asks for 2 on its second channel.
func TestBitIdenticalVersion2(t *testing.T) {
	stream, reply, limits := frozen(t, "link-v2.dkf"), frozen(t, "link-v2-reply.dkf"), Limits{true, 0.1, 2}
	r, out := readFile(t, stream, 100)
	if judge(t, r, out) != 1200 || r.Channel(1).Limits != limits || r.Stats().Warnings != nil {
		t.Errorf("%d samples; %+v", len(out.Values), r.Stats())
	}

	_, end := find(stream)
	r = NewReceiver(ReceiverConfig{})
	feed(t, r, out, startTime, stream[:end])
	r.TakeReplies()
	r.Channel(1).Ask(5)
	if r.Pulse(out, startTime); !bytes.Equal(slices.Concat(r.TakeReplies()...), reply) {
		t.Error("the receiver does not send the frozen reply")
	}

	obeyed := map[int32]float64{}
	s := newSensor(t, TransmitterConfig{Stream: 2, Limits: limits, Obey: func(channel int32, delta float64) { obeyed[channel] = delta }}, startTime, testNames...)
	s.read(0)
	s.Advance(startTime)
	if s.Reply(reply); !reflect.DeepEqual(obeyed, map[int32]float64{1: 2}) {
		t.Errorf("the sender obeyed %v", obeyed)
	}
}

func TestBadLimitsAndWishesChangeNothing(t *testing.T) {
	key := func(tunable bool, l Limits) []byte {
		return frame{Flags: flagKey | flagEnd, Tunable: tunable, Body: append([]byte{0, 0, 0, 0, 0, 0, 0, opLimits<<1 | 1}, l.operands()...)}.seal(nil)
	}
	for i, data := range [][]byte{key(true, Limits{Max: 1}), key(false, Limits{Max: 1}), key(true, Limits{Min: 2, Max: 1}), key(true, Limits{Min: -1}), key(true, Limits{Max: math.NaN()})} {
		if r, _ := readFile(t, data, 100); slices.Contains(r.state.Refusals, errMalformed) != (i > 0) {
			t.Errorf("case %d: %v", i, r.state.Refusals)
		}
	}
	future := key(true, Limits{})
	future[2]++
	if _, err := open(future, nil); !errors.Is(err, errVersion) {
		t.Error(err)
	}
	for i, wish := range [][]byte{appendFloat([]byte{9}, 1), appendFloat([]byte{0}, -1), appendFloat([]byte{0}, math.Inf(1)), appendFloat([]byte{0}, math.NaN()), {0, 1}} {
		s := newSensor(t, TransmitterConfig{Limits: Limits{true, 0, math.Inf(1)}, Obey: func(int32, float64) { t.Errorf("wish %d was obeyed", i) }}, startTime, "wave")
		s.write(sample.Row{}, sample.Timebase{Step: 1}, []int32{0}, func(int32) float64 { return 1 })
		s.Advance(startTime)
		s.Reply(frame{Flags: flagReply, Sequence: 1, Tunable: true, Body: append([]byte{wantsDeltas, 0, 1}, wish...)}.seal(nil))
	}
}
