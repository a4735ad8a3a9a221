package alert

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

func TestEveryEventIsDeliveredOrCountedAndNewsCostsNoAlarm(t *testing.T) {
	kinds := []view.EventKind{view.ExpectFailed, view.ExpectMet, view.SourceDown, view.ChannelSilent, view.PairFound, view.PairLost, view.Outlier}
	rapid.Check(t, func(t *rapid.T) {
		p := policy{alarmRoom: 200, newsRoom: rapid.IntRange(1, 9).Draw(t, "room"), urgentFirst: rapid.Bool().Draw(t, "urgent"), burst: 2, refill: time.Second}
		sent := rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 200).Draw(t, "kinds")
		pauses := rapid.SliceOfN(rapid.IntRange(0, 500), len(sent), len(sent)).Draw(t, "pauses")
		rapid.SyncTest(t, func(t *rapid.T) {
			var got, want [classes][]int64
			var delivered int64
			o := newOutlet("test", p, func(_ context.Context, e view.Event) error {
				got[classOf(e.Kind)] = append(got[classOf(e.Kind)], e.Tick)
				delivered++
				time.Sleep(100 * time.Millisecond)
				return nil
			}, func() {})
			for i, kind := range sent {
				o.Send(view.Event{Kind: kind, Tick: int64(i)})
				want[classOf(kind)] = append(want[classOf(kind)], int64(i))
				time.Sleep(time.Duration(pauses[i]) * time.Millisecond)
			}
			time.Sleep(time.Hour)
			o.Close(context.Background())
			if lost := o.Losses(); lost.Alarms != 0 || delivered+lost.Events != int64(len(sent)) {
				t.Errorf("of %d events %d were delivered, and %v", len(sent), delivered, lost)
			}
			for c := range classes {
				if c.isAlarm() && !slices.Equal(got[c], want[c]) || !slices.IsSorted(got[c]) || len(want[c]) > 0 && slices.Max(got[c]) != slices.Max(want[c]) {
					t.Errorf("class %d: got %v of %v", c, got[c], want[c])
				}
			}
		})
	})
}

func TestAlarmsGoFirstButARecordKeepsItsOrder(t *testing.T) {
	sent := []view.EventKind{view.Outlier, view.PairFound, view.ChannelSilent, view.SourceDown, view.ExpectFailed}
	for _, urgentFirst := range []bool{false, true} {
		b := newBacklog(policy{alarmRoom: 1, newsRoom: 1, urgentFirst: urgentFirst})
		for _, kind := range sent {
			b.add(view.Event{Kind: kind})
		}
		var got []view.EventKind
		for e, ok, _ := b.take(time.Now()); ok; e, ok, _ = b.take(time.Now()) {
			got = append(got, e.Kind)
		}
		if urgentFirst {
			slices.Reverse(got)
		}
		if !slices.Equal(got, sent) {
			t.Errorf("with urgentFirst %v: %v", urgentFirst, got)
		}
	}
}

func TestNewsDoesNotSpendTheAlarmsAllowance(t *testing.T) {
	b, now := newBacklog(policy{alarmRoom: 9, newsRoom: 9, urgentFirst: true, burst: 1, refill: time.Hour}), time.Now()
	b.add(view.Event{Kind: view.PairFound})
	b.add(view.Event{Kind: view.PairFound})
	b.take(now)
	if _, ok, wait := b.take(now); ok || wait.Round(time.Second) != time.Hour {
		t.Errorf("the second news: %v, %v", ok, wait)
	}
	b.add(view.Event{Kind: view.ExpectFailed})
	if e, ok, _ := b.take(now); !ok || e.Kind != view.ExpectFailed {
		t.Errorf("got %v, %v", e.Kind, ok)
	}
}

type fixedMonitor struct {
	view.Monitor
	snapshot *view.Snapshot
}

func (m fixedMonitor) Snapshot() *view.Snapshot { return m.snapshot }

func TestLossesAreToldInTheSnapshotAndAtTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var logged []string
		unblock := make(chan struct{})
		defer close(unblock)
		outlets := NewOutlets(func(line string) error { logged = append(logged, line); return nil })
		outlets.Add(newOutlet("full", recordPolicy(), func(context.Context, view.Event) error { return errors.New("no space") }, func() {}))
		outlets.Add(newOutlet("stuck", recordPolicy(), func(context.Context, view.Event) error { <-unblock; return nil }, func() {}))
		m := outlets.Annotate(fixedMonitor{snapshot: &view.Snapshot{Warnings: []string{"old"}}})
		before := m.Snapshot()
		outlets.Send(view.Event{Kind: view.PairFound, Text: "found"})
		outlets.Send(view.Event{Kind: view.ExpectFailed, Text: "failed", Clock: sample.Calendar, At: 1741989600})
		synctest.Wait()
		if s := m.Snapshot(); len(before.Warnings) != 1 || s != m.Snapshot() || !slices.Equal(s.Warnings, []string{"old", "full missed 2 events (1 alarm): no space"}) {
			t.Errorf("warned of %q, and then of %q", before.Warnings, s.Warnings)
		}
		outlets.Close(time.Second)
		want := "2000-01-01T00:00:00Z found (at tick 0)|2000-01-01T00:00:00Z failed (at 2025-03-14T22:00:00Z)|" +
			"2000-01-01T00:00:01Z warning: in all, full missed 2 events (1 alarm): no space|2000-01-01T00:00:01Z warning: in all, stuck missed 2 events (1 alarm): lagtop was stopping"
		if got := strings.Join(logged, "|"); got != want {
			t.Errorf("logged %q", got)
		}
	})
}

func TestALogOnAFullDiskIsALossButOneThatHungUpIsNot(t *testing.T) {
	for failure, want := range map[syscall.Errno]int{syscall.ENOSPC: 1, syscall.EIO: 0, syscall.EPIPE: 0} {
		outlets := NewOutlets(func(string) error { return failure })
		outlets.Say("serving")
		if outlets.Close(time.Hour); len(outlets.Warnings()) != want {
			t.Errorf("%v: warned of %q", failure, outlets.Warnings())
		}
	}
}
