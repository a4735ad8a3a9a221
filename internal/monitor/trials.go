package monitor

import (
	"fmt"
	"math/bits"
	"sync"
	"time"

	"github.com/lagtop/lagtop/internal/filter/trial"
	"github.com/lagtop/lagtop/internal/view"
)

// lastTrial keeps the latest trial of δ, as a screen asks for it several times a second.
type lastTrial struct {
	mu sync.Mutex
	// of sums up what it was made from, and it stands until then.
	of           string
	until        time.Time
	alternatives []view.Alternative
}

// alternatives runs a trial on the caller's goroutine, so that the stages go on meanwhile.
func (s *channelStage) alternatives(channel int, filter *view.Suppression) ([]view.Alternative, error) {
	analysis, lags, last := s.run.analysis.Load(), s.run.lags.part.Load(), &s.lastTrial
	config, partners := analysis.Lags, trial.Partners(channel, lags.pairs)
	config.MaxLag, config.Window = lags.maxLag, 0
	of := fmt.Sprint(channel, filter.Delta, partners, config, bits.Len64(uint64(filter.Samples)), s.run.status.Load().Finished)
	began := time.Now()
	last.mu.Lock()
	kept, stands := last.alternatives, last.of == of && began.Before(last.until)
	last.mu.Unlock()
	if stands {
		return kept, nil
	}
	excerpt, err := ask(s.worker, func() (trial.Excerpt, error) { return s.recent.Excerpt(channel, partners), nil })
	if err != nil {
		return nil, err
	}
	alternatives := excerpt.Run(analysis.DKF, filter.Delta, config)
	last.mu.Lock()
	defer last.mu.Unlock()
	last.of, last.until, last.alternatives = of, time.Now().Add(max(longestCycle, restFactor*time.Since(began))), alternatives
	return alternatives, nil
}

// detail returns a channel's latest samples, and what other choices would make of them.
func (s *channelStage) detail(channel int) (view.ChannelDetail, error) {
	var filter *view.Suppression
	detail, err := ask(s.worker, func() (view.ChannelDetail, error) {
		if err := s.checkFiltered(channel); err != nil {
			return view.ChannelDetail{}, err
		}
		filter = s.bank.Summary(channel)
		return s.bank.Detail(channel), nil
	})
	if err == nil && filter != nil {
		detail.Alternatives, err = s.alternatives(channel, filter)
	}
	return detail, err
}
