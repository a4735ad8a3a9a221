package dkf

// Run is some successive readings of one source, for [StepAll].
//
// Not stable: it serves lagtop itself, and may change.
type Run struct {
	Source   *Source
	Readings []float64
	// Outcomes is filled in, and must be as long as Readings.
	Outcomes []Outcome
}

// Outcome is what a step returned, and what the source's methods of the same
// names gave after it.
//
// Not stable: it serves lagtop itself, and may change.
type Outcome struct {
	Reading, Expected, Published float64
	Sent                         bool
}

// StepAll takes each source through its readings, with the very results of
// [Source.Step], but keeps no update for [Source.AppendUpdate]. It is for
// working out what a link would save: where the processor has AVX2 it steps
// four sources of the auto model at once. No source may be in two runs.
//
// Not stable: it serves lagtop itself, and may change.
func StepAll(runs []Run) {
	stepAll(runs)
	for _, r := range runs {
		r.Source.state.Sent = false
	}
}

func stepAllPlainly(runs []Run) {
	for _, r := range runs {
		for len(r.Readings) > 0 {
			r.step()
		}
	}
}

// step takes the first reading off the run.
func (r *Run) step() {
	s := r.Source
	sent := s.Step(r.Readings[0])
	r.Outcomes[0] = Outcome{s.Reading(), s.Expected(), s.Published(), sent}
	r.skip(1)
}

func (r *Run) skip(n int) { r.Readings, r.Outcomes = r.Readings[n:], r.Outcomes[n:] }
