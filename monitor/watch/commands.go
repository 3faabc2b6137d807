package watch

import (
	"slices"
	"strings"
)

// A write is a command that can remove or damage a string key.
type write struct {
	kind Kind
	// targets picks the keys that it changes from its arguments; nil for a flush.
	targets func(args []string) []string
}

// writeNamed looks a command up by its lower-case name.
func writeNamed(command string) (write, bool) {
	switch command {
	case "flushall", "flushdb", "swapdb":
		return write{kind: Flush}, true
	case "del", "unlink", "migrate":
		return write{Delete, everyArg}, true
	case "getdel", "delex", "delifeq", "move":
		return write{Delete, argsAt(0)}, true
	case "rename", "renamenx":
		return write{Delete, argsAt(0, 1)}, true
	case "expire", "pexpire", "expireat", "pexpireat", "getex", "persist",
		"set", "setex", "psetex", "getset", "append", "setrange", "setbit", "bitfield", "restore",
		"sunionstore", "sinterstore", "sdiffstore", "zunionstore", "zinterstore", "zdiffstore", "zrangestore":
		return write{Tamper, argsAt(0)}, true
	case "copy", "bitop":
		return write{Tamper, argsAt(1)}, true
	case "mset":
		return write{Tamper, everyOtherArg}, true
	case "sort":
		return write{Tamper, storeArg}, true
	}
	return write{}, false
}

// runsOthers reports whether a command runs others, which CLIENT LIST does not show.
func runsOthers(command string) bool {
	return command == "eval" || command == "evalsha" || command == "fcall" || command == "exec"
}

func everyArg(args []string) []string { return args }

func argsAt(positions ...int) func([]string) []string {
	return func(args []string) (picked []string) {
		for _, i := range positions {
			if i < len(args) {
				picked = append(picked, args[i])
			}
		}
		return picked
	}
}

func everyOtherArg(args []string) (picked []string) {
	for i := 0; i < len(args); i += 2 {
		picked = append(picked, args[i])
	}
	return picked
}

func storeArg(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "store") })
	if i < 0 {
		return nil
	}
	return argsAt(i + 1)(args)
}
