package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/output/wording"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// ClockOf words a snapshot's times.
func ClockOf(s *view.Snapshot) wording.Clock {
	zone, _ := sample.ParseZone(s.Past.Zone)
	return wording.Clock{Timebase: s.Timebase, Ticks: s.Ticks, Zone: cmp.Or(zone, time.UTC)}
}

// Dates says when a snapshot's rows are from, or else when they came. It is "" if neither is known.
func Dates(s *view.Snapshot) string {
	c := ClockOf(s)
	switch came := s.Arrived; {
	case s.Ticks == 0:
	case c.Clock == sample.Calendar:
		return c.Moment(c.Origin) + " to " + c.Moment(c.ShownAt(s.Ticks-1)) + " " + c.Unit()
	case came[1]-came[0] >= 10: // or else a file has been poured through a pipe
		return "received " + c.Date(came[0]).Format(time.DateTime) + " to " + c.Date(came[1]).Format(time.DateTime) + " " + c.Zone.String()
	}
	return ""
}

// eventsOf leaves out the events that --from or --until does.
func eventsOf(s *view.Snapshot) []view.Event {
	if !s.Past.Stretched {
		return s.Events
	}
	base := s.Timebase
	return slices.DeleteFunc(slices.Clone(s.Events), func(e view.Event) bool {
		return e.At < base.Origin-base.Step/2 || e.At > base.TimeOf(s.Ticks)
	})
}

// Episode is events that are told as one: a fault with its end, on all the channels
// that it struck at once.
type Episode struct {
	// Event is the first of them, with a Text for all.
	view.Event
	// Until is when a fault ended, and +Inf if it has not. It is At for any other.
	Until float64
	// Channels are the names of those that it is about.
	Channels []string
	Count    int
}

// When gives the data's time, and the host's too if the data has no date.
func (e *Episode) When(c wording.Clock) string {
	switch {
	case e.Source != "" || !c.Settled():
		return e.Time.In(c.Zone).Format(time.DateTime)
	case c.Clock != sample.Calendar && !e.Time.IsZero():
		return c.Moment(e.At) + e.Time.In(c.Zone).Format(" (Jan 2 15:04)")
	}
	return c.Moment(e.At)
}

// Rank says how much an episode matters.
type Rank int

// The ranks, from the first to be told: a fault or a change, one odd reading, and what the findings tell anyway.
const (
	Incident Rank = iota
	Reading
	Finding
)

// Rank goes by the kind.
func (e *Episode) Rank() Rank {
	switch e.Kind {
	case view.Outlier:
		return Reading
	case view.PairFound, view.LinkFound:
		return Finding
	}
	return Incident
}

// Episodes returns the events of a snapshot's span, oldest first.
func Episodes(s *view.Snapshot) []Episode {
	var joined []Episode
	open, ended := map[[2]string]int{}, map[string]int{}
	for _, e := range eventsOf(s) {
		key := [2]string{string(e.Kind), e.Channel}
		if i, ends := open[key]; ends {
			joined[i].Until, joined[i].Count = e.At, 2
			delete(open, key)
			ended[e.Channel] = i
			continue
		} else if i, has := ended[e.Channel]; has && e.Kind == view.Outlier && e.At == joined[i].Until { // The jump is the fault's end.
			joined[i].Count++
			continue
		}
		episode := Episode{Event: e, Until: e.At, Channels: nonEmpty(e.Channel, e.Leader, e.Follower), Count: 1}
		if end, lasts := map[view.EventKind]view.EventKind{view.ChannelSilent: view.ChannelBack, view.ChannelStuck: view.ChannelMoving}[e.Kind]; lasts {
			episode.Until, open[[2]string{string(end), e.Channel}] = math.Inf(1), len(joined)
		}
		joined = append(joined, episode)
	}
	var all []Episode
	for _, e := range joined {
		if i := slices.IndexFunc(all, func(other Episode) bool { return e.coincides(&other, 2.5*s.Timebase.Step) }); i >= 0 {
			all[i].Channels, all[i].Count = append(all[i].Channels, e.Channel), all[i].Count+e.Count
		} else {
			all = append(all, e)
		}
	}
	for i := range all {
		all[i].word(s)
	}
	return all
}

func (e *Episode) isFault() bool { return e.Kind == view.ChannelSilent || e.Kind == view.ChannelStuck }

func (e *Episode) coincides(other *Episode, within float64) bool {
	return e.Kind == other.Kind && e.isFault() && e.At-other.At < within && (e.Until == other.Until || math.Abs(e.Until-other.Until) < within)
}

func (e *Episode) word(s *view.Snapshot) {
	if e.Kind == view.PairFound {
		e.Text = "confirmed: " + e.Text
	}
	if !e.isFault() {
		return
	}
	places := make([]int, len(e.Channels))
	for i := range places {
		places[i] = i
	}
	who := wording.List(places, func(i int) string { return e.Channels[i] })
	if len(places) == len(s.Channels) && len(places) > 2 {
		who = fmt.Sprintf("all %d channels", len(places))
	}
	if e.Text = who + " went silent"; e.Kind == view.ChannelStuck {
		if e.Text = who + " stuck"; len(places) == 1 {
			e.Text += " at " + text.Number(e.Value, 6)
		}
	}
	if ticks := int64(math.Round((e.Until - e.At) / s.Timebase.Step)); math.IsInf(e.Until, 1) {
		e.Text += ", and stayed so"
	} else if ticks > 1 {
		e.Text += " for " + text.Ticks(ticks, s.Timebase.Seconds)
	} else { // The device's clock stood still too.
		e.Text += " for a while"
	}
}

// Foremost returns so many episodes, oldest first, and says what it leaves out. Within a
// rank each kind takes its turn, and within a kind each channel, with its latest first.
func Foremost(s *view.Snapshot, all []Episode, most int) (chosen []Episode, rest string) {
	type key struct{ rank, ofChannel, ofKind, place int }
	keys, ofChannel, ofKind := make([]key, len(all)), map[string]int{}, map[string]int{}
	for i, e := range slices.Backward(all) {
		subject := fmt.Sprint(e.Kind, e.Channels, e.Source)
		ofChannel[subject]++
		turn := fmt.Sprint(e.Kind, ofChannel[subject])
		ofKind[turn]++
		keys[i] = key{int(e.Rank()), ofChannel[subject], ofKind[turn], i}
	}
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(a.rank-b.rank, a.ofChannel-b.ofChannel, a.ofKind-b.ofKind, b.place-a.place)
	})
	left := 0
	for _, k := range keys[min(most, len(keys)):] {
		left += all[k.place].Count
	}
	for _, k := range slices.SortedFunc(slices.Values(keys[:min(most, len(keys))]), func(a, b key) int { return a.place - b.place }) {
		chosen = append(chosen, all[k.place])
	}
	if left > 0 {
		rest = "and " + text.Count(left, "more event")
	}
	if s.EventsOmitted > 0 && left > 0 {
		rest += fmt.Sprintf(", besides %d that were not kept", s.EventsOmitted)
	} else if s.EventsOmitted > 0 {
		rest = fmt.Sprintf("and %d more that were not kept", s.EventsOmitted)
	}
	return chosen, rest
}
