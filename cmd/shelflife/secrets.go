package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

// fromFile reads a flag from the file that its variable with _FILE added names,
// as in SHELFLIFE_DB_FILE. Docker and Kubernetes hand over secrets that way.
func fromFile(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	for _, variable := range flag.Envs {
		if path := os.Getenv(variable + "_FILE"); path != "" {
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, fmt.Errorf("%s_FILE: %w", variable, err)
			}
			return strings.TrimRight(string(content), "\r\n"), nil
		}
	}
	return nil, nil
}
