package ingest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

const publishEvery = 200 * time.Millisecond

// Status is how the reading stands. Nobody changes one once it is published.
type Status struct {
	Sources  []view.Source
	Warnings []string
	// Overflow is not nil once there are more channels than fit.
	Overflow error
	// Received has the figures of the channels that come over a DKF link.
	Received map[int]*view.Suppression
	// Awaited has the sources for whose late rows the others' are held back.
	Awaited []int
	// CatchingUp says that a stream has a backlog, so that a pause in the rows is none in the data.
	CatchingUp bool
	// Finished says that the run has had all its rows.
	Finished bool
	// Progress and Partial are as in view.Snapshot.
	Progress float64
	Partial  bool
	// Forgetful says that a new run would be Partial.
	Forgetful bool
	// HasFiles says that a new run reads something again, which may have changed.
	HasFiles bool
}

// board is where the latest status is kept.
type board struct {
	latest *Status
	at     time.Time
	stale  bool // data has come since
}

func (p *Pipeline) publish(force bool) {
	now, b := time.Now(), &p.board
	if p.config.Publish == nil || !force && now.Sub(b.at) < publishEvery {
		return
	}
	status := &Status{Received: map[int]*view.Suppression{}, Finished: p.finished, Partial: p.relay.partial, Forgetful: p.relay.forgetful()}
	status.Warnings = slices.Concat(p.relay.warnings(), p.tape.warnings(), p.sources.playback.warnings())
	status.Overflow = p.relay.feed.Overflow()
	if finer, due := p.relay.feed.Refinement(); due && p.next == nil && !p.config.Unticked {
		status.Warnings = append(status.Warnings,
			fmt.Sprintf("the rows have sped up, so that each tick averages many; give --tick %s", sample.Length{Seconds: finer.Tick}))
	}
	if p.clock.Ahead > 0 {
		status.Warnings = append(status.Warnings,
			fmt.Sprintf("the host's clock was set back by %s; lagtop keeps to the old time until it is restarted", text.Seconds(p.clock.Ahead.Seconds())))
	}
	for i, src := range p.sources.all {
		if slices.ContainsFunc(src.streams, func(s *stream) bool { return s.timing().Awaited }) {
			status.Awaited = append(status.Awaited, i)
		}
		status.Sources = append(status.Sources, src.describe(now))
		for _, warning := range src.warnings() {
			status.Warnings = append(status.Warnings, src.Name+": "+warning)
		}
	}
	status.CatchingUp = p.present.catchingUp
	status.HasFiles = p.sources.any(func(s *source) bool { return s.rereadable })
	status.Progress = p.progress(status.Sources)
	if _, analyses := p.sink.(Analyst); analyses { // The --delta of a relay is for what it sends.
		p.relay.askSenders(p.config.Analysis.DKF)
	}
	p.relay.eachReceived(func(channel int, frames frameReader, own int) {
		status.Received[channel] = bank.Received(frames.Receiver, own)
	})
	if force || b.stale || status.CatchingUp != b.latest.CatchingUp || status.Progress != b.latest.Progress || !slices.Equal(status.Awaited, b.latest.Awaited) || !reflect.DeepEqual(status.Sources, b.latest.Sources) || !slices.Equal(status.Warnings, b.latest.Warnings) {
		b.latest = status
		p.config.Publish(status)
	}
	b.at, b.stale = now, false
}

func (r *relay) eachReceived(visit func(channel int, frames frameReader, own int)) {
	for _, s := range r.streams {
		if frames, isLink := s.reader.(frameReader); isLink {
			for own, number := range r.feed.Numbers(int(s.number)) {
				if number >= 0 {
					visit(int(number), frames, own)
				}
			}
		}
	}
}

// ReceivedDetail returns the latest samples of a channel that comes over a link.
func (p *Pipeline) ReceivedDetail(channel int) (detail view.ChannelDetail) {
	p.Do(func() {
		p.relay.eachReceived(func(number int, frames frameReader, own int) {
			if number == channel {
				detail = bank.ReceivedDetail(frames.Receiver, own)
			}
		})
	})
	return detail
}

// Mark adds a user's note to the input, and so to the recording.
func (p *Pipeline) Mark(position float64, note string) {
	p.Do(func() {
		p.tape.keep(record.Entry{Kind: record.Note, Position: position, Note: note}, p.sources.all[0])
		p.config.Marked(position, note)
	})
}

// SendLine writes a line to a source's device.
func (p *Pipeline) SendLine(source int, line string) error {
	all := p.sources.all
	if source < 0 || source >= len(all) || all[source].rereadable {
		return errors.New("that source takes no input")
	}
	return all[source].transport.Reply("", []byte(line+"\n"))
}

// Origin is the time of the first tick, before any --from. Only the sink may ask, while it is being called.
func (p *Pipeline) Origin() float64 { return p.relay.feed.Timeline.Timebase().Origin }
