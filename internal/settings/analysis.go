package settings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/filter/bank"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/output/alert"
	"github.com/lagtop/lagtop/internal/sample"
)

// Analysis is all that is done with the rows once they are read. Findings are a
// function of those rows and of this value.
type Analysis struct {
	// Values are the settings that it was made from. A source takes its channels
	// and missing values from them, unless it has its own.
	Values Values
	// Started are those that it was started with, and Changes those set since.
	Started, Changes Values

	Feed feed.Config
	// Lags takes its MaxLag and Window from the fields below, once a tick's
	// duration is known.
	Lags           finding.Config
	MaxLag, Window sample.Length
	All            bool
	Drivers        Drivers
	Expect         []alert.Expectation
	DKF            bank.Config
}

// Parse reads the settings that all sources share.
func Parse(v Values) (Analysis, error) {
	p, err := parse(v)
	if err != nil {
		return Analysis{}, err
	}
	a := p.Analysis
	a.Values, a.Started, a.Lags.MaxLag, a.Lags.Window = v, v, a.MaxLag.Ticks, a.Window.Ticks
	a.DKF.Gauged = len(v.Where(func(s Setting) bool { return s.Group == Filter })) > 0
	if err = a.Lags.Validate(); a.DKF.Model != NoModel {
		err = cmp.Or(err, a.DKF.Validate())
	}
	if err == nil {
		a.Feed.MaxChannels = a.Lags.Capacity()
	}
	return a, err
}

// Resumed returns the analysis with the changes of an earlier one, but for those
// settings that the two were started with differently: there the newer start wins.
func (a Analysis) Resumed(started, changes Values) (Analysis, error) {
	resumed, _, err := a.With(changes.Where(func(s Setting) bool { return slices.Equal(started.Of(s.Key), a.Values.Of(s.Key)) }))
	return resumed, err
}

// Adding returns what some entries at a prompt amount to. An entry adds to a list,
// unless it is empty or says which channels to keep.
func (a Analysis) Adding(entries Values) Values {
	var changes Values
	for _, pair := range entries {
		if s := settingOf(pair); s.List && s.Key != "only" && entries.Last(s.Key) != "" && changes.Of(s.Key) == nil {
			changes = append(changes, a.Values.Where(func(kept Setting) bool { return kept.Key == s.Key })...)
		}
		changes = append(slices.DeleteFunc(changes, func(earlier string) bool { return earlier == pair }), pair)
	}
	return changes
}

// With returns the analysis with some settings changed, and reports whether
// that takes a new run.
func (a Analysis) With(changes Values) (changed Analysis, newRun bool, err error) {
	if changed, err = Parse(a.Values.With(changes)); err != nil {
		return a, false, err
	}
	for _, pair := range changes {
		s := settingOf(pair)
		if s.Effect < OnRun {
			return a, false, fmt.Errorf("--%s governs how the input is read, so it is set at the start", s.Key)
		}
		newRun = newRun || s.Effect == OnRun && !slices.Equal(s.Given(a.Values), s.Given(changes))
	}
	changed.Started, changed.Changes = a.Started, a.Changes.With(changes)
	return changed, newRun, nil
}
