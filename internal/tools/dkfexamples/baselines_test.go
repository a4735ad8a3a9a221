package main

import (
	"math"
	"slices"
	"testing"
)

func TestBaselines(t *testing.T) {
	tent := make([]float64, 101)
	for i := range tent {
		tent[i] = 50 - math.Abs(float64(i-50))
	}
	door := swingingDoor(tent, 0.1)
	if got := framed(tent, door); got.Updates != 3 || got.Packets != 3 || got.Samples != 101 || !door[50] {
		t.Errorf("a swinging door sends %+v of two lines", got)
	}
	if got := deadband([]float64{0, 1, 1.5, 1, 0}, 1); !slices.Equal(got, []bool{true, false, true, false, true}) {
		t.Errorf("a deadband sends %v", got)
	}
}
