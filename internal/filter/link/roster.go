package link

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/sample"
)

// roster knows a receiver's channels by name, and which stream feeds each.
type roster struct {
	state    *receiverState
	channels []sample.Channel
	numbers  map[string]int32
}

// claim returns the receiver's channel for one that a stream names. A sender
// that has restarted gets its old channels back; one that runs beside another
// with the same names gets "name#2" and so on.
func (r *roster) claim(s *stream, info sample.Channel) int32 {
	name, chosen := info.Name, int32(-1)
	for n := 2; n <= maxStreams+1; n++ {
		number, known := r.numbers[info.Name]
		if !known {
			break
		}
		ch := r.state.Channels[number]
		if ch.Owner == s.ID && ch.Claimed != s.KeySequence+1 {
			chosen = number
			break
		}
		if chosen < 0 && ch.Owner != s.ID && r.hasYielded(r.state.stream(ch.Owner), s) {
			chosen = number
		}
		info.Name = fmt.Sprintf("%s#%d", name, n)
	}
	if chosen < 0 {
		if _, taken := r.numbers[info.Name]; taken || len(r.channels) == MaxChannels {
			r.state.warn(errChannels)
			return -1
		}
		chosen = int32(len(r.channels))
		r.numbers[info.Name], r.channels = chosen, append(r.channels, info)
		r.state.Channels = append(r.state.Channels, &Channel{Info: info, Server: new(dkf.Server), Owner: s.ID})
	}
	ch := r.state.Channels[chosen]
	if ch.Owner != s.ID {
		if old := r.state.stream(ch.Owner); old != nil {
			old.Decoder, old.Broken = nil, true
		}
		s.Broken = true
	}
	ch.Owner, ch.Claimed, *ch.Server = s.ID, s.KeySequence+1, dkf.Server{}
	ch.Limits = s.Decoder.Limits
	return chosen
}

func (r *roster) hasYielded(old, to *stream) bool {
	return old == nil || old.Ended || old.isUnreachable(r.state.Now) ||
		old.Origin == to.Origin && slices.Index(r.state.Streams, old) < slices.Index(r.state.Streams, to)
}

// estimateProvisional is for display only: silence is never taken for agreement.
func (r *roster) estimateProvisional() {
	for _, ch := range r.state.Channels {
		s := r.state.stream(ch.Owner)
		if ch.Provisional = 0; s == nil || s.Ended || s.Decoder == nil || s.Heartbeat == 0 || s.isUnreachable(r.state.Now) {
			continue
		}
		if span := s.AppliedAt - ch.MarkTime; span >= heartbeat {
			if ch.MarkTime > 0 {
				ch.Rate = float64(ch.Meter.Samples-ch.MarkSamples) / span
			}
			ch.MarkTime, ch.MarkSamples = s.AppliedAt, ch.Meter.Samples
		}
		ch.Provisional = int64(ch.Rate * (r.state.Now - s.AppliedAt))
	}
}
