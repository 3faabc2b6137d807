package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by `make dist`.
var release string

func version() string {
	build, _ := debug.ReadBuildInfo() // always there in a module build
	return cmp.Or(release, build.Main.Version)
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("shelflife %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
