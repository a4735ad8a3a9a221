package decode

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// sniffBytes is how much of a file is searched for signs that it is no text.
const sniffBytes = 4096

// refuseBinary says what a file is, if its head is that of a known type.
func refuseBinary(head []byte) error {
	if scan.HasPrefix(head, "\x89LAGST") {
		return errors.New("this is a checkpoint of lagtop's, which holds no samples; resume from it with --state and the sources that it was made from")
	} else if scan.HasPrefix(head, "\x89LAGRE") {
		return errors.New("this is a recording of lagtop's, which must be given as a file and not compressed")
	}
	if name, advice := instrumentFile(head); name != "" {
		return fmt.Errorf("this is %s, not text; %s", name, advice)
	}
	// A header can begin like a signature, as "PAR1,PAR2" does, but is text without it.
	if kind := mimetype.Detect(head); kind.Parent() != nil && !isText(kind) && (kind.Is("application/pdf") || !isText(mimetype.Detect(append([]byte{' '}, head[:min(len(head), sniffBytes)]...)))) {
		return fmt.Errorf("this is a file of type %s (%s), not text; %s", strings.TrimPrefix(kind.Extension(), "."), kind, conversion(kind))
	}
	return nil
}

// suspectBinary returns what to say of a head that is of no known type, should its lines
// prove unreadable. Logs have NULs after a power cut, and noise from a board's start.
func suspectBinary(head []byte) error {
	if mimetype.Detect(head).Parent() != nil {
		return nil
	}
	return fmt.Errorf("this is binary data that begins %q, not text; export it as CSV, or give --encoding if it is text after all", head[:min(len(head), 8)])
}

func isText(kind *mimetype.MIME) bool {
	return kind != nil && (kind.Is("text/plain") || isText(kind.Parent()))
}

// instrumentFile names the files of labs and loggers that the library does not
// know, and says how to make CSV of them. Each signature has a byte that no text has.
func instrumentFile(head []byte) (name, advice string) {
	for _, f := range []struct {
		at                      int
		signature, name, advice string
	}{
		{0, "\x89HDF\r\n\x1a\n", "an HDF5 or NetCDF-4 file", "write a dataset as CSV with h5py or xarray"},
		{0, "CDF\x01", "a NetCDF file", "convert it with xarray: open_dataset(FILE).to_dataframe().to_csv(…)"},
		{0, "CDF\x02", "a NetCDF file", "convert it with xarray: open_dataset(FILE).to_dataframe().to_csv(…)"},
		{0, "\x93NUMPY", "a NUMPY array", "convert it with numpy.savetxt(…, numpy.load(FILE), delimiter=',')"},
		{124, "\x00\x01IM", "a MATLAB file", "write its table as CSV with writetable or writematrix"},
		{124, "\x00\x02IM", "a MATLAB file", "write its table as CSV with writetable or writematrix"},
		{0, "TDSm\x0e\x00", "a TDMS file", "convert it with npTDMS: TdmsFile(FILE).as_dataframe().to_csv(…)"},
		{0, "ARROW1\x00\x00", "an Arrow or Feather file", "convert it with pandas.read_feather(FILE).to_parquet(…)"},
		{0, "\x89MCAP", "an MCAP recording", "export its topics as CSV, as PlotJuggler can"},
		{0, "ULog\x01\x12\x35", "a PX4 log", "convert it with `ulog2csv`"},
		{64, "##HD\x00", "an MDF measurement", "convert it with asammdf: MDF(FILE).export('csv')"},
	} {
		if scan.HasPrefix(head[min(f.at, len(head)):], f.signature) {
			return f.name, f.advice
		}
	}
	return "", ""
}

// conversion says how to make something readable of a type of file.
func conversion(kind *mimetype.MIME) string {
	switch strings.TrimPrefix(kind.Extension(), ".") {
	case "xlsx", "zip", "parquet", "wav", "gz", "bz2", "xz", "zst":
		return "give it as a file or a pipe, and not within gzip"
	case "tar":
		return "unpack it with `tar xf FILE`"
	case "7z", "rar", "cab":
		return "unpack it with `7z x FILE`"
	case "sqlite":
		return "pipe in a table with `sqlite3 -csv -header FILE 'select * from TABLE'`"
	case "pcap":
		return "pipe in its fields with `tshark -r FILE -T fields`"
	}
	if kind.Is("application/x-ole-storage") || kind.Is("application/vnd.ms-excel") || kind.Extension() == ".ods" {
		return "save it as CSV, or as .xlsx with no password, as `soffice --convert-to xlsx FILE` does"
	} else if strings.HasPrefix(kind.String(), "audio/") || strings.HasPrefix(kind.String(), "video/") {
		return "convert its sound with `ffmpeg -i FILE out.wav`"
	}
	return "unpack it or export it as CSV"
}
