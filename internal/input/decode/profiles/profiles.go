// Package profiles holds what is particular to one maker's files, a data file
// for each. A profile is a layout that may leave things to detection: its columns
// apply by name, and only one with a separator is obeyed whole.
package profiles

import (
	"bytes"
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
	// Unless finds a line that shows the mark to be another format's.
	Unless *regexp.Regexp `toml:"unless"`
	// Repeat says that the columns apply by place, again for each trace.
	Repeat bool `toml:"repeat"`
	// Names finds the names that a heading lists, in the part of it that Within's group
	// picks, if that is set. Its first group is the name, and a second is the unit. They
	// name a table's last columns, or with Repeat its channels.
	Names  *regexp.Regexp `toml:"names"`
	Within *regexp.Regexp `toml:"within"`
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

// Listed is a column as a heading lists it.
type Listed struct{ Name, Unit string }

// List returns the columns that some lines, joined by LF, list.
func (p *Profile) List(lines []byte) (columns []Listed) {
	if p.Within != nil {
		part := p.Within.FindSubmatch(lines)
		if part == nil {
			return nil
		}
		lines = part[1]
	}
	for _, m := range p.Names.FindAllSubmatch(lines, -1) {
		columns = append(columns, Listed{string(bytes.Trim(m[1], " \t'\"")), string(append(m, nil)[2])})
	}
	return columns
}
