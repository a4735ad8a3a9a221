package ingest

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/input/codes"
	"github.com/lagtop/lagtop/internal/input/derive"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

// ErrUnusableState marks an error that lies in the saved state, not the sources.
var ErrUnusableState = errors.New("its contents cannot be read")

// The field names of these types are part of the checkpoint format.
type savedPipeline struct {
	Sources           []savedSource
	Channels, Hidden  []sample.Channel
	Derived           []derive.State
	Refused, Filtered int
	FirstRefused      string
	Timeline          []byte
	Waiting           sample.Batch
	Inside            bool
	Dated             feed.DatedSpan
	Refinement        feed.Refinement
	Passed            int64
	Screens           []codes.Screen
	Recording         record.Mark
}

type savedSource struct {
	Position             sources.Position
	Survey               []byte
	Bytes, Gaps, Dropped int64
	Offset, Taped, Since int64
	HasPeers             bool
	Streams              []savedStream
	Found                *view.Offset
}

type savedStream struct {
	Number          int
	Peer            string
	Frames, Yielded bool
	Reader          []byte
	Numbers         []int32
}

// Save returns the state of the reading. It must be called from within Do.
func (p *Pipeline) Save() ([]byte, error) {
	// No checkpoint holds the ring, so the run must have reached the present.
	if err := p.relay.replay(math.MaxInt); err != nil {
		return nil, err
	}
	p.relay.open(len(p.relay.streams))
	f, err := p.relay.feed.Save()
	if err != nil {
		return nil, err
	}
	state := savedPipeline{
		Channels: f.Roster.Channels, Refused: f.Roster.Refused, Filtered: f.Roster.Filtered, FirstRefused: f.Roster.FirstRefused,
		Timeline: f.Timeline, Waiting: f.Gate.Waiting, Inside: f.Gate.Inside, Passed: f.Gate.Passed, Dated: f.Gate.Dated,
		Hidden: f.Roster.Hidden, Derived: f.Derived, Screens: f.Screens, Refinement: f.Gate.Refinement, Recording: p.tape.mark(),
	}
	for _, src := range p.sources.all {
		saved, err := src.save()
		if err != nil {
			return nil, err
		}
		state.Sources = append(state.Sources, saved)
	}
	var data bytes.Buffer
	err = gob.NewEncoder(&data).Encode(&state)
	return data.Bytes(), err
}

func (s *source) save() (savedSource, error) {
	saved := savedSource{
		Position: s.position, Survey: s.Survey, Bytes: s.bytes, Gaps: s.gaps,
		Dropped: s.describe(time.Now()).Dropped, HasPeers: len(s.byPeer) > 0, Offset: s.offset, Taped: s.taped, Since: s.Since,
		Found: s.input.found,
	}
	if s.position.Continues() {
		// What was discarded beyond the position will be found again by the run that resumes there.
		saved.Dropped = s.droppedBefore + s.turnedAway + s.passedOver
	}
	err := s.eachStream(func(st *stream) error {
		sender, err := st.sender()
		saved.Streams = append(saved.Streams, savedStream{
			Number: int(st.number), Peer: st.peer, Frames: sender.Frames, Yielded: st.yielded, Reader: sender.State, Numbers: s.relay.feed.Numbers(int(st.number)),
		})
		return err
	})
	return saved, err
}

func decodeState(data []byte, inputs int) (*savedPipeline, error) {
	if data == nil {
		return nil, nil
	}
	var state savedPipeline
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&state); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnusableState, err)
	} else if len(state.Sources) != inputs {
		return nil, fmt.Errorf("%w: it has %d sources", ErrUnusableState, len(state.Sources))
	}
	return &state, nil
}

func (state *savedPipeline) restore(all []*source, r *relay) error {
	var numbers [][]int32
	for i, saved := range state.Sources {
		if err := all[i].restore(saved); err != nil {
			return err
		}
		r.streams = append(r.streams, all[i].streams...)
		for _, st := range saved.Streams {
			numbers = append(numbers, make([][]int32, max(0, st.Number+1-len(numbers)))...)
			numbers[st.Number] = st.Numbers
		}
	}
	slices.SortFunc(r.streams, func(a, b *stream) int { return int(a.number - b.number) })
	r.open(len(r.streams))
	return r.feed.Restore(feed.State{
		Roster:   feed.RosterState{Channels: state.Channels, Hidden: state.Hidden, Refused: state.Refused, Filtered: state.Filtered, FirstRefused: state.FirstRefused},
		Gate:     feed.GateState{Waiting: state.Waiting, Inside: state.Inside, Passed: state.Passed, Dated: state.Dated, Refinement: state.Refinement},
		Derived:  state.Derived,
		Timeline: state.Timeline,
		Screens:  state.Screens,
	}, numbers)
}

func (s *source) restore(saved savedSource) error {
	s.progress = progress{position: saved.Position, bytes: saved.Bytes, gaps: saved.Gaps, droppedBefore: saved.Dropped, offset: cmp.Or(saved.Offset, saved.Bytes)}
	s.Since, s.taped = saved.Since, saved.Taped
	// Unless it goes on from where it was, the time for which lagtop was down is a gap.
	interrupted := !s.position.Continues()
	if interrupted && (saved.Bytes > 0 || !s.rereadable) {
		s.gaps++
	}
	for _, was := range saved.Streams {
		st := &stream{source: s, number: int32(was.Number), yielded: was.Yielded, interrupted: interrupted, resumed: was.Yielded}
		if err := st.become(record.Sender{Peer: was.Peer, Frames: was.Frames, State: was.Reader}); err != nil {
			return err
		}
		if s.streams = append(s.streams, st); saved.HasPeers {
			s.byPeer[st.peer] = st
		}
	}
	return nil
}
