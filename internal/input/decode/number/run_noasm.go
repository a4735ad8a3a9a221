//go:build !amd64 || noasm

package number

func scanShort([]float64, []byte, byte, byte) (count, end int) { return 0, 0 }
