package watch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// maxMonitorLine is how much of a command is read. The rest is skipped.
const maxMonitorLine = 1 << 20

// A command is a line of MONITOR:
//
//	+1700000000.107412 [0 10.0.0.7:60866] "DEL" "product:detail:1:v1"
type command struct {
	db         int
	addr, name string
	quotedArgs string
}

func parseCommand(line string) (command, bool) {
	_, line, _ = strings.Cut(line, " [")
	origin, line, _ := strings.Cut(line, `] "`)
	name, args, ok := strings.Cut(line, `"`)
	number, addr, _ := strings.Cut(origin, " ")
	db, err := strconv.Atoi(number)
	return command{db: db, addr: addr, name: strings.ToLower(name), quotedArgs: args}, ok && err == nil
}

// args relies on Redis escaping a string as Go would.
func (c command) args() []string {
	var args []string
	for rest := c.quotedArgs; ; {
		rest = strings.TrimPrefix(rest, " ")
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return args
		}
		arg, _ := strconv.Unquote(quoted)
		args, rest = append(args, arg), rest[len(quoted):]
	}
}

// monitor calls each for every command that the node runs, until ctx ends or
// the connection does. It speaks the protocol itself because go-redis's Monitor
// stops receiving, and spins a core, after an idle timeout.
func monitor(ctx context.Context, options *redis.Options, each func(command)) error {
	conn, err := options.Dialer(ctx, "tcp", options.Addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	var request []byte
	if options.Password != "" {
		request = appendCommand(request, "AUTH", cmp.Or(options.Username, "default"), options.Password)
	}
	if _, err := conn.Write(appendCommand(request, "MONITOR")); err != nil {
		return err
	}

	lines := bufio.NewReaderSize(conn, maxMonitorLine)
	var lastAddr string
	for {
		line, err := readLine(lines)
		if err != nil {
			return err
		}
		if refusal, ok := strings.CutPrefix(line, "-"); ok {
			return errors.New(refusal)
		}
		if c, ok := parseCommand(line); ok {
			if c.addr == "lua" { // a script's calls follow the line that started it
				c.addr = lastAddr
			}
			lastAddr = c.addr
			each(c)
		}
	}
}

func readLine(r *bufio.Reader) (string, error) {
	start, err := r.ReadSlice('\n')
	line := string(bytes.TrimSpace(start))
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = r.ReadSlice('\n')
	}
	return line, err
}

func appendCommand(request []byte, words ...string) []byte {
	request = fmt.Appendf(request, "*%d\r\n", len(words))
	for _, word := range words {
		request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
	}
	return request
}
