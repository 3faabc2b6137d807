SET foreign_key_checks = 0;

CREATE TABLE `shelflife_audit_entries` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `at` datetime(6) NOT NULL,
  `actor` varchar(128) NOT NULL,
  `area` varchar(32) NOT NULL,
  `subject` varchar(255) NOT NULL,
  `what` mediumtext NOT NULL,
  `words` mediumtext NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_area` (`area`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=18 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_audit_entries (`id`, `at`, `actor`, `area`, `subject`, `what`, `words`) VALUES
('1', '2026-12-25 19:40:53.023167', 'system:first start', 'users', 'admin', '{"text":"Added the user %s as %s","args":["admin","admin"]}', 'system:first start
admin
added the user admin as admin'),
('2', '2026-12-25 19:40:53.037636', 'admin', 'tokens', 'erp', '{"text":"Created the token %s as %s","args":["erp","admin"]}', 'admin
erp
created the token erp as admin'),
('3', '2026-12-25 19:40:53.120929', 'admin', 'users', '定价组', '{"text":"Added the user %s as %s","args":["定价组","viewer"]}', 'admin
定价组
added the user 定价组 as viewer'),
('4', '2026-12-25 19:40:53.192717', 'test', 'users', 'editor', '{"text":"Added the user %s as %s","args":["editor","editor"]}', 'test
editor
added the user editor as editor'),
('5', '2026-12-25 19:40:53.246883', 'token:erp', 'products', '1', '{"text":"Change %s products: %s","args":["2","Winter prices"]}', 'token:erp
1
change 2 products: winter prices'),
('6', '2026-12-25 19:40:53.279721', 'token:erp', 'products', '2', '{"text":"Create %s products","args":["1"]}', 'token:erp
2
create 1 products'),
('7', '2026-12-25 19:40:53.313206', 'token:erp', 'products', '3', '{"text":"Change %s products: %s","args":["1","A mistake"]}', 'token:erp
3
change 1 products: a mistake'),
('8', '2026-12-25 19:40:53.327834', 'token:erp', 'products', '4', '{"text":"Restore %s products to before batch %s","args":["1","3"]}', 'token:erp
4
restore 1 products to before batch 3'),
('9', '2026-12-25 19:40:53.352366', 'token:erp', 'products', '5', '{"text":"Plan a sale of %s products: %s","args":["1","Until further notice"]}', 'token:erp
5
plan a sale of 1 products: until further notice'),
('10', '2026-12-25 19:40:53.370984', 'token:erp', 'products', '6', '{"text":"Plan a sale of %s products: %s","args":["1","Called off"]}', 'token:erp
6
plan a sale of 1 products: called off'),
('11', '2026-12-25 19:40:53.387242', 'token:erp', 'products', '7', '{"text":"End sale %s early","args":["6"]}', 'token:erp
7
end sale 6 early'),
('12', '2026-12-25 19:40:59.472130', 'admin', 'channels', '值班 on call', '{"text":"Added the channel %s (%s)","args":["值班 on call","webhook, 127.0.0.1:35035"]}', 'admin
值班 on call
added the channel 值班 on call (webhook, 127.0.0.1:35035)'),
('13', '2026-12-25 19:41:01.864583', 'editor', 'incidents', '1', '{"text":"Acknowledged incident %s","args":["1"]}', 'editor
1
acknowledged incident 1'),
('14', '2026-12-25 19:41:01.866855', 'admin', 'incidents', '1', '{"text":"Resolved incident %s","args":["1"]}', 'admin
1
resolved incident 1'),
('15', '2026-12-25 19:41:03.968652', 'admin', 'incidents', '', '{"text":"Silenced “%s” incidents until %s UTC","args":["eviction","2026-12-25 20:41:03"]}', 'admin

silenced “eviction” incidents until 2026-12-25 20:41:03 utc'),
('16', '2026-12-25 19:41:03.970898', 'admin', 'channels', '值班 on call', '{"text":"Changed the channel %s (%s)","args":["值班 on call","webhook, 127.0.0.1:35035"]}', 'admin
值班 on call
changed the channel 值班 on call (webhook, 127.0.0.1:35035)'),
('17', '2026-12-25 19:41:03.976417', 'admin', 'settings', 'ttl', '{"text":"Changed the setting %s from %s to %s","args":["ttl","2","97"]}', 'admin
ttl
changed the setting ttl from 2 to 97');

CREATE TABLE `shelflife_batch_rows` (
  `batch_id` bigint(20) NOT NULL,
  `seq` int(11) NOT NULL,
  `line` int(11) NOT NULL,
  `product_id` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  `outcome` varchar(16) NOT NULL,
  `fields` smallint(6) NOT NULL,
  `guards` smallint(6) NOT NULL,
  `problems` text DEFAULT NULL,
  `in_sale` tinyint(1) NOT NULL,
  `sale_ends_at` datetime(6) DEFAULT NULL,
  `id_offset` int(11) NOT NULL,
  `digest` bigint(20) NOT NULL,
  `old_sku` varchar(64) NOT NULL,
  `old_name` varchar(255) NOT NULL,
  `old_description` mediumtext NOT NULL,
  `old_price` bigint(20) NOT NULL,
  `old_currency` varchar(3) NOT NULL,
  `old_floor_price` bigint(20) NOT NULL,
  `old_campaign_tag` varchar(64) NOT NULL,
  `old_weight` int(11) NOT NULL,
  `old_flash_sale` tinyint(1) NOT NULL,
  `old_attributes` mediumtext NOT NULL,
  `old_status` varchar(16) NOT NULL,
  `old_offer` smallint(6) NOT NULL,
  `new_sku` varchar(64) NOT NULL,
  `new_name` varchar(255) NOT NULL,
  `new_description` mediumtext NOT NULL,
  `new_price` bigint(20) NOT NULL,
  `new_currency` varchar(3) NOT NULL,
  `new_floor_price` bigint(20) NOT NULL,
  `new_campaign_tag` varchar(64) NOT NULL,
  `new_weight` int(11) NOT NULL,
  `new_flash_sale` tinyint(1) NOT NULL,
  `new_attributes` mediumtext NOT NULL,
  `new_status` varchar(16) NOT NULL,
  `new_offer` smallint(6) NOT NULL,
  PRIMARY KEY (`batch_id`,`seq`),
  KEY `by_product` (`product_id`,`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_batch_rows (`batch_id`, `seq`, `line`, `product_id`, `version`, `outcome`, `fields`, `guards`, `problems`, `in_sale`, `sale_ends_at`, `id_offset`, `digest`, `old_sku`, `old_name`, `old_description`, `old_price`, `old_currency`, `old_floor_price`, `old_campaign_tag`, `old_weight`, `old_flash_sale`, `old_attributes`, `old_status`, `old_offer`, `new_sku`, `new_name`, `new_description`, `new_price`, `new_currency`, `new_floor_price`, `new_campaign_tag`, `new_weight`, `new_flash_sale`, `new_attributes`, `new_status`, `new_offer`) VALUES
