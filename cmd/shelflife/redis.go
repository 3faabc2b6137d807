package main

type redisCommands struct{}
