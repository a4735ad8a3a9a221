package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	projectRoot  = "../.."
	promisesPath = projectRoot + "/api.txt"
)

// TestPromisesAreKept holds the project to api.txt. -update adds to that list
// and never takes from it.
func TestPromisesAreKept(t *testing.T) {
	offered := slices.Concat(commandsAndFlags(newRootCommand()), exportedNames(t), wireNames(t))
	data, err := os.ReadFile(promisesPath)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("promised, but gone or changed: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, offered))))
	if *update {
		if err := os.WriteFile(promisesPath, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range all {
		if !slices.Contains(promised, line) {
			t.Errorf("new, and promised for good if kept (run with -update): %s", line)
		}
	}
}

func commandsAndFlags(command *cobra.Command) []string {
	lines := []string{"command " + command.CommandPath()}
	command.Flags().VisitAll(func(f *pflag.Flag) { lines = append(lines, "command "+command.CommandPath()+" --"+f.Name) })
	for _, sub := range command.Commands() {
		lines = append(lines, commandsAndFlags(sub)...)
	}
	return lines
}

// wireNames finds the JSON fields, the metrics and the kinds of event.
func wireNames(t *testing.T) (lines []string) {
	for _, place := range [][3]string{
		{"report field", "internal/output/report/*.go", `json:"(\w+)`},
		{"event field", "internal/output/report/event.go", `json:"(\w+)`},
		{"event kind", "internal/view/event.go", `EventKind = "(\w+)"`},
		{"metric", "internal/output/metrics/metrics.go", `\.emit\("(\w+)"`},
	} {
		paths, _ := filepath.Glob(filepath.Join(projectRoot, place[1]))
		for _, path := range slices.DeleteFunc(paths, isTest) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range regexp.MustCompile(place[2]).FindAllSubmatch(source, -1) {
				lines = append(lines, place[0]+" "+string(match[1]))
			}
		}
	}
	return lines
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }

// productFiles parses the Go files of a package, without its tests.
func productFiles(t *testing.T, folder string) (files []*ast.File) {
	paths, _ := filepath.Glob(filepath.Join(projectRoot, folder, "*.go"))
	for _, path := range slices.DeleteFunc(paths, isTest) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution|parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func exportedNames(t *testing.T) (lines []string) {
	for _, folder := range []string{"core/braid", "core/dkf", "sources"} {
		for _, file := range productFiles(t, folder) {
			ast.FileExports(file)
			for _, declaration := range file.Decls {
				for _, line := range describe(declaration) {
					lines = append(lines, "go "+folder+" "+line)
				}
			}
		}
	}
	return lines
}

func describe(declaration ast.Decl) (lines []string) {
	unstable := func(doc *ast.CommentGroup) bool { return strings.Contains(doc.Text(), "\nNot stable:") }
	if function, ok := declaration.(*ast.FuncDecl); ok {
		receiver := typesOf(function.Recv)
		if unstable(function.Doc) || receiver != "" && !ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		}
		return []string{fmt.Sprintf("func (%s) %s(%s) (%s)", receiver, function.Name, typesOf(function.Type.Params), typesOf(function.Type.Results))}
	} else if unstable(declaration.(*ast.GenDecl).Doc) {
		return nil
	}
	for _, spec := range declaration.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				lines = append(lines, "value "+name.Name)
			}
		case *ast.TypeSpec:
			structure, ok := spec.Type.(*ast.StructType)
			if !ok {
				lines = append(lines, fmt.Sprintf("type %s %s", spec.Name, types.ExprString(spec.Type)))
				continue
			}
			lines = append(lines, fmt.Sprintf("type %s struct", spec.Name))
			for _, field := range structure.Fields.List {
				for _, name := range field.Names {
					lines = append(lines, fmt.Sprintf("type %s field %s %s", spec.Name, name, types.ExprString(field.Type)))
				}
			}
		}
	}
	return lines
}

// typesOf leaves out the names of parameters, which are free to change.
func typesOf(fields *ast.FieldList) string {
	var out bytes.Buffer
	for i := 0; fields != nil && i < len(fields.List); i++ {
		out.WriteString(strings.Repeat(", "+types.ExprString(fields.List[i].Type), max(1, len(fields.List[i].Names))))
	}
	return strings.TrimPrefix(out.String(), ", ")
}
