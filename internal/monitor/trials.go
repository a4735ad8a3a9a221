package monitor

import (
	"cmp"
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

// Alternatives runs a trial on the caller's goroutine, so that the stages go on meanwhile.
func (m *Monitor) Alternatives(channel int) ([]view.Alternative, error) {
	s := m.current.Load().channels
	filter, err := ask(s.worker, func() (*view.Suppression, error) {
		if err := s.checkFiltered(channel); err != nil {
			return nil, err
		}
		return s.bank.Summary(channel), nil
	})
	if filter == nil {
		return nil, cmp.Or(err, errNoData)
	}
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
