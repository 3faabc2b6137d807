package app

// Config is the flags of `shelflife serve`, as kong reads them.
type Config struct {
	Demo bool `help:"Try Shelflife: sample products and traffic, a short TTL, and a button that plays a rogue caller."`

	DatabaseFlags  `group:"Database"`
	LinkFlag       `group:"Database"`
	RedisFlags     `group:"Redis"`
	HTTPFlags      `group:"Listeners"`
	AccessFlags    `group:"Access"`
	SignOnFlags    `group:"Company sign-on"`
	SettingsFlags  `group:"Settings (until saved in the console)"`
	CacheFlags     `group:"Cache"`
	WatchFlags     `group:"Watcher"`
	IncidentFlags  `group:"Alerts"`
	SecretFlags    `group:"Alerts"`
	RetentionFlags `group:"Retention"`
}
