package watch

import (
	"context"
	"sync/atomic"
	"time"
)

// refusalPause keeps a wrong password from filling the server's logs.
const refusalPause = 2 * time.Second

// A follower watches one primary, a session at a time, and holds what must
// outlive a lost connection.
type follower struct {
	config *Config
	addr   string
	slots  atomic.Pointer[slots]
	sight  *sight
	report func(Finding)

	server  serverInfo // as last inspected
	canary  canary
	denials denials

	cancel  context.CancelFunc
	stopped chan struct{}
}

func startFollower(ctx context.Context, config *Config, primary Primary, sight *sight, report func(Finding)) *follower {
	f := &follower{
		config: config, addr: primary.Addr, sight: sight, report: report,
		canary: newCanary(primary.slots), stopped: make(chan struct{}),
	}
	f.slots.Store(&primary.slots)
	ctx, f.cancel = context.WithCancel(ctx)
	go f.run(ctx)
	return f
}

func (f *follower) run(ctx context.Context) {
	defer close(f.stopped)
	for {
		err := runSession(ctx, f)
		if ctx.Err() != nil {
			return
		}
		f.sight.fail(err)
		wait := probeInterval
		if isAnswer(err) {
			wait = refusalPause
		}
		if !pause(ctx, wait) {
			return
		}
	}
}

func (f *follower) stop() {
	f.cancel()
	<-f.stopped
}

// serves reports whether the key's slot was this primary's at the last asking.
func (f *follower) serves(key string) bool {
	return !isCluster(f.config.Redis) || f.slots.Load().contain(slotOf(key))
}
