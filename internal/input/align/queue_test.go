package align

import (
	"slices"
	"testing"
)

func TestATableHoldsOnlyTheRangeOfItsChannels(t *testing.T) {
	var table byChannel[int32]
	var first int32
	for _, channel := range []int32{4000, 4002, 3999, 4000} {
		*table.from(&first, channel) += channel
	}
	if want := []int32{3999, 8000, 0, 4002}; first != 3999 || !slices.Equal(table, want) {
		t.Errorf("from %d: %v", first, table)
	}
}
