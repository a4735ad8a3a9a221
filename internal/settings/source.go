package settings

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	_ "time/tzdata" // --zone must work on a host with no zone files.

	"github.com/lagtop/lagtop/internal/input/decode"
	"github.com/lagtop/lagtop/internal/input/feed"
	"github.com/lagtop/lagtop/internal/input/unpack"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/sources"
)

// KeyFile is the one setting that names a secret.
const KeyFile = "key-file"

// NoSecret chooses every setting but KeyFile.
func NoSecret(s Setting) bool { return s.Key != KeyFile }

// Source is how one input is read.
type Source struct {
	Name      string
	Transport sources.Options
	KeyFile   string
	// LayoutFile is read by ReadLayout, once for a run.
	LayoutFile string
	Unpack     unpack.Options
	Decode     decode.Options
	Rate       float64
	Pick       feed.Pick
	Shift      sample.Shift
	// FindsShift says that the Shift is to be found from the other sources.
	FindsShift bool
}

// ParseSource reads the settings of one input.
func ParseSource(v Values) (Source, error) {
	p, err := parse(v)
	if err != nil {
		return Source{}, err
	}
	p.Unpack.Memo = new(unpack.Memo)
	p.Transport.Unpacker, p.Decode.Unpack = p.Unpack, p.Unpack.Unpack
	p.Decode.Rated = p.Rate > 0
	return p.Source, nil
}

// OfInput chooses the settings that one source can be given.
func OfInput(s Setting) bool { return s.Group == Input }

