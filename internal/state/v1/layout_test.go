package v1

import (
	"slices"
	"testing"
)

func TestAPatternGetsBracesForItsNumbers(t *testing.T) {
	r := &reader{Format: "pattern"}
	r.Habits.Patterns = []string{"{T\x00H\x00}"}
	if got := r.reading().Layout.Habits.Patterns; !slices.Equal(got, []string{"{{T{}H{}}"}) {
		t.Errorf("got %q", got)
	}
}
