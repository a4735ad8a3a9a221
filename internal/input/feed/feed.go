// Package feed gives one run its rows. It takes them as they were decoded,
// picks the channels and values, puts them on one clock and cuts them to a span.
// All that it does can be done again with other settings.
package feed

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/align"
	"github.com/lagtop/lagtop/internal/input/codes"
	"github.com/lagtop/lagtop/internal/input/derive"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
)

// Config is what a run chooses for all its streams.
type Config struct {
	// Tick is in seconds. Zero lets the data choose.
	Tick float64
	// Refinement is what an earlier run learnt of a tick that the data chose.
	Refinement  Refinement
	From, Until Moment
	// NeedsSeconds names a flag that is given as a time, if there is one.
	NeedsSeconds string
	MaxChannels  int
	Renames      []Rename
	Formulas     []*derive.Formula
	// Forwards says that the rows go on over a link.
	Forwards bool
}

// Stream describes one sender's rows.
type Stream struct {
	Source int
	// Prefix goes before the names of its channels.
	Prefix string
	// Topic says that the sender's name is a broker's topic.
	Topic bool
	Pick  Pick
	Clock align.Stream
}

// Sink takes rows in time order. It may keep channels, but not the batch.
type Sink interface {
	Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error
}

// Watcher looks at rows as a Sink does.
type Watcher func(b *sample.Batch, channels []sample.Channel, base sample.Timebase)

// Feed is the way from the decoders to one run's sink.
type Feed struct {
	// Timeline knows the streams by the numbers that they have here.
	Timeline *align.Timeline
	// Watch, if set, is shown every row, in the span or not.
	Watch   Watcher
	streams []picker
	roster  roster
	deriver deriver
	gate    gate
}

// New returns a feed with no streams.
func New(config Config) *Feed {
	return &Feed{
		Timeline: align.NewTimeline(align.Config{Tick: config.Tick, ChosenTick: config.Refinement.Tick, Forwards: config.Forwards}),
		roster:   roster{most: config.MaxChannels, taken: map[string]bool{}, renames: config.Renames, shown: map[string]bool{}},
		deriver:  deriver{formulas: config.Formulas, channels: make([]*derive.Channel, len(config.Formulas))},
		gate:     gate{config: config, GateState: GateState{Refinement: config.Refinement}},
	}
}

// SetPartial says whether the run lacks the first rows. A length after the start
// then names no fixed row, so a date is found by arrival on any clock.
func (f *Feed) SetPartial(partial bool) { f.gate.partial = partial }

// Open adds a stream. Streams are numbered in order, from 0.
func (f *Feed) Open(s Stream) {
	f.Timeline.AddStream(s.Clock)
	if s.Prefix != "" && s.Clock.Shift != (sample.Shift{}) {
		f.roster.shift()
	}
	f.streams = append(f.streams, picker{Stream: s})
}

// Streams counts those that have been opened.
func (f *Feed) Streams() int { return len(f.streams) }

// Declare takes all the channels that a stream has named so far.
func (f *Feed) Declare(stream int, sender string, channels []sample.Channel) {
	p := &f.streams[stream]
	if len(channels) > 0 {
		p.received = channels[0].Received
	}
	if len(channels) <= len(p.numbers) {
		return
	}
	for _, c := range channels[len(p.numbers):] {
		p.addChannel(f.roster.admit(&p.Stream, sender, c, f.deriver.needs))
	}
	f.deriver.start(&f.roster)
}

// Numbers maps a stream's channels to the run's. One that is left out has a
// number outside Channels.
func (f *Feed) Numbers(stream int) []int32 {
	if stream >= len(f.streams) {
		return nil
	}
	return f.streams[stream].numbers
}

// Channels returns the run's channels. They only ever grow, so the slice can be
// handed to other goroutines.
func (f *Feed) Channels() []sample.Channel { return f.roster.named }

// Rename changes the channels' names from now on.
func (f *Feed) Rename(all []Rename) { f.roster.rename(all) }

// Add takes a stream's next rows, and spoils them.
func (f *Feed) Add(stream int, rows *sample.Batch) error { return f.add(stream, rows, math.NaN()) }

func (f *Feed) add(stream int, rows *sample.Batch, now float64) error {
	if f.streams[stream].pick(rows, now); len(rows.Rows) == 0 {
		return nil
	}
	return f.Timeline.Add(stream, rows)
}

// Flush passes on a stream's rows that wait for more to follow, since none is at hand.
func (f *Feed) Flush(stream int) error { return f.add(stream, &sample.Batch{}, math.Inf(1)) }

