package finding

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/lags/screen"
)

// Query says what to put in findings.
type Query struct {
	// All includes the pairs whose verdict is None.
	All bool
	// TickSeconds words the notes. It is 0 if unknown.
	TickSeconds float64
	// Spacing gives the ticks between samples, for channels that are interpolated.
	Spacing []float64
	// Drivers marks the channels that only lead. It may be shorter than the channels.
	Drivers []bool
	// Firsts gives channels' first samples, which tick 0 may have averaged with others.
	Firsts []float64
}

func (q Query) spacing(channel int) float64 {
	if channel < len(q.Spacing) {
		return q.Spacing[channel]
	}
	return 1
}

// Engine takes in ticks and gives findings. These depend only on the ticks so
// far: asking for them changes nothing.
type Engine struct {
	config Config
	// set follows every pair, until more than unscreened channels have had values.
	// Then screen takes over for good. The other is nil.
	set        *braid.Set
	screen     *screen.Screen
	unscreened int
}

// NewEngine returns an Engine with no channels.
func NewEngine(c Config) (*Engine, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	c = c.settled()
	set, err := braid.New(c.braid(1, c.MaxLag))
	if err != nil {
		return nil, err
	}
	return &Engine{config: c, set: set, unscreened: c.Unscreened()}, nil
}

// Append takes the next ticks of each channel, with NaN for missing, and adds
// channels as the columns grow. The caller keeps them within Config.Capacity.
func (e *Engine) Append(columns [][]float64) {
	if e.screen == nil && len(columns) > e.unscreened {
		columns = e.appendUntilScreening(columns)
	}
	if e.screen != nil {
		e.screen.Append(columns)
	} else {
		e.appendUnscreened(columns)
	}
}

func (e *Engine) appendUnscreened(columns [][]float64) {
	if n := len(columns); n > e.set.Channels() {
		for e.set.Channels() < n {
			e.set.AddChannel()
		}
		// The lag that fits must never rise with n, or it would matter whether
		// channels came together or one by one.
		maxLag := e.config.affordableLag(n)
		for fewer := 1; fewer < n; fewer *= 2 {
			maxLag = min(maxLag, e.config.affordableLag(fewer))
		}
		e.set.Shrink(maxLag, effortFor(n).history)
	}
	e.set.Append(columns)
}

// Retune changes the threshold and the rule from the next round on. No history is lost.
func (e *Engine) Retune(threshold float64, rule Rule) error {
	c := e.config
	c.Threshold, c.Rule = threshold, rule
	if err := c.Validate(); err != nil {
		return err
	}
	e.config = c.settled()
	return nil
}

// Skip passes over n ticks that are missing in every channel.
func (e *Engine) Skip(n int64) {
	if e.screen != nil {
		e.screen.Skip(n)
	} else {
		e.set.Skip(n)
	}
}

// Ticks is the number of ticks appended or skipped.
func (e *Engine) Ticks() int64 { return e.Histories().Ticks() }

// BudgetedLag returns the largest lag tried, if it is Memory that limits it,
// and otherwise 0.
func (e *Engine) BudgetedLag() int64 {
	span := e.Ticks()
	if e.config.Window > 0 {
		span = min(span, e.config.Window)
	}
	limit := e.config.assured()
	if e.screen == nil {
		limit = e.set.Config().MaxLag
	}
	if e.config.MaxLag == 0 && limit < span/2 {
		return limit
	}
	return 0
}

// Findings judges every pair, on all cores, and returns them best first.
func (e *Engine) Findings(q Query) []Finding {
	findings, _ := NewSweep().Step(e, q, func() bool { return false })
	return findings
}

// Save returns pieces that UnmarshalBinary takes, joined. They must not be changed.
func (e *Engine) Save() ([][]byte, error) {
	if e.screen != nil {
		return e.screen.Save()
	}
	data, err := e.set.MarshalBinary()
	return [][]byte{data}, err
}

// MarshalBinary saves the Engine in one piece.
func (e *Engine) MarshalBinary() ([]byte, error) {
	pieces, err := e.Save()
	return slices.Concat(pieces...), err
}

// UnmarshalBinary restores what was saved under the same Config.
func (e *Engine) UnmarshalBinary(data []byte) error {
	if screen.IsSaved(data) {
		restored, err := screen.Restore(e.config.screen(), data, e.try)
		if err != nil {
			return fmt.Errorf("restoring the lags: %w", err)
		}
		e.set, e.screen = nil, restored
		return nil
	}
	var set braid.Set
	if err := set.UnmarshalBinary(data); err != nil {
		return fmt.Errorf("restoring the lags: %w", err)
	}
	saved, own := set.Config(), e.config
	if saved.Probes != own.Probes || saved.Window != own.Window || own.MaxLag > 0 && saved.MaxLag > own.MaxLag {
		return errors.New("the lags were saved with another --probes, --max-lag or --window")
	}
	e.set, e.screen = &set, nil
	return nil
}
