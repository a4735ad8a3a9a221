//go:build linux

// Command trial measures a built lagtop from outside, for docs/performance.md.
// Run it from the project's root:
//
//	go run ./internal/tools/trial [PART...]
//
// With no part it runs all but the soak and the stream, which needs nats-server.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// bench is a built lagtop and a scratch folder.
type bench struct {
	binary, folder string
}

func main() {
	log.SetFlags(0)
	length := flag.Duration("for", 0, "how long `wide`, `thousands` and `soak` run (default 5m, 3m and 30m)")
	flag.Parse()
	if err := run(*length, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(length time.Duration, chosen []string) error {
	folder, err := os.MkdirTemp("", "trial")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b := bench{binary: filepath.Join(folder, "lagtop"), folder: folder}
	if err := passThrough("go", "build", "-o", b.binary, "./cmd/lagtop"); err != nil {
		return err
	}
	parts := map[string]func() error{
		"files": b.files, "growth": b.growth, "pipe": b.pipe, "udp": b.udp, "screen": b.screen, "cores": cores, "stream": b.stream,
		"wide":    func() error { return b.wide(cmp.Or(length, 5*time.Minute)) },
		"planted": b.planted, "look": look,
		"thousands": func() error { return b.thousands(cmp.Or(length, 3*time.Minute)) },
		"soak":      func() error { return b.soak(cmp.Or(length, 30*time.Minute)) },
	}
	if len(chosen) == 0 {
		chosen = []string{"files", "growth", "pipe", "udp", "screen", "cores", "wide", "look", "planted", "thousands"}
	}
	for _, name := range chosen {
		if parts[name] == nil {
			return fmt.Errorf("no part is called %q", name)
		}
		fmt.Printf("\n== %s\n", name)
		if err := parts[name](); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func cores() error {
	return passThrough("go", "test", "-p", "1", "-run", "^$", "-bench", ".", "./core/...", "./internal/lags/kernel", "./internal/filter/bank", "./tui")
}

func passThrough(name string, args ...string) error {
	command := exec.Command(name, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
