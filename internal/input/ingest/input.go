package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/paths"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/sources"
)

// Input is one SOURCE of the command line.
type Input struct {
	Address string
	// Settings are its own, which overrule the shared ones.
	Settings settings.Values
	// Transport, if set, is read in place of the address.
	Transport Transport

	// found is what offset=auto came to, and name stands for the shortest end of the address.
	found *view.Offset
	name  string
}

// ParseInput reads "ADDRESS,key=value,...". A path that exists is taken whole,
// commas and all.
func ParseInput(argument string) (Input, error) {
	address, own := argument, settings.Values(nil)
	for !exists(address) {
		comma := strings.LastIndex(address, ",")
		key, _, isPair := strings.Cut(address[comma+1:], "=")
		if comma < 0 || !isPair {
			break
		}
		if setting, _ := settings.Find(key); !settings.OfInput(setting) {
			return Input{}, fmt.Errorf("%q is not an input flag, in %s", key, withoutCredentials(argument))
		}
		address, own = address[:comma], slices.Insert(own, 0, address[comma+1:])
	}
	_, err := settings.ParseSource(own)
	return Input{Address: address, Settings: own}, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Spelling gives the input as it would be typed in any folder, without credentials.
func (in Input) Spelling() string {
	if in.Transport == nil {
		in = in.MapPaths(paths.Absolute)
	}
	in.Address = withoutCredentials(in.Address)
	return in.String()
}

func (in Input) String() string {
	return strings.Join(append([]string{in.Address}, in.Settings...), ",")
}

// MapPaths returns the input with its path, and those in its settings, replaced.
func (in Input) MapPaths(replace func(string) string) Input {
	if !in.IsStream() {
		in.Address = replace(in.Address)
	}
	in.Settings = in.Settings.MapPaths(replace)
	return in
}

// values gives the input's settings, with those of the shared that it does not overrule.
func (in Input) values(shared settings.Values) settings.Values {
	return shared.Where(settings.OfInput).With(in.Settings)
}

// Identity returns, by name, what must not change if saved state is to be resumed.
func (c *Config) Identity() (map[string][]string, error) {
	shared := c.Analysis.Values
	identity, err := shared.Where(func(s settings.Setting) bool { return !settings.OfInput(s) }).Identity()
	if err != nil {
		return nil, err
	}
	for i, in := range c.Inputs {
		own, err := in.values(shared).Identity()
		if err != nil {
			return nil, err
		}
		source := fmt.Sprint("source ", i+1)
		identity[source] = []string{withoutCredentials(in.Address)}
		for key, values := range own {
			identity[source+" "+key] = values
		}
	}
	return identity, nil
}

func withoutCredentials(address string) string { return sources.Redact(address) }

// shortNames gives each address the shortest end of its path that no other
// has, without the extension where that is still unique.
func shortNames(addresses []string) []string {
	names := make([]string, len(addresses))
	for i, address := range addresses {
		names[i] = shortName(address, slices.Delete(slices.Clone(addresses), i, i+1))
	}
	return names
}

func shortName(address string, others []string) string {
	if address == "-" {
		return "stdin"
	}
	if scheme, rest, isURL := strings.Cut(withoutCredentials(address), "://"); isURL {
		if !slices.ContainsFunc(others, func(o string) bool { return strings.HasPrefix(o, scheme+"://") }) {
			return scheme
		}
		return rest
	}
	for depth := 1; depth <= strings.Count(filepath.ToSlash(address), "/")+1; depth++ {
		for _, bare := range []bool{true, false} {
			end := pathEnd(address, depth, bare)
			if !slices.ContainsFunc(others, func(o string) bool { return pathEnd(o, depth, bare) == end }) {
				return end
			}
		}
	}
	return address
}

func pathEnd(path string, depth int, bare bool) string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	if strings.HasPrefix(path, "/dev/") && len(parts) == 4 && strings.Trim(parts[3], "0123456789") == "" {
		depth++ // "pts/0" says more than "0".
	}
	if last := &parts[len(parts)-1]; bare && !strings.HasPrefix(path, "/dev/") {
		unzipped := *last
		for _, packing := range []string{".gz", ".bz2", ".xz", ".zst", ".zip"} {
			unzipped = strings.TrimSuffix(unzipped, packing)
		}
		if stem := strings.TrimSuffix(unzipped, filepath.Ext(unzipped)); stem != "" {
			*last = stem
		}
	}
	return strings.Join(parts[max(0, len(parts)-depth):], "/")
}

// IsStream reports whether the address is standard input or a URL.
func (in Input) IsStream() bool {
	return in.Address == "-" || strings.Contains(in.Address, "://") && !exists(in.Address)
}
