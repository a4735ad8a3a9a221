package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/internal/view"
)

// mostCopiedChannels bounds export and send, which keep no state for pairs.
const mostCopiedChannels = 10000

// copier is a pipeline whose samples go to a sink, with no analysis.
type copier struct {
	pipeline *ingest.Pipeline
	status   atomic.Pointer[ingest.Status]
}

func openCopier(config ingest.Config) (c *copier, err error) {
	c = new(copier)
	config.Analysis.Feed.MaxChannels, config.Publish = mostCopiedChannels, c.status.Store
	c.pipeline, err = ingest.Open(config, nil)
	return c, err
}

// run reads everything into the sink. Progress would garble output that goes
// to the terminal too.
func (c *copier) run(ctx context.Context, sink feed.Sink, usesStdout bool) error {
	defer abandonOnSecondSignal(c.pipeline.Abandon)()
	read := func() error { return c.pipeline.Run(ctx, sink) }
	var err error
	if usesStdout && isTerminal(os.Stdout) {
		err = read()
	} else {
		err = withProgress(func() []view.Source { return c.status.Load().Sources }, read)
	}
	if err = cmp.Or(err, c.pipeline.CheckYield()); err == nil {
		tellOffsets(c.status.Load().Sources, say)
		warnOfLosses(c.status.Load().Sources, c.status.Load().Warnings)
	}
	return err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// withProgress shows how long work is going, if there is a terminal to show it on.
func withProgress(sources func() []view.Source, work func() error) error {
	return showing(func() string { return "lagtop: " + progress(sources()) + "; Ctrl-C finishes early" }, work)
}

func showing(progress func() string, work func() error) error {
	if !isTerminal(os.Stderr) {
		return work()
	}
	result := make(chan error, 1)
	go func() { result <- work() }()
	ticker := time.NewTicker(500 * time.Millisecond)
	defer ticker.Stop()
	for width := 0; ; {
		select {
		case err := <-result:
			if width > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
			}
			return err
		case <-ticker.C:
			line := progress()
			width = max(width, len(line))
			fmt.Fprintf(os.Stderr, "\r%-*s", width, line)
		}
	}
}

func progress(sources []view.Source) string {
	var lines, read, size int64
	for _, s := range sources {
		if lines += s.Lines; s.Size > 0 {
			read, size = read+min(s.Bytes, s.Size), size+s.Size
		}
	}
	line := "read " + text.Count(lines, "line")
	if read < size {
		line += fmt.Sprintf(" (%d%%)", 100*read/size)
	}
	return line
}

// warnOfLosses tells of everything that was not used as it came.
func warnOfLosses(sources []view.Source, warnings []string) {
	for _, s := range sources {
		if s.Problem != "" && !slices.Contains(warnings, s.Name+": "+s.Problem) {
			warn(s.Name + ": " + s.Problem)
		}
		if len(s.Skips) > 0 {
			last := s.Skips[len(s.Skips)-1]
			warn(fmt.Sprintf("%s: skipped %s, the last being line %d (%s): %.60q", s.Name, text.Count(s.Skipped, "line"), last.Line, last.Reason, last.Text))
		} else if s.Skipped > 0 {
			warn(fmt.Sprintf("%s: skipped %s that could not be read", s.Name, text.Count(s.Skipped, "piece")))
		}
		if s.Dropped > 0 {
			warn(fmt.Sprintf("%s: dropped %s of %d before they could be read", s.Name, text.Count(s.Dropped, "line"), s.Received))
		}
	}
	for _, warning := range warnings {
		warn(warning)
	}
}
