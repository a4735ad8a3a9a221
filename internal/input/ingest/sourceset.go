package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/lagtop/lagtop/internal/filter/link"
	"github.com/lagtop/lagtop/internal/input/decode"
	"github.com/lagtop/lagtop/internal/input/record"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/text"
	"github.com/lagtop/lagtop/sources"
)

// sourceSet opens the sources of a run, and opens the files again for the next.
type sourceSet struct {
	config *Config
	relay  *relay
	posted chan struct{}
	// intake ends when the backlog is abandoned.
	intake context.Context

	all      []*source
	playback playback
	// A ledger is shared, so that a signed frame cannot be replayed from
	// elsewhere. Files have their own, since they are read again.
	ledger, fileLedger link.Ledger
	budget, fileBudget decode.Budget // likewise
}

func (set *sourceSet) open(state *savedPipeline) error {
	inputs := set.config.Inputs
	heads := make([][]byte, len(inputs))
	for i, in := range inputs {
		heads[i] = headOfFile(in.Address)
	}
	if slices.ContainsFunc(heads, record.Sniff) {
		if set.config.Resumable || set.config.Record != "" {
			return errors.New("a recording cannot be used with --state or --record")
		}
		set.config.Follow = false
	}
	for i, name := range shortNames(addressesOf(inputs)) {
		var err error
		if name = cmp.Or(inputs[i].name, name); record.Sniff(heads[i]) {
			err = set.openRecording(inputs[i])
		} else if state != nil {
			err = set.openSource(inputs[i], name, nil, state.Sources[i])
		} else {
			err = set.openSource(inputs[i], name, heads[i], savedSource{})
		}
		if err != nil {
			return err
		}
	}
	for _, src := range set.all {
		if len(set.all) > 1 || src.input.name != "" {
			src.prefix, src.tolerated = src.Name+"/", set.config.Tolerant
		}
	}
	return set.settleBacklogs()
}

// addStreams gives each source its first stream, so that the timeline knows from
// the first how many to expect.
func (set *sourceSet) addStreams() error {
	for _, src := range set.all {
		src.addStream()
	}
	set.relay.open(len(set.all))
	for _, src := range set.all {
		if err := src.recall(); err != nil {
			return err
		}
	}
	return nil
}

// headOfFile returns the first bytes of a regular file, and nil for anything
// else. sources.Open has the words for a file that cannot be read.
func headOfFile(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, sniffWindow))
	return head
}

func (set *sourceSet) add(in Input, description record.Source) (*source, error) {
	src := &source{
		Source: description, index: len(set.all), input: in, recorded: settings.Values(description.Settings).Where(settings.Portable),
		resumable: set.config.Resumable, relay: set.relay, ledger: &set.ledger, budget: &set.budget, byPeer: map[string]*stream{},
	}
	err := set.configure(src)
	if err == nil && src.options.KeyFile != "" {
		src.key, err = settings.ReadKey(src.options.KeyFile)
	}
	if src.options.Name != "" {
		src.Name = src.options.Name
	}
	src.Name = text.Distinct(src.Name, func(name string) bool {
		return slices.ContainsFunc(set.all, func(other *source) bool { return other.Name == name })
	})
	set.all = append(set.all, src)
	return src, err
}

// configure lets a source's own settings overrule the shared ones, and both
// overrule those that it was recorded with. A replay asks for the key again,
// rather than open a path that a file names.
func (set *sourceSet) configure(src *source) (err error) {
	values := src.recorded.With(src.input.values(set.config.Analysis.Values))
	if values.Last("offset") == "auto" {
		values = values.With(src.input.foundSettings())
	}
	if path := values.Last(settings.Layout); path != "" && path != src.options.LayoutFile {
		if src.Layout, err = settings.ReadLayout(path); err != nil {
			return err
		}
	}
	src.Settings = values.Where(settings.Portable)
	if src.options, err = settings.ParseSourceWith(src.Layout, values); err != nil || src.Survey == nil {
		return err
	}
	return json.Unmarshal(src.Survey, &src.options.Decode.Survey)
}