('1', '1', '1', '1', '2', 'changed', '8', '2', NULL, '0', NULL, '0', '7207777898729580455', 'MUG-1', 'Mug', '', '1000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', 'MUG-1', 'Mug', '', '2450', 'CNY', '0', '', '0', '0', '', 'on_sale', '0'),
('1', '2', '2', '2', '2', 'changed', '130', '0', NULL, '0', NULL, '0', '-3522175159278997581', 'TEA-2', 'Teapot', '', '9000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', 'TEA-2', 'Teapot, "large"', '', '9000', 'CNY', '0', '', '9', '0', '', 'on_sale', '0'),
('2', '1', '1', '5', '1', 'created', '2047', '0', NULL, '0', NULL, '0', '-3496142617827824116', '', '', '', '0', '', '0', '', '0', '0', '', '', '0', 'Köln\'\\5', '茶碗 🍵', 'Two
lines; it\'s <b>plain</b>', '1200', 'JPY', '800', '新年', '7', '1', '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', '0'),
('3', '1', '1', '5', '2', 'changed', '1024', '0', NULL, '0', NULL, '0', '1178773915437008625', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'withdrawn', '0'),
('3', '2', '2', '0', '0', 'unmatched', '0', '0', '[{"kind":1,"code":"product_not_found","field":"id","phrase":{"text":"No product has the id %s.","args":["99"]}}]', '0', NULL, '0', '0', '', '', '', '0', '', '0', '', '0', '0', '', '', '0', '', '', '', '0', '', '0', '', '0', '0', '', '', '0'),
('4', '1', '1', '5', '3', 'changed', '1024', '0', NULL, '0', NULL, '0', '-3496142617827824116', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'withdrawn', '0', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0'),
('5', '1', '1', '3', '2', 'changed', '264', '0', NULL, '0', NULL, '0', '-4043545619427737879', '0017', '杯', '', '1000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', '0017', '杯', '', '880', 'CNY', '0', '', '0', '1', '', 'on_sale', '264'),
('6', '1', '1', '5', '4', 'changed', '8', '0', NULL, '0', NULL, '0', '1573640665841750763', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0', 'Köln\'\\5', '茶碗 🍵', '', '999', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '8'),
('7', '1', '1', '5', '5', 'changed', '8', '0', NULL, '0', NULL, '0', '1597802257879570666', 'Köln\'\\5', '茶碗 🍵', '', '999', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '8', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0'),
('8', '1', '2', '4', '2', 'changed', '8', '0', NULL, '0', NULL, '0', '2069090690721440916', 'A', 'Cup', '', '1000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', 'A', 'Cup', '', '1150', 'CNY', '0', '', '0', '0', '', 'on_sale', '0');

CREATE TABLE `shelflife_batches` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `kind` varchar(16) NOT NULL,
  `source` varchar(16) NOT NULL,
  `state` varchar(16) NOT NULL,
  `actor` varchar(128) NOT NULL,
  `note` varchar(255) NOT NULL,
  `undo_of` bigint(20) NOT NULL,
  `undone_by` bigint(20) NOT NULL,
  `sale_id` bigint(20) NOT NULL,
  `starts_at` datetime(6) DEFAULT NULL,
  `ends_at` datetime(6) DEFAULT NULL,
  `publish_now` tinyint(1) NOT NULL,
  `fields` smallint(6) NOT NULL,
  `changed` int(11) NOT NULL,
  `created` int(11) NOT NULL,
  `unchanged` int(11) NOT NULL,
  `repeated` int(11) NOT NULL,
  `unmatched` int(11) NOT NULL,
  `invalid` int(11) NOT NULL,
  `conflicts` int(11) NOT NULL,
  `guarded` int(11) NOT NULL,
  `in_sale` int(11) NOT NULL,
  `progress` int(11) NOT NULL,
  `attempt` int(11) NOT NULL,
  `failure` text DEFAULT NULL,
  `request_key` char(64) DEFAULT NULL,
  `request_hash` varchar(64) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `touched_at` datetime(6) NOT NULL,
  `applied_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_request` (`request_key`),
  KEY `by_state` (`state`,`id`),
  KEY `by_sale` (`sale_id`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=9 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_batches (`id`, `kind`, `source`, `state`, `actor`, `note`, `undo_of`, `undone_by`, `sale_id`, `starts_at`, `ends_at`, `publish_now`, `fields`, `changed`, `created`, `unchanged`, `repeated`, `unmatched`, `invalid`, `conflicts`, `guarded`, `in_sale`, `progress`, `attempt`, `failure`, `request_key`, `request_hash`, `created_at`, `touched_at`, `applied_at`) VALUES
('1', 'edit', 'api', 'visible', 'token:erp', 'Winter prices', '0', '0', '0', NULL, NULL, '0', '138', '2', '0', '0', '0', '0', '0', '0', '1', '0', '2', '1', NULL, '69e935fab75e7f32c6bf284fc89c192c1ba9bee8bf1ba215965d06f4588eb63e', '8d820f1aeeb103c9a2c42eafbff0e9ba118844370313bf0b47818b90637f9e13', '2026-12-25 19:40:53.236896', '2026-12-25 19:40:53.242145', '2026-12-25 19:40:53.247430'),
('2', 'edit', 'api', 'visible', 'token:erp', '', '0', '0', '0', NULL, NULL, '0', '2047', '0', '1', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-25 19:40:53.268423', '2026-12-25 19:40:53.275906', '2026-12-25 19:40:53.280121'),
('3', 'edit', 'api', 'visible', 'token:erp', 'A mistake', '0', '4', '0', NULL, NULL, '1', '1024', '1', '0', '0', '0', '1', '0', '0', '0', '0', '2', '1', NULL, NULL, '', '2026-12-25 19:40:53.294500', '2026-12-25 19:40:53.311448', '2026-12-25 19:40:53.313687'),
('4', 'edit', 'api', 'visible', 'token:erp', '', '3', '0', '0', NULL, NULL, '1', '1024', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-25 19:40:53.321796', '2026-12-25 19:40:53.325964', '2026-12-25 19:40:53.328309'),
('5', 'sale', 'api', 'visible', 'token:erp', 'Until further notice', '0', '0', '5', '2025-01-01 00:00:00.000000', NULL, '0', '264', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-25 19:40:53.339146', '2026-12-25 19:40:53.346095', '2026-12-25 19:40:53.352713'),
('6', 'sale', 'api', 'visible', 'token:erp', 'Called off', '0', '0', '6', '2028-01-01 00:00:00.000000', NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-25 19:40:53.364990', '2026-12-25 19:40:53.368074', '2026-12-25 19:40:53.371322'),
('7', 'sale_end', 'api', 'visible', 'token:erp', '', '0', '0', '6', '2028-01-01 00:00:00.000000', NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-25 19:40:53.379529', '2026-12-25 19:40:53.383048', '2026-12-25 19:40:53.387578'),
('8', 'edit', 'file', 'draft', 'editor', 'May\'s prices', '0', '0', '0', NULL, NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '0', '0', NULL, NULL, '', '2026-12-25 19:40:53.412755', '2026-12-25 19:40:53.412755', NULL);

CREATE TABLE `shelflife_channels` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `target_kind` varchar(16) NOT NULL,
  `target_url` text NOT NULL,
  `target_secret` text NOT NULL,
  `target_from` text NOT NULL,
  `target_to` text NOT NULL,
  `min_severity` varchar(16) NOT NULL,
  `lang` varchar(8) NOT NULL,
  `paused` tinyint(1) NOT NULL,
  `since` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `name` (`name`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_channels (`id`, `name`, `target_kind`, `target_url`, `target_secret`, `target_from`, `target_to`, `min_severity`, `lang`, `paused`, `since`) VALUES
('1', '值班 on call', 'webhook', 'http://127.0.0.1:35035/hook?key=T0kenThatMustStaySecret', 'S3cret+ThatMustStayHidden', '', '', 'warning', 'zh', '1', '2026-12-25 19:40:59.471729');

CREATE TABLE `shelflife_counters` (
  `name` varchar(32) NOT NULL,
  `value` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_counters (`name`, `value`) VALUES
('creations', '1');

CREATE TABLE `shelflife_deliveries` (
  `message_id` varchar(64) NOT NULL,
  `channel_id` bigint(20) NOT NULL,
  `incident_id` bigint(20) NOT NULL,
  `news` varchar(16) NOT NULL,
  `attempts` int(11) NOT NULL,
  `at` datetime(6) NOT NULL,
  `error` text NOT NULL,
  PRIMARY KEY (`message_id`),
  KEY `by_time` (`at`),
  KEY `by_channel` (`channel_id`,`at`),
  KEY `by_incident` (`incident_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_deliveries (`message_id`, `channel_id`, `incident_id`, `news`, `attempts`, `at`, `error`) VALUES
('msg_40ba3474d00809f9f9ddfd865aab42b5', '1', '1', 'recovered', '1', '2026-12-25 19:41:03.864772', ''),
('msg_f0253196a1f70f0439404ce46eb3f26f', '1', '1', 'opened', '1', '2026-12-25 19:41:01.861779', '');

CREATE TABLE `shelflife_incident_locks` (
  `id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_incident_locks (`id`) VALUES
('1');

CREATE TABLE `shelflife_incidents` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `kind` varchar(16) NOT NULL,
  `scope` varchar(255) NOT NULL,
  `count` bigint(20) NOT NULL,
  `first_at` datetime(6) NOT NULL,
  `last_at` datetime(6) NOT NULL,
  `sample_keys` mediumtext DEFAULT NULL,
  `callers` text DEFAULT NULL,
  `detail` text NOT NULL,
  `fix` text NOT NULL,
  `batch_id` bigint(20) NOT NULL,
  `heals_by` varchar(64) NOT NULL,
  `acknowledged_at` datetime(6) DEFAULT NULL,
  `acknowledged_by` varchar(128) NOT NULL,
  `resolved_at` datetime(6) DEFAULT NULL,
  `resolved_by` varchar(128) NOT NULL,
  `trace` text NOT NULL,
  `witnesses` mediumtext NOT NULL,
  `told` mediumtext NOT NULL,
  `closed` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_closed` (`closed`),
  KEY `by_resolved` (`resolved_at`),
  KEY `by_kind` (`kind`,`resolved_at`),
  KEY `by_last` (`last_at`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_incidents (`id`, `kind`, `scope`, `count`, `first_at`, `last_at`, `sample_keys`, `callers`, `detail`, `fix`, `batch_id`, `heals_by`, `acknowledged_at`, `acknowledged_by`, `resolved_at`, `resolved_by`, `trace`, `witnesses`, `told`, `closed`) VALUES
('1', 'delete', '', '1', '2026-12-25 19:40:59.478441', '2026-12-25 19:40:59.479051', '["product:detail:1:v1"]', '[{"known":false,"addr":"127.0.0.1:57646","user":"default","name":"shelflife","command":"del"}]', '{"text":"Redis at %s reported the event “%s”.","args":["127.0.0.1:29934","del"]}', '', '0', '"0001-01-01T00:00:00Z"', '2026-12-25 19:41:01.864188', 'editor', '2026-12-25 19:41:01.866448', 'admin', '{}', '{"QAKJ7JZKZ5":{"count":1,"at":"2026-12-25T19:40:59.479051Z","seq":1,"seq_count":1}}', '{"1":{"news":"recovered","at":"2026-12-25T19:41:03.864772Z","count":1,"seq":2}}', '1');

CREATE TABLE `shelflife_installation` (
  `token` char(36) NOT NULL,
  PRIMARY KEY (`token`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_installation (`token`) VALUES
('183a86fe-009b-11f2-85ea-02fc00000001');

CREATE TABLE `shelflife_job_leases` (
  `name` varchar(64) NOT NULL,
  `holder` varchar(64) NOT NULL,
  `expires_at` datetime(6) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_job_leases (`name`, `holder`, `expires_at`) VALUES
('drift', 'MTIEHTFDX2AKPYGRWQ4BHFEUU5', '2026-12-25 19:41:10.001420'),
('notify', 'MTIEHTFDX2AKPYGRWQ4BHFEUU5', '2026-12-25 19:41:09.898833'),
('publish', 'MTIEHTFDX2AKPYGRWQ4BHFEUU5', '2026-12-25 19:41:10.003452');

CREATE TABLE `shelflife_lifetime_records` (
  `longest_ttl` bigint(20) NOT NULL,
  `local_lag` bigint(20) NOT NULL,
  `format` varchar(16) NOT NULL,
  `used_until` datetime(6) NOT NULL,
  `needed_until` datetime(6) NOT NULL,
  PRIMARY KEY (`longest_ttl`,`local_lag`,`format`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_lifetime_records (`longest_ttl`, `local_lag`, `format`, `used_until`, `needed_until`) VALUES
('2000000000', '1000000000', 'v1', '2026-12-25 19:41:23.976078', '2026-12-25 19:41:26.976078'),
('97000000000', '1000000000', 'v1', '2026-12-25 19:41:23.977460', '2026-12-25 19:43:01.977460');

CREATE TABLE `shelflife_migrations` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint(20) NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT current_timestamp(),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=30 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO shelflife_migrations (`id`, `version_id`, `is_applied`, `tstamp`) VALUES
('1', '0', '1', '2026-12-25 19:40:52'),
('2', '1', '1', '2026-12-25 19:40:52'),
('3', '2', '1', '2026-12-25 19:40:52'),
('4', '3', '1', '2026-12-25 19:40:52'),
('5', '4', '1', '2026-12-25 19:40:52'),
('6', '5', '1', '2026-12-25 19:40:52'),
('7', '6', '1', '2026-12-25 19:40:52'),
('8', '7', '1', '2026-12-25 19:40:52'),
('9', '20', '1', '2026-12-25 19:40:52'),
('10', '21', '1', '2026-12-25 19:40:52'),
('11', '22', '1', '2026-12-25 19:40:52'),
('12', '23', '1', '2026-12-25 19:40:52'),
('13', '24', '1', '2026-12-25 19:40:52'),
('14', '25', '1', '2026-12-25 19:40:52'),
('15', '26', '1', '2026-12-25 19:40:52'),
('16', '40', '1', '2026-12-25 19:40:52'),
('17', '41', '1', '2026-12-25 19:40:52'),
('18', '42', '1', '2026-12-25 19:40:52'),
('19', '43', '1', '2026-12-25 19:40:52'),
('20', '44', '1', '2026-12-25 19:40:52'),
('21', '50', '1', '2026-12-25 19:40:52'),
('22', '51', '1', '2026-12-25 19:40:52'),
('23', '52', '1', '2026-12-25 19:40:52'),
('24', '53', '1', '2026-12-25 19:40:52'),
('25', '54', '1', '2026-12-25 19:40:52'),
('26', '70', '1', '2026-12-25 19:40:52'),
('27', '71', '1', '2026-12-25 19:40:52'),
('28', '80', '1', '2026-12-25 19:40:52'),
('29', '81', '1', '2026-12-25 19:40:52');

CREATE TABLE `shelflife_offers` (
  `product_id` bigint(20) NOT NULL,
  `from_version` bigint(20) NOT NULL,
  `until_version` bigint(20) NOT NULL DEFAULT 0,
  `retired_by` bigint(20) NOT NULL DEFAULT 0,
  `sale_id` bigint(20) NOT NULL,
  `starts_at` datetime(6) NOT NULL,
  `ends_at` datetime(6) DEFAULT NULL,
  `sets` smallint(6) NOT NULL,
  `price` bigint(20) NOT NULL,
  `campaign_tag` varchar(64) NOT NULL,
  `weight` int(11) NOT NULL,
  `flash_sale` tinyint(1) NOT NULL,
  PRIMARY KEY (`product_id`,`from_version`),
  KEY `by_sale` (`sale_id`,`retired_by`,`product_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_offers (`product_id`, `from_version`, `until_version`, `retired_by`, `sale_id`, `starts_at`, `ends_at`, `sets`, `price`, `campaign_tag`, `weight`, `flash_sale`) VALUES
('3', '2', '0', '0', '5', '2025-01-01 00:00:00.000000', NULL, '264', '880', '', '0', '1'),
('5', '4', '5', '7', '6', '2028-01-01 00:00:00.000000', NULL, '8', '999', '新年', '7', '1');

CREATE TABLE `shelflife_products` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `sku` varchar(64) NOT NULL,
  `sku_key` varchar(64) GENERATED ALWAYS AS (lcase(`sku`)) STORED,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci NOT NULL,
  `description` mediumtext NOT NULL DEFAULT (''),
  `price` bigint(20) NOT NULL,
  `currency` char(3) NOT NULL,
  `floor_price` bigint(20) NOT NULL DEFAULT 0,
  `campaign_tag` varchar(64) NOT NULL DEFAULT '',
  `weight` int(11) NOT NULL DEFAULT 0,
  `flash_sale` tinyint(1) NOT NULL DEFAULT 0,
  `attributes` mediumtext NOT NULL DEFAULT ('{}'),
  `status` varchar(16) NOT NULL DEFAULT 'on_sale',
  `version` bigint(20) NOT NULL DEFAULT 1,
  `creation` bigint(20) NOT NULL DEFAULT 0,
  `created_at` datetime(6) NOT NULL DEFAULT current_timestamp(6),
  `updated_at` datetime(6) NOT NULL DEFAULT current_timestamp(6),
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_sku` (`sku_key`),
  KEY `by_name` (`name`),
  KEY `by_price` (`price`),
  KEY `by_tag` (`campaign_tag`),
  KEY `by_weight` (`weight`),
  KEY `by_flash_sale` (`flash_sale`),
  KEY `by_status` (`status`),
  KEY `by_creation` (`creation`),
  KEY `by_update` (`updated_at`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_products (`id`, `sku`, `name`, `description`, `price`, `currency`, `floor_price`, `campaign_tag`, `weight`, `flash_sale`, `attributes`, `status`, `version`, `creation`, `created_at`, `updated_at`) VALUES
('1', 'MUG-1', 'Mug', '', '2450', 'CNY', '0', '', '0', '0', '{}', 'on_sale', '2', '0', '2026-12-25 19:40:53.162023', '2026-12-25 19:40:53.245154'),
('2', 'TEA-2', 'Teapot, "large"', '', '9000', 'CNY', '0', '', '9', '0', '{}', 'on_sale', '2', '0', '2026-12-25 19:40:53.162023', '2026-12-25 19:40:53.245154'),
('3', '0017', '杯', '', '1000', 'CNY', '0', '', '0', '0', '{}', 'on_sale', '2', '0', '2026-12-25 19:40:53.162023', '2026-12-25 19:40:53.348450'),
('4', 'A', 'Cup', '', '1000', 'CNY', '0', '', '0', '0', '{}', 'on_sale', '1', '0', '2026-12-25 19:40:53.162023', '2026-12-25 19:40:53.162023'),
('5', 'Köln\'\\5', '茶碗 🍵', 'Two
lines; it\'s <b>plain</b>', '1200', 'JPY', '800', '新年', '7', '1', '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', '5', '1', '2026-12-25 19:40:53.279344', '2026-12-25 19:40:53.384518');

CREATE TABLE `shelflife_promise_doubts` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `doubt` varchar(16) NOT NULL,
  `lasts_until` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_promise_doubts (`id`, `doubt`, `lasts_until`) VALUES
('1', 'failover', '1798227689393124');

CREATE TABLE `shelflife_promise_rows` (
  `batch_id` bigint(20) NOT NULL,
  `product_id` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  `state` tinyint(4) NOT NULL,
  `visible_by` bigint(20) NOT NULL,
  `look_at` bigint(20) NOT NULL,
  `missed` bigint(20) NOT NULL,
  `old_version` bigint(20) NOT NULL,
  `saw_new` tinyint(1) NOT NULL,
  `refreshed` tinyint(1) NOT NULL,
  PRIMARY KEY (`batch_id`,`product_id`),
  KEY `by_time` (`batch_id`,`visible_by`),
  KEY `by_look` (`batch_id`,`state`,`look_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_promise_rows (`batch_id`, `product_id`, `version`, `state`, `visible_by`, `look_at`, `missed`, `old_version`, `saw_new`, `refreshed`) VALUES
('1', '1', '2', '2', '1798227654257360', '1798227654307360', '0', '-1', '0', '0'),
('1', '2', '2', '2', '1798227654257360', '1798227654307360', '0', '-1', '0', '0'),
('2', '5', '1', '2', '1798227654287218', '1798227654337218', '0', '-1', '0', '0'),
('3', '5', '2', '2', '1798227654317487', '1798227654367487', '0', '-1', '0', '0'),
('4', '5', '3', '2', '1798227654331981', '1798227654381981', '0', '-1', '0', '0'),
('5', '3', '2', '2', '1798227654361322', '1798227654411322', '0', '-1', '0', '0'),
('6', '5', '4', '2', '1798227654375262', '1798227654425262', '0', '-1', '0', '0'),
('7', '5', '5', '2', '1798227654391499', '1798227654441499', '0', '-1', '0', '0');

CREATE TABLE `shelflife_promises` (
  `batch_id` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `total` int(11) NOT NULL,
  `applied_at` bigint(20) NOT NULL,
  `ceiling_at` bigint(20) NOT NULL,
  `visible_by` bigint(20) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `looked_through` int(11) NOT NULL,
  `looked` int(11) NOT NULL,
  `cached` int(11) NOT NULL,
  `refreshed` int(11) NOT NULL,
  `late` int(11) NOT NULL,
  `confirmed` int(11) NOT NULL,
  `unanswered` tinyint(1) NOT NULL,
  `published_at` bigint(20) NOT NULL,
  `published_by` varchar(128) NOT NULL,
  `doubt` varchar(16) NOT NULL,
  PRIMARY KEY (`batch_id`),
  KEY `by_next` (`next_at`),
  KEY `by_ceiling` (`ceiling_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_promises (`batch_id`, `revision`, `total`, `applied_at`, `ceiling_at`, `visible_by`, `next_at`, `looked_through`, `looked`, `cached`, `refreshed`, `late`, `confirmed`, `unanswered`, `published_at`, `published_by`, `doubt`) VALUES
('1', '2', '2', '1798227653247430', '1798227659250971', '1798227654257360', '0', '2', '2', '0', '0', '0', '2', '0', '0', '', ''),
('2', '2', '1', '1798227653280121', '1798227659286961', '1798227654287218', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', ''),
('3', '2', '1', '1798227653313687', '1798227659317245', '1798227654317487', '0', '1', '1', '0', '0', '0', '1', '0', '1798227653313687', 'token:erp', ''),
('4', '2', '1', '1798227653328309', '1798227659331775', '1798227654331981', '0', '1', '1', '0', '0', '0', '1', '0', '1798227653328309', 'token:erp', ''),
('5', '2', '1', '1798227653352713', '1798227659357423', '1798227654361322', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', ''),
('6', '2', '1', '1798227653371322', '1798227659375196', '1798227654375262', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', ''),
('7', '2', '1', '1798227653387578', '1798227659391432', '1798227654391499', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', '');

CREATE TABLE `shelflife_sales` (
  `id` bigint(20) NOT NULL,
  `name` varchar(255) NOT NULL,
  `actor` varchar(128) NOT NULL,
  `starts_at` datetime(6) NOT NULL,
  `ends_at` datetime(6) DEFAULT NULL,
  `products` int(11) NOT NULL DEFAULT 0,
  `ended_at` datetime(6) DEFAULT NULL,
  `ended_by` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `by_start` (`starts_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_sales (`id`, `name`, `actor`, `starts_at`, `ends_at`, `products`, `ended_at`, `ended_by`) VALUES
('5', 'Until further notice', 'token:erp', '2025-01-01 00:00:00.000000', NULL, '1', NULL, '0'),
('6', 'Called off', 'token:erp', '2028-01-01 00:00:00.000000', NULL, '1', '2026-12-25 19:40:53.387004', '7');

CREATE TABLE `shelflife_samples` (
  `slot` bigint(20) NOT NULL,
  `instance` varchar(16) NOT NULL,
  `requests` bigint(20) NOT NULL,
  `errors` bigint(20) NOT NULL,
  `local_answers` bigint(20) NOT NULL,
  `filter_answers` bigint(20) NOT NULL,
  `redis_answers` bigint(20) NOT NULL,
  `database_answers` bigint(20) NOT NULL,
  `queries` bigint(20) NOT NULL,
  `products_read` bigint(20) NOT NULL,
  `latency_seconds` double NOT NULL,
  `p99_seconds` double NOT NULL,
  `pool_in_use` bigint(20) NOT NULL,
  `pool_limit` bigint(20) NOT NULL,
  PRIMARY KEY (`slot`,`instance`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_samples (`slot`, `instance`, `requests`, `errors`, `local_answers`, `filter_answers`, `redis_answers`, `database_answers`, `queries`, `products_read`, `latency_seconds`, `p99_seconds`, `pool_in_use`, `pool_limit`) VALUES
('1798227650', 'H3XMD7NW', '0', '0', '0', '0', '0', '0', '0', '0', '0', '0', '2', '32'),
('1798227655', 'H3XMD7NW', '1', '0', '0', '0', '0', '1', '1', '1', '0.004436783', '0.004975', '1', '32');

CREATE TABLE `shelflife_saved_settings` (
  `id` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `document` text NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_saved_settings (`id`, `revision`, `document`) VALUES
('1', '1', '{"ttl":97000000000,"jitter":0,"missing_ttl":0,"local_lag":1000000000,"refresh_ahead":10,"publish_pace":500,"publish_policy":"on-request","guard_percent":50,"time_zone":"UTC"}');

CREATE TABLE `shelflife_sessions` (
  `secret_hash` char(64) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `expires_at` datetime(6) NOT NULL,
  PRIMARY KEY (`secret_hash`),
  KEY `user_id` (`user_id`),
  CONSTRAINT `shelflife_sessions_ibfk_1` FOREIGN KEY (`user_id`) REFERENCES `shelflife_users` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_sessions (`secret_hash`, `user_id`, `expires_at`) VALUES
('343367cc17466d5e25a6d51472c23953e6b6feac3bd95a920af2afc8624803ce', '1', '2999-01-01 00:00:00.000000'),
('81bcb06cb18f0d1b6e9c11c444d87da0053995a9ce2d721ff1bf536e97ea98f4', '3', '2027-01-01 19:40:53.227856');

CREATE TABLE `shelflife_sign_in_attempts` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `address` varchar(64) NOT NULL,
  `at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_sign_in_attempts (`id`, `name`, `address`, `at`) VALUES
('2', 'admin', '127.0.0.1', '2026-12-25 19:40:53.122283');

CREATE TABLE `shelflife_silences` (
  `kind` varchar(16) NOT NULL,
  `ends_at` datetime(6) NOT NULL,
  `actor` varchar(128) NOT NULL,
  PRIMARY KEY (`kind`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_silences (`kind`, `ends_at`, `actor`) VALUES
('eviction', '2026-12-25 20:41:03.967169', 'admin');

CREATE TABLE `shelflife_tokens` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `role` varchar(16) NOT NULL,
  `secret_hash` char(64) NOT NULL,
  `created_by` varchar(128) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `last_used_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_secret` (`secret_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_tokens (`id`, `name`, `role`, `secret_hash`, `created_by`, `created_at`, `last_used_at`) VALUES
('1', 'erp', 'admin', 'b3ab25e60f270350e7e573dac2f4469229fa10fe235c7b0916e3ec82f9e7c7c5', 'admin', '2026-12-25 19:40:53.037194', '2026-12-25 19:40:53.235903');

CREATE TABLE `shelflife_upload_chunks` (
  `upload_id` bigint(20) NOT NULL,
  `position` bigint(20) NOT NULL,
  `data` mediumblob NOT NULL,
  PRIMARY KEY (`upload_id`,`position`),
  CONSTRAINT `shelflife_upload_chunks_ibfk_1` FOREIGN KEY (`upload_id`) REFERENCES `shelflife_uploads` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_upload_chunks (`upload_id`, `position`, `data`) VALUES
('1', '0', 0xBBF5BAC53BC1E3CADBBCDB0D0A413B31312C350D0A);

CREATE TABLE `shelflife_uploads` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `actor` varchar(128) NOT NULL,
  `name` varchar(255) NOT NULL,
  `size` bigint(20) NOT NULL,
  `batch_id` bigint(20) NOT NULL,
  `form` mediumtext NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_uploads (`id`, `actor`, `name`, `size`, `batch_id`, `form`, `created_at`) VALUES
('1', 'editor', '供应商.csv', '21', '8', 'encoding=gbk&note=May%27s+prices&number_format=comma', '2026-12-25 19:40:53.396478');

CREATE TABLE `shelflife_users` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `role` varchar(16) NOT NULL,
  `password_hash` varchar(255) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_name` (`name`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_users (`id`, `name`, `role`, `password_hash`, `created_at`) VALUES
('1', 'admin', 'admin', '$2a$04$spaVM8yt5VMP3vNwYDLAseybDhf4/S9ns4DylDnf52Wes4EXJWWfS', '2026-12-25 19:40:53.022333'),
('2', '定价组', 'viewer', '$2a$04$uKqE9U6nLu3M97Ik9TozIOBd76QW8eoyczGl66EuK6cWBVvY.ohQm', '2026-12-25 19:40:53.120551'),
('3', 'editor', 'editor', '$2a$04$Gm0Eyfom1U.8EdmP5QDZNefzEW7tFjTjJ/.pdqJEbw7AHIjugup72', '2026-12-25 19:40:53.192349');
