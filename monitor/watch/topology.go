package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

const discoveryTimeout = 2 * time.Second

// A Primary is a node that takes writes.
type Primary struct {
	Addr string

	slots slots
}

// replaces reports whether p has taken over from the node that n watched.
func (p Primary) replaces(n *nodeWatcher) bool {
	return n.slots.Load().contain(p.slots[0].first)
}

// Primaries asks once which nodes are primaries. In a cluster, those are the
// nodes that serve a slot.
func Primaries(ctx context.Context, options *redis.UniversalOptions) ([]Primary, error) {
	t := newTopology(options)
	defer t.close()
	return t.primaries(ctx)
}

// A topology finds the primaries. The clients of go-redis will not do: they
// subscribe on one node of a cluster, and stay on a demoted primary.
type topology struct {
	options *redis.UniversalOptions
	// seeds are asked in turn. The one that answers stays first, so that
	// nodes which disagree for a moment do not make the answer flap.
	seeds  []string
	client *redis.Client // of seeds[0]
}

func newTopology(options *redis.UniversalOptions) *topology {
	return &topology{options: options, seeds: slices.Clone(options.Addrs)}
}

func isCluster(options *redis.UniversalOptions) bool {
	return options.MasterName == "" && (options.IsClusterMode || len(options.Addrs) > 1)
}

func isSingle(options *redis.UniversalOptions) bool {
	return options.MasterName == "" && !isCluster(options)
}

func (t *topology) primaries(ctx context.Context) (primaries []Primary, err error) {
	if isSingle(t.options) {
		return []Primary{{Addr: t.options.Addrs[0], slots: allSlots()}}, nil
	}
	for range t.seeds {
		if primaries, err = t.ask(ctx, t.seeds[0]); err == nil {
			return primaries, nil
		}
		err = fmt.Errorf("ask %s for the primaries: %w", t.seeds[0], err)
		t.close()
		t.seeds = append(t.seeds[1:], t.seeds[0])
		if ctx.Err() != nil {
			break
		}
	}
	return nil, err
}

func (t *topology) ask(ctx context.Context, addr string) ([]Primary, error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	if t.client == nil {
		options := nodeOptions(t.options, addr)
		if !isCluster(t.options) {
			options.Username, options.Password, options.DB = t.options.SentinelUsername, t.options.SentinelPassword, 0
		}
		t.client = redis.NewClient(options)
	}
	if isCluster(t.options) {
		return t.askCluster(ctx, addr)
	}

	hostPort, err := t.client.Do(ctx, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", t.options.MasterName).StringSlice()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, err
	}
	if len(hostPort) != 2 {
		return nil, fmt.Errorf("the sentinel knows no master named %q", t.options.MasterName)
	}
	return []Primary{{Addr: net.JoinHostPort(hostPort[0], hostPort[1]), slots: allSlots()}}, nil
}

func (t *topology) askCluster(ctx context.Context, seed string) ([]Primary, error) {
	ranges, err := t.client.ClusterSlots(ctx).Result() //nolint:staticcheck // it names the one primary of each slot, which is all that is wanted
	if err != nil {
		return nil, err
	}
	if len(ranges) == 0 {
		return nil, errors.New("no slot is assigned")
	}

	var primaries []Primary
	seeds := []string{seed}
	for _, r := range ranges {
		addr := resolveAgainst(seed, r.Nodes[0].Addr)
		i := slices.IndexFunc(primaries, func(p Primary) bool { return p.Addr == addr })
		if i < 0 {
			i, primaries = len(primaries), append(primaries, Primary{Addr: addr})
			seeds = append(seeds, addr)
		}
		primaries[i].slots = append(primaries[i].slots, slotRange{r.Start, r.End})
	}
	t.seeds = append(seeds, t.options.Addrs...)
	return primaries, nil
}

// resolveAgainst fills in the host of an address that a node gave, where an
// empty one means "the host you reached me at".
func resolveAgainst(seed, addr string) string {
	own, _, _ := net.SplitHostPort(seed)
	host, port, _ := net.SplitHostPort(addr)
	return net.JoinHostPort(cmp.Or(host, own), port)
}

func (t *topology) close() {
	if t.client != nil {
		_ = t.client.Close()
		t.client = nil
	}
}

// nodeOptions returns the options of a plain client for one node. It never
// retries, because a broken connection is something to report.
func nodeOptions(universal *redis.UniversalOptions, addr string) *redis.Options {
	options := universal.Simple()
	options.Addr = addr
	// Given a ClientName, go-redis would drop every connection to a server that blocks CLIENT.
	options.ClientName = ""
	options.OnConnect = func(ctx context.Context, conn *redis.Conn) error {
		if err := conn.ClientSetName(ctx, watcherName(universal)).Err(); err != nil && !isRedisError(err) {
			return err
		}
		if universal.OnConnect == nil {
			return nil
		}
		return universal.OnConnect(ctx, conn)
	}
	options.ContextTimeoutEnabled = true
	options.ReadTimeout, options.WriteTimeout = silenceTimeout, silenceTimeout
	options.MaxRetries, options.DialerRetries = -1, 1
	return options
}

func watcherName(options *redis.UniversalOptions) string {
	return cmp.Or(options.ClientName, "shelflife") + "-watch"
}