func inputSettings() []Setting {
	return []Setting{
		{Key: "name", Effect: OnDecoding, apply: asText(func(p *parsed) *string { return &p.Name })},
		{Key: "baud", Usage: "serial speed in `BITS` a second (default 115200)", apply: func(p *parsed, v string) (err error) {
			if p.Transport.Baud, err = strconv.Atoi(v); err != nil || p.Transport.Baud <= 0 {
				return errors.New("want a speed such as 9600")
			}
			return nil
		}},
		{Key: "framing", Usage: "serial data bits, parity and stop bits as a `CODE` such as 7E1 (default 8N1)", apply: func(p *parsed, v string) (err error) {
			p.Transport.Framing, err = sources.ParseFraming(v)
			return err
		}},
		{Key: "dtr", Switch: true, Usage: "raise the serial DTR line; --dtr=false lowers it", apply: asSwitch(func(p *parsed, on bool) { p.Transport.NoDTR = !on })},
		{Key: "rts", Switch: true, Usage: "raise the serial RTS line; --rts=false lowers it", apply: asSwitch(func(p *parsed, on bool) { p.Transport.NoRTS = !on })},
		{Key: KeyFile, Usage: "`FILE` with the shared key that signs DKF frames; nothing unsigned is then accepted",
			apply: asText(func(p *parsed) *string { return &p.KeyFile })},
		{Key: Layout, Effect: OnDecoding, Usage: "`FILE` with the layout to obey, as lagtop inspect prints it",
			apply: asText(func(p *parsed) *string { return &p.LayoutFile }), stored: layoutDigest},
		{Key: "input-format", Effect: OnDecoding, Usage: "overrule the detected `FORMAT`: " + strings.Join(decode.Formats(), ", "),
			apply: asText(func(p *parsed) *string { return &p.Decode.Format })},
		{Key: "encoding", Effect: OnDecoding, Carried: true, Usage: "`NAME` of the text's encoding, such as utf-16le, windows-1251 or shift_jis",
			apply: asText(func(p *parsed) *string { return &p.Decode.Encoding })},
		{Key: "sheet", Effect: OnDecoding, Usage: "`NAME` or number of the sheet to read from a workbook",
			apply: asText(func(p *parsed) *string { return &p.Unpack.Sheet })},
		{Key: "member", Effect: OnDecoding, Usage: "`NAME` or number of the member to read from a zip archive",
			apply: asText(func(p *parsed) *string { return &p.Unpack.Member })},
		{Key: "names", Effect: OnDecoding, List: true, Usage: "`NAMES` for the columns, such as a,b", apply: func(p *parsed, v string) error {
			p.Decode.Names = append(p.Decode.Names, strings.Split(v, ",")...)
			return nil
		}},
		{Key: "only", Effect: OnRun, List: true, Usage: "keep only the channels that match these `GLOBS`; * also matches /", apply: func(p *parsed, v string) error {
			p.Pick.Only = feed.AppendGlobs(p.Pick.Only, v)
			return nil
		}},
		{Key: "ignore", Effect: OnRun, List: true, Usage: "leave out the channels that match these `GLOBS`", apply: func(p *parsed, v string) error {
			p.Pick.Ignore = feed.AppendGlobs(p.Pick.Ignore, v)
			return nil
		}},
		{Key: "missing", Effect: OnRun, List: true, Usage: "a `VALUE` that stands for no reading, such as -9999; none keeps known error codes", apply: func(p *parsed, v string) error {
			p.Decode.Missing = append(p.Decode.Missing, v)
			p.Pick.Missing, p.Pick.KeepCodes = decode.MissingNumbers(p.Decode.Missing), p.Pick.KeepCodes || strings.EqualFold(v, "none")
			return nil
		}},
		{Key: "time", Effect: OnDecoding, Usage: "the `COLUMN` that holds the time, or none",
			apply: asText(func(p *parsed) *string { return &p.Decode.TimeColumn })},
		{Key: "time-unit", Effect: OnDecoding, Usage: "`UNIT` of a numeric time, such as s, ms, us or ns, or of the 30 in 12:30",
			apply: asText(func(p *parsed) *string { return &p.Decode.TimeUnit })},
		{Key: "date-order", Effect: OnDecoding, Usage: "`ORDER` of a date such as 01/02/03: dmy, mdy or ymd",
			apply: asText(func(p *parsed) *string { return &p.Decode.DateOrder })},
		{Key: "zone", Effect: OnDecoding, Usage: "`ZONE` of times that name none, such as Europe/Paris or +02:00 (default UTC)", apply: func(p *parsed, v string) (err error) {
			p.Decode.Zone, err = sample.ParseZone(v)
			return err
		}},
		{Key: "rate", Effect: OnRun, Usage: "rows come at this rate in `HZ`, whatever their stamps say", apply: func(p *parsed, v string) (err error) {
			if p.Rate, err = strconv.ParseFloat(v, 64); err != nil || !(p.Rate > 0) || math.IsInf(p.Rate+1/p.Rate, 0) {
				return errors.New("want rows a second, such as 100 or 0.5")
			}
			return nil
		}},
		{Key: "offset", Effect: OnDecoding, Usage: "add this `DURATION` to a source's times; auto slides a file against the others to find it", apply: func(p *parsed, v string) error {
			if p.FindsShift = v == "auto"; p.FindsShift {
				return nil
			}
			return p.Shift.SetOffset(v)
		}},
		{Key: "drift", Effect: OnDecoding, Usage: "a source's clock runs fast by this `SHARE`, such as 35ppm, from its first row on", apply: func(p *parsed, v string) error {
			if p.FindsShift {
				return errors.New("offset=auto finds the drift too; leave one of them out")
			}
			return p.Shift.SetDrift(v)
		}},
	}
}

func asText(field func(*parsed) *string) func(*parsed, string) error {
	return func(p *parsed, value string) error {
		*field(p) = value
		return nil
	}
}

func asSwitch(set func(p *parsed, on bool)) func(*parsed, string) error {
	return func(p *parsed, value string) error {
		switch strings.ToLower(value) {
		case "true", "t", "on", "1":
			set(p, true)
		case "false", "f", "off", "0":
			set(p, false)
		default:
			return errors.New("want true or false")
		}
		return nil
	}
}

// ReadKey reads a shared key. A line end after it is not part of it.
func ReadKey(path string) ([]byte, error) {
	const shortest = 16
	key, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--key-file: %w", err)
	}
	if key = bytes.TrimRight(key, "\r\n"); len(key) < shortest {
		return nil, fmt.Errorf("the key in %s is shorter than %d bytes; make one with `head -c 32 /dev/urandom | base64`", path, shortest)
	}
	return key, nil
}
