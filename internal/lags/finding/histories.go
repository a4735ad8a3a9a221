package finding

import "github.com/lagtop/lagtop/internal/lags/screen"

// Histories holds the channels' latest cells, as a braid.Set does.
type Histories interface {
	screen.Past
	MaxLag() int64
}

// Histories gives the channels' histories, for reading only.
func (e *Engine) Histories() Histories {
	if e.screen != nil {
		return e.screen.Histories
	}
	return e.set
}

// FinestHistory is how many of the latest ticks the histories are meant to hold.
func (e *Engine) FinestHistory() int64 {
	if e.screen != nil {
		return screen.FinestHistory
	}
	return e.set.Config().History
}
