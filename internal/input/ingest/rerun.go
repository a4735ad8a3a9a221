package ingest

import (
	"cmp"
	"errors"

	"github.com/lagtop/lagtop/internal/history"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

// Change alters the analysis. If that takes a new run, files are read again and
// the other sources are replayed from the ring, while reading goes on.
func (p *Pipeline) Change(entries settings.Values) error { return p.change(entries, false) }

// Amend takes a change that the sink has made for the rows to come. If there are
// none but those of files, it is a Change, so that the past is worked out again.
func (p *Pipeline) Amend(entries settings.Values) error { return p.change(entries, true) }

func (p *Pipeline) change(entries settings.Values, made bool) (err error) {
	p.Do(func() {
		analyst, ok := p.sink.(Analyst)
		if !ok || !p.config.Lasting {
			err = errors.New("this analysis cannot be changed")
			return
		}
		var changed settings.Analysis
		var newRun bool
		present := cmp.Or(p.next, &p.config.Analysis)
		if changed, newRun, err = present.With(present.Adding(entries)); err != nil {
			return
		}
		fixed := p.sources.rereadable() && (p.config.Pacer != nil || p.config.Settles && !p.stirred && !p.sources.any(func(s *source) bool { return s.grew }))
		if newRun && (!made || fixed) || p.next != nil {
			p.next, p.seeking = &changed, false
		} else {
			p.relay.feed.Rename(changed.Feed.Renames)
			p.config.Analysis, err = changed, analyst.Adjust(changed, p.Channels())
			p.publish(true)
		}
	})
	return err
}

// Rewind starts the same analysis again, and has the pacer seek to a position.
func (p *Pipeline) Rewind(position float64) {
	p.Do(func() {
		if p.finished = false; p.next == nil {
			p.next, p.seeking = new(p.config.Analysis), true
		}
		p.config.Pacer.Seek(position)
		p.publish(true)
	})
}

// refine asks for a new run with a finer tick, if the rows call for one and the sink can have it.
func (p *Pipeline) refine() {
	finer, due := p.relay.feed.Refinement()
	if !due || p.next != nil {
		return
	}
	_, restarts := p.sink.(Restarter)
	_, analyses := p.sink.(Analyst)
	if analyses && p.relay.ring != nil || p.sources.rereadable() && (analyses || restarts && !finer.Cuts) {
		p.next = new(p.config.Analysis)
		p.next.Feed.Refinement = finer
	}
}

// progress is the share of the past that the run has been given again.
func (p *Pipeline) progress(described []view.Source) float64 {
	share := 1.0
	if p.finished || !p.relay.again {
		return share
	} else if p.relay.replaying() {
		share = p.relay.ring.Progress()
	}
	for i, src := range p.sources.all {
		if v := &described[i]; src.takesTurns() && v.Size > 0 {
			share = min(share, float64(v.Bytes)/float64(v.Size))
		}
	}
	return min(share, p.sources.playback.progress())
}

func (p *Pipeline) newFeed() *feed.Feed {
	f := feed.New(p.config.Analysis.Feed)
	if f.Watch = p.config.Watch; p.config.Stretches != nil {
		f.Split(p.config.Splits, p.config.Stretches)
	}
	return f
}

func (p *Pipeline) beginNextRun() error {
	p.config.Analysis, p.next, p.finished = *p.next, nil, false
	p.sink.(Restarter).Begin(p.config.Analysis)
	if kept := p.seeking && p.relay.keepsAll && !p.relay.ring.Forgot(); !kept {
		if err := p.sources.rewind(); err != nil {
			return err
		} else if p.relay.keepsAll {
			p.relay.ring = history.NewRing(p.config.RingBytes)
		}
	}
	p.seeking = false
	p.relay.begin(p.newFeed(), len(p.sources.all))
	p.relay.changed = len(p.config.Analysis.Changes) > 0
	p.publish(true)
	return nil
}
