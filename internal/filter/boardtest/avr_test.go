package boardtest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	// forAVR are the flags of Arduino's own builds, less -flto.
	forAVR      = "-mmcu=atmega328p -Os -ffunction-sections -fdata-sections -Wl,--gc-sections "
	arduinoAVR  = "/usr/share/arduino/hardware/arduino/avr"
	simavrFiles = "/usr/include/simavr"
)

func avrWorkshop(t *testing.T) Workshop {
	Need(t, "avr-gcc", "gcc-avr and avr-libc")
	return workshop(t)
}

func simulator(t *testing.T, w Workshop) string {
	Need(t, simavrFiles, "libsimavr-dev")
	must(t, w.Compile("cc", "-O2 -isystem "+simavrFiles, "testdata/simulator.c", "-lsimavr", "-o", "simulator"))
	return w.Path("simulator")
}

// footprint links a program that uses every function of the header, with so many channels and no frame.
func footprint(t *testing.T, w Workshop, flags string, channels int) (flash, ram uint64) {
	program := fmt.Sprintf("#include <lagtop.h>\nlagtop_sender sender;\nlagtop_channel channels[%d];\nint main(void) { return 0; }\n", channels)
	must(t, os.WriteFile(w.Path("empty.c"), []byte(program), 0o600))
	for _, name := range strings.Fields("sender channels lagtop_begin lagtop_add lagtop_flush lagtop_end lagtop_request_key lagtop_set_delta") {
		flags += " -Wl,-u," + name
	}
	must(t, w.Compile("avr-gcc", forAVR+Strict+" "+flags, append(w.Sources(), "empty.c", "-lm", "-o", "empty")...))
	file, err := elf.Open(w.Path("empty"))
	must(t, err)
	defer file.Close()
	size := func(name string) uint64 {
		if section := file.Section(name); section != nil {
			return section.Size
		}
		return 0
	}
	return size(".text") + size(".data"), size(".data") + size(".bss")
}

// The flash includes the float routines, the vectors and the start-up code.
func TestItFitsAnATmega328P(t *testing.T) {
	t.Parallel()
	w := avrWorkshop(t)
	for _, c := range []struct {
		flags    string
		channels int
	}{{"", 1}, {"-flto", 8}, {"-flto -DLAGTOP_LINES=0", 2}} {
		flash, ram := footprint(t, w, c.flags, c.channels)
		t.Logf("%q: %d bytes of flash; %d of RAM for %d channels", c.flags, flash, ram, c.channels)
		if flash > 6<<10 || ram > 64*uint64(c.channels) || flash < 2<<10 || ram == 0 {
			t.Error("want at most 6 KB, and 64 bytes a channel")
		}
	}
}

// forFirmware gives a script as testdata/firmware.c reads it.
func forFirmware(t *testing.T, s Script) []byte {
	var input bytes.Buffer
	put := func(fields ...any) {
		for _, field := range fields {
			must(t, binary.Write(&input, binary.LittleEndian, field))
		}
	}
	put(s.Settings, s.Delta, uint8(len(s.Names)), []byte(strings.Join(s.Names, "\x00")+"\x00"))
	for _, step := range s.Steps {
		put(step.Call, uint32(step.Ms), step.Channel, uint8(len(step.Values)), step.Values)
	}
	return input.Bytes()
}

// cost is that of a script's calls: each one's cycles, and the deepest stack.
type cost struct {
	cycles []int
	stack  int
}

// simulated returns a function that runs a script where int has 16 bits and double 32, and verifies it.
func simulated(t *testing.T) func(what string, s Script) ([][]byte, cost) {
	w := avrWorkshop(t)
	program := simulator(t, w)
	must(t, w.Compile("avr-gcc", forAVR+Strict, append(w.Sources(), "testdata/firmware.c", "-lm", "-o", "firmware")...))
	return func(what string, s Script) (frames [][]byte, c cost) {
		t.Helper()
		out, figures, err := Filter(forFirmware(t, s), program, w.Path("firmware"), "600")
		must(t, err)
		for line := range strings.Lines(string(figures)) {
			var cycles, stack int
			if _, err := fmt.Sscan(line, &cycles, &stack); err != nil {
				t.Fatalf("%s: the simulator says %q", what, line)
			}
			c.cycles, c.stack = append(c.cycles, cycles), max(c.stack, stack)
		}
		verify(t, what, s, Frames(out))
		if c.stack > 160 {
			t.Errorf("%s: %d bytes of stack", what, c.stack)
		}
		return Frames(out), c
	}
}

