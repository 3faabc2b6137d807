PRAGMA foreign_keys = OFF;

CREATE TABLE shelflife_audit_entries (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      DATETIME NOT NULL,
    actor   TEXT NOT NULL,
    area    TEXT NOT NULL,
    subject TEXT NOT NULL,
    what    TEXT NOT NULL,
    words   TEXT NOT NULL
);
CREATE INDEX shelflife_audit_entries_by_area ON shelflife_audit_entries (area, id);
INSERT INTO shelflife_audit_entries (`id`, `at`, `actor`, `area`, `subject`, `what`, `words`) VALUES
(1, '2026-12-25 19:40:52.836783+00:00', 'system:first start', 'users', 'admin', '{"text":"Added the user %s as %s","args":["admin","admin"]}', 'system:first start
admin
added the user admin as admin'),
(2, '2026-12-25 19:40:52.859326+00:00', 'admin', 'tokens', 'erp', '{"text":"Created the token %s as %s","args":["erp","admin"]}', 'admin
erp
created the token erp as admin'),
(3, '2026-12-25 19:40:52.913281+00:00', 'admin', 'users', '定价组', '{"text":"Added the user %s as %s","args":["定价组","viewer"]}', 'admin
定价组
added the user 定价组 as viewer'),
(4, '2026-12-25 19:40:53.001742+00:00', 'test', 'users', 'editor', '{"text":"Added the user %s as %s","args":["editor","editor"]}', 'test
editor
added the user editor as editor'),
(5, '2026-12-25 19:40:53.119525+00:00', 'token:erp', 'products', '1', '{"text":"Change %s products: %s","args":["2","Winter prices"]}', 'token:erp
1
change 2 products: winter prices'),
(6, '2026-12-25 19:40:53.224574+00:00', 'token:erp', 'products', '2', '{"text":"Create %s products","args":["1"]}', 'token:erp
2
create 1 products'),
(7, '2026-12-25 19:40:53.319898+00:00', 'token:erp', 'products', '3', '{"text":"Change %s products: %s","args":["1","A mistake"]}', 'token:erp
3
change 1 products: a mistake'),
(8, '2026-12-25 19:40:53.428332+00:00', 'token:erp', 'products', '4', '{"text":"Restore %s products to before batch %s","args":["1","3"]}', 'token:erp
4
restore 1 products to before batch 3'),
(9, '2026-12-25 19:40:53.470033+00:00', 'token:erp', 'products', '5', '{"text":"Plan a sale of %s products: %s","args":["1","Until further notice"]}', 'token:erp
5
plan a sale of 1 products: until further notice'),
(10, '2026-12-25 19:40:53.511768+00:00', 'token:erp', 'products', '6', '{"text":"Plan a sale of %s products: %s","args":["1","Called off"]}', 'token:erp
6
plan a sale of 1 products: called off'),
(11, '2026-12-25 19:40:53.564779+00:00', 'token:erp', 'products', '7', '{"text":"End sale %s early","args":["6"]}', 'token:erp
7
end sale 6 early'),
(12, '2026-12-25 19:40:59.760206+00:00', 'admin', 'channels', '值班 on call', '{"text":"Added the channel %s (%s)","args":["值班 on call","webhook, 127.0.0.1:35827"]}', 'admin
值班 on call
added the channel 值班 on call (webhook, 127.0.0.1:35827)'),
(13, '2026-12-25 19:41:02.614238+00:00', 'editor', 'incidents', '1', '{"text":"Acknowledged incident %s","args":["1"]}', 'editor
1
acknowledged incident 1'),
(14, '2026-12-25 19:41:02.621584+00:00', 'admin', 'incidents', '1', '{"text":"Resolved incident %s","args":["1"]}', 'admin
1
resolved incident 1'),
(15, '2026-12-25 19:41:04.660253+00:00', 'admin', 'incidents', '', '{"text":"Silenced “%s” incidents until %s UTC","args":["eviction","2026-12-25 20:41:04"]}', 'admin

silenced “eviction” incidents until 2026-12-25 20:41:04 utc'),
(16, '2026-12-25 19:41:04.670404+00:00', 'admin', 'channels', '值班 on call', '{"text":"Changed the channel %s (%s)","args":["值班 on call","webhook, 127.0.0.1:35827"]}', 'admin
值班 on call
changed the channel 值班 on call (webhook, 127.0.0.1:35827)'),
(17, '2026-12-25 19:41:04.684151+00:00', 'admin', 'settings', 'ttl', '{"text":"Changed the setting %s from %s to %s","args":["ttl","2","97"]}', 'admin
ttl
changed the setting ttl from 2 to 97');

CREATE TABLE shelflife_batch_rows (
    batch_id         INTEGER NOT NULL,
    seq              INTEGER NOT NULL,
    line             INTEGER NOT NULL,
    product_id       INTEGER NOT NULL,
    version          INTEGER NOT NULL,
    outcome          TEXT NOT NULL,
    fields           INTEGER NOT NULL,
    guards           INTEGER NOT NULL,
    problems         TEXT,
    in_sale          BOOLEAN NOT NULL,
    sale_ends_at     DATETIME,
    id_offset        INTEGER NOT NULL,
    digest           INTEGER NOT NULL,
    old_sku          TEXT NOT NULL,
    old_name         TEXT NOT NULL,
    old_description  TEXT NOT NULL,
    old_price        INTEGER NOT NULL,
    old_currency     TEXT NOT NULL,
    old_floor_price  INTEGER NOT NULL,
    old_campaign_tag TEXT NOT NULL,
    old_weight       INTEGER NOT NULL,
    old_flash_sale   BOOLEAN NOT NULL,
    old_attributes   TEXT NOT NULL,
    old_status       TEXT NOT NULL,
    old_offer        INTEGER NOT NULL,
    new_sku          TEXT NOT NULL,
    new_name         TEXT NOT NULL,
    new_description  TEXT NOT NULL,
    new_price        INTEGER NOT NULL,
    new_currency     TEXT NOT NULL,
    new_floor_price  INTEGER NOT NULL,
    new_campaign_tag TEXT NOT NULL,
    new_weight       INTEGER NOT NULL,
    new_flash_sale   BOOLEAN NOT NULL,
    new_attributes   TEXT NOT NULL,
    new_status       TEXT NOT NULL,
    new_offer        INTEGER NOT NULL,
    PRIMARY KEY (batch_id, seq)
);
CREATE INDEX shelflife_batch_rows_by_product ON shelflife_batch_rows (product_id, version);
INSERT INTO shelflife_batch_rows (`batch_id`, `seq`, `line`, `product_id`, `version`, `outcome`, `fields`, `guards`, `problems`, `in_sale`, `sale_ends_at`, `id_offset`, `digest`, `old_sku`, `old_name`, `old_description`, `old_price`, `old_currency`, `old_floor_price`, `old_campaign_tag`, `old_weight`, `old_flash_sale`, `old_attributes`, `old_status`, `old_offer`, `new_sku`, `new_name`, `new_description`, `new_price`, `new_currency`, `new_floor_price`, `new_campaign_tag`, `new_weight`, `new_flash_sale`, `new_attributes`, `new_status`, `new_offer`) VALUES
(1, 1, 1, 1, 2, 'changed', 8, 2, NULL, 0, NULL, 0, 7207777898729580455, 'MUG-1', 'Mug', '', 1000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 'MUG-1', 'Mug', '', 2450, 'CNY', 0, '', 0, 0, '', 'on_sale', 0),
(1, 2, 2, 2, 2, 'changed', 130, 0, NULL, 0, NULL, 0, -3522175159278997581, 'TEA-2', 'Teapot', '', 9000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 'TEA-2', 'Teapot, "large"', '', 9000, 'CNY', 0, '', 9, 0, '', 'on_sale', 0),
(2, 1, 1, 5, 1, 'created', 2047, 0, NULL, 0, NULL, 0, -3496142617827824116, '', '', '', 0, '', 0, '', 0, 0, '', '', 0, 'Köln''\5', '茶碗 🍵', 'Two
lines; it''s <b>plain</b>', 1200, 'JPY', 800, '新年', 7, 1, '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', 0),
(3, 1, 1, 5, 2, 'changed', 1024, 0, NULL, 0, NULL, 0, 1178773915437008625, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'withdrawn', 0),
(3, 2, 2, 0, 0, 'unmatched', 0, 0, '[{"kind":1,"code":"product_not_found","field":"id","phrase":{"text":"No product has the id %s.","args":["99"]}}]', 0, NULL, 0, 0, '', '', '', 0, '', 0, '', 0, 0, '', '', 0, '', '', '', 0, '', 0, '', 0, 0, '', '', 0),
(4, 1, 1, 5, 3, 'changed', 1024, 0, NULL, 0, NULL, 0, -3496142617827824116, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'withdrawn', 0, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0),
(5, 1, 1, 3, 2, 'changed', 264, 0, NULL, 0, NULL, 0, -4043545619427737879, '0017', '杯', '', 1000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, '0017', '杯', '', 880, 'CNY', 0, '', 0, 1, '', 'on_sale', 264),
(6, 1, 1, 5, 4, 'changed', 8, 0, NULL, 0, NULL, 0, 1573640665841750763, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0, 'Köln''\5', '茶碗 🍵', '', 999, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 8),
(7, 1, 1, 5, 5, 'changed', 8, 0, NULL, 0, NULL, 0, 1597802257879570666, 'Köln''\5', '茶碗 🍵', '', 999, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 8, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0),
(8, 1, 2, 4, 2, 'changed', 8, 0, NULL, 0, NULL, 0, 2069090690721440916, 'A', 'Cup', '', 1000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 'A', 'Cup', '', 1150, 'CNY', 0, '', 0, 0, '', 'on_sale', 0);

CREATE TABLE shelflife_batches (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    kind         TEXT NOT NULL,
    source       TEXT NOT NULL,
    state        TEXT NOT NULL,
    actor        TEXT NOT NULL,
    note         TEXT NOT NULL,
    undo_of      INTEGER NOT NULL,
    undone_by    INTEGER NOT NULL,
    sale_id      INTEGER NOT NULL,
    starts_at    DATETIME,
    ends_at      DATETIME,
    publish_now  BOOLEAN NOT NULL,
    fields       INTEGER NOT NULL,
    changed      INTEGER NOT NULL,
    created      INTEGER NOT NULL,
    unchanged    INTEGER NOT NULL,
    repeated     INTEGER NOT NULL,
    unmatched    INTEGER NOT NULL,
    invalid      INTEGER NOT NULL,
    conflicts    INTEGER NOT NULL,
    guarded      INTEGER NOT NULL,
    in_sale      INTEGER NOT NULL,
    progress     INTEGER NOT NULL,
    attempt      INTEGER NOT NULL,
    failure      TEXT,
    request_key  TEXT,
    request_hash TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    touched_at   DATETIME NOT NULL,
    applied_at   DATETIME
);
CREATE UNIQUE INDEX shelflife_batches_by_request ON shelflife_batches (request_key);
CREATE INDEX shelflife_batches_by_state ON shelflife_batches (state, id);
CREATE INDEX shelflife_batches_by_sale ON shelflife_batches (sale_id, id);
INSERT INTO shelflife_batches (`id`, `kind`, `source`, `state`, `actor`, `note`, `undo_of`, `undone_by`, `sale_id`, `starts_at`, `ends_at`, `publish_now`, `fields`, `changed`, `created`, `unchanged`, `repeated`, `unmatched`, `invalid`, `conflicts`, `guarded`, `in_sale`, `progress`, `attempt`, `failure`, `request_key`, `request_hash`, `created_at`, `touched_at`, `applied_at`) VALUES
(1, 'edit', 'api', 'visible', 'token:erp', 'Winter prices', 0, 0, 0, NULL, NULL, 0, 138, 2, 0, 0, 0, 0, 0, 0, 1, 0, 2, 1, NULL, '69e935fab75e7f32c6bf284fc89c192c1ba9bee8bf1ba215965d06f4588eb63e', '8d820f1aeeb103c9a2c42eafbff0e9ba118844370313bf0b47818b90637f9e13', '2026-12-25 19:40:53.083284+00:00', '2026-12-25 19:40:53.114043+00:00', '2026-12-25 19:40:53.128337+00:00'),
(2, 'edit', 'api', 'visible', 'token:erp', '', 0, 0, 0, NULL, NULL, 0, 2047, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-25 19:40:53.181232+00:00', '2026-12-25 19:40:53.210913+00:00', '2026-12-25 19:40:53.225676+00:00'),
(3, 'edit', 'api', 'visible', 'token:erp', 'A mistake', 0, 4, 0, NULL, NULL, 1, 1024, 1, 0, 0, 0, 1, 0, 0, 0, 0, 2, 1, NULL, NULL, '', '2026-12-25 19:40:53.274481+00:00', '2026-12-25 19:40:53.298692+00:00', '2026-12-25 19:40:53.320749+00:00'),
(4, 'edit', 'api', 'visible', 'token:erp', '', 3, 0, 0, NULL, NULL, 1, 1024, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-25 19:40:53.378144+00:00', '2026-12-25 19:40:53.422027+00:00', '2026-12-25 19:40:53.429168+00:00'),
(5, 'sale', 'api', 'visible', 'token:erp', 'Until further notice', 0, 0, 5, '2025-01-01 00:00:00+00:00', NULL, 0, 264, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-25 19:40:53.448235+00:00', '2026-12-25 19:40:53.461819+00:00', '2026-12-25 19:40:53.470869+00:00'),
(6, 'sale', 'api', 'visible', 'token:erp', 'Called off', 0, 0, 6, '2028-01-01 00:00:00+00:00', NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-25 19:40:53.489444+00:00', '2026-12-25 19:40:53.502958+00:00', '2026-12-25 19:40:53.512544+00:00'),
(7, 'sale_end', 'api', 'visible', 'token:erp', '', 0, 0, 6, '2028-01-01 00:00:00+00:00', NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-25 19:40:53.532944+00:00', '2026-12-25 19:40:53.547969+00:00', '2026-12-25 19:40:53.566393+00:00'),
(8, 'edit', 'file', 'draft', 'editor', 'May''s prices', 0, 0, 0, NULL, NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '', '2026-12-25 19:40:53.613187+00:00', '2026-12-25 19:40:53.613187+00:00', NULL);

CREATE TABLE shelflife_channels (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE,
    target_kind   TEXT NOT NULL,
    target_url    TEXT NOT NULL,
    target_secret TEXT NOT NULL,
    target_from   TEXT NOT NULL,
    target_to     TEXT NOT NULL,
    min_severity  TEXT NOT NULL,
    lang          TEXT NOT NULL,
    paused        BOOLEAN NOT NULL,
    since         DATETIME NOT NULL
);
INSERT INTO shelflife_channels (`id`, `name`, `target_kind`, `target_url`, `target_secret`, `target_from`, `target_to`, `min_severity`, `lang`, `paused`, `since`) VALUES
(1, '值班 on call', 'webhook', 'http://127.0.0.1:35827/hook?key=T0kenThatMustStaySecret', 'S3cret+ThatMustStayHidden', '', '', 'warning', 'zh', 1, '2026-12-25 19:40:59.75905+00:00');

CREATE TABLE shelflife_counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
);
INSERT INTO shelflife_counters (`name`, `value`) VALUES
('creations', 1);

CREATE TABLE shelflife_deliveries (
    message_id  TEXT NOT NULL PRIMARY KEY,
    channel_id  INTEGER NOT NULL,
    incident_id INTEGER NOT NULL,
    news        TEXT NOT NULL,
    attempts    INTEGER NOT NULL,
    at          DATETIME NOT NULL,
    error       TEXT NOT NULL
);
CREATE INDEX shelflife_deliveries_by_time ON shelflife_deliveries (at);
CREATE INDEX shelflife_deliveries_by_channel ON shelflife_deliveries (channel_id, at);
CREATE INDEX shelflife_deliveries_by_incident ON shelflife_deliveries (incident_id);
INSERT INTO shelflife_deliveries (`message_id`, `channel_id`, `incident_id`, `news`, `attempts`, `at`, `error`) VALUES
('msg_c8e98b474ef7ae6a733b57225ab7df84', 1, 1, 'opened', 1, '2026-12-25 19:41:02.581+00:00', ''),
('msg_549904cb5154718e2a590d1baee4aba6', 1, 1, 'recovered', 1, '2026-12-25 19:41:04.588824+00:00', '');

CREATE TABLE shelflife_incident_locks (
    id INTEGER PRIMARY KEY
);
INSERT INTO shelflife_incident_locks (`id`) VALUES
(1);

CREATE TABLE shelflife_incidents (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    kind            TEXT NOT NULL,
    scope           TEXT NOT NULL,
    count           INTEGER NOT NULL,
    first_at        DATETIME NOT NULL,
    last_at         DATETIME NOT NULL,
    sample_keys     TEXT,
    callers         TEXT,
    detail          TEXT NOT NULL,
    fix             TEXT NOT NULL,
    batch_id        INTEGER NOT NULL,
    heals_by        TEXT NOT NULL,
    acknowledged_at DATETIME,
    acknowledged_by TEXT NOT NULL,
    resolved_at     DATETIME,
    resolved_by     TEXT NOT NULL,
    trace           TEXT NOT NULL,
    witnesses       TEXT NOT NULL,
    told            TEXT NOT NULL,
    closed          BOOLEAN NOT NULL
);
CREATE INDEX shelflife_incidents_by_closed ON shelflife_incidents (closed);
CREATE INDEX shelflife_incidents_by_resolved ON shelflife_incidents (resolved_at);
CREATE INDEX shelflife_incidents_by_kind ON shelflife_incidents (kind, resolved_at);
CREATE INDEX shelflife_incidents_by_last ON shelflife_incidents (last_at);
INSERT INTO shelflife_incidents (`id`, `kind`, `scope`, `count`, `first_at`, `last_at`, `sample_keys`, `callers`, `detail`, `fix`, `batch_id`, `heals_by`, `acknowledged_at`, `acknowledged_by`, `resolved_at`, `resolved_by`, `trace`, `witnesses`, `told`, `closed`) VALUES
(1, 'delete', '', 1, '2026-12-25 19:40:59.770449+00:00', '2026-12-25 19:40:59.772763+00:00', '["product:detail:1:v1"]', '[{"known":false,"addr":"127.0.0.1:51550","user":"default","name":"shelflife","command":"del"}]', '{"text":"Redis at %s reported the event “%s”.","args":["127.0.0.1:23664","del"]}', '', 0, '"0001-01-01T00:00:00Z"', '2026-12-25 19:41:02.61287+00:00', 'editor', '2026-12-25 19:41:02.620965+00:00', 'admin', '{}', '{"GNRSUVV6P5":{"count":1,"at":"2026-12-25T19:40:59.772763Z","seq":1,"seq_count":1}}', '{"1":{"news":"recovered","at":"2026-12-25T19:41:04.588824Z","count":1,"seq":2}}', 1);

CREATE TABLE shelflife_installation (
    token TEXT NOT NULL PRIMARY KEY
);
INSERT INTO shelflife_installation (`token`) VALUES
('d71ae98c35a6ef868699f4212a8cf886');

CREATE TABLE shelflife_job_leases (
    name       TEXT NOT NULL PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at DATETIME NOT NULL
);
INSERT INTO shelflife_job_leases (`name`, `holder`, `expires_at`) VALUES
('notify', 'EWPVYIWG5AIJVWK54O4LHUQ6LX', '2026-12-25 19:41:10.668223+00:00'),
('drift', 'EWPVYIWG5AIJVWK54O4LHUQ6LX', '2026-12-25 19:41:10.800146+00:00'),
('publish', 'EWPVYIWG5AIJVWK54O4LHUQ6LX', '2026-12-25 19:41:10.80238+00:00');

CREATE TABLE shelflife_lifetime_records (
    longest_ttl  INTEGER NOT NULL, -- nanoseconds
    local_lag    INTEGER NOT NULL,
    format       TEXT NOT NULL,
    used_until   DATETIME NOT NULL,
    needed_until DATETIME NOT NULL,
    PRIMARY KEY (longest_ttl, local_lag, format)
);
INSERT INTO shelflife_lifetime_records (`longest_ttl`, `local_lag`, `format`, `used_until`, `needed_until`) VALUES
(2000000000, 1000000000, 'v1', '2026-12-25 19:41:24.683301+00:00', '2026-12-25 19:41:27.683301+00:00'),
(97000000000, 1000000000, 'v1', '2026-12-25 19:41:24.686921+00:00', '2026-12-25 19:43:02.686921+00:00');

CREATE TABLE shelflife_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO shelflife_migrations (`id`, `version_id`, `is_applied`, `tstamp`) VALUES
(1, 0, 1, '2026-12-25 19:40:52'),
(2, 1, 1, '2026-12-25 19:40:52'),
(3, 2, 1, '2026-12-25 19:40:52'),
(4, 3, 1, '2026-12-25 19:40:52'),
(5, 4, 1, '2026-12-25 19:40:52'),
(6, 5, 1, '2026-12-25 19:40:52'),
(7, 6, 1, '2026-12-25 19:40:52'),
(8, 7, 1, '2026-12-25 19:40:52'),
(9, 20, 1, '2026-12-25 19:40:52'),
(10, 21, 1, '2026-12-25 19:40:52'),
(11, 22, 1, '2026-12-25 19:40:52'),
(12, 23, 1, '2026-12-25 19:40:52'),
(13, 24, 1, '2026-12-25 19:40:52'),
(14, 25, 1, '2026-12-25 19:40:52'),
(15, 26, 1, '2026-12-25 19:40:52'),
(16, 40, 1, '2026-12-25 19:40:52'),
(17, 41, 1, '2026-12-25 19:40:52'),
(18, 42, 1, '2026-12-25 19:40:52'),
(19, 43, 1, '2026-12-25 19:40:52'),
(20, 44, 1, '2026-12-25 19:40:52'),
(21, 50, 1, '2026-12-25 19:40:52'),
(22, 51, 1, '2026-12-25 19:40:52'),
(23, 52, 1, '2026-12-25 19:40:52'),
(24, 53, 1, '2026-12-25 19:40:52'),
(25, 54, 1, '2026-12-25 19:40:52'),
(26, 70, 1, '2026-12-25 19:40:52'),
(27, 71, 1, '2026-12-25 19:40:52'),
(28, 80, 1, '2026-12-25 19:40:52'),
(29, 81, 1, '2026-12-25 19:40:52');

CREATE TABLE shelflife_offers (
    product_id    INTEGER NOT NULL,
    from_version  INTEGER NOT NULL,
    until_version INTEGER NOT NULL DEFAULT 0,
    retired_by    INTEGER NOT NULL DEFAULT 0,
    sale_id       INTEGER NOT NULL,
    starts_at     DATETIME NOT NULL,
    ends_at       DATETIME,
    sets          INTEGER NOT NULL,
    price         INTEGER NOT NULL,
    campaign_tag  TEXT NOT NULL,
    weight        INTEGER NOT NULL,
    flash_sale    BOOLEAN NOT NULL,
    PRIMARY KEY (product_id, from_version)
);
CREATE INDEX shelflife_offers_by_sale ON shelflife_offers (sale_id, retired_by, product_id);
INSERT INTO shelflife_offers (`product_id`, `from_version`, `until_version`, `retired_by`, `sale_id`, `starts_at`, `ends_at`, `sets`, `price`, `campaign_tag`, `weight`, `flash_sale`) VALUES
(3, 2, 0, 0, 5, '2025-01-01 00:00:00+00:00', NULL, 264, 880, '', 0, 1),
(5, 4, 5, 7, 6, '2028-01-01 00:00:00+00:00', NULL, 8, 999, '新年', 7, 1);

CREATE TABLE shelflife_products (
    id           INTEGER PRIMARY KEY,
    sku          TEXT NOT NULL,
    sku_key      TEXT COLLATE NOCASE GENERATED ALWAYS AS (LOWER(sku)) STORED,
    name         TEXT COLLATE NOCASE NOT NULL,
    description  TEXT NOT NULL DEFAULT '',
    price        INTEGER NOT NULL,
    currency     TEXT NOT NULL,
    floor_price  INTEGER NOT NULL DEFAULT 0,
    campaign_tag TEXT NOT NULL DEFAULT '',
    weight       INTEGER NOT NULL DEFAULT 0,
    flash_sale   BOOLEAN NOT NULL DEFAULT FALSE,
    attributes   TEXT NOT NULL DEFAULT '{}',
    status       TEXT NOT NULL DEFAULT 'on_sale',
    version      INTEGER NOT NULL DEFAULT 1,
    creation     INTEGER NOT NULL DEFAULT 0,
    created_at   DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    updated_at   DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX shelflife_products_by_sku ON shelflife_products (sku_key);
CREATE INDEX shelflife_products_by_name ON shelflife_products (name);
CREATE INDEX shelflife_products_by_price ON shelflife_products (price);
CREATE INDEX shelflife_products_by_tag ON shelflife_products (campaign_tag);
CREATE INDEX shelflife_products_by_creation ON shelflife_products (creation);
CREATE INDEX shelflife_products_by_update ON shelflife_products (updated_at);
INSERT INTO shelflife_products (`id`, `sku`, `name`, `description`, `price`, `currency`, `floor_price`, `campaign_tag`, `weight`, `flash_sale`, `attributes`, `status`, `version`, `creation`, `created_at`, `updated_at`) VALUES
(1, 'MUG-1', 'Mug', '', 2450, 'CNY', 0, '', 0, 0, '{}', 'on_sale', 2, 0, '2026-12-25 19:40:52', '2026-12-25 19:40:53.117518+00:00'),
(2, 'TEA-2', 'Teapot, "large"', '', 9000, 'CNY', 0, '', 9, 0, '{}', 'on_sale', 2, 0, '2026-12-25 19:40:52', '2026-12-25 19:40:53.117518+00:00'),
(3, '0017', '杯', '', 1000, 'CNY', 0, '', 0, 0, '{}', 'on_sale', 2, 0, '2026-12-25 19:40:52', '2026-12-25 19:40:53.465122+00:00'),
(4, 'A', 'Cup', '', 1000, 'CNY', 0, '', 0, 0, '{}', 'on_sale', 1, 0, '2026-12-25 19:40:52', '2026-12-25 19:40:52'),
(5, 'Köln''\5', '茶碗 🍵', 'Two
lines; it''s <b>plain</b>', 1200, 'JPY', 800, '新年', 7, 1, '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', 5, 1, '2026-12-25 19:40:53.223196+00:00', '2026-12-25 19:40:53.559739+00:00');

CREATE TABLE shelflife_promise_doubts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    doubt       TEXT NOT NULL,
    lasts_until INTEGER NOT NULL -- Unix microseconds
);
INSERT INTO shelflife_promise_doubts (`id`, `doubt`, `lasts_until`) VALUES
(1, 'failover', 1798227689609406);

CREATE TABLE shelflife_promise_rows (
    batch_id    INTEGER NOT NULL,
    product_id  INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    state       INTEGER NOT NULL,
    visible_by  INTEGER NOT NULL,
    look_at     INTEGER NOT NULL,
    missed      INTEGER NOT NULL,
    old_version INTEGER NOT NULL,
    saw_new     BOOLEAN NOT NULL,
    refreshed   BOOLEAN NOT NULL,
    PRIMARY KEY (batch_id, product_id)
) WITHOUT ROWID;
CREATE INDEX shelflife_promise_rows_by_time ON shelflife_promise_rows (batch_id, visible_by);
CREATE INDEX shelflife_promise_rows_by_look ON shelflife_promise_rows (batch_id, state, look_at);
INSERT INTO shelflife_promise_rows (`batch_id`, `product_id`, `version`, `state`, `visible_by`, `look_at`, `missed`, `old_version`, `saw_new`, `refreshed`) VALUES
(1, 1, 2, 2, 1798227654147966, 1798227654197966, 0, -1, 0, 0),
(1, 2, 2, 2, 1798227654147966, 1798227654197966, 0, -1, 0, 0),
(2, 5, 1, 2, 1798227654245608, 1798227654295608, 0, -1, 0, 0),
(3, 5, 2, 2, 1798227654342832, 1798227654392832, 0, -1, 0, 0),
(4, 5, 3, 2, 1798227654437040, 1798227654487040, 0, -1, 0, 0),
(5, 3, 2, 2, 1798227654479431, 1798227654529431, 0, -1, 0, 0),
(6, 5, 4, 2, 1798227654520964, 1798227654570964, 0, -1, 0, 0),
(7, 5, 5, 2, 1798227654577706, 1798227654627706, 0, -1, 0, 0);

CREATE TABLE shelflife_promises (
    batch_id       INTEGER NOT NULL PRIMARY KEY,
    revision       INTEGER NOT NULL,
    total          INTEGER NOT NULL,
    applied_at     INTEGER NOT NULL,
    ceiling_at     INTEGER NOT NULL,
    visible_by     INTEGER NOT NULL,
    next_at        INTEGER NOT NULL,
    looked_through INTEGER NOT NULL,
    looked         INTEGER NOT NULL,
    cached         INTEGER NOT NULL,
    refreshed      INTEGER NOT NULL,
    late           INTEGER NOT NULL,
    confirmed      INTEGER NOT NULL,
    unanswered     BOOLEAN NOT NULL,
    published_at   INTEGER NOT NULL,
    published_by   TEXT NOT NULL,
    doubt          TEXT NOT NULL
);
CREATE INDEX shelflife_promises_by_next ON shelflife_promises (next_at);
CREATE INDEX shelflife_promises_by_ceiling ON shelflife_promises (ceiling_at);
INSERT INTO shelflife_promises (`batch_id`, `revision`, `total`, `applied_at`, `ceiling_at`, `visible_by`, `next_at`, `looked_through`, `looked`, `cached`, `refreshed`, `late`, `confirmed`, `unanswered`, `published_at`, `published_by`, `doubt`) VALUES
(1, 2, 2, 1798227653128337, 1798227659134879, 1798227654147966, 0, 2, 2, 0, 0, 0, 2, 0, 0, '', ''),
(2, 2, 1, 1798227653225676, 1798227659236677, 1798227654245608, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', ''),
(3, 2, 1, 1798227653320749, 1798227659336152, 1798227654342832, 0, 1, 1, 0, 0, 0, 1, 0, 1798227653320749, 'token:erp', ''),
(4, 2, 1, 1798227653429168, 1798227659435314, 1798227654437040, 0, 1, 1, 0, 0, 0, 1, 0, 1798227653429168, 'token:erp', ''),
(5, 2, 1, 1798227653470869, 1798227659477570, 1798227654479431, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', ''),
(6, 2, 1, 1798227653512544, 1798227659519118, 1798227654520964, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', ''),
(7, 2, 1, 1798227653566393, 1798227659573423, 1798227654577706, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', '');

CREATE TABLE shelflife_sales (
    id        INTEGER NOT NULL PRIMARY KEY,
    name      TEXT NOT NULL,
    actor     TEXT NOT NULL,
    starts_at DATETIME NOT NULL,
    ends_at   DATETIME,
    products  INTEGER NOT NULL DEFAULT 0,
    ended_at  DATETIME,
    ended_by  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX shelflife_sales_by_start ON shelflife_sales (starts_at);
INSERT INTO shelflife_sales (`id`, `name`, `actor`, `starts_at`, `ends_at`, `products`, `ended_at`, `ended_by`) VALUES
(5, 'Until further notice', 'token:erp', '2025-01-01 00:00:00+00:00', NULL, 1, NULL, 0),
(6, 'Called off', 'token:erp', '2028-01-01 00:00:00+00:00', NULL, 1, '2026-12-25 19:40:53.56435+00:00', 7);

CREATE TABLE shelflife_samples (
    slot             INTEGER NOT NULL,
    instance         TEXT NOT NULL,
    requests         INTEGER NOT NULL,
    errors           INTEGER NOT NULL,
    local_answers    INTEGER NOT NULL,
    filter_answers   INTEGER NOT NULL,
    redis_answers    INTEGER NOT NULL,
    database_answers INTEGER NOT NULL,
    queries          INTEGER NOT NULL,
    products_read    INTEGER NOT NULL,
    latency_seconds  REAL NOT NULL,
    p99_seconds      REAL NOT NULL,
    pool_in_use      INTEGER NOT NULL,
    pool_limit       INTEGER NOT NULL,
    PRIMARY KEY (slot, instance)
) WITHOUT ROWID;
INSERT INTO shelflife_samples (`slot`, `instance`, `requests`, `errors`, `local_answers`, `filter_answers`, `redis_answers`, `database_answers`, `queries`, `products_read`, `latency_seconds`, `p99_seconds`, `pool_in_use`, `pool_limit`) VALUES
(1798227650, 'EPVTPITV', 0, 0, 0, 0, 0, 0, 0, 0, 0.0, 0.0, 1, 32),
(1798227655, 'EPVTPITV', 1, 0, 0, 0, 0, 1, 1, 1, 0.005876724, 0.00995, 1, 32);

CREATE TABLE shelflife_saved_settings (
    id       INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    document TEXT NOT NULL
);
INSERT INTO shelflife_saved_settings (`id`, `revision`, `document`) VALUES
(1, 1, '{"ttl":97000000000,"jitter":0,"missing_ttl":0,"local_lag":1000000000,"refresh_ahead":10,"publish_pace":500,"publish_policy":"on-request","guard_percent":50,"time_zone":"UTC"}');

CREATE TABLE shelflife_sessions (
    secret_hash TEXT NOT NULL PRIMARY KEY,
    user_id     INTEGER NOT NULL REFERENCES shelflife_users (id) ON DELETE CASCADE,
    expires_at  DATETIME NOT NULL
);
INSERT INTO shelflife_sessions (`secret_hash`, `user_id`, `expires_at`) VALUES
('5375d50293d47a3789d10f7074f5a3a8d223d1be8ad4609aaf5f155cfe477603', 1, '2999-01-01 00:00:00+00:00'),
('af9dccf73ea711ed400e797c77308036253954bc1aea9ce9d852d6a5a3ef9793', 3, '2027-01-01 19:40:53.065561+00:00');

CREATE TABLE shelflife_sign_in_attempts (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    address TEXT NOT NULL,
    at      DATETIME NOT NULL
);
INSERT INTO shelflife_sign_in_attempts (`id`, `name`, `address`, `at`) VALUES
(2, 'admin', '127.0.0.1', '2026-12-25 19:40:52.916241+00:00');

CREATE TABLE shelflife_silences (
    kind    TEXT NOT NULL PRIMARY KEY,
    ends_at DATETIME NOT NULL,
    actor   TEXT NOT NULL
);
INSERT INTO shelflife_silences (`kind`, `ends_at`, `actor`) VALUES
('eviction', '2026-12-25 20:41:04.657682+00:00', 'admin');

CREATE TABLE shelflife_tokens (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL,
    role         TEXT NOT NULL,
    secret_hash  TEXT NOT NULL UNIQUE,
    created_by   TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    last_used_at DATETIME
);
INSERT INTO shelflife_tokens (`id`, `name`, `role`, `secret_hash`, `created_by`, `created_at`, `last_used_at`) VALUES
(1, 'erp', 'admin', '2b81b21a75adc88ff402d8ea5222909fd791f2f906fb31010f202ffe56ae157f', 'admin', '2026-12-25 19:40:52.857488+00:00', '2026-12-25 19:40:53.074892+00:00');

CREATE TABLE shelflife_upload_chunks (
    upload_id INTEGER NOT NULL REFERENCES shelflife_uploads (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    data      BLOB NOT NULL,
    PRIMARY KEY (upload_id, position)
);
INSERT INTO shelflife_upload_chunks (`upload_id`, `position`, `data`) VALUES
(1, 0, X'BBF5BAC53BC1E3CADBBCDB0D0A413B31312C350D0A');

CREATE TABLE shelflife_uploads (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    actor      TEXT NOT NULL,
    name       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    batch_id   INTEGER NOT NULL,
    form       TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
INSERT INTO shelflife_uploads (`id`, `actor`, `name`, `size`, `batch_id`, `form`, `created_at`) VALUES
(1, 'editor', '供应商.csv', 21, 8, 'encoding=gbk&note=May%27s+prices&number_format=comma', '2026-12-25 19:40:53.592444+00:00');

CREATE TABLE shelflife_users (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE,
    role          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    created_at    DATETIME NOT NULL
);
INSERT INTO shelflife_users (`id`, `name`, `role`, `password_hash`, `created_at`) VALUES
(1, 'admin', 'admin', '$2a$04$ogdLgK.v7iOuijN33RfpBOp288xRN5mwlFyicSE2MEYv0Y88ubpIm', '2026-12-25 19:40:52.835535+00:00'),
(2, '定价组', 'viewer', '$2a$04$BH7F76e84t2ww12NKoNyF.nYzvU1XuN6cHF.RX1MKcPxtvbdFr81.', '2026-12-25 19:40:52.911917+00:00'),
(3, 'editor', 'editor', '$2a$04$O8yq7F97YWurTJCfrMG.t.GIKe9KoaJmZNyJ55bPnK.RzAmvLd3SO', '2026-12-25 19:40:52.996464+00:00');