// openSource surveys a file whose head is given.
func (set *sourceSet) openSource(in Input, name string, head []byte, saved savedSource) error {
	in.found = cmp.Or(saved.Found, in.found) // The saved rows were placed by it.
	src, err := set.add(in, record.Source{Name: name, Address: withoutCredentials(in.Address), Survey: saved.Survey})
	if err == nil {
		err = set.connect(src, saved.Position)
	}
	if err != nil {
		return err
	}
	kind := src.transport.Kind()
	src.Topics = kind == sources.MQTT || kind == sources.NATS
	src.Piped = kind == sources.Pipe || kind == sources.TCP || kind == sources.TCPListen
	src.Backlog = kind == sources.File
	if src.key != nil && kind != sources.File && kind != sources.Pipe { // A pipe's writer may start first.
		src.Since = time.Now().Unix()
	}
	if src.rereadable = src.Backlog && in.Transport == nil && !in.IsStream(); src.rereadable {
		src.ledger, src.budget = &set.fileLedger, &set.fileBudget
	}
	if len(head) == 0 || src.key != nil || link.Sniff(head) {
		return nil
	}
	survey, err := decode.SurveyFile(in.Address, src.options.Decode)
	if err == nil {
		src.Survey, err = json.Marshal(survey)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.Address, err)
	}
	return set.configure(src)
}

func (set *sourceSet) connect(src *source, from sources.Position) error {
	transport := src.input.Transport
	if transport == nil {
		o := src.options.Transport
		o.Follow, o.Resume = set.config.Follow, from
		opened, err := sources.Open(src.input.Address, o)
		if err != nil {
			return err
		}
		transport = opened
	}
	src.transport, src.mailbox = transport, newMailbox(set.posted, transport.Kind() == sources.File)
	return nil
}

func (set *sourceSet) openRecording(in Input) error {
	r := &recording{path: in.Address}
	set.playback = append(set.playback, r)
	if err := r.open(); err != nil {
		return err
	}
	for _, description := range r.reader.Sources {
		src, err := set.add(in, description)
		if err != nil {
			return fmt.Errorf("%s: %w", in.Address, err)
		}
		src.rereadable, src.ledger, src.budget, r.sources = true, &set.fileLedger, &set.fileBudget, append(r.sources, src)
	}
	return nil
}

// settleBacklogs treats a pipe that has only files beside it as one of them.
func (set *sourceSet) settleBacklogs() error {
	var files, pipes []*source
	for _, src := range set.all {
		switch {
		case src.transport == nil:
		case src.Backlog:
			files = append(files, src)
		case len(set.playback) > 0:
			return fmt.Errorf("%s is live and cannot be merged with a recording", src.Address)
		case src.transport.Kind() == sources.Pipe:
			pipes = append(pipes, src)
		}
	}
	if len(set.all) > 1 && len(files)+len(pipes) == len(set.all) && (len(files) > 0 || !set.config.Follow) {
		for _, src := range pipes {
			src.Backlog = true
		}
	}
	return nil
}

// rewind applies a new analysis, and goes back to the start of every file.
func (set *sourceSet) rewind() error {
	set.fileLedger, set.fileBudget = link.Ledger{}, decode.Budget{}
	for _, src := range set.all {
		if err := set.configure(src); err != nil {
			return err
		} else if !src.rereadable {
			continue
		}
		src.progress = progress{taped: src.taped + src.offset}
		for _, st := range src.streams {
			st.reset()
		}
		if err := src.recall(); err != nil {
			return err
		}
		if src.transport != nil {
			src.halt()
			src.transport.Close()
			if err := set.connect(src, sources.Position{}); err != nil {
				return err
			}
			src.start(set.intake)
		}
	}
	return set.playback.rewind()
}

func (set *sourceSet) any(holds func(*source) bool) bool { return slices.ContainsFunc(set.all, holds) }

func (set *sourceSet) rereadable() bool {
	return !set.any(func(s *source) bool { return !s.rereadable })
}

// stop waits until no transport is running.
func (set *sourceSet) stop() {
	for _, src := range set.all {
		if src.halt != nil {
			src.halt()
		}
	}
}

func (set *sourceSet) close() {
	for _, src := range set.all {
		if src.transport != nil {
			src.transport.Close()
		}
	}
	set.playback.close()
}

// IsEndless reports whether some source has no end of its own.
func (p *Pipeline) IsEndless() bool {
	return p.sources.any(func(s *source) bool {
		return s.transport != nil && s.transport.Kind() != sources.File && s.transport.Kind() != sources.Pipe
	})
}
