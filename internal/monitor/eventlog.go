package monitor

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

// shelf is a class of events with room of its own, so that a flood of one costs the
// others nothing. The values are stored in checkpoints.
type shelf int

const (
	expectationShelf shelf = iota
	sourceShelf
	markShelf
	// The shelves from here on hold what the rows give, and so what a new run gives again.
	channelShelf
	changeShelf
	findingShelf
	outlierShelf
	shelves
)

func shelfOf(kind view.EventKind) (s shelf, room int) {
	switch kind {
	case view.ExpectFailed, view.ExpectMet:
		return expectationShelf, 100
	case view.SourceDown, view.SourceUp:
		return sourceShelf, 100
	case view.Marked:
		return markShelf, 100
	case view.ChannelSilent, view.ChannelBack, view.ChannelStuck, view.ChannelMoving:
		return channelShelf, 300
	case view.PairFound, view.LinkFound:
		return findingShelf, 100
	case view.Outlier:
		return outlierShelf, 100
	}
	return changeShelf, 200
}

// subject is what an event is about. A channel's freezes count apart from its silences.
type subject struct {
	first, second string
	frozen        bool
}

func subjectOf(e *view.Event) subject {
	return subject{cmp.Or(e.Leader, e.Channel, e.Source), e.Follower, e.Kind == view.ChannelStuck || e.Kind == view.ChannelMoving}
}

// occurrence is how an event is known when a new run comes to it again.
type occurrence struct {
	subject
	kind view.EventKind
	at   float64
}

// eventsPart is the log's share of a snapshot.
type eventsPart struct {
	events  []view.Event
	omitted int64
}

// eventLog keeps a bounded list of events. A full shelf loses the oldest event of the
// subject that has the most, so one noisy channel displaces only its own.
type eventLog struct {
	deliver func(view.Event)

	mu      sync.Mutex
	shelves [shelves][]view.Event
	counts  [shelves]map[subject]int
	omitted map[shelf]int64
	// told are the events of earlier runs, each true if it is still on its shelf.
	told      map[occurrence]bool
	published *eventsPart
}

func (l *eventLog) add(e view.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	shelved, told := l.told[occurrence{subjectOf(&e), e.Kind, e.At}]
	if !shelved {
		l.shelve(e)
	}
	if !told && l.deliver != nil {
		l.deliver(e)
	}
}

func (l *eventLog) shelve(e view.Event) {
	s, room := shelfOf(e.Kind)
	if l.counts[s] == nil {
		l.counts[s] = map[subject]int{}
	}
	events, counts := append(l.shelves[s], e), l.counts[s]
	if counts[subjectOf(&e)]++; len(events) > room {
		most := slices.Max(slices.Collect(maps.Values(counts)))
		i := slices.IndexFunc(events, func(e view.Event) bool { return counts[subjectOf(&e)] == most })
		if counts[subjectOf(&events[i])]--; most == 1 {
			delete(counts, subjectOf(&events[i]))
		}
		if events = slices.Delete(events, i, i+1); l.omitted == nil {
			l.omitted = map[shelf]int64{}
		}
		l.omitted[s]++
	}
	l.shelves[s], l.published = events, nil
}

// begin turns to a new run. If that has all the rows, its events take the place of the old.
func (l *eventLog) begin(whole bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.told, l.published = map[occurrence]bool{}, nil
	for s := channelShelf; s < shelves; s++ {
		for _, e := range l.shelves[s] {
			l.told[occurrence{subjectOf(&e), e.Kind, e.At}] = !whole
		}
		if whole {
			l.shelves[s], l.counts[s] = nil, nil
			delete(l.omitted, s)
		}
	}
}

// part returns the same pointer until something has changed.
func (l *eventLog) part() *eventsPart {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.published == nil {
		l.published = &eventsPart{events: slices.Concat(l.shelves[:]...)}
		slices.SortStableFunc(l.published.events, func(a, b view.Event) int { return cmp.Compare(a.At, b.At) })
		for _, n := range l.omitted {
			l.published.omitted += n
		}
	}
	return l.published
}

func (l *eventLog) save() ([]view.Event, map[shelf]int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(l.shelves[:]...), maps.Clone(l.omitted)
}

func (l *eventLog) restore(events []view.Event, omitted map[shelf]int64, base sample.Timebase) {
	l.omitted = omitted
	for _, e := range events {
		if e.At == 0 && e.Clock == sample.NoClock { // The first version stored only its tick.
			e.At, e.Clock = base.TimeOf(e.Tick), base.Clock
		}
		l.shelve(e)
	}
}
