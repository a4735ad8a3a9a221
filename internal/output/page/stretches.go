package page

import (
	"github.com/lagtop/lagtop/internal/output/compare"
	"github.com/lagtop/lagtop/internal/output/report"
)

// A block of stretchesAcross fits a sheet of paper. Pairs are left out past mostCompared cells.
const stretchesAcross, mostCompared = 4, 800

// stretches is the table of a report that is split, in blocks of columns.
type stretches struct {
	Blocks []stretchBlock
	Legend []string
	Rest   string
}

type stretchBlock struct {
	Heads []report.StretchHead
	Lines []stretchLine
}

type stretchLine struct {
	// Pair is empty but for its first line.
	Pair string
	compare.Line
}

func (s subject) stretches() (t stretches) {
	if len(s.Stretches) == 0 {
		return t
	}
	table := report.Compare(s.Snapshot, min(20, mostCompared/len(s.Stretches)), s.Settings.All)
	for from := 0; from < len(table.Heads); from += stretchesAcross {
		t.Blocks = append(t.Blocks, stretchBlock{Heads: table.Heads[from:min(from+stretchesAcross, len(table.Heads))]})
	}
	for _, row := range table.Rows {
		pair := plain(row.Leader, longestName) + " → " + plain(row.Follower, longestName)
		for _, line := range row.Lines() {
			for i := range t.Blocks {
				b := &t.Blocks[i]
				b.Lines = append(b.Lines, stretchLine{pair, compare.Line{Name: line.Name, Values: line.Values[i*stretchesAcross:][:len(b.Heads)]}})
			}
			pair = ""
		}
	}
	t.Legend, t.Rest = table.Legend(), table.Rest
	return t
}
