//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lagtop/lagtop/internal/synth"
)

// wide watches 512 channels at 100 Hz.
func (b bench) wide(length time.Duration) error {
	_, err := b.watch(newRig(510), length)
	return err
}

type rows interface {
	header() []byte
	appendRow(line []byte) []byte
}

// watch sends rows to the screen at 100 Hz, with two more channels. These are unrelated
// for two thirds of the run, and then have a lag between them, with an r of 0.7.
func (b bench) watch(r rows, length time.Duration) (result outcome, err error) {
	const perSecond, lateLag = 100, 25
	count := int(length.Seconds() * perSecond)
	wakes, woke := count*2/3, make(chan time.Time, 1)
	address, err := freeAddress()
	if err != nil {
		return result, err
	}
	t, err := b.onTerminal("udp://" + address)
	if err != nil {
		return result, err
	}
	defer t.close()
	if _, err := t.await("lagtop"); err != nil {
		return result, err
	}
	conn, err := net.Dial("udp", address)
	if err != nil {
		return result, err
	}
	defer conn.Close()
	rng, finished := synth.NewRand(2), make(chan error, 1)
	early, late := synth.Delayed(rng, synth.White(rng, count+lateLag), lateLag, 1)
	copy(late, synth.Noisy(rng, synth.White(rng, wakes), 1))
	if _, err := conn.Write(append([]byte("time,early,late,"), r.header()...)); err != nil {
		return result, err
	}
	go func() {
		err := pace(context.Background(), perSecond, count, func(i int) error {
			if i == wakes {
				woke <- time.Now()
			}
			_, err := conn.Write(r.appendRow(fmt.Appendf(nil, "%.2f,%.4f,%.4f,", float64(i)/perSecond, early[i], late[i])))
			return err
		})
		finished <- err
	}()
	var answers []time.Duration
	for len(woke) == 0 && len(finished) == 0 {
		for _, key := range [][2]string{{"4", "[Sources]"}, {"1", "[Lags]"}} {
			time.Sleep(time.Second)
			took, err := t.press(key[0], key[1])
			if err != nil {
				return result, err
			}
			answers = append(answers, took)
		}
	}
	if len(woke) == 0 {
		return result, <-finished
	}
	if _, err := t.press("/late\r", "/late"); err != nil {
		return result, err
	}
	if _, err := t.await("early leads late by 250 ms"); err != nil {
		return result, err
	}
	shown := time.Since(<-woke)
	if err := <-finished; err != nil {
		return result, err
	}
	time.Sleep(6 * time.Second)
	result, err = b.savedFindings(t)
	if err != nil {
		return result, err
	}
	cpu := t.cpuSeconds()
	t.close()
	slices.Sort(answers)
	fmt.Printf("%d channels, %d rows sent: %d used, %d dropped; %.0f MiB, %.0f%% of a core\n", len(result.Channels), count,
		result.Channels[0].Samples, result.Sources[0].Dropped, peakMebibytes(t.process.ProcessState), 100*cpu/length.Seconds())
	fmt.Printf("keys answered in %d ms (median), %d ms (worst of %d); a new lag shown after %.1f s\n",
		answers[len(answers)/2].Milliseconds(), slices.Max(answers).Milliseconds(), len(answers), shown.Seconds())
	return result, nil
}

func (b bench) savedFindings(t *terminal) (result outcome, err error) {
	if _, err := t.press("w", ".json"); err != nil {
		return result, err
	}
	paths, _ := filepath.Glob(filepath.Join(b.folder, "lagtop-*.json"))
	data, err := os.ReadFile(strings.Join(paths, " "))
	return result, cmp.Or(err, json.Unmarshal(data, &result))
}
