package bank

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/lagtop/lagtop/core/dkf"
)

const stateVersion = 1

var errState = errors.New("the saved state of the DKF filters is damaged or from another version")

type bankState struct {
	// Filters has a nil Source for a channel that the bank leaves alone.
	Filters []*filter
	// Following counts the further filters that come after this value.
	Following int
	Warning   string
	Gauged    *gaugedState
}

// pieces keeps what is written to it, with no room to spare.
type pieces [][]byte

func (p *pieces) Write(data []byte) (int, error) {
	*p = append(*p, slices.Clone(data))
	return len(data), nil
}

// Save returns pieces that UnmarshalBinary takes, joined. Each filter is a value of its
// own, as gob would take several times their size to encode thousands as one.
func (b *Bank) Save() ([][]byte, error) {
	out := pieces{{stateVersion}}
	encoder := gob.NewEncoder(&out)
	err := encoder.Encode(bankState{Following: len(b.filters), Warning: b.warning, Gauged: b.gauged.save()})
	for i := 0; i < len(b.filters) && err == nil; i++ {
		err = encoder.Encode(cmp.Or(b.filters[i], new(filter)))
	}
	return out, err
}

// MarshalBinary saves the bank in one piece.
func (b *Bank) MarshalBinary() ([]byte, error) {
	saved, err := b.Save()
	return slices.Concat(saved...), err
}

// UnmarshalBinary restores a bank that was made with the same config.
func (b *Bank) UnmarshalBinary(data []byte) error {
	var state bankState
	if len(data) == 0 || data[0] != stateVersion {
		return errState
	}
	decoder := gob.NewDecoder(bytes.NewReader(data[1:]))
	if decoder.Decode(&state) != nil {
		return errState
	}
	for range state.Following {
		f := new(filter)
		if state.Filters = append(state.Filters, f); decoder.Decode(f) != nil {
			return errState
		}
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
