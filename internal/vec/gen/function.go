package main

import (
	"fmt"
	"log"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A vector or an integer is a placeholder for a register, such as {v7} or {i8}, in the text of an
// instruction. An integer may also be a literal, such as $4.
type (
	vector  string
	integer string
)

// A function is one kernel in one instruction set.
type function struct {
	kernel
	instructionSet
	// lanes is how many lanes the next operations work on.
	lanes int
	lines []string
	// serial numbers the registers and labels.
	serial int
	// preamble is the number of lines at the start that every call runs, unless it leaves for another instruction set.
	preamble  int
	constants map[uint64]bool
	preloaded map[string]vector
}

// f is the function being written.
var f *function

func compile(k kernel, set instructionSet, constants map[uint64]bool) string {
	f = &function{kernel: k, instructionSet: set, lanes: set.width, constants: constants, preloaded: map[string]vector{}}
	require(read("·Width(SB)"), atLeast, literal(set.width))
	k.body()
	emit("%s", set.leave)
	place("not_" + set.name)
	return f.allocate()
}

func emit(format string, operands ...any) {
	f.lines = append(f.lines, "\t"+fmt.Sprintf(format, operands...))
}

func unique(prefix string) string {
	f.serial++
	return prefix + strconv.Itoa(f.serial)
}

func newVector() vector     { return vector("{" + unique("v") + "}") }
func newInteger() integer   { return integer("{" + unique("i") + "}") }
func newLabel() string      { return unique(f.instructionSet.name + "_") }
func place(label string)    { f.lines = append(f.lines, label+":") }
func literal(n int) integer { return integer("$" + strconv.Itoa(n)) }

// argument returns the place of a word of the frame.
func argument(name string) string {
	return fmt.Sprintf("%s+%d(FP)", name, 8*slices.Index(f.frame(), name))
}

// require hands the call to the next instruction set unless a condition holds.
func require(x integer, c condition, y integer) {
	f.jumpIf(x, opposite[c], y, "not_"+f.instructionSet.name)
	f.preamble = len(f.lines)
}

// preload returns a word of memory in every lane. It is loaded once, ahead of all loops.
func preload(memory string) vector {
	if _, loaded := f.preloaded[memory]; !loaded {
		lanes, rest := f.lanes, slices.Clone(f.lines[f.preamble:])
		f.lanes = f.width
		f.lines = f.lines[:f.preamble]
		f.preloaded[memory] = broadcast(memory)
		f.lanes = lanes
		f.lines = append(f.lines, rest...)
	}
	return f.preloaded[memory]
}

var placeholder = regexp.MustCompile(`\{[vi]\d+\}`)

// lastUses returns the last line on which each register is needed. One that is set before a loop and used in it
// is needed to the loop's end.
func (f *function) lastUses() map[string]int {
	first, last := map[string]int{}, map[string]int{}
	for i, line := range f.lines {
		for _, r := range placeholder.FindAllString(line, -1) {
			if _, seen := first[r]; !seen {
				first[r] = i
			}
			last[r] = i
		}
		top := slices.Index(f.lines[:i], line[strings.LastIndex(line, " ")+1:]+":")
		for r := range first {
			if first[r] < top && top < last[r] {
				last[r] = i
			}
		}
	}
	return last
}

// allocate gives each placeholder the first register that is free, and returns the text.
func (f *function) allocate() string {
	vectors := make([]string, f.vectors)
	for i := range vectors {
		vectors[i] = strconv.Itoa(i)
	}
	pools := map[byte][]string{'v': vectors, 'i': strings.Fields(f.integers)}
	last, given, busyTo := f.lastUses(), map[string]string{}, map[string]int{}
	var text strings.Builder
	for i, line := range f.lines {
		fmt.Fprintln(&text, placeholder.ReplaceAllStringFunc(line, func(r string) string {
			if given[r] == "" {
				pool := pools[r[1]]
				free := slices.IndexFunc(pool, func(name string) bool { return busyTo[name] <= i })
				if free < 0 {
					log.Fatalf("%s needs more registers than %s has", f.kernel.name, f.instructionSet.name)
				}
				given[r] = pool[free]
				busyTo[pool[free]] = last[r]
			}
			return given[r]
		}))
	}
	return text.String()
}
