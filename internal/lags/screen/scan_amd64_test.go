//go:build !noasm

package screen

import "golang.org/x/sys/cpu"

func scanners() map[string]scanner {
	all := map[string]scanner{"chosen": scan, "Go": scanGo}
	if cpu.X86.HasAVX2 {
		all["AVX2"] = scanAVX2
	}
	if hasAVX512() {
		all["AVX-512"] = scanAVX512
	}
	return all
}
