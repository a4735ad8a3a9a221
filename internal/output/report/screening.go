package report

import "github.com/lagtop/lagtop/internal/view"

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
