package report

import (
	"fmt"

	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

type jsonScreening struct {
	Pairs      int64    `json:"pairs"`
	Candidates int      `json:"candidates"`
	Crowded    []string `json:"crowded"`
}

func screeningOf(s *view.Snapshot) *jsonScreening {
	if s.Screening == nil {
		return nil
	}
	return &jsonScreening{s.Screening.Pairs, s.Screening.Candidates, namesOf(s, s.Screening.Crowded)}
}

func screeningLines(s *view.Snapshot) []string {
	if s.Screening == nil {
		return nil
	}
	judged := fmt.Sprintf("screened: %d of %s looked related and were judged", s.Screening.Candidates, text.Count(s.Screening.Pairs, "pair"))
	return pack("", "; ", judged, "a weak or brief link, or one of a few steps, may be missed")
}
