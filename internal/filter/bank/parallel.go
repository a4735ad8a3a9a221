package bank

import (
	"slices"
	"sort"

	"github.com/lagtop/lagtop/core/dkf"
	"github.com/lagtop/lagtop/internal/filter/meter"
	"github.com/lagtop/lagtop/internal/parallel"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// largeBatch is the count of samples from which it pays to take a batch
	// channel by channel, on several cores.
	largeBatch = 4096
	// teamSize is how many neighbouring channels are stepped together. Their
	// samples of one row fill a cache line.
	teamSize = 8
)

// team is a worker's scratch space.
type team struct {
	members  []member
	runs     []dkf.Run
	readings [teamSize][meter.LongestRun]float64
	outcomes [teamSize][meter.LongestRun]dkf.Outcome
}

// member is a channel that has samples left in the batch.
type member struct {
	*filter
	channel int
	// column is at the next run, and previous at the latest.
	column, previous sample.Column
}

func (b *Bank) addByChannel(batch *sample.Batch) {
	b.columns.Sort(batch, len(b.filters))
	teams := (len(b.filters) + teamSize - 1) / teamSize
	workers := min(parallel.Workers(), teams, len(batch.Values)/(largeBatch/2))
	for len(b.teams) < workers {
		b.teams = append(b.teams, new(team))
	}
	parallel.Do(workers, teams, func(worker, i int) { b.teams[worker].add(b, batch, i*teamSize) })
	for i := 0; i < len(batch.Rows) && len(b.groups) > 0; i++ {
		start, row := batch.Start(i), batch.Rows[i]
		b.stepGroups(batch.Channels[start:row.End], batch.Values[start:row.End], row.Time)
	}
}

// add takes the samples of the channels from first on.
func (t *team) add(b *Bank, batch *sample.Batch, first int) {
	for i, f := range b.filters[first:min(first+teamSize, len(b.filters))] {
		if f != nil && f.Group < 0 {
			t.members = append(t.members, member{filter: f, channel: first + i, column: b.columns.Of(first + i)})
		}
	}
	for len(t.members) > 0 {
		t.runs = t.runs[:0]
		for i := range t.members {
			m := &t.members[i]
			m.previous = m.column
			n := m.column.Read(t.readings[i][:min(m.untilReview(), meter.LongestRun)])
			t.runs = append(t.runs, dkf.Run{Source: m.Source, Readings: t.readings[i][:n], Outcomes: t.outcomes[i][:n]})
		}
		dkf.StepAll(t.runs)
		for i, run := range t.runs {
			m := &t.members[i]
			if at := m.recordRun(run); at >= 0 {
				index := int32(m.previous.Index(at))
				row := sort.Search(len(batch.Rows), func(row int) bool { return batch.Rows[row].End > index })
				m.noteOutlier(m.channel, batch.Rows[row].Time, run.Outcomes[at].Reading, run.Outcomes[at].Expected)
			}
			if len(run.Readings) > 0 && m.isReviewDue() {
				m.review(b.rehearsal)
			}
		}
		t.members = slices.DeleteFunc(t.members, func(m member) bool { return m.column.Done() })
	}
}
