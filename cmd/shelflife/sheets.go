package main

type sheetCommands struct{}
