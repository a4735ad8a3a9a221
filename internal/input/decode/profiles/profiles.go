// Package profiles holds what is particular to one maker's files, a data file
// for each. A profile is a layout that may leave things to detection: its columns
// apply by name, and only one with a separator is obeyed whole.
package profiles

import (
	"embed"
	"io/fs"
	"regexp"
	"sync"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
)

//go:embed *.toml
var files embed.FS

// Profile is one maker's layout. Nobody changes it.
type Profile struct {
	Name string `toml:"name"`
	// Match finds the maker's mark in one of the first lines.
	Match *regexp.Regexp `toml:"match"`
	// Repeat says that the columns apply by place, again for each trace, and the
	// matches of Names then name the channels.
	Repeat bool           `toml:"repeat"`
	Names  *regexp.Regexp `toml:"names"`
	// Declares finds a line whose groups, joined, are the header of one of several tables.
	Declares *regexp.Regexp `toml:"declares"`
	layout.Layout
	Samples []Sample `toml:"sample"`
}

// Sample is how the tests generate a file, and what it must give. The first two
// channels carry the signals «a» and «b».
type Sample struct {
	// Head and Row are written once for each of Blocks, with it in place of BLOCK.
	Head     string   `toml:"head"`
	Row      string   `toml:"row"`
	Blocks   []string `toml:"blocks"`
	Channels []string `toml:"channels"`
	Step     float64  `toml:"step"` // seconds, or 0 for no clock
}

// All returns the profiles. The tests of package decode read every sample.
var All = sync.OnceValue(func() (all []*Profile) {
	names, _ := fs.Glob(files, "*.toml")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		p := new(Profile)
		if err := layout.Unmarshal(string(text), p); err != nil {
			panic(name + ": " + err.Error())
		}
		all = append(all, p)
	}
	return all
})

// Find returns the profile whose mark a line bears, or nil.
func Find(line []byte) *Profile {
	for _, p := range All() {
		if p.Match.Match(line) {
			return p
		}
	}
	return nil
}
