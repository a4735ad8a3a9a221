package boardtest

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/sample"
)

// Settings are those of lagtop.h.
type Settings struct {
	Boot                            uint32
	HeartbeatS, WaitMs              uint16
	Frame, JitterMs, KeyEvery, Node uint8
}

// Defaults are the library's, with the largest frame.
func Defaults() Settings { return Settings{HeartbeatS: 1, WaitMs: 250, Frame: 255, KeyEvery: 16} }

// Call is one of the library's functions.
type Call uint8

// Poll is lagtop_add with no readings.
const (
	Add Call = iota
	Poll
	Flush
	RequestKey
	SetDelta
)

// Step is one call. The board sees only the low 32 bits of Ms. SetDelta gives Values[0] to Channel.
type Step struct {
	Call    Call
	Ms      int64
	Channel uint8
	Values  []float32
}

// Script is one run of a board.
type Script struct {
	Settings
	Names []string
	Delta float32
	Steps []Step
}

// Steady returns a script with the default settings, and a row of the columns every period.
func Steady(delta float32, periodMs int64, columns ...[]float64) Script {
	s := Script{Settings: Defaults(), Delta: delta, Steps: make([]Step, len(columns[0]))}
	for c, column := range columns {
		s.Names = append(s.Names, fmt.Sprint("c", c))
		for i, v := range column {
			s.Steps[i] = Step{Ms: int64(i) * periodMs, Values: append(s.Steps[i].Values, float32(v))}
		}
	}
	return s
}

func exactly(v float32) string { return strconv.FormatFloat(float64(v), 'x', -1, 32) }

// Arguments are pipe's.
func (s Script) Arguments() []string {
	return append([]string{"-boot", fmt.Sprint(s.Boot), "-heartbeat_s", fmt.Sprint(s.HeartbeatS), "-wait_ms", fmt.Sprint(s.WaitMs),
		"-frame", fmt.Sprint(s.Frame), "-jitter_ms", fmt.Sprint(s.JitterMs), "-key_every", fmt.Sprint(s.KeyEvery),
		"-node", fmt.Sprint(s.Node), exactly(s.Delta)}, s.Names...)
}

// Lines are pipe's input.
func (s Script) Lines() (lines []byte) {
	for _, step := range s.Steps {
		switch step.Call {
		case Flush:
			lines = append(lines, "flush"...)
		case RequestKey:
			lines = append(lines, "key"...)
		case SetDelta:
			lines = fmt.Append(lines, "delta ", step.Channel)
		default:
			lines = fmt.Append(lines, uint32(step.Ms))
		}
		for _, v := range step.Values {
			lines = append(append(lines, ' '), exactly(v)...)
		}
		lines = append(lines, '\n')
	}
	return lines
}

// Sample is a reading with its bound, or a value that a receiver gave out.
type Sample struct {
	Name         string
	Ms           int64
	Value, Delta float64
}

// Samples lists what a receiver should give out, in order.
func (s Script) Samples() (samples []Sample) {
	changed := map[uint8]float32{}
	for _, step := range s.Steps {
		if step.Call == SetDelta {
			changed[step.Channel] = step.Values[0]
			continue
		}
		for c, v := range step.Values {
			delta, ok := changed[uint8(c)]
			if !ok {
				delta = s.Delta
			}
			if math.Abs(float64(v)) <= math.MaxFloat32 {
				samples = append(samples, Sample{s.Names[c], step.Ms, float64(v), float64(delta)})
			}
		}
	}
	return samples
}

// Admits reports whether a value is within the bound, with no rounding.
func (s Sample) Admits(value float64) bool {
	if miss := math.Abs(value - s.Value); miss != s.Delta {
		return miss < s.Delta
	}
	miss := new(big.Rat).SetFloat64(value)
	return miss.Abs(miss.Sub(miss, new(big.Rat).SetFloat64(s.Value))).Cmp(new(big.Rat).SetFloat64(s.Delta)) <= 0
}

// Received is what lagtop's receiver made of some frames.
type Received struct {
	Samples []Sample
	Updates int
	link.Stats
}

// Receive gives packets to a receiver as a live source would.
func Receive(packets [][]byte) (got Received) {
	receiver, batch := link.NewReceiver(link.ReceiverConfig{}), sample.Batch{}
	for _, packet := range packets {
		_ = receiver.Feed(&batch, packet, 0) // only a file can fail
	}
	receiver.Finish(&batch)
	for i, row := range batch.Rows {
		for j := batch.Start(i); j < row.End; j++ {
			got.Samples = append(got.Samples, Sample{Name: receiver.Channels()[batch.Channels[j]].Name, Ms: int64(math.Round(row.Time * 1000)), Value: batch.Values[j]})
		}
	}
	for c := range receiver.Channels() {
		got.Updates += int(receiver.Channel(c).Meter.Sent)
	}
	got.Stats = receiver.Stats()
	return got
}

// Check says how samples differ from all of the script's, beyond its bounds.
func (s Script) Check(got []Sample) error {
	want := s.Samples()
	for i, w := range want[:min(len(want), len(got))] {
		if g := got[i]; g.Name != w.Name || max(g.Ms-w.Ms, w.Ms-g.Ms) > int64(s.JitterMs) || !w.Admits(g.Value) {
			return fmt.Errorf("sample %d is %+v, want %+v", i, g, w)
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("%d samples, want %d", len(got), len(want))
	}
	return nil
}

// CheckSome is Check for a link that loses frames. The script's times must be exact and rising.
func (s Script) CheckSome(got []Sample) error {
	want := s.Samples()
	for _, g := range got {
		for len(want) > 0 && (want[0].Ms != g.Ms || want[0].Name != g.Name) {
			want = want[1:]
		}
		if len(want) == 0 {
			return fmt.Errorf("%+v is invented, repeated or out of order", g)
		} else if !want[0].Admits(g.Value) {
			return fmt.Errorf("got %+v, want %+v", g, want[0])
		}
		want = want[1:]
	}
	return nil
}
