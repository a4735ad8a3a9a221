package ingest

import (
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/sources"
)

const (
	// A stream is current while its watermark is no older than this. A quiet one's moves once a second.
	watermarkSlack = 1500 * time.Millisecond
	// After an outage, senders have this long to reconnect and deliver what they kept.
	regroupTime = 3 * time.Second
	// A stream that is down holds up the sources that are not for this long.
	outagePatience = 5 * time.Second
	// No more is taken of a source that is this far ahead of a stream's backlog.
	mostLead = 10 * time.Second
)

// present is the time that pulses tell. It is the host's, except while a
// JetStream stream is down or has a backlog, whose messages arrive as of when
// they were stored. By the host's clock every wait for them would have run out
// at once, and whichever subject came first would make the others' rows late.
// So the present then follows the slowest stream's watermark.
type present struct {
	streams map[*source]*watermark
	told    time.Time
	// slowest is the oldest watermark that holds the present back, or zero.
	slowest time.Time
	// catchingUp says that a stream which is up holds it back.
	catchingUp bool
}

// watermark is how far a stream's messages have been taken.
type watermark struct {
	latest time.Time
	// settled follows it, but stays on the near side of a silence until steadyAt.
	// The silence may have been an outage, and some senders not yet be back.
	settled, steadyAt time.Time
	// promised is the transport's own, which holds once its mailbox has been emptied.
	promised time.Time
	// excusedAt is when it was last up, or no source was. It is abandoned long after.
	excusedAt time.Time
	abandoned bool
}

func (w *watermark) observe(at time.Time) {
	switch {
	case !at.After(w.latest):
		return
	case at.Before(w.steadyAt):
	case w.latest.IsZero() || at.Sub(w.latest) <= watermarkSlack:
		w.settled = at
	default:
		if w.steadyAt.After(w.settled) {
			w.settled = w.steadyAt // Or else a slow subject would never move it.
		}
		w.steadyAt = at.Add(regroupTime)
	}
	w.latest = at
}

// holds reports whether the host's clock is too far on for this stream.
func (w *watermark) holds(now time.Time) bool {
	age := now.Sub(w.latest)
	return !w.abandoned && (age > watermarkSlack || age > -watermarkSlack && w.latest.Before(w.steadyAt))
}

func isUp(s *source) bool {
	if s.transport == nil || s.ended {
		return false
	}
	state := s.transport.Status().State
	return state == sources.Reading || state == sources.Following
}

// survey finds the stream that the other sources must wait for, if there is one.
func (p *present) survey(all []*source, now time.Time) {
	p.slowest = time.Time{}
	for src, w := range p.streams {
		if isUp(src) || w.excusedAt.IsZero() || !slices.ContainsFunc(all, isUp) {
			w.excusedAt = now
		}
		w.abandoned = src.ended || now.Sub(w.excusedAt) > outagePatience
		if w.holds(now) && (p.slowest.IsZero() || w.latest.Before(p.slowest)) {
			p.slowest = w.latest
		}
	}
}

// admit reports whether a source may have its turn, in which all that it has
// posted must be taken. One that runs ahead would only fill the memory.
func (p *present) admit(src *source) bool {
	w := p.streams[src]
	if !p.slowest.IsZero() {
		reached := src.lastArrival
		if w != nil {
			reached = sample.UnixSeconds(w.latest)
		}
		if reached > sample.UnixSeconds(p.slowest.Add(mostLead)) {
			return false
		}
	}
	if src.transport == nil || src.transport.Kind() != sources.NATS {
		return true
	}
	latest := src.transport.Status().Watermark
	if latest.IsZero() {
		delete(p.streams, src)
		return true
	} else if w == nil {
		if w = new(watermark); p.streams == nil {
			p.streams = map[*source]*watermark{}
		}
		p.streams[src] = w
	}
	w.promised = latest
	return true
}

// took notes a chunk's arrival.
func (p *present) took(src *source, arrival time.Time) {
	if w := p.streams[src]; w != nil {
		w.observe(arrival)
	}
}

// endTurn says that all has been taken that a source had posted when it was admitted.
func (p *present) endTurn(src *source) {
	if w := p.streams[src]; w != nil {
		w.observe(w.promised)
	}
}

// advance returns the time to tell, unless it has stood still.
func (p *present) advance(now time.Time) (at time.Time, moved bool) {
	at, p.catchingUp = now, false
	for src, w := range p.streams {
		p.catchingUp = p.catchingUp || w.holds(now) && isUp(src)
		if w.holds(now) && w.settled.Before(at) {
			at = w.settled
		}
	}
	if !at.Equal(now) && (at.Unix() <= 0 || !at.After(p.told)) {
		return at, false
	}
	p.told = at
	return at, true
}
