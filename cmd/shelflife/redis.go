package main

type redisCommands struct {
	ACL    aclCommand    `cmd:"" name:"acl" help:"Print the Redis users under which nobody can remove a cache entry."`
	Doctor doctorCommand `cmd:"" help:"Check a deployment, and print the fix for each finding."`
	Watch  watchCommand  `cmd:"" help:"Run the watcher alone on any team's keys, and print findings as JSON lines."`
}
