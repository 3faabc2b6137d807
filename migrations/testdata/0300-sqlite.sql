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
(1, '2026-12-29 23:25:04.694831+00:00', 'system:first start', 'users', 'admin', '{"code":"user_added","text":"Added the user %s as %s","args":["admin","admin"]}', 'system:first start
admin
added the user admin as admin'),
(2, '2026-12-29 23:25:04.755616+00:00', 'admin', 'tokens', 'erp', '{"code":"token_created","text":"Created the token %s as %s","args":["erp","admin"]}', 'admin
erp
created the token erp as admin'),
(3, '2026-12-29 23:25:04.78641+00:00', 'admin', 'users', '定价组', '{"code":"user_added","text":"Added the user %s as %s","args":["定价组","viewer"]}', 'admin
定价组
added the user 定价组 as viewer'),
(4, '2026-12-29 23:25:04.793101+00:00', 'system:company sign-on', 'users', 'sso:mei', '{"code":"identity_named","text":"Gave the name %s to the subject %s of %s","args":["sso:mei","7","https://login.example"]}', 'system:company sign-on
sso:mei
gave the name sso:mei to the subject 7 of https://login.example'),
(5, '2026-12-29 23:25:04.793392+00:00', 'system:company sign-on', 'users', 'sso:mei', '{"code":"user_added","text":"Added the user %s as %s","args":["sso:mei","editor"]}', 'system:company sign-on
sso:mei
added the user sso:mei as editor'),
(6, '2026-12-29 23:25:04.801645+00:00', 'test', 'users', 'editor', '{"code":"user_added","text":"Added the user %s as %s","args":["editor","editor"]}', 'test
editor
added the user editor as editor'),
(7, '2026-12-29 23:25:04.832521+00:00', 'token:erp', 'products', '1', '{"code":"batch_change_noted","text":"Change %s products: %s","args":["2","Winter prices"]}', 'token:erp
1
change 2 products: winter prices'),
(8, '2026-12-29 23:25:04.861601+00:00', 'token:erp', 'products', '2', '{"code":"batch_create","text":"Create %s products","args":["1"]}', 'token:erp
2
create 1 products'),
(9, '2026-12-29 23:25:04.907449+00:00', 'token:erp', 'products', '3', '{"code":"batch_change_noted","text":"Change %s products: %s","args":["1","A mistake"]}', 'token:erp
3
change 1 products: a mistake'),
(10, '2026-12-29 23:25:04.938926+00:00', 'token:erp', 'products', '4', '{"code":"batch_undo","text":"Restore %s products to before batch %s","args":["1","3"]}', 'token:erp
4
restore 1 products to before batch 3'),
(11, '2026-12-29 23:25:04.945185+00:00', 'token:erp', 'products', '5', '{"code":"sale_plan_noted","text":"Plan a sale of %s products: %s","args":["1","Until further notice"]}', 'token:erp
5
plan a sale of 1 products: until further notice'),
(12, '2026-12-29 23:25:04.97476+00:00', 'token:erp', 'products', '6', '{"code":"sale_plan_noted","text":"Plan a sale of %s products: %s","args":["1","Called off"]}', 'token:erp
6
plan a sale of 1 products: called off'),
(13, '2026-12-29 23:25:05.040363+00:00', 'token:erp', 'products', '7', '{"code":"sale_end","text":"End sale %s early","args":["6"]}', 'token:erp
7
end sale 6 early'),
(14, '2026-12-29 23:25:11.222167+00:00', 'token:erp', 'products', '9', '{"code":"plan_title_noted","text":"Plan a change of %s products: %s","args":["1","New list"]}', 'token:erp
9
plan a change of 1 products: new list'),
(15, '2026-12-29 23:25:11.289492+00:00', 'token:erp', 'products', '10', '{"code":"plan_title_cancel","text":"Take %s products out of planned change %s","args":["1","9"]}', 'token:erp
10
take 1 products out of planned change 9'),
(16, '2026-12-29 23:25:11.32395+00:00', 'admin', 'channels', '值班 on call', '{"code":"channel_added","text":"Added the channel %s (%s)","args":["值班 on call","webhook, 127.0.0.1:46231"]}', 'admin
值班 on call
added the channel 值班 on call (webhook, 127.0.0.1:46231)'),
(17, '2026-12-29 23:25:13.667495+00:00', 'editor', 'incidents', '1', '{"code":"incident_acknowledged","text":"Acknowledged incident %s","args":["1"]}', 'editor
1
acknowledged incident 1'),
(18, '2026-12-29 23:25:13.674912+00:00', 'admin', 'incidents', '1', '{"code":"incident_resolved","text":"Resolved incident %s","args":["1"]}', 'admin
1
resolved incident 1'),
(19, '2026-12-29 23:25:15.730793+00:00', 'admin', 'incidents', '', '{"code":"silence_set","text":"Silenced “%s” incidents until %s UTC","args":["eviction","2026-12-30 00:25:15"]}', 'admin

silenced “eviction” incidents until 2026-12-30 00:25:15 utc'),
(20, '2026-12-29 23:25:15.738458+00:00', 'admin', 'channels', '值班 on call', '{"code":"channel_paused","text":"Paused the channel %s","args":["值班 on call"]}', 'admin
值班 on call
paused the channel 值班 on call'),
(21, '2026-12-29 23:25:15.746238+00:00', 'admin', 'settings', 'ttl', '{"code":"setting_changed","text":"Changed the setting %s from %s to %s","args":["ttl","2","97"]}', 'admin
ttl
changed the setting ttl from 2 to 97'),
(22, '2026-12-29 23:25:15.864941+00:00', 'admin', 'settings', '', '{"code":"link_paused","text":"Paused the link"}', 'admin

paused the link'),
(23, '2026-12-29 23:25:15.867269+00:00', 'admin', 'settings', 'attributes.size', '{"code":"field_declared","text":"Declared the field “%s” (%s), of type %s","args":["尺寸","size","choice"]}', 'admin
attributes.size
declared the field “尺寸” (size), of type choice');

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
    new_offer        INTEGER NOT NULL, strict_version BOOLEAN NOT NULL DEFAULT FALSE, old_cost INTEGER NOT NULL DEFAULT 0, new_cost INTEGER NOT NULL DEFAULT 0, stated INTEGER NOT NULL DEFAULT 0, followed_by INTEGER NOT NULL DEFAULT 0, followed_at DATETIME, prior_price INTEGER, short_history BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (batch_id, seq)
);
CREATE INDEX shelflife_batch_rows_by_product ON shelflife_batch_rows (product_id, version);
INSERT INTO shelflife_batch_rows (`batch_id`, `seq`, `line`, `product_id`, `version`, `outcome`, `fields`, `guards`, `problems`, `in_sale`, `sale_ends_at`, `id_offset`, `digest`, `old_sku`, `old_name`, `old_description`, `old_price`, `old_currency`, `old_floor_price`, `old_campaign_tag`, `old_weight`, `old_flash_sale`, `old_attributes`, `old_status`, `old_offer`, `new_sku`, `new_name`, `new_description`, `new_price`, `new_currency`, `new_floor_price`, `new_campaign_tag`, `new_weight`, `new_flash_sale`, `new_attributes`, `new_status`, `new_offer`, `strict_version`, `old_cost`, `new_cost`, `stated`, `followed_by`, `followed_at`, `prior_price`, `short_history`) VALUES
(1, 1, 1, 1, 2, 'changed', 8, 2, NULL, 0, NULL, 0, 7207777898729580455, 'MUG-1', 'Mug', '', 1000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 'MUG-1', 'Mug', '', 2450, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 0, 0, 0, 8, 0, NULL, NULL, 0),
(1, 2, 2, 2, 2, 'changed', 130, 0, NULL, 0, NULL, 0, -3522175159278997581, 'TEA-2', 'Teapot', '', 9000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 'TEA-2', 'Teapot, "large"', '', 9000, 'CNY', 0, '', 9, 0, '', 'on_sale', 0, 0, 0, 0, 128, 0, NULL, NULL, 0),
(2, 1, 1, 5, 1, 'created', 4095, 0, NULL, 0, NULL, 0, -3496142617827824116, '', '', '', 0, '', 0, '', 0, 0, '', '', 0, 'Köln''\5', '茶碗 🍵', 'Two
lines; it''s <b>plain</b>', 1200, 'JPY', 800, '新年', 7, 1, '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', 0, 0, 0, 0, 456, 0, NULL, NULL, 0),
(3, 1, 1, 5, 2, 'changed', 1024, 0, NULL, 0, NULL, 0, 1178773915437008625, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'withdrawn', 0, 0, 0, 0, 0, 0, NULL, NULL, 0),
(3, 2, 2, 0, 0, 'unmatched', 0, 0, '[{"kind":1,"code":"product_not_found","field":"id","phrase":{"code":"unmatched_id","text":"No product has the id %s.","args":["99"]}}]', 0, NULL, 0, 0, '', '', '', 0, '', 0, '', 0, 0, '', '', 0, '', '', '', 0, '', 0, '', 0, 0, '', '', 0, 0, 0, 0, 0, 0, NULL, NULL, 0),
(4, 1, 1, 5, 3, 'changed', 1024, 0, NULL, 0, NULL, 0, -3496142617827824116, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'withdrawn', 0, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0, 0, 0, 0, 0, 0, NULL, NULL, 0),
(5, 1, 1, 3, 2, 'changed', 264, 32, NULL, 0, NULL, 0, -4043545619427737879, '0017', '杯', '', 1000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, '0017', '杯', '', 880, 'CNY', 0, '', 0, 1, '', 'on_sale', 264, 0, 0, 0, 264, 0, NULL, NULL, 0),
(6, 1, 1, 5, 4, 'changed', 8, 0, NULL, 0, NULL, 0, 1573640665841750763, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0, 'Köln''\5', '茶碗 🍵', '', 999, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 8, 0, 0, 0, 8, 0, NULL, NULL, 0),
(7, 1, 1, 5, 5, 'changed', 8, 0, NULL, 0, NULL, 0, 1597802257879570666, 'Köln''\5', '茶碗 🍵', '', 999, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 8, 'Köln''\5', '茶碗 🍵', '', 1200, 'JPY', 800, '新年', 7, 1, '', 'on_sale', 0, 0, 0, 0, 0, 0, NULL, NULL, 0),
(8, 1, 2, 4, 2, 'changed', 8, 0, NULL, 0, NULL, 0, 2069090690721440916, 'A', 'Cup', '', 1000, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 'A', 'Cup', '', 1150, 'CNY', 0, '', 0, 0, '', 'on_sale', 0, 0, 0, 0, 8, 0, NULL, NULL, 0),
(9, 1, 1, 2, 3, 'changed', 8, 0, NULL, 0, NULL, 0, 5046802098522628253, 'TEA-2', 'Teapot, "large"', '', 9000, 'CNY', 0, '', 9, 0, '', 'on_sale', 0, 'TEA-2', 'Teapot, "large"', '', 9500, 'CNY', 0, '', 9, 0, '', 'on_sale', 8, 0, 0, 0, 8, 0, NULL, NULL, 0),
(10, 1, 1, 2, 4, 'changed', 8, 0, NULL, 0, NULL, 0, 5461097104379848543, 'TEA-2', 'Teapot, "large"', '', 9500, 'CNY', 0, '', 9, 0, '', 'on_sale', 8, 'TEA-2', 'Teapot, "large"', '', 9000, 'CNY', 0, '', 9, 0, '', 'on_sale', 0, 0, 0, 0, 0, 0, NULL, NULL, 0);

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
, applied_by TEXT NOT NULL DEFAULT '', file TEXT, logged_state TEXT NOT NULL DEFAULT '', privately_guarded INTEGER NOT NULL DEFAULT 0, plan_id INTEGER NOT NULL DEFAULT 0, effective_at DATETIME, followed INTEGER NOT NULL DEFAULT 0, short_histories INTEGER NOT NULL DEFAULT 0, maker TEXT NOT NULL DEFAULT '', requested_by TEXT NOT NULL DEFAULT '', requested_at DATETIME, left_out INTEGER NOT NULL DEFAULT 0, decided_by TEXT NOT NULL DEFAULT '', decided_at DATETIME, reason TEXT NOT NULL DEFAULT '');
CREATE UNIQUE INDEX shelflife_batches_by_request ON shelflife_batches (request_key);
CREATE INDEX shelflife_batches_by_state ON shelflife_batches (state, id);
CREATE INDEX shelflife_batches_by_sale ON shelflife_batches (sale_id, id);
CREATE INDEX shelflife_batches_by_undo ON shelflife_batches (undo_of);
CREATE INDEX shelflife_batches_by_logged_state ON shelflife_batches (logged_state, state);
INSERT INTO shelflife_batches (`id`, `kind`, `source`, `state`, `actor`, `note`, `undo_of`, `undone_by`, `sale_id`, `starts_at`, `ends_at`, `publish_now`, `fields`, `changed`, `created`, `unchanged`, `repeated`, `unmatched`, `invalid`, `conflicts`, `guarded`, `in_sale`, `progress`, `attempt`, `failure`, `request_key`, `request_hash`, `created_at`, `touched_at`, `applied_at`, `applied_by`, `file`, `logged_state`, `privately_guarded`, `plan_id`, `effective_at`, `followed`, `short_histories`, `maker`, `requested_by`, `requested_at`, `left_out`, `decided_by`, `decided_at`, `reason`) VALUES
(1, 'edit', 'api', 'visible', 'token:erp', 'Winter prices', 0, 0, 0, NULL, NULL, 0, 138, 2, 0, 0, 0, 0, 0, 0, 1, 0, 2, 1, NULL, '69e935fab75e7f32c6bf284fc89c192c1ba9bee8bf1ba215965d06f4588eb63e', '8d820f1aeeb103c9a2c42eafbff0e9ba118844370313bf0b47818b90637f9e13', '2026-12-29 23:25:04.820774+00:00', '2026-12-29 23:25:04.823411+00:00', '2026-12-29 23:25:04.832761+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(2, 'edit', 'api', 'visible', 'token:erp', '', 0, 0, 0, NULL, NULL, 0, 4095, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:04.858353+00:00', '2026-12-29 23:25:04.860375+00:00', '2026-12-29 23:25:04.861722+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(3, 'edit', 'api', 'visible', 'token:erp', 'A mistake', 0, 4, 0, NULL, NULL, 1, 1024, 1, 0, 0, 0, 1, 0, 0, 0, 0, 2, 1, NULL, NULL, '', '2026-12-29 23:25:04.888524+00:00', '2026-12-29 23:25:04.906397+00:00', '2026-12-29 23:25:04.907619+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(4, 'edit', 'api', 'visible', 'token:erp', '', 3, 0, 0, NULL, NULL, 1, 1024, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:04.927465+00:00', '2026-12-29 23:25:04.928833+00:00', '2026-12-29 23:25:04.93906+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(5, 'sale', 'api', 'visible', 'token:erp', 'Until further notice', 0, 0, 5, '2025-01-01 00:00:00+00:00', NULL, 0, 264, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:04.942437+00:00', '2026-12-29 23:25:04.944102+00:00', '2026-12-29 23:25:04.945301+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(6, 'sale', 'api', 'visible', 'token:erp', 'Called off', 0, 0, 6, '2028-01-01 00:00:00+00:00', NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:04.96715+00:00', '2026-12-29 23:25:04.96892+00:00', '2026-12-29 23:25:04.974944+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(7, 'sale_end', 'api', 'visible', 'token:erp', '', 0, 0, 6, '2028-01-01 00:00:00+00:00', NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:05.013624+00:00', '2026-12-29 23:25:05.038668+00:00', '2026-12-29 23:25:05.040532+00:00', '', NULL, 'visible', 0, 0, NULL, 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(8, 'edit', 'file', 'draft', 'editor', 'May''s prices', 0, 0, 0, NULL, NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, '', '2026-12-29 23:25:05.085136+00:00', '2026-12-29 23:25:05.085136+00:00', NULL, '', '{"upload_id":1}', '', 0, 0, NULL, 0, 0, '', '', NULL, 0, '', NULL, ''),
(9, 'plan', 'api', 'applied', 'token:erp', 'New list', 0, 10, 0, NULL, NULL, 0, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:11.206674+00:00', '2026-12-29 23:25:11.20867+00:00', '2026-12-29 23:25:11.222651+00:00', '', NULL, 'applied', 0, 9, '2027-12-29 23:25:11+00:00', 0, 0, 'admin', '', NULL, 0, '', NULL, ''),
(10, 'plan_change', 'api', 'applied', 'token:erp', '', 9, 0, 0, NULL, NULL, 1, 8, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, NULL, NULL, '', '2026-12-29 23:25:11.237159+00:00', '2026-12-29 23:25:11.27955+00:00', '2026-12-29 23:25:11.289715+00:00', '', NULL, 'applied', 0, 9, '2027-12-29 23:25:11+00:00', 0, 0, 'admin', '', NULL, 0, '', NULL, '');

CREATE TABLE shelflife_changes (
    position INTEGER NOT NULL PRIMARY KEY,
    nonce    INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    batch_id INTEGER NOT NULL,
    sale_id  INTEGER NOT NULL,
    products INTEGER NOT NULL,
    at       DATETIME NOT NULL
);
CREATE INDEX shelflife_changes_by_batch ON shelflife_changes (batch_id);
INSERT INTO shelflife_changes (`position`, `nonce`, `cause`, `batch_id`, `sale_id`, `products`, `at`) VALUES
(1, 2472830372558776303, 'batch.applied', 1, 0, 2, '2026-12-29 23:25:04.833053+00:00'),
(2, 1097245544719268113, 'batch.applied', 2, 0, 1, '2026-12-29 23:25:04.876877+00:00'),
(3, 5688714561170808650, 'batch.applied', 3, 0, 1, '2026-12-29 23:25:04.907803+00:00'),
(4, 5337406478725563603, 'batch.applied', 4, 0, 1, '2026-12-29 23:25:04.939207+00:00'),
(5, 3998856817672096599, 'batch.applied', 5, 5, 1, '2026-12-29 23:25:04.945453+00:00'),
(6, 8774717682990990591, 'batch.applied', 6, 6, 1, '2026-12-29 23:25:04.97517+00:00'),
(7, 1897759052794252417, 'batch.applied', 7, 6, 1, '2026-12-29 23:25:05.040728+00:00'),
(8, 2583525437980734614, 'sale.started', 5, 5, 1, '2026-12-29 23:25:05.138177+00:00'),
(9, 6077038169152728290, 'batch.visible', 1, 0, 2, '2026-12-29 23:25:06.138888+00:00'),
(10, 6094062454683326319, 'batch.visible', 2, 0, 1, '2026-12-29 23:25:06.138889+00:00'),
(11, 526214395359944554, 'batch.visible', 3, 0, 1, '2026-12-29 23:25:06.138889+00:00'),
(12, 3953174189121853310, 'batch.visible', 4, 0, 1, '2026-12-29 23:25:06.138889+00:00'),
(13, 1993118128140481775, 'batch.visible', 5, 5, 1, '2026-12-29 23:25:06.138889+00:00'),
(14, 8571610267112666736, 'batch.visible', 6, 6, 1, '2026-12-29 23:25:06.138889+00:00'),
(15, 742912043844019497, 'batch.visible', 7, 6, 1, '2026-12-29 23:25:06.138889+00:00'),
(16, 8508225892118525744, 'batch.applied', 9, 0, 1, '2026-12-29 23:25:11.223163+00:00'),
(17, 2004025657242486518, 'batch.applied', 10, 0, 1, '2026-12-29 23:25:11.290011+00:00');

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
, prefixes TEXT NOT NULL DEFAULT '', events TEXT NOT NULL DEFAULT '', event_cursor TEXT NOT NULL DEFAULT '');
INSERT INTO shelflife_channels (`id`, `name`, `target_kind`, `target_url`, `target_secret`, `target_from`, `target_to`, `min_severity`, `lang`, `paused`, `since`, `prefixes`, `events`, `event_cursor`) VALUES
(1, '值班 on call', 'webhook', 'http://127.0.0.1:46231/hook?key=T0kenThatMustStaySecret', 'S3cret+ThatMustStayHidden', '', '', 'warning', 'zh', 1, '2026-12-29 23:25:11.323791+00:00', '', '', '');

CREATE TABLE shelflife_counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
);
INSERT INTO shelflife_counters (`name`, `value`) VALUES
('creations', 3),
('write_checks', 0),
('changes', 17),
('replacement', 0);

CREATE TABLE shelflife_declared_fields (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    attribute_key TEXT NOT NULL,
    label         TEXT NOT NULL,
    type          TEXT NOT NULL,
    choices       TEXT,
    version       INTEGER NOT NULL,
    ready         BOOLEAN NOT NULL,
    filled_to     INTEGER NOT NULL,
    removed       BOOLEAN NOT NULL
);
INSERT INTO shelflife_declared_fields (`id`, `attribute_key`, `label`, `type`, `choices`, `version`, `ready`, `filled_to`, `removed`) VALUES
(1, 'size', '尺寸', 'choice', '["S","M"]', 1, 1, 0, 0);

CREATE TABLE shelflife_deliveries (
    message_id  TEXT NOT NULL PRIMARY KEY,
    channel_id  INTEGER NOT NULL,
    incident_id INTEGER NOT NULL,
    news        TEXT NOT NULL,
    attempts    INTEGER NOT NULL,
    at          DATETIME NOT NULL,
    error       TEXT NOT NULL
, cause TEXT NOT NULL DEFAULT '', refused TEXT NOT NULL DEFAULT '');
CREATE INDEX shelflife_deliveries_by_time ON shelflife_deliveries (at);
CREATE INDEX shelflife_deliveries_by_channel ON shelflife_deliveries (channel_id, at);
CREATE INDEX shelflife_deliveries_by_incident ON shelflife_deliveries (incident_id);
INSERT INTO shelflife_deliveries (`message_id`, `channel_id`, `incident_id`, `news`, `attempts`, `at`, `error`, `cause`, `refused`) VALUES
('msg_c85201a764b55c2f435bdfb17d416d0f', 1, 1, 'opened', 1, '2026-12-29 23:25:13.656173+00:00', '', '', ''),
('msg_3e12aa33ed958f7040ef22591b505473', 1, 1, 'recovered', 1, '2026-12-29 23:25:15.652069+00:00', '', '', '');

CREATE TABLE shelflife_field_cursor (
    id       INTEGER NOT NULL PRIMARY KEY,
    position INTEGER NOT NULL,
    seq      INTEGER NOT NULL
);
INSERT INTO shelflife_field_cursor (`id`, `position`, `seq`) VALUES
(1, 17, 0);

CREATE TABLE shelflife_field_values (
    field_id   INTEGER NOT NULL,
    product_id INTEGER NOT NULL,
    term       TEXT NOT NULL,
    PRIMARY KEY (field_id, product_id)
) WITHOUT ROWID;
CREATE INDEX shelflife_field_values_by_term ON shelflife_field_values (field_id, term);
INSERT INTO shelflife_field_values (`field_id`, `product_id`, `term`) VALUES
(1, 5, '');

CREATE TABLE shelflife_identities (
    digest  TEXT NOT NULL PRIMARY KEY,
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    name    TEXT NOT NULL UNIQUE
);
INSERT INTO shelflife_identities (`digest`, `issuer`, `subject`, `name`) VALUES
('b142a411b7e8c5a5de6e52bb679de290acdbeb17bd7cf07cdb074efea260880c', 'https://login.example', '7', 'sso:mei');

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
, key_prefix TEXT NOT NULL DEFAULT '', acknowledged_count INTEGER NOT NULL DEFAULT 0);
CREATE INDEX shelflife_incidents_by_closed ON shelflife_incidents (closed);
CREATE INDEX shelflife_incidents_by_resolved ON shelflife_incidents (resolved_at);
CREATE INDEX shelflife_incidents_by_kind ON shelflife_incidents (kind, resolved_at);
CREATE INDEX shelflife_incidents_by_last ON shelflife_incidents (last_at);
INSERT INTO shelflife_incidents (`id`, `kind`, `scope`, `count`, `first_at`, `last_at`, `sample_keys`, `callers`, `detail`, `fix`, `batch_id`, `heals_by`, `acknowledged_at`, `acknowledged_by`, `resolved_at`, `resolved_by`, `trace`, `witnesses`, `told`, `closed`, `key_prefix`, `acknowledged_count`) VALUES
(1, 'delete', '', 1, '2026-12-29 23:25:11.351747+00:00', '2026-12-29 23:25:11.362127+00:00', '["product:detail:1:v1"]', '[{"known":false,"addr":"127.0.0.1:51998","user":"default","name":"shelflife","command":"del"}]', '{"code":"redis_event","text":"Redis at %s reported the event “%s”.","args":["127.0.0.1:30948","del"]}', '', 0, '"0001-01-01T00:00:00Z"', '2026-12-29 23:25:13.667351+00:00', 'editor', '2026-12-29 23:25:13.674746+00:00', 'admin', '{}', '{"TAYKSGGEH2":{"count":1,"at":"2026-12-29T23:25:11.362127Z","seq":1,"seq_count":1}}', '{"1":{"news":"recovered","at":"2026-12-29T23:25:15.652069Z","count":1,"seq":2}}', 1, 'product:detail:', 1);

CREATE TABLE shelflife_installation (
    token TEXT NOT NULL PRIMARY KEY
, approval_flag TEXT NOT NULL DEFAULT 'off', guard_percent_flag INTEGER NOT NULL DEFAULT 50, prior_price_days_flag INTEGER NOT NULL DEFAULT 0);
INSERT INTO shelflife_installation (`token`, `approval_flag`, `guard_percent_flag`, `prior_price_days_flag`) VALUES
('2360613802f9774ec22bf6848398d2dd', 'off', 50, 0);

CREATE TABLE shelflife_job_leases (
    name       TEXT NOT NULL PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at DATETIME NOT NULL
, stalled_at DATETIME);
INSERT INTO shelflife_job_leases (`name`, `holder`, `expires_at`, `stalled_at`) VALUES
('change_log', '2:AIWJ3A2PZZ5Q3RXY7KW2KHMXKY', '2026-12-29 23:25:21.636478+00:00', NULL),
('field_index', '2:AIWJ3A2PZZ5Q3RXY7KW2KHMXKY', '2026-12-29 23:25:21.637897+00:00', NULL),
('notify', '2:AIWJ3A2PZZ5Q3RXY7KW2KHMXKY', '2026-12-29 23:25:21.650234+00:00', NULL),
('drift', '2:AIWJ3A2PZZ5Q3RXY7KW2KHMXKY', '2026-12-29 23:25:21.684663+00:00', NULL),
('publish', '2:AIWJ3A2PZZ5Q3RXY7KW2KHMXKY', '2026-12-29 23:25:21.701533+00:00', NULL),
('planned_changes', '2:AIWJ3A2PZZ5Q3RXY7KW2KHMXKY', '2026-12-29 23:25:21.726014+00:00', NULL);

CREATE TABLE shelflife_lifetime_records (
    longest_ttl  INTEGER NOT NULL, -- nanoseconds
    local_lag    INTEGER NOT NULL,
    format       TEXT NOT NULL,
    used_until   DATETIME NOT NULL,
    needed_until DATETIME NOT NULL, marked_until DATETIME, unmarked_until DATETIME,
    PRIMARY KEY (longest_ttl, local_lag, format)
);
INSERT INTO shelflife_lifetime_records (`longest_ttl`, `local_lag`, `format`, `used_until`, `needed_until`, `marked_until`, `unmarked_until`) VALUES
(2000000000, 1000000000, 'v1', '2026-12-29 23:25:35.742524+00:00', '2026-12-29 23:25:38.742524+00:00', '2026-12-29 23:25:35.742524+00:00', NULL),
(0, 1000000000, 'v1', '2026-12-29 23:35:35.747284+00:00', '2026-12-29 23:35:36.747284+00:00', '2026-12-29 23:35:35.747284+00:00', NULL),
(97000000000, 1000000000, 'v1', '2026-12-29 23:25:35.747284+00:00', '2026-12-29 23:27:13.747284+00:00', '2026-12-29 23:25:35.747284+00:00', NULL);

CREATE TABLE shelflife_link_notes (
    product_id INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    sku        TEXT NOT NULL,
    problem    TEXT,
    theirs     TEXT,
    ours       TEXT NOT NULL,
    found_at   DATETIME NOT NULL,
    batch_id   INTEGER NOT NULL,
    keep_ours  BOOLEAN NOT NULL,
    recheck    BOOLEAN NOT NULL,
    PRIMARY KEY (product_id, kind)
);
CREATE INDEX shelflife_link_notes_by_kind ON shelflife_link_notes (kind, batch_id);
CREATE INDEX shelflife_link_notes_by_recheck ON shelflife_link_notes (recheck);
INSERT INTO shelflife_link_notes (`product_id`, `kind`, `sku`, `problem`, `theirs`, `ours`, `found_at`, `batch_id`, `keep_ours`, `recheck`) VALUES
(6, 'refused', 'G-6', '{"kind":1,"code":"required","field":"price","phrase":{"code":"link_null","text":"This is NULL in the table, and needs a value."}}', NULL, '', '2026-12-29 23:25:15.833929+00:00', 0, 0, 0);

CREATE TABLE shelflife_link_records (
    product_id INTEGER NOT NULL PRIMARY KEY,
    presence   TEXT NOT NULL,
    agreed     TEXT NOT NULL,
    written    TEXT NOT NULL,
    version    INTEGER NOT NULL,
    queued_at  DATETIME,
    due_at     DATETIME,
    attempts   INTEGER NOT NULL
);
CREATE INDEX shelflife_link_records_by_presence ON shelflife_link_records (presence);
CREATE INDEX shelflife_link_records_by_queue ON shelflife_link_records (queued_at);
CREATE INDEX shelflife_link_records_by_due ON shelflife_link_records (due_at);
INSERT INTO shelflife_link_records (`product_id`, `presence`, `agreed`, `written`, `version`, `queued_at`, `due_at`, `attempts`) VALUES
(1, 'present', '{"1":"MUG-1","16":"CNY","2":"Mug","8":"24.50"}', '{"1":"MUG-1|MUG-1","16":"CNY|CNY","2":"Mug|Mug","8":"24.50|24.50"}', 0, NULL, NULL, 0),
(2, 'present', '{"1":"TEA-2","16":"CNY","2":"Teapot, \"large\"","8":"90.00"}', '{"1":"TEA-2|TEA-2","16":"CNY|CNY","2":"Teapot, \"large\"|Teapot, \"large\"","8":"90.00|90.00"}', 0, NULL, NULL, 0),
(3, 'present', '{"1":"0017","16":"CNY","2":"杯","8":"10.00"}', '{"1":"0017|0017","16":"CNY|CNY","2":"杯|杯","8":"10.00|10.00"}', 0, NULL, NULL, 0),
(4, 'present', '{"1":"A","16":"CNY","2":"Cup","8":"10.00"}', '{"1":"A|A","16":"CNY|CNY","2":"Cup|Cup","8":"10.00|10.00"}', 0, NULL, NULL, 0),
(5, 'present', '{"1":"Köln''\\5","16":"JPY","2":"茶碗 🍵","8":"1200"}', '{"1":"Köln''\\5|Köln''\\5","16":"JPY|JPY","2":"茶碗 🍵|茶碗 🍵","8":"1200|1200"}', 0, NULL, NULL, 0);

CREATE TABLE shelflife_linked_fields (
    id             INTEGER NOT NULL PRIMARY KEY,
    fields         INTEGER NOT NULL,
    attribute_keys TEXT
);
INSERT INTO shelflife_linked_fields (`id`, `fields`, `attribute_keys`) VALUES
(1, 0, '["brand"]');

CREATE TABLE shelflife_links (
    id               INTEGER NOT NULL PRIMARY KEY,
    term             TEXT NOT NULL,
    definition       TEXT NOT NULL,
    edited_here      INTEGER NOT NULL,
    written_back     INTEGER NOT NULL,
    every            INTEGER NOT NULL, -- nanoseconds
    position         TEXT NOT NULL,
    paused_by        TEXT NOT NULL,
    compare_requests INTEGER NOT NULL,
    compared_rows    INTEGER NOT NULL,
    read_at          DATETIME NOT NULL,
    compared_at      DATETIME,
    written_at       DATETIME,
    read_error       TEXT NOT NULL,
    compare_error    TEXT NOT NULL,
    write_error      TEXT NOT NULL
);
INSERT INTO shelflife_links (`id`, `term`, `definition`, `edited_here`, `written_back`, `every`, `position`, `paused_by`, `compare_requests`, `compared_rows`, `read_at`, `compared_at`, `written_at`, `read_error`, `compare_error`, `write_error`) VALUES
(1, 'OB2PNNAZIGY3HTLURHMI554XGM', 'e1d2190406e72714d7a12bf8d43ea57b1365b5a9a51612b5c642c56cbfc8ac36', 27, 0, 2000000000, '11-0-11-1bcfbab7acb506f6', 'admin', 0, 6, '2026-12-29 23:25:15.81876+00:00', '2026-12-29 23:25:15.846377+00:00', NULL, '', '', '');

CREATE TABLE shelflife_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO shelflife_migrations (`id`, `version_id`, `is_applied`, `tstamp`) VALUES
(1, 0, 1, '2026-12-29 23:25:04'),
(2, 1, 1, '2026-12-29 23:25:04'),
(3, 2, 1, '2026-12-29 23:25:04'),
(4, 3, 1, '2026-12-29 23:25:04'),
(5, 4, 1, '2026-12-29 23:25:04'),
(6, 5, 1, '2026-12-29 23:25:04'),
(7, 6, 1, '2026-12-29 23:25:04'),
(8, 7, 1, '2026-12-29 23:25:04'),
(9, 20, 1, '2026-12-29 23:25:04'),
(10, 21, 1, '2026-12-29 23:25:04'),
(11, 22, 1, '2026-12-29 23:25:04'),
(12, 23, 1, '2026-12-29 23:25:04'),
(13, 24, 1, '2026-12-29 23:25:04'),
(14, 25, 1, '2026-12-29 23:25:04'),
(15, 26, 1, '2026-12-29 23:25:04'),
(16, 40, 1, '2026-12-29 23:25:04'),
(17, 41, 1, '2026-12-29 23:25:04'),
(18, 42, 1, '2026-12-29 23:25:04'),
(19, 43, 1, '2026-12-29 23:25:04'),
(20, 44, 1, '2026-12-29 23:25:04'),
(21, 50, 1, '2026-12-29 23:25:04'),
(22, 51, 1, '2026-12-29 23:25:04'),
(23, 52, 1, '2026-12-29 23:25:04'),
(24, 53, 1, '2026-12-29 23:25:04'),
(25, 54, 1, '2026-12-29 23:25:04'),
(26, 70, 1, '2026-12-29 23:25:04'),
(27, 71, 1, '2026-12-29 23:25:04'),
(28, 80, 1, '2026-12-29 23:25:04'),
(29, 81, 1, '2026-12-29 23:25:04'),
(30, 90, 1, '2026-12-29 23:25:04'),
(31, 91, 1, '2026-12-29 23:25:04'),
(32, 92, 1, '2026-12-29 23:25:04'),
(33, 100, 1, '2026-12-29 23:25:04'),
(34, 110, 1, '2026-12-29 23:25:04'),
(35, 111, 1, '2026-12-29 23:25:04'),
(36, 120, 1, '2026-12-29 23:25:04'),
(37, 121, 1, '2026-12-29 23:25:04'),
(38, 122, 1, '2026-12-29 23:25:04'),
(39, 130, 1, '2026-12-29 23:25:04'),
(40, 131, 1, '2026-12-29 23:25:04'),
(41, 140, 1, '2026-12-29 23:25:04'),
(42, 141, 1, '2026-12-29 23:25:04'),
(43, 150, 1, '2026-12-29 23:25:04'),
(44, 151, 1, '2026-12-29 23:25:04'),
(45, 152, 1, '2026-12-29 23:25:04'),
(46, 153, 1, '2026-12-29 23:25:04'),
(47, 154, 1, '2026-12-29 23:25:04'),
(48, 160, 1, '2026-12-29 23:25:04'),
(49, 161, 1, '2026-12-29 23:25:04'),
(50, 162, 1, '2026-12-29 23:25:04'),
(51, 170, 1, '2026-12-29 23:25:04'),
(52, 171, 1, '2026-12-29 23:25:04'),
(53, 200, 1, '2026-12-29 23:25:04'),
(54, 201, 1, '2026-12-29 23:25:04'),
(55, 202, 1, '2026-12-29 23:25:04'),
(56, 203, 1, '2026-12-29 23:25:04'),
(57, 204, 1, '2026-12-29 23:25:04'),
(58, 205, 1, '2026-12-29 23:25:04'),
(59, 220, 1, '2026-12-29 23:25:04'),
(60, 221, 1, '2026-12-29 23:25:04'),
(61, 222, 1, '2026-12-29 23:25:04'),
(62, 223, 1, '2026-12-29 23:25:04'),
(63, 230, 1, '2026-12-29 23:25:04'),
(64, 231, 1, '2026-12-29 23:25:04'),
(65, 232, 1, '2026-12-29 23:25:04'),
(66, 233, 1, '2026-12-29 23:25:04'),
(67, 234, 1, '2026-12-29 23:25:04'),
(68, 235, 1, '2026-12-29 23:25:04'),
(69, 250, 1, '2026-12-29 23:25:04'),
(70, 251, 1, '2026-12-29 23:25:04'),
(71, 270, 1, '2026-12-29 23:25:04'),
(72, 271, 1, '2026-12-29 23:25:04'),
(73, 272, 1, '2026-12-29 23:25:04'),
(74, 273, 1, '2026-12-29 23:25:04'),
(75, 280, 1, '2026-12-29 23:25:04'),
(76, 300, 1, '2026-12-29 23:25:04');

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
    flash_sale    BOOLEAN NOT NULL, lasting BOOLEAN NOT NULL DEFAULT FALSE, edited_by INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (product_id, from_version)
);
CREATE INDEX shelflife_offers_by_sale ON shelflife_offers (sale_id, retired_by, product_id);
INSERT INTO shelflife_offers (`product_id`, `from_version`, `until_version`, `retired_by`, `sale_id`, `starts_at`, `ends_at`, `sets`, `price`, `campaign_tag`, `weight`, `flash_sale`, `lasting`, `edited_by`) VALUES
(3, 2, 0, 0, 5, '2025-01-01 00:00:00+00:00', NULL, 264, 880, '', 0, 1, 0, 0),
(5, 4, 5, 7, 6, '2028-01-01 00:00:00+00:00', NULL, 8, 999, '新年', 7, 1, 0, 0),
(2, 3, 4, 10, 9, '2027-12-29 23:25:11+00:00', NULL, 8, 9500, '', 9, 0, 1, 0);

CREATE TABLE shelflife_origins (
    origin       INTEGER NOT NULL PRIMARY KEY,
    needed_until DATETIME NOT NULL
);
INSERT INTO shelflife_origins (`origin`, `needed_until`) VALUES
(66744621, '2026-12-29 23:26:06.651774+00:00');

CREATE TABLE shelflife_pasted_lists (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    product_ids TEXT NOT NULL,
    unmatched   TEXT,
    created_at  DATETIME NOT NULL
);
INSERT INTO shelflife_pasted_lists (`id`, `product_ids`, `unmatched`, `created_at`) VALUES
(1, '[3]', '["GONE-1"]', '2026-12-29 23:25:15.868588+00:00');

CREATE TABLE shelflife_plans (
    id           INTEGER NOT NULL PRIMARY KEY,
    name         TEXT NOT NULL,
    actor        TEXT NOT NULL,
    effective_at DATETIME NOT NULL,
    products     INTEGER NOT NULL DEFAULT 0,
    edited       INTEGER NOT NULL DEFAULT 0,
    stored_by    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX shelflife_plans_by_time ON shelflife_plans (stored_by, effective_at);
INSERT INTO shelflife_plans (`id`, `name`, `actor`, `effective_at`, `products`, `edited`, `stored_by`) VALUES
(9, 'New list', 'token:erp', '2027-12-29 23:25:11+00:00', 0, 0, 0);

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
, cost INTEGER NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX shelflife_products_by_sku ON shelflife_products (sku_key);
CREATE INDEX shelflife_products_by_name ON shelflife_products (name);
CREATE INDEX shelflife_products_by_price ON shelflife_products (price);
CREATE INDEX shelflife_products_by_tag ON shelflife_products (campaign_tag);
CREATE INDEX shelflife_products_by_creation ON shelflife_products (creation);
CREATE INDEX shelflife_products_by_update ON shelflife_products (updated_at);
INSERT INTO shelflife_products (`id`, `sku`, `name`, `description`, `price`, `currency`, `floor_price`, `campaign_tag`, `weight`, `flash_sale`, `attributes`, `status`, `version`, `creation`, `created_at`, `updated_at`, `cost`) VALUES
(1, 'MUG-1', 'Mug', '', 2450, 'CNY', 0, '', 0, 0, '{}', 'on_sale', 2, 1, '2026-12-29 23:25:04', '2026-12-29 23:25:04.823901+00:00', 0),
(2, 'TEA-2', 'Teapot, "large"', '', 9000, 'CNY', 0, '', 9, 0, '{}', 'on_sale', 4, 1, '2026-12-29 23:25:04', '2026-12-29 23:25:11.286646+00:00', 0),
(3, '0017', '杯', '', 1000, 'CNY', 0, '', 0, 0, '{}', 'on_sale', 2, 3, '2026-12-29 23:25:04', '2026-12-29 23:25:04.944615+00:00', 0),
(4, 'A', 'Cup', '', 1000, 'CNY', 0, '', 0, 0, '{}', 'on_sale', 1, 0, '2026-12-29 23:25:04', '2026-12-29 23:25:04', 0),
(5, 'Köln''\5', '茶碗 🍵', 'Two
lines; it''s <b>plain</b>', 1200, 'JPY', 800, '新年', 7, 1, '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', 5, 2, '2026-12-29 23:25:04.86146+00:00', '2026-12-29 23:25:05.039697+00:00', 0);

CREATE TABLE shelflife_promise_doubts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    doubt       TEXT NOT NULL,
    lasts_until INTEGER NOT NULL -- Unix microseconds
);
INSERT INTO shelflife_promise_doubts (`id`, `doubt`, `lasts_until`) VALUES
(1, 'failover', 1798586742064884);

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
(1, 1, 2, 2, 1798586705846985, 1798586705896985, 0, -1, 0, 0),
(1, 2, 2, 2, 1798586705846985, 1798586705896985, 0, -1, 0, 0),
(2, 5, 1, 2, 1798586705886856, 1798586705936856, 0, -1, 0, 0),
(3, 5, 2, 2, 1798586705921426, 1798586705971426, 0, -1, 0, 0),
(4, 5, 3, 2, 1798586705941444, 1798586705991444, 0, -1, 0, 0),
(5, 3, 2, 2, 1798586705955055, 1798586706005055, 0, -1, 0, 0),
(6, 5, 4, 2, 1798586705990976, 1798586706040976, 0, -1, 0, 0),
(7, 5, 5, 2, 1798586706062960, 1798586706112960, 0, -1, 0, 0),
(9, 2, 3, 1, 1798586717233684, 1798586717283684, 0, -1, 0, 0),
(10, 2, 4, 1, 1798586717296537, 1798586717346537, 0, -1, 0, 0);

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
, pruned BOOLEAN NOT NULL DEFAULT FALSE);
CREATE INDEX shelflife_promises_by_next ON shelflife_promises (next_at);
CREATE INDEX shelflife_promises_by_ceiling ON shelflife_promises (ceiling_at);
CREATE INDEX shelflife_promises_by_pruned ON shelflife_promises (pruned, ceiling_at);
INSERT INTO shelflife_promises (`batch_id`, `revision`, `total`, `applied_at`, `ceiling_at`, `visible_by`, `next_at`, `looked_through`, `looked`, `cached`, `refreshed`, `late`, `confirmed`, `unanswered`, `published_at`, `published_by`, `doubt`, `pruned`) VALUES
(1, 2, 2, 1798586704832761, 1798586710835788, 1798586705846985, 0, 2, 2, 0, 0, 0, 2, 0, 0, '', '', 0),
(2, 2, 1, 1798586704861722, 1798586710879636, 1798586705886856, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', '', 0),
(3, 2, 1, 1798586704907619, 1798586710910385, 1798586705921426, 0, 1, 1, 0, 0, 0, 1, 0, 1798586704907619, 'token:erp', '', 0),
(4, 2, 1, 1798586704939060, 1798586710941787, 1798586705941444, 0, 1, 1, 0, 0, 0, 1, 0, 1798586704939060, 'token:erp', '', 0),
(5, 2, 1, 1798586704945301, 1798586710952283, 1798586705955055, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', '', 0),
(6, 2, 1, 1798586704974944, 1798586710977911, 1798586705990976, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', '', 0),
(7, 2, 1, 1798586705040532, 1798586711055119, 1798586706062960, 0, 1, 1, 0, 0, 0, 1, 0, 0, '', '', 0),
(9, 1, 1, 1798586711222651, 1798586717233684, 1798586717233684, 1798586717283684, 1, 1, 0, 0, 0, 0, 0, 0, '', 'failover', 0),
(10, 1, 1, 1798586711289715, 1798586717296537, 1798586717296537, 1798586717346537, 1, 1, 0, 0, 0, 0, 0, 1798586711289715, 'token:erp', 'failover', 0);

CREATE TABLE shelflife_sales (
    id        INTEGER NOT NULL PRIMARY KEY,
    name      TEXT NOT NULL,
    actor     TEXT NOT NULL,
    starts_at DATETIME NOT NULL,
    ends_at   DATETIME,
    products  INTEGER NOT NULL DEFAULT 0,
    ended_at  DATETIME,
    ended_by  INTEGER NOT NULL DEFAULT 0
, logged_phase TEXT NOT NULL DEFAULT 'upcoming');
CREATE INDEX shelflife_sales_by_start ON shelflife_sales (starts_at);
CREATE INDEX shelflife_sales_by_logged_phase ON shelflife_sales (logged_phase);
INSERT INTO shelflife_sales (`id`, `name`, `actor`, `starts_at`, `ends_at`, `products`, `ended_at`, `ended_by`, `logged_phase`) VALUES
(5, 'Until further notice', 'token:erp', '2025-01-01 00:00:00+00:00', NULL, 1, NULL, 0, 'running'),
(6, 'Called off', 'token:erp', '2028-01-01 00:00:00+00:00', NULL, 1, '2026-12-29 23:25:05.040276+00:00', 7, 'upcoming');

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
(1798586700, '4ADXK6LD', 0, 0, 0, 0, 0, 0, 0, 0, 0.0, 0.0, 0, 32),
(1798586705, '4ADXK6LD', 0, 0, 0, 0, 0, 0, 0, 0, 0.0, 0.0, 1, 32),
(1798586710, '4ADXK6LD', 1, 0, 0, 0, 0, 1, 1, 1, 0.020081148, 0.02485, 1, 32);

CREATE TABLE shelflife_saved_settings (
    id       INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    document TEXT NOT NULL
);
INSERT INTO shelflife_saved_settings (`id`, `revision`, `document`) VALUES
(1, 1, '{"ttl":97000000000,"jitter":0,"missing_ttl":0,"local_lag":1000000000,"refresh_ahead":10,"edge_ttl":0,"stale_if_error":0,"publish_pace":500,"publish_policy":"on-request","guard_percent":50,"strict_guards":false,"approval":"off","prior_price_days":0,"time_zone":"UTC"}');

CREATE TABLE shelflife_saved_views (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL UNIQUE,
    query    TEXT NOT NULL,
    list_id  INTEGER NOT NULL,
    saved_by TEXT NOT NULL
);
INSERT INTO shelflife_saved_views (`id`, `name`, `query`, `list_id`, `saved_by`) VALUES
(1, 'Odd cups', 'columns=size&list=1', 1, 'admin');

CREATE TABLE shelflife_sessions (
    secret_hash TEXT NOT NULL PRIMARY KEY,
    user_id     INTEGER NOT NULL REFERENCES shelflife_users (id) ON DELETE CASCADE,
    expires_at  DATETIME NOT NULL
);
INSERT INTO shelflife_sessions (`secret_hash`, `user_id`, `expires_at`) VALUES
('946cd22d8a8cdce13cc7dd14e876870c10dc69b27ed2a4f1ec4cd8bf3290eac3', 1, '2999-01-01 00:00:00+00:00'),
('27c6cdbeb3144590a94ad8eebb87da0e5d9807ff1616f9cac126c20511d5929c', 3, '2026-12-29 23:25:04.793531+00:00'),
('05a98d25dfca950cfbbe7e700ac758f59e8648bb6d1bbe23d283bcef9467cbf7', 4, '2027-01-05 23:25:04.819057+00:00');

CREATE TABLE shelflife_sign_in_attempts (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    address TEXT NOT NULL,
    at      DATETIME NOT NULL
);
INSERT INTO shelflife_sign_in_attempts (`id`, `name`, `address`, `at`) VALUES
(2, 'admin', '127.0.0.1', '2026-12-29 23:25:04.787458+00:00');

CREATE TABLE shelflife_silences (
    kind    TEXT NOT NULL PRIMARY KEY,
    ends_at DATETIME NOT NULL,
    actor   TEXT NOT NULL
);
INSERT INTO shelflife_silences (`kind`, `ends_at`, `actor`) VALUES
('eviction', '2026-12-30 00:25:15.730453+00:00', 'admin');

CREATE TABLE shelflife_submissions (
    secret_hash TEXT NOT NULL PRIMARY KEY,
    at          DATETIME NOT NULL,
    answer      TEXT NOT NULL
);
CREATE INDEX shelflife_submissions_by_time ON shelflife_submissions (at);
INSERT INTO shelflife_submissions (`secret_hash`, `at`, `answer`) VALUES
('b1167069049d8bd8a6b7092bef17119bb977d7f0f3737266048a9dfdea0bc8f3', '2026-12-29 23:25:15.741269+00:00', 'encrypted:v1:iX8-6yBjyT6NKyb5fLZZV7JTRnHP6ZlPSvnmdwDRvsabuFEIfglKFQ4mCO_3OuwwU1j2k9NeC44sBHpIxeKDqFADmWe2CzEMkdAhNb2zIhCclK98N67UPbtybKJwv-kT4BmT4PfmRkdpYroLsCdzlOaGvkzicEGbEz9rxR1VJ5iUfDgkwCxwpy0fw3MMFKJhONibGnmUEpLL4_XbIMVBe8VBWqzPYP062rdnLabilyAWRJG3lVI-NQe2EK785TVAQShcyeQow8COrXN8HjPtiYlgo7MF2AKQqUT5dksWi1mbmbdFuvD1_JyEOfRKMRBwTYXQJrLvupbLtvTOM5XDWDx22SO7EltY7Hbj5T48RThx0P1gVJvKgsRnYXPHJOX-s5LyLxjdELgskn48SWsr9CXvQHoukPaoYeGHT-__-pGtBuB6W0di_b-jrpL8JyK6CSzHu5mbTanxpDV2Aqm088xjWJdIjp4IJ1tc-OO-fcHlRhvhDkdJ4Cz6cVZzmVXRIsKve0p05vC9vTLVIPfE4b7GJ0eeDTgui9ZS0_ZB_y22NcZV3W1jnJpnowKkfNhr6rsCSZi15Pzz0Eo6BeKcmsMe6GYrap2IAs1vb3jmW1YurSfmEsH6tGjfxlj4ZDRQOSUQstIz42DW1A9cmNA_znfjPbkL53MeWXhKQwWbuu7xTbHQW8Nq');

CREATE TABLE shelflife_tokens (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL,
    role         TEXT NOT NULL,
    secret_hash  TEXT NOT NULL UNIQUE,
    created_by   TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    last_used_at DATETIME
, only_fields TEXT NOT NULL DEFAULT '', expires_at DATETIME);
INSERT INTO shelflife_tokens (`id`, `name`, `role`, `secret_hash`, `created_by`, `created_at`, `last_used_at`, `only_fields`, `expires_at`) VALUES
(1, 'erp', 'admin', 'bb7ca4ebaafc1b630f94086fae13f79930d909344c3d2e067f18817360f8f572', 'admin', '2026-12-29 23:25:04.755376+00:00', '2026-12-29 23:25:04.820265+00:00', '', NULL);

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
(1, 'editor', '供应商.csv', 21, 8, 'encoding=gbk&note=May%27s+prices&number_format=comma', '2026-12-29 23:25:05.064881+00:00');

CREATE TABLE shelflife_users (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE,
    role          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    created_at    DATETIME NOT NULL
, signed_on_at DATETIME, password_until DATETIME);
INSERT INTO shelflife_users (`id`, `name`, `role`, `password_hash`, `created_at`, `signed_on_at`, `password_until`) VALUES
(1, 'admin', 'admin', '$2a$04$jrWSJaR1tfdi5c.6Pf5RrOu/icdinnhW5K/qQVdIBdWAymSEaDwM2', '2026-12-29 23:25:04.694618+00:00', NULL, NULL),
(2, '定价组', 'viewer', '$2a$04$leVREnil5BFYD.mrliJPteRx/PdyKcT7v16JP612XHY1HP8uDTAQ.', '2026-12-29 23:25:04.786147+00:00', NULL, NULL),
(3, 'sso:mei', 'editor', '', '2026-12-29 23:25:04.79332+00:00', '2026-12-29 23:25:04.792952+00:00', NULL),
(4, 'editor', 'editor', '$2a$04$kTcGvRpfG8B3A0vAgz43DeSBDR3QUM37jxrkftySFn/dfpVTHCXxa', '2026-12-29 23:25:04.799737+00:00', NULL, NULL);