// Pulse says that the host's time has come to now.
func (f *Feed) Pulse(now float64) error {
	err := f.expire(now)
	f.Timeline.Pulse(now)
	return err
}

func (f *Feed) expire(now float64) (err error) {
	for i := 0; i < len(f.streams) && err == nil; i++ {
		if len(f.streams[i].screen.Held.Rows) > 0 {
			err = f.add(i, &sample.Batch{}, now)
		}
	}
	return err
}

// Release passes on every row that is ready. At the end none may be held.
func (f *Feed) Release(sink Sink, atEnd bool) error {
	if atEnd {
		if err := f.expire(math.Inf(1)); err != nil {
			return err
		}
	}
	g := &f.gate
	for !g.complete && g.fill(f.drain) {
		if err := g.release(sink, f.Channels(), f.Timeline.Timebase(), false); err != nil {
			return err
		}
	}
	for more := g.complete && f.Watch != nil; more; more = f.drain(&g.spare) {
		g.spare.Reset()
	}
	if err := f.Timeline.Err(); err != nil && !g.complete {
		return err
	}
	return g.release(sink, f.Channels(), f.Timeline.Timebase(), atEnd)
}

func (f *Feed) drain(dst *sample.Batch) bool {
	drained := f.Timeline.Drain(dst)
	if f.Timeline.Timebase().Mapped {
		f.roster.shift()
	}
	f.deriver.apply(dst, &f.roster)
	if drained && f.Watch != nil && len(dst.Rows) > 0 {
		f.Watch(dst, f.Channels(), f.Timeline.Timebase())
	}
	return drained
}

// Complete reports whether the end of the span has been reached.
func (f *Feed) Complete() bool { return f.gate.complete }

// Warnings tells of channels, rows and values that were left out unasked, and of names that match none.
func (f *Feed) Warnings() []string {
	r := &f.roster
	if !f.SawChannels() {
		return nil
	}
	var found codes.Account
	for i := range f.streams {
		p := &f.streams[i]
		found.Add(&p.screen, func(channel int) string { return r.renames.apply(r.channel(p.numbers[channel]).Name) })
	}
	return slices.Concat(r.warnings(), f.gate.Refinement.warnings(), found.Warnings(), r.renames.warnings(slices.Concat(r.Channels, r.Hidden)), f.deriver.warnings(r))
}

// SawChannels reports whether any stream has named one, wanted or not.
func (f *Feed) SawChannels() bool {
	return f.roster.Filtered+len(f.roster.Hidden)+len(f.Channels()) > 0
}

// CheckYield names the setting that left the sink with no rows, if one did.
func (f *Feed) CheckYield() error {
	switch r, g := &f.roster, &f.gate; {
	case g.Passed > 0:
		return g.splitter.idle()
	case len(r.Channels) == 0:
		return fmt.Errorf("--only and --ignore leave no channel; there are %s, such as %q", text.Count(r.Filtered, "channel"), r.filteredNames)
	case g.config.From.spelling != "" || g.config.Until.spelling != "":
		return errors.New("no samples lie between --from and --until")
	}
	return nil
}

// State is what a checkpoint keeps of a feed, beside each stream's Numbers.
type State struct {
	Roster   RosterState
	Gate     GateState
	Derived  []derive.State
	Timeline []byte
	Screens  []codes.Screen // by stream
}

// Save returns the state. It shares memory with the feed.
func (f *Feed) Save() (State, error) {
	timeline, err := f.Timeline.MarshalBinary()
	state := State{Roster: f.roster.RosterState, Gate: f.gate.GateState, Derived: f.deriver.save(), Timeline: timeline}
	for i := range f.streams {
		state.Screens = append(state.Screens, f.streams[i].screen)
	}
	return state, err
}

// Restore takes up a saved state, once all its streams have been opened.
func (f *Feed) Restore(state State, numbers [][]int32) error {
	f.roster.RosterState, f.gate.GateState = state.Roster, state.Gate
	for _, c := range f.roster.Channels {
		f.roster.taken[c.Name] = true
	}
	f.roster.rename(f.roster.renames)
	f.deriver.restore(state.Derived)
	for stream, ofStream := range numbers {
		for _, number := range ofStream {
			f.streams[stream].addChannel(number)
		}
		if stream < len(state.Screens) {
			f.streams[stream].screen = state.Screens[stream]
		}
	}
	return f.Timeline.UnmarshalBinary(state.Timeline)
}
