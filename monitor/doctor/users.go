package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// checkUsers asks Redis what each of its users would be allowed to do to an
// entry, and to a key of each watched prefix. Nothing is run.
func (c *checker) checkUsers(ctx context.Context, node *redis.Client) {
	users, err := node.ACLUsers(ctx).Result()
	before := len(c.report)
	for _, user := range users {
		if err == nil && !slices.Contains(c.Admins, user) {
			err = c.checkUser(ctx, node, user)
		}
	}
	switch {
	case err != nil:
		c.warn("Its users cannot be examined: "+err.Error(), "Check by hand that nobody but the service may write "+c.Prefix+"*.")
	case len(c.report) == before:
		c.pass("No user but an admin may remove or alter an entry.")
	}
}

func (c *checker) checkUser(ctx context.Context, node *redis.Client, user string) error {
	key := c.Prefix + "1:v1"
	commands := append(removalsOf(key), []any{"SET", key, ""}, []any{"FLUSHDB"}, []any{"FLUSHALL"}, []any{"SWAPDB", 0, 1})
	if user != cmp.Or(c.Service.Username, "default") {
		commands = append(commands, []any{"SETEX", key, 1, ""})
	}
	allowed, err := allowedAmong(ctx, node, user, commands)
	if err != nil {
		return err
	}
	if len(allowed) > 0 {
		c.warn(fmt.Sprintf("User %s may run %s on the cache.", user, strings.Join(allowed, ", ")), c.fixForUser(user))
	}
	// Any user may be the one that fills another team's cache, so only removals count.
	for _, prefix := range c.WatchPrefixes {
		if allowed, err = allowedAmong(ctx, node, user, removalsOf(prefix+"1")); err != nil {
			return err
		}
		if len(allowed) > 0 {
			c.warn(fmt.Sprintf("User %s may run %s on %s*.", user, strings.Join(allowed, ", "), prefix),
				"Allow it no more than +get +set +setex on those keys, or, if it is an admin, add --redis-admins "+user)
		}
	}
	return nil
}

func removalsOf(key string) [][]any {
	return [][]any{{"DEL", key}, {"UNLINK", key}, {"EXPIRE", key, 0}}
}

func allowedAmong(ctx context.Context, node *redis.Client, user string, commands [][]any) (allowed []string, err error) {
	for _, command := range commands {
		verdict, err := node.ACLDryRun(ctx, user, command...).Result()
		if err != nil && !redis.HasErrorPrefix(err, "Command") { // "not found": it has been disabled
			return nil, err
		}
		if verdict == "OK" {
			allowed = append(allowed, fmt.Sprint(command[0]))
		}
	}
	return allowed, nil
}

func (c *checker) fixForUser(user string) string {
	switch user {
	case cmp.Or(c.Service.Username, "default"), cmp.Or(c.Watcher.Username, "default"):
		return "Connect as the users that `shelflife acl` prints."
	case "default":
		// "off" alone leaves the connections that are open free to go on.
		return "Once every client has a user of its own: ACL SETUSER default off -@all"
	}
	return "Give it rules like those of other-team in `shelflife acl`, or, if it is an admin, add --redis-admins " + user
}
