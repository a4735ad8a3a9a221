package tui

import (
	"fmt"
	"testing"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

// thousands has a finding for every eighth channel and the next, up to so many.
func thousands(findings int) *view.Snapshot {
	return rigWith(func(s *view.Snapshot) {
		channel, f := s.Channels[0], s.Pairs[0]
		s.Channels, s.Pairs, s.Screening = nil, nil, &finding.Screening{Pairs: 4096 * 4095 / 2, Candidates: findings}
		for c := range 4096 {
			channel.Name = fmt.Sprintf("rack%d/c%d", c/64, c)
			s.Channels = append(s.Channels, channel)
		}
		for i := range findings {
			f.Leader, f.Follower, f.Link = 8*i, 8*i+1, finding.Direct
			s.Pairs = append(s.Pairs, f)
		}
	})
}

func TestTheMatrixOfThousandsHasOnlyChannelsWithFindings(t *testing.T) {
	s := start(t, thousands(2), 120, 40, Options{})
	s.press("enter")
	s.shows("2 confirmed, screened", "c9", "+4092 with no finding")
	s.lacks("c2 ")
	s.shows("group 1 of 2 (2 channels)")
	s.press("}")
	s.shows("group 2 of 2")
	s.press("/ c 4 0 0 0 enter")
	s.shows("c4000")

	s = start(t, thousands(0), 120, 40, Options{})
	s.shows("none found, screened")
}

// BenchmarkThousands takes a new snapshot of 4,096 channels, and draws it at 120×40.
func BenchmarkThousands(b *testing.B) {
	for name, keys := range map[string]string{"list": "", "matrix": "v enter", "signals": "2", "suppression": "3"} {
		b.Run(name, func(b *testing.B) {
			snap := thousands(512)
			s := start(b, snap, 120, 40, Options{})
			s.press(keys)
			for b.Loop() {
				s.model.show(snap)
				s.model.View()
			}
		})
	}
}
