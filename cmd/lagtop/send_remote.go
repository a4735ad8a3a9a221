package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lagtop/lagtop/internal/filter/link"
)

// remoteDeltaFlag is the values of δ that a receiver may choose from.
type remoteDeltaFlag link.Limits

func (f *remoteDeltaFlag) declare(command *cobra.Command) {
	command.Flags().VarPF(f, "remote-delta", "", "let the receiver set δ; --remote-delta=MIN..MAX sets limits").NoOptDefVal = "true"
}

func (f *remoteDeltaFlag) Set(value string) error {
	switch value {
	case "true":
		return f.setRange("0..")
	case "false":
		*f = remoteDeltaFlag{}
		return nil
	}
	return f.setRange(value)
}

func (f *remoteDeltaFlag) setRange(value string) error {
	low, high, isRange := strings.Cut(value, "..")
	least, lowErr := strconv.ParseFloat(cmp.Or(low, "0"), 64)
	most, highErr := strconv.ParseFloat(cmp.Or(high, "inf"), 64)
	if !isRange || low+high == "" || lowErr != nil || highErr != nil || !(least >= 0 && least <= min(most, math.MaxFloat64)) {
		return errors.New("want MIN..MAX, such as 0.05..1, with 0 ≤ MIN ≤ MAX; either may be left out")
	}
	*f = remoteDeltaFlag{Open: true, Min: least, Max: most}
	return nil
}

func (f *remoteDeltaFlag) String() string {
	if !f.Open {
		return "false"
	}
	return fmt.Sprint(f.Min, "..", f.Max)
}

// Type is that of a switch, as the value may be left out.
func (*remoteDeltaFlag) Type() string { return "bool" }
