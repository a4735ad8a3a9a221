package link

import (
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/state/sealed"
)

const stateVersion = 1

// receiverState is all that a checkpoint keeps of a receiver.
type receiverState struct {
	// Streams are in order of first appearance.
	Streams  []*stream
	Channels []*Channel
	// Overflow swallows the updates of channels past the limit.
	Overflow *Channel
	Outliers []meter.Outlier
	Unread   []byte
	// Pending says that Unread may hold whole frames, and Skipping that the last bytes were not one.
	Pending, Skipping bool
	Now               float64
	// Bytes counts those of accepted frames, and Replied those sent back.
	Bytes, Replied, Packets, Frames int64
	Rows, Samples, Damaged, Gaps    int64
	// Refused frames are not among Frames. Repeated and Unusable ones are.
	Refused, Repeated, Unusable int64
	Refusals                    []refusal
	Torn                        bool
}

func (r *receiverState) stream(id uint32) *stream {
	for _, s := range r.Streams {
		if s.ID == id {
			return s
		}
	}
	return nil
}

func (r *receiverState) held() (count int) {
	for _, s := range r.Streams {
		count += len(s.Held)
	}
	return count
}

func (r *receiverState) warn(reason refusal) {
	if !slices.Contains(r.Refusals, reason) {
		r.Refusals = append(r.Refusals, reason)
	}
}

// MarshalBinary saves the receiver.
func (r *Receiver) MarshalBinary() ([]byte, error) { return sealed.Encode(stateVersion, &r.state) }

// UnmarshalBinary restores a new receiver that has the same config. The seal's
// checksum stands in for checking each of the many indexes within.
func (r *Receiver) UnmarshalBinary(data []byte) error {
	state, err := sealed.Decode[receiverState](stateVersion, data)
	if err != nil {
		return fmt.Errorf("restoring a DKF link: %w", err)
	}
	r.state = state
	for number, ch := range state.Channels {
		if ch.Bound == (Bound{}) {
			ch.Bound.Delta = ch.Server.Status().Delta // Not every checkpoint has it.
		}
		r.roster.numbers[ch.Info.Name], r.roster.channels = int32(number), append(r.roster.channels, ch.Info)
	}
	for _, s := range state.Streams {
		if r.sequencer.ledger != nil {
			r.sequencer.ledger.note(s.ID, s.Next, state.Now)
		}
	}
	return nil
}
