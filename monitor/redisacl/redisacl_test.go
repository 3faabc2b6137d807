package redisacl_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
)

const prefix = "product:detail:"

func accounts(t *testing.T) redisacl.Accounts {
	t.Helper()
	accounts, err := redisacl.Users(redisacl.Config{Prefix: prefix})
	testserver.Must(t, err)
	return accounts
}

func TestNobodyCanRemoveAnEntry(t *testing.T) {
	t.Parallel()
	users := accounts(t)
	file := filepath.Join(t.TempDir(), "users.acl")
	testserver.Must(t, os.WriteFile(file, []byte(users.Lines()), 0o600))
	server := testserver.StartRedis(t, `aclfile "`+file+`"`)

	run := func(user redisacl.User, command string) error {
		var args []any
		for word := range strings.FieldsSeq(strings.ReplaceAll(command, "$K", prefix+"1:v1")) {
			args = append(args, word)
		}
		client := testserver.OpenRedis(t, testserver.AsUser(t, server.URL(), user.Name, user.Password))
		return client.Do(t.Context(), args...).Err()
	}
	testserver.Must(t, run(users.Service, "SETEX $K 100 v"))
	testserver.Must(t, run(users.Service, "EVAL return(redis.call('SETEX',KEYS[2],3,'free')) 2 $K lock:{$K}"))
	for _, command := range []string{"GET $K", "SET team:1 v", "DEL team:1", "SET team:1 v"} {
		testserver.Must(t, run(users.Team, command))
	}

	for _, user := range users.All() {
		commands := []string{
			"DEL $K", "UNLINK $K", "GETDEL $K", "GETEX $K EX 1", "EXPIRE $K 0", "PERSIST $K", "SET $K w", "PSETEX $K 1 w",
			"RENAME $K team:2", "RENAME team:1 $K", "COPY team:1 $K REPLACE", "MOVE $K 1", "SUNIONSTORE $K team:none",
			"EVAL return(redis.call('DEL',ARGV[1])) 0 $K", "DEL lock:{$K}", "FLUSHDB", "FLUSHALL", "SWAPDB 0 1",
			"CONFIG SET notify-keyspace-events E", "ACL SETUSER me on", "PUBLISH __keyspace@0__:$K del",
		}
		if user.Name != users.Service.Name {
			commands = append(commands, "SETEX $K 1 w")
		}
		for _, command := range commands {
			if err := run(user, command); err == nil {
				t.Errorf("%s may %s", user.Name, command)
			}
		}
	}
	if got := server.Client.Get(t.Context(), prefix+"1:v1"); got.Val() != "v" {
		t.Errorf("the entry is now %v", got)
	}
}

func TestCommandsAndLinesMakeTheSameUsers(t *testing.T) {
	t.Parallel()
	users := accounts(t)
	configured, commanded := testserver.StartRedis(t, users.Lines()), testserver.StartRedis(t)
	cli := exec.Command(testserver.Program(t, "", "redis-cli"), "-p", testserver.Port(commanded.Addr))
	cli.Stdin = strings.NewReader(users.Commands())
	output, err := cli.CombinedOutput()
	testserver.Must(t, err)

	list := func(server *testserver.Redis) string {
		words := strings.FieldsFunc(strings.Join(server.Client.ACLList(t.Context()).Val(), " "), func(r rune) bool { return r == ' ' || r == ')' })
		slices.Sort(words) // Redis 7.0 lists commands in no fixed order
		return strings.Join(words, " ")
	}
	if list(configured) != list(commanded) || !strings.Contains(list(commanded), "shelflife-watch") {
		t.Errorf("from redis.conf:\n%s\nfrom redis-cli:\n%s\n%s", list(configured), list(commanded), output)
	}
}

func TestWhatAnACLCannotExpressIsRefused(t *testing.T) {
	t.Parallel()
	for want, config := range map[string]redisacl.Config{
		"the key prefix holds a space": {Prefix: "a b:"},
		"a password holds":             {Prefix: prefix, TeamPassword: "x ~*"},
		`"product:" overlaps`:          {Prefix: prefix, TeamPrefix: "product:"},
		`"lock:" overlaps`:             {Prefix: prefix, TeamPrefix: "lock:"},
		"the key prefix is empty":      {},
	} {
		if _, err := redisacl.Users(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
