package main

import (
	"cmp"
	"context"
	"os"

	"github.com/lagtop/lagtop/internal/monitor"
	"github.com/lagtop/lagtop/internal/output/report"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
)

// lagRemover finds the lags of the rows while it keeps them.
type lagRemover struct {
	analysis settings.Analysis
	study    *monitor.Study
	export   *report.MovedExport
}

func (r *lagRemover) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) error {
	return cmp.Or(r.study.Add(b, channels, base), r.export.Add(b, channels, base))
}

func (r *lagRemover) Begin(settings.Analysis) {
	r.study = monitor.NewStudy(r.analysis)
	r.export.Restart()
}

// exportWithoutLags reads once, so a pipe or a live source will do.
func exportWithoutLags(ctx context.Context, source *copier, a settings.Analysis) (err error) {
	export, err := report.NewMovedExport(os.Stdout)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, export.Close()) }()
	remover := &lagRemover{a, monitor.NewStudy(a), export}
	if err := source.run(ctx, remover, false); err != nil {
		return err
	}
	moves := report.PlanMoves(remover.study.Finish())
	for _, told := range moves.Told {
		say(told)
	}
	for _, doubt := range moves.Doubts {
		warn(doubt)
	}
	return export.Write(moves.Earlier)
}
