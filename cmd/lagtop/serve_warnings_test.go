package main

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lagtop/lagtop/internal/view"
)

// warner shows each of its warnings in turn, and then stays at the last.
type warner struct {
	view.Monitor
	warnings []string
}

func (w *warner) Snapshot() *view.Snapshot {
	shown := &view.Snapshot{Warnings: w.warnings[:1]}
	w.warnings = w.warnings[min(1, len(w.warnings)-1):]
	return shown
}

func TestAWarningThatChangesItsParticularsIsLoggedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		coarse := func(which string) string {
			return "δ is over 5% of the standard deviation on " + which + ", which can shift lags"
		}
		all := []string{coarse("1 received channel, such as b"), coarse("2 received channels, such as a"), coarse("12 received channels, such as lab/x"), "another matter"}
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		var logged []string
		logWarnings(ctx, &warner{warnings: all}, func(w string) { logged = append(logged, w) })
		if !slices.Equal(logged, []string{all[0], all[3]}) {
			t.Errorf("logged %q", logged)
		}
	})
}
