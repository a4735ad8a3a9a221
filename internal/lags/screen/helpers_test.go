package screen

import (
	"slices"
	"testing"

	"github.com/lagtop/lagtop/core/braid"
)

func testConfig() Config { return Config{Probes: 16, MaxLag: 8191, SumsMemory: 128 << 20} }

func never() bool { return false }

func always(verdict bool) Judge {
	return func(candidates []Candidate) []bool { return slices.Repeat([]bool{verdict}, len(candidates)) }
}

func setOf(t testing.TB, c Config, columns ...[]float64) *braid.Set {
	t.Helper()
	set, err := braid.New(braid.Config{Probes: c.Probes, MaxLag: c.MaxLag, Window: c.Window, History: FinestHistory})
	if err != nil {
		t.Fatal(err)
	}
	for range columns {
		set.AddChannel()
	}
	set.Append(columns)
	return set
}

func screenOf(t testing.TB, c Config, columns ...[]float64) *Screen {
	s := New(c, setOf(t, c), always(true))
	s.Append(columns)
	return s
}

func surveyed(s *Screen) *Selection {
	s.Survey().Step(never)
	return new(s.Selection())
}

func slice(columns [][]float64, from, to int) (piece [][]float64) {
	for _, column := range columns {
		piece = append(piece, column[min(from, len(column)):min(to, len(column))])
	}
	return piece
}
