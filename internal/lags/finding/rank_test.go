package finding

import (
	"slices"
	"testing"
)

func TestRanking(t *testing.T) {
	best := []Finding{
		{Leader: 0, Verdict: Confirmed, R: -0.9},
		{Leader: 1, Verdict: Confirmed, R: 0.5, Lag: 3},
		{Leader: 2, Verdict: Unconfirmed, R: 0.6, Lag: 90, HasOnset: true},
		{Leader: 3, Verdict: Unconfirmed, R: 0.95, Lag: 80},
		{Leader: 4, Verdict: Unconfirmed, R: 1},
		{Leader: 5, Verdict: None, R: 0.3},
	}
	backwards := slices.Clone(best)
	slices.Reverse(backwards)
	for i, f := range ranked([][]Finding{backwards}) {
		if f.Leader != i {
			t.Errorf("place %d went to %+v", i, f)
		}
	}
}

func TestALagLimitedByMemoryIsOwnedUpTo(t *testing.T) {
	config := Config{Memory: 128 << 20}
	e, err := NewEngine(config)
	if err != nil {
		t.Fatal(err)
	}
	e.Append(slices.Repeat([][]float64{{1}}, config.Unscreened()))
	if got := e.BudgetedLag(); got != 0 {
		t.Errorf("a short stream is limited to %d", got)
	}
	e.Skip(1 << 40)
	if got := e.BudgetedLag(); got < assuredLag || got >= 1<<39 {
		t.Errorf("a long stream is limited to %d", got)
	}
}
