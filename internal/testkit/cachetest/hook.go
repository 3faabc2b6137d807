// Package cachetest lets tests stall and sabotage a cache from outside, through
// its Redis client, so that the cache itself needs no switch for either.
package cachetest

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Step is one kind of round trip that a cache makes.
type Step string

// The steps.
const (
	Read    Step = "read"
	Acquire Step = "acquire"
	Store   Step = "store"
	Look    Step = "look"
)

// Hook is for a client's AddHook. Set its fields first.
type Hook struct {
	// Around, if set, makes each round trip by calling send. It may wait before
	// or after, even past the cache's time limit, as a packet in transit may.
	Around func(step Step, send func())
	// RemoveFence lets a fill store its entry after it has lost its lease.
	RemoveFence bool
	// AddUpLifetimes repeats what Redis said of a key for so long, as a second
	// local tier would whose age the first knows nothing of.
	AddUpLifetimes time.Duration

	sources sync.Map // of scripts, by hash
	heard   sync.Map // of *heard, by key
}

type heard struct {
	value string
	left  time.Duration
	at    time.Time
}

const fence = "holder ~= token"

// DialHook changes nothing.
func (*Hook) DialHook(next redis.DialHook) redis.DialHook { return next }

// ProcessHook changes nothing: the cache reads and writes in pipelines only.
func (*Hook) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

// ProcessPipelineHook does what the fields ask.
func (h *Hook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) (err error) {
		step, source := Read, ""
		switch cmds[0].Name() {
		case "pttl":
		case "eval", "evalsha":
			if source = h.sourceOf(cmds[0]); source == "" {
				return forgetScripts(cmds) // the cache will send the source
			}
			firstLine, _, _ := strings.Cut(source, "\n")
			step = Step(strings.TrimPrefix(firstLine, "-- cachesvc "))
		default:
			return next(ctx, cmds)
		}
		if step == Store && h.RemoveFence {
			removeFence(cmds, source)
		}
		send := func() {
			err = next(ctx, cmds)
			if step == Read && h.AddUpLifetimes > 0 {
				h.repeatAnswers(cmds)
			}
		}
		if h.Around == nil {
			send()
			return err
		}
		ctx = context.WithoutCancel(ctx)
		h.Around(step, send)
		return err
	}
}

func (h *Hook) sourceOf(cmd redis.Cmder) string {
	script := cmd.Args()[1].(string)
	if cmd.Name() == "eval" {
		h.sources.Store(redis.NewScript(script).Hash(), script)
		return script
	}
	source, _ := h.sources.Load(script)
	text, _ := source.(string)
	return text
}

func forgetScripts(cmds []redis.Cmder) error {
	for _, cmd := range cmds {
		cmd.SetErr(redis.ErrNoScript)
	}
	return redis.ErrNoScript
}

func removeFence(cmds []redis.Cmder, source string) {
	if !strings.Contains(source, fence) {
		panic("cachetest: the store script's fence is no longer written " + fence)
	}
	for _, cmd := range cmds {
		cmd.Args()[0], cmd.Args()[1] = "eval", strings.Replace(source, fence, "false", 1)
	}
}

func (h *Hook) repeatAnswers(cmds []redis.Cmder) {
	for i := 0; i+1 < len(cmds); i += 2 {
		pttl, get := cmds[i].(*redis.DurationCmd), cmds[i+1].(*redis.StringCmd)
		key := get.Args()[1]
		if before, ok := h.heard.Load(key); ok && time.Since(before.(*heard).at) < h.AddUpLifetimes {
			pttl.SetVal(before.(*heard).left)
			get.SetVal(before.(*heard).value)
			get.SetErr(nil)
		} else if get.Err() == nil {
			h.heard.Store(key, &heard{value: get.Val(), left: pttl.Val(), at: time.Now()})
		}
	}
}
