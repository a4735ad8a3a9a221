package bank

import (
	"bytes"
	"encoding/gob"
	"errors"

	"github.com/lagtop/lagtop/core/dkf"
)

const stateVersion = 1

var errState = errors.New("the saved state of the DKF filters is damaged or from another version")

type bankState struct {
	// Filters has a nil Source for a channel that the bank leaves alone.
	Filters []*filter
	Warning string
	Gauged  *gaugedState
}

// MarshalBinary saves the bank.
func (b *Bank) MarshalBinary() ([]byte, error) {
	state := bankState{Warning: b.warning, Gauged: b.gauged.save()}
	for _, f := range b.filters {
		if f == nil {
			f = new(filter)
		}
		state.Filters = append(state.Filters, f)
	}
	out := bytes.NewBuffer([]byte{stateVersion})
	err := gob.NewEncoder(out).Encode(state)
	return out.Bytes(), err
}

// UnmarshalBinary restores a bank that was made with the same config.
func (b *Bank) UnmarshalBinary(data []byte) error {
	var state bankState
	if len(data) == 0 || data[0] != stateVersion || gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&state) != nil {
		return errState
	}
	for i, f := range state.Filters {
		if f.Source == nil {
			state.Filters[i] = nil
		} else if _, err := dkf.NewSource(f.Config); err != nil || f.Group >= len(b.groups) {
			return errState
		}
		f.delay = b.config.Delay
	}
	if !b.gauged.resume(state.Gauged, state.Filters) {
		return errState
	}
	b.filters, b.warning = state.Filters, state.Warning
	return nil
}
