package ingest

import (
	"context"
	"time"

	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	pulseEvery = 100 * time.Millisecond
	// After idleAfter with no data, every quiet spell has run out, and fewer
	// pulses cost less processor time and less room in a recording.
	idleAfter      = 10 * time.Second
	idlePulseEvery = time.Second
	// A file that takes longer than this over a chunk loses its turn.
	turnPatience = time.Second
	// pacedPiece keeps the line counts of a replay close to what has been played.
	pacedPiece = 4096
)

func (p *Pipeline) loop(ctx context.Context) error {
	ticker := time.NewTicker(pulseEvery)
	defer ticker.Stop()
	lastPulse, lastBusy, idle := time.Time{}, time.Now(), false
	for ctx.Err() == nil {
		if p.stir(); p.next != nil {
			if err := p.beginNextRun(); err != nil {
				return err
			}
		}
		// The time is read first, so that a pulse never overtakes a chunk and
		// mistakes a busy pipeline for a quiet source.
		now := time.Now()
		busy, err := p.round(ctx)
		if err == nil && now.Sub(lastPulse) >= pulseEvery*9/10 && p.sources.live() {
			lastPulse, err = now, p.beat(now)
		}
		if err == nil {
			err = p.advance()
		}
		if err != nil || p.finished && !p.config.Lasting {
			return err
		}
		p.publish(false)
		if busy || p.relay.replaying() || p.next != nil {
			lastBusy = now
			signal(p.posted)
		}
		if idle != (now.Sub(lastBusy) > idleAfter) {
			if idle = !idle; idle {
				ticker.Reset(idlePulseEvery)
			} else {
				ticker.Reset(pulseEvery)
			}
		}
		select {
		case call := <-p.calls:
			call()
		case <-p.posted:
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	return nil
}

// live reports whether the host's clock has any bearing on the input.
func (set *sourceSet) live() bool {
	return len(set.playback) == 0 && set.any(func(s *source) bool { return !s.ended && !s.takesTurns() })
}

// round gives each source a turn, and reports whether any had something.
func (p *Pipeline) round(ctx context.Context) (busy bool, err error) {
	p.present.survey(p.sources.all, time.Now())
	for _, src := range p.sources.all {
		if !p.present.admit(src) {
			continue
		}
		for again := true; again && src.transport != nil && src.wanted(); {
			parcel := src.mailbox.take()
			if parcel == nil && src.takesTurns() {
				parcel, busy = src.mailbox.await(ctx, turnPatience), true
			}
			if parcel == nil {
				break
			}
			if busy, err = true, p.unpack(src, parcel); err != nil {
				return busy, err
			}
			// Channels are numbered as they appear, so a file keeps its turn
			// until it has named some.
			again = src.takesTurns() && !src.streams[0].sniffer.stopped && src.bytes < 4<<20
		}
		p.present.endTurn(src)
	}
	if !p.relay.wantsFiles() {
		return busy, nil
	}
	played, err := p.sources.playback.playSome(p.take)
	return busy || played, err
}

func (p *Pipeline) unpack(src *source, parcel *parcel) error {
	for _, chunk := range parcel.chunks {
		p.present.took(src, chunk.Arrival)
		chunk.Arrival = p.clock.Steady(chunk.Arrival)
		if err := p.take(&record.Entry{Kind: record.Chunk, Source: src.index, Chunk: chunk}); err != nil {
			return err
		}
		src.position, src.passedOver = chunk.Position, parcel.passedOver
	}
	if parcel.err != nil {
		return src.fail(parcel.err)
	} else if parcel.ended {
		return p.take(&record.Entry{Kind: record.End, Source: src.index})
	}
	return p.relay.flush()
}

// take acts on one entry, live or from a recording.
func (p *Pipeline) take(e *record.Entry) error {
	src := p.sources.all[e.Source]
	if p.tape.keep(*e, src); e.Kind == record.Pulse {
		return p.pulse(sample.UnixSeconds(e.Time))
	} else if e.Kind == record.Note {
		err := p.relay.advance() // The rows before a note give it its time.
		if p.config.Marked != nil {
			p.config.Marked(e.Position, e.Note)
		}
		return err
	} else if src.ended {
		return nil
	} else if e.Kind == record.End {
		return src.end(reader.finish)
	}
	p.board.stale = true
	chunk := e.Chunk
	for p.config.Pacer != nil && len(chunk.Data) > pacedPiece && !src.ended {
		piece := chunk
		piece.Data, piece.Whole, piece.CaughtUp, piece.Closed = chunk.Data[:pacedPiece], false, false, false
		if err := src.take(&piece); err != nil {
			return err
		} else if err := p.relay.advance(); err != nil {
			return err
		}
		chunk.Data, chunk.Break, chunk.Cut, chunk.Restart = chunk.Data[pacedPiece:], false, false, false
	}
	return src.take(&chunk)
}

// beat turns the host's clock into entries.
func (p *Pipeline) beat(now time.Time) error {
	for _, src := range p.sources.all {
		if last := src.abandonedLine(now); last != nil {
			if err := p.take(last); err != nil {
				return err
			}
		}
	}
	if at, moved := p.present.advance(now); moved {
		if err := p.take(&record.Entry{Kind: record.Pulse, Time: p.clock.Steady(at)}); err != nil {
			return err
		}
	}
	return p.rest(now)
}

func (p *Pipeline) pulse(now float64) error {
	for _, src := range p.sources.all {
		if src.ended {
			continue
		}
		if err := src.eachStream(func(s *stream) error { return s.pulse(now) }); err != nil {
			return err
		}
		// A pipe never says that it has caught up.
		if src.Backlog && !src.caughtUp && p.config.Follow && src.quietAt(now) && src.wanted() {
			if err := src.catchUp(); err != nil {
				return err
			}
		}
	}
	if err := p.relay.pulse(now); err != nil {
		return err
	}
	return p.relay.release(false)
}
