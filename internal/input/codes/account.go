package codes

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lagtop/lagtop/internal/text"
)

// Account sums up, by code, what some screens have found.
type Account []entry

type entry struct {
	code     float64
	count    int64
	channels int
	first    string
}

// Add counts a screen's channels, which name names.
func (a *Account) Add(s *Screen, name func(channel int) string) {
	for channel := range s.Channels {
		w := &s.Channels[channel]
		for _, t := range w.Codes {
			if t.Blanked > 0 {
				a.count(t.Code, t.Blanked, name(channel))
			}
		}
		if r := &w.Readings; w.MinusOnes >= 20 && r.Low >= 0 && r.High-r.Low >= 10 || w.MinusOnes >= 2 && r.Low >= 10 {
			a.count(-1, w.MinusOnes, name(channel))
		}
		if w.dropsToZero() {
			a.count(0, w.Zeros, name(channel))
		}
	}
}

func (a *Account) count(code float64, n int64, name string) {
	at := slices.IndexFunc(*a, func(e entry) bool { return e.code == code })
	if at < 0 {
		at, *a = len(*a), append(*a, entry{code: code, first: name})
	}
	(*a)[at].count += n
	(*a)[at].channels++
}

// Warnings has one for each code.
func (a Account) Warnings() (warnings []string) {
	for _, e := range a {
		where := strconv.Quote(e.first)
		if e.channels > 1 {
			where += " and " + text.Count(e.channels-1, "other channel")
		}
		if e.code == -1 {
			warnings = append(warnings, fmt.Sprintf("-1 is the only negative value of %s; if it means no reading, give --missing=-1", where))
			continue
		} else if e.code == 0 {
			warnings = append(warnings, fmt.Sprintf("0 stands far from the other readings of %s, and sways the lags; if it means no reading, give --missing=0", where))
			continue
		}
		warnings = append(warnings, fmt.Sprintf("%s is a known error code and stands apart from the readings of %s: %s counted as missing; --missing none keeps them",
			strconv.FormatFloat(e.code, 'g', 10, 64), where, text.Count(e.count, "value")))
	}
	return warnings
}
