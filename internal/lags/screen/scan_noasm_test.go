//go:build noasm || !amd64

package screen

func scanners() map[string]scanner { return map[string]scanner{"Go": scan} }