// The bound does not need the two to agree, but where they differ an int has probably overflowed.
func TestTheBoardSendsWhatTheHostDoes(t *testing.T) {
	t.Parallel()
	onBoard, onHost := simulated(t), build(t, "")
	scripts := longRuns()[1:2]
	scripts[0].Steps = scripts[0].Steps[:66_000]
	for seed := range *seeds / 2 {
		scripts = append(scripts, randomScript(seed, 16, 200))
	}
	deepest := 0
	for i, s := range scripts {
		what := fmt.Sprint("script ", i)
		frames, cost := onBoard(what, s)
		if want, _ := onHost(what, s); !slices.EqualFunc(frames, want, bytes.Equal) {
			t.Errorf("%s: the frames differ", what)
		}
		deepest = max(deepest, cost.stack)
	}
	t.Logf("at most %d bytes of stack", deepest)
}

// The simulator counts cycles exactly, so this is no timed test.
func TestCyclesForAReading(t *testing.T) {
	t.Parallel()
	run, rng := simulated(t), rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct {
		name   string
		signal func(i float64) float64
	}{
		{"a level", func(float64) float64 { return 21 + rng.Float64()/10 }},
		{"a wave", func(i float64) float64 { return 20 * math.Sin(i/100) }},
		{"noise", func(float64) float64 { return 100 * rng.Float64() }},
	} {
		s := Steady(0.25, 10, series(1000, c.signal))
		s.Frame = 96
		_, cost := run(c.name, s)
		total := 0
		for _, cycles := range cost.cycles {
			total += cycles
		}
		t.Logf("%s: a mean of %d cycles, and at most %d", c.name, total/len(cost.cycles), slices.Max(cost.cycles))
		if total/len(cost.cycles) > 8000 {
			t.Error("want under half a millisecond at 16 MHz")
		}
	}
}

func TestTheExamplesRun(t *testing.T) {
	t.Parallel()
	Need(t, arduinoAVR, "arduino-core-avr")
	w := avrWorkshop(t)
	program, core := simulator(t, w), arduinoAVR+"/cores/arduino/"
	flags := forAVR + "-flto -DF_CPU=16000000L -DARDUINO=10819 -Itestdata -I" + core +
		" -I" + arduinoAVR + "/variants/standard -I" + arduinoAVR + "/libraries/EEPROM/src"
	var inC, inCPP []string // the parts of the core that the examples use
	for _, name := range strings.Fields("wiring wiring_analog wiring_digital hooks") {
		inC = append(inC, core+name+".c")
	}
	for _, name := range strings.Fields("main abi HardwareSerial HardwareSerial0 Print IPAddress") {
		inCPP = append(inCPP, core+name+".cpp")
	}
	const cpp = " -std=gnu++11 -fno-exceptions -fno-threadsafe-statics"
	must(t, w.Compile("avr-gcc", flags+" -std=gnu11 -c", append(inC, w.Sources()...)...))
	must(t, w.Compile("avr-g++", flags+cpp+" -c", inCPP...))
	objects, err := filepath.Glob(w.Path("*.o"))
	must(t, err)

	runs := map[string]struct{ seconds, samples, frames int }{"Minimal": {1, 10, 2}, "Serial": {2, 100, 3}, "Udp": {2, 20, 3}, "SleepingRadio": {250, 29, 2}}
	examples, err := os.ReadDir(w.Path("examples"))
	must(t, err)
	for _, example := range examples {
		name, want := example.Name(), runs[example.Name()]
		must(t, w.Compile("avr-g++", flags+cpp+" -Wall -Werror -include Arduino.h -c -xc++", "examples/"+name+"/"+name+".ino", "-o", "sketch"))
		must(t, w.Compile("avr-gcc", flags, append(objects, "sketch", "-lm", "-o", name)...))
		out, _, err := Filter(nil, program, w.Path(name), fmt.Sprint(want.seconds))
		must(t, err)
		got := Receive(Frames(out))
		if len(got.Samples) < max(1, want.samples) || got.Frames > int64(want.frames) || got.Gaps > 0 {
			t.Errorf("%s: %d samples, %+v; want %+v", name, len(got.Samples), got.Stats, want)
		}
		for _, s := range got.Samples {
			if value := map[string]float64{"oven": 100, "inlet": 205, "soil": 205, "outlet": 410}[s.Name]; math.Abs(s.Value-value) > 1 {
				t.Fatalf("%s: %+v, want %g", name, s, value)
			}
		}
	}
}
