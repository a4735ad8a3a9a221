//go:build !amd64 || noasm

package dkf

func stepAll(runs []Run) { stepAllPlainly(runs) }
