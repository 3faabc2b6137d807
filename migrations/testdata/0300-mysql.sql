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
) ENGINE=InnoDB AUTO_INCREMENT=24 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_audit_entries (`id`, `at`, `actor`, `area`, `subject`, `what`, `words`) VALUES
('1', '2026-12-29 23:25:05.860106', 'system:first start', 'users', 'admin', '{"code":"user_added","text":"Added the user %s as %s","args":["admin","admin"]}', 'system:first start
admin
added the user admin as admin'),
('2', '2026-12-29 23:25:05.886502', 'admin', 'tokens', 'erp', '{"code":"token_created","text":"Created the token %s as %s","args":["erp","admin"]}', 'admin
erp
created the token erp as admin'),
('3', '2026-12-29 23:25:05.959764', 'admin', 'users', '定价组', '{"code":"user_added","text":"Added the user %s as %s","args":["定价组","viewer"]}', 'admin
定价组
added the user 定价组 as viewer'),
('4', '2026-12-29 23:25:05.993039', 'system:company sign-on', 'users', 'sso:mei', '{"code":"identity_named","text":"Gave the name %s to the subject %s of %s","args":["sso:mei","7","https://login.example"]}', 'system:company sign-on
sso:mei
gave the name sso:mei to the subject 7 of https://login.example'),
('5', '2026-12-29 23:25:05.996905', 'system:company sign-on', 'users', 'sso:mei', '{"code":"user_added","text":"Added the user %s as %s","args":["sso:mei","editor"]}', 'system:company sign-on
sso:mei
added the user sso:mei as editor'),
('6', '2026-12-29 23:25:06.010981', 'test', 'users', 'editor', '{"code":"user_added","text":"Added the user %s as %s","args":["editor","editor"]}', 'test
editor
added the user editor as editor'),
('7', '2026-12-29 23:25:06.084455', 'token:erp', 'products', '1', '{"code":"batch_change_noted","text":"Change %s products: %s","args":["2","Winter prices"]}', 'token:erp
1
change 2 products: winter prices'),
('8', '2026-12-29 23:25:06.191372', 'token:erp', 'products', '2', '{"code":"batch_create","text":"Create %s products","args":["1"]}', 'token:erp
2
create 1 products'),
('9', '2026-12-29 23:25:06.288317', 'token:erp', 'products', '3', '{"code":"batch_change_noted","text":"Change %s products: %s","args":["1","A mistake"]}', 'token:erp
3
change 1 products: a mistake'),
('10', '2026-12-29 23:25:06.436262', 'token:erp', 'products', '4', '{"code":"batch_undo","text":"Restore %s products to before batch %s","args":["1","3"]}', 'token:erp
4
restore 1 products to before batch 3'),
('11', '2026-12-29 23:25:06.575362', 'token:erp', 'products', '5', '{"code":"sale_plan_noted","text":"Plan a sale of %s products: %s","args":["1","Until further notice"]}', 'token:erp
5
plan a sale of 1 products: until further notice'),
('12', '2026-12-29 23:25:06.723250', 'token:erp', 'products', '6', '{"code":"sale_plan_noted","text":"Plan a sale of %s products: %s","args":["1","Called off"]}', 'token:erp
6
plan a sale of 1 products: called off'),
('13', '2026-12-29 23:25:06.852005', 'token:erp', 'products', '7', '{"code":"sale_end","text":"End sale %s early","args":["6"]}', 'token:erp
7
end sale 6 early'),
('14', '2026-12-29 23:25:13.323618', 'token:erp', 'products', '9', '{"code":"plan_title_noted","text":"Plan a change of %s products: %s","args":["1","New list"]}', 'token:erp
9
plan a change of 1 products: new list'),
('15', '2026-12-29 23:25:13.434702', 'token:erp', 'products', '10', '{"code":"plan_title_cancel","text":"Take %s products out of planned change %s","args":["1","9"]}', 'token:erp
10
take 1 products out of planned change 9'),
('16', '2026-12-29 23:25:13.503176', 'admin', 'channels', '值班 on call', '{"code":"channel_added","text":"Added the channel %s (%s)","args":["值班 on call","webhook, 127.0.0.1:41341"]}', 'admin
值班 on call
added the channel 值班 on call (webhook, 127.0.0.1:41341)'),
('17', '2026-12-29 23:25:15.855923', 'editor', 'incidents', '1', '{"code":"incident_acknowledged","text":"Acknowledged incident %s","args":["1"]}', 'editor
1
acknowledged incident 1'),
('18', '2026-12-29 23:25:15.877168', 'admin', 'incidents', '1', '{"code":"incident_resolved","text":"Resolved incident %s","args":["1"]}', 'admin
1
resolved incident 1'),
('19', '2026-12-29 23:25:17.914945', 'admin', 'incidents', '', '{"code":"silence_set","text":"Silenced “%s” incidents until %s UTC","args":["eviction","2026-12-30 00:25:17"]}', 'admin

silenced “eviction” incidents until 2026-12-30 00:25:17 utc'),
('20', '2026-12-29 23:25:17.926531', 'admin', 'channels', '值班 on call', '{"code":"channel_paused","text":"Paused the channel %s","args":["值班 on call"]}', 'admin
值班 on call
paused the channel 值班 on call'),
('21', '2026-12-29 23:25:17.956150', 'admin', 'settings', 'ttl', '{"code":"setting_changed","text":"Changed the setting %s from %s to %s","args":["ttl","2","97"]}', 'admin
ttl
changed the setting ttl from 2 to 97'),
('22', '2026-12-29 23:25:18.250100', 'admin', 'settings', '', '{"code":"link_paused","text":"Paused the link"}', 'admin

paused the link'),
('23', '2026-12-29 23:25:18.286161', 'admin', 'settings', 'attributes.size', '{"code":"field_declared","text":"Declared the field “%s” (%s), of type %s","args":["尺寸","size","choice"]}', 'admin
attributes.size
declared the field “尺寸” (size), of type choice');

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
  `strict_version` tinyint(1) NOT NULL DEFAULT 0,
  `old_cost` bigint(20) NOT NULL DEFAULT 0,
  `new_cost` bigint(20) NOT NULL DEFAULT 0,
  `stated` smallint(6) NOT NULL DEFAULT 0,
  `followed_by` bigint(20) NOT NULL DEFAULT 0,
  `followed_at` datetime(6) DEFAULT NULL,
  `prior_price` bigint(20) DEFAULT NULL,
  `short_history` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`batch_id`,`seq`),
  KEY `by_product` (`product_id`,`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_batch_rows (`batch_id`, `seq`, `line`, `product_id`, `version`, `outcome`, `fields`, `guards`, `problems`, `in_sale`, `sale_ends_at`, `id_offset`, `digest`, `old_sku`, `old_name`, `old_description`, `old_price`, `old_currency`, `old_floor_price`, `old_campaign_tag`, `old_weight`, `old_flash_sale`, `old_attributes`, `old_status`, `old_offer`, `new_sku`, `new_name`, `new_description`, `new_price`, `new_currency`, `new_floor_price`, `new_campaign_tag`, `new_weight`, `new_flash_sale`, `new_attributes`, `new_status`, `new_offer`, `strict_version`, `old_cost`, `new_cost`, `stated`, `followed_by`, `followed_at`, `prior_price`, `short_history`) VALUES
('1', '1', '1', '1', '2', 'changed', '8', '2', NULL, '0', NULL, '0', '7207777898729580455', 'MUG-1', 'Mug', '', '1000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', 'MUG-1', 'Mug', '', '2450', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', '0', '0', '0', '8', '0', NULL, NULL, '0'),
('1', '2', '2', '2', '2', 'changed', '130', '0', NULL, '0', NULL, '0', '-3522175159278997581', 'TEA-2', 'Teapot', '', '9000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', 'TEA-2', 'Teapot, "large"', '', '9000', 'CNY', '0', '', '9', '0', '', 'on_sale', '0', '0', '0', '0', '128', '0', NULL, NULL, '0'),
('2', '1', '1', '5', '1', 'created', '4095', '0', NULL, '0', NULL, '0', '-3496142617827824116', '', '', '', '0', '', '0', '', '0', '0', '', '', '0', 'Köln\'\\5', '茶碗 🍵', 'Two
lines; it\'s <b>plain</b>', '1200', 'JPY', '800', '新年', '7', '1', '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', '0', '0', '0', '0', '456', '0', NULL, NULL, '0'),
('3', '1', '1', '5', '2', 'changed', '1024', '0', NULL, '0', NULL, '0', '1178773915437008625', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'withdrawn', '0', '0', '0', '0', '0', '0', NULL, NULL, '0'),
('3', '2', '2', '0', '0', 'unmatched', '0', '0', '[{"kind":1,"code":"product_not_found","field":"id","phrase":{"code":"unmatched_id","text":"No product has the id %s.","args":["99"]}}]', '0', NULL, '0', '0', '', '', '', '0', '', '0', '', '0', '0', '', '', '0', '', '', '', '0', '', '0', '', '0', '0', '', '', '0', '0', '0', '0', '0', '0', NULL, NULL, '0'),
('4', '1', '1', '5', '3', 'changed', '1024', '0', NULL, '0', NULL, '0', '-3496142617827824116', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'withdrawn', '0', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0', '0', '0', '0', '0', '0', NULL, NULL, '0'),
('5', '1', '1', '3', '2', 'changed', '264', '32', NULL, '0', NULL, '0', '-4043545619427737879', '0017', '杯', '', '1000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', '0017', '杯', '', '880', 'CNY', '0', '', '0', '1', '', 'on_sale', '264', '0', '0', '0', '264', '0', NULL, NULL, '0'),
('6', '1', '1', '5', '4', 'changed', '8', '0', NULL, '0', NULL, '0', '1573640665841750763', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0', 'Köln\'\\5', '茶碗 🍵', '', '999', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '8', '0', '0', '0', '8', '0', NULL, NULL, '0'),
('7', '1', '1', '5', '5', 'changed', '8', '0', NULL, '0', NULL, '0', '1597802257879570666', 'Köln\'\\5', '茶碗 🍵', '', '999', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '8', 'Köln\'\\5', '茶碗 🍵', '', '1200', 'JPY', '800', '新年', '7', '1', '', 'on_sale', '0', '0', '0', '0', '0', '0', NULL, NULL, '0'),
('8', '1', '2', '4', '2', 'changed', '8', '0', NULL, '0', NULL, '0', '2069090690721440916', 'A', 'Cup', '', '1000', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', 'A', 'Cup', '', '1150', 'CNY', '0', '', '0', '0', '', 'on_sale', '0', '0', '0', '0', '8', '0', NULL, NULL, '0'),
('9', '1', '1', '2', '3', 'changed', '8', '0', NULL, '0', NULL, '0', '5046802098522628253', 'TEA-2', 'Teapot, "large"', '', '9000', 'CNY', '0', '', '9', '0', '', 'on_sale', '0', 'TEA-2', 'Teapot, "large"', '', '9500', 'CNY', '0', '', '9', '0', '', 'on_sale', '8', '0', '0', '0', '8', '0', NULL, NULL, '0'),
('10', '1', '1', '2', '4', 'changed', '8', '0', NULL, '0', NULL, '0', '5461097104379848543', 'TEA-2', 'Teapot, "large"', '', '9500', 'CNY', '0', '', '9', '0', '', 'on_sale', '8', 'TEA-2', 'Teapot, "large"', '', '9000', 'CNY', '0', '', '9', '0', '', 'on_sale', '0', '0', '0', '0', '0', '0', NULL, NULL, '0');

CREATE TABLE `shelflife_batches` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `kind` varchar(16) NOT NULL,
  `source` varchar(16) NOT NULL,
  `state` varchar(32) NOT NULL,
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
  `applied_by` varchar(128) NOT NULL DEFAULT '',
  `file` mediumtext DEFAULT NULL,
  `logged_state` varchar(16) NOT NULL DEFAULT '',
  `privately_guarded` int(11) NOT NULL DEFAULT 0,
  `plan_id` bigint(20) NOT NULL DEFAULT 0,
  `effective_at` datetime(6) DEFAULT NULL,
  `followed` int(11) NOT NULL DEFAULT 0,
  `short_histories` int(11) NOT NULL DEFAULT 0,
  `maker` varchar(128) NOT NULL DEFAULT '',
  `requested_by` varchar(128) NOT NULL DEFAULT '',
  `requested_at` datetime(6) DEFAULT NULL,
  `left_out` int(11) NOT NULL DEFAULT 0,
  `decided_by` varchar(128) NOT NULL DEFAULT '',
  `decided_at` datetime(6) DEFAULT NULL,
  `reason` varchar(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_request` (`request_key`),
  KEY `by_state` (`state`,`id`),
  KEY `by_sale` (`sale_id`,`id`),
  KEY `by_undo` (`undo_of`),
  KEY `by_logged_state` (`logged_state`,`state`)
) ENGINE=InnoDB AUTO_INCREMENT=11 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_batches (`id`, `kind`, `source`, `state`, `actor`, `note`, `undo_of`, `undone_by`, `sale_id`, `starts_at`, `ends_at`, `publish_now`, `fields`, `changed`, `created`, `unchanged`, `repeated`, `unmatched`, `invalid`, `conflicts`, `guarded`, `in_sale`, `progress`, `attempt`, `failure`, `request_key`, `request_hash`, `created_at`, `touched_at`, `applied_at`, `applied_by`, `file`, `logged_state`, `privately_guarded`, `plan_id`, `effective_at`, `followed`, `short_histories`, `maker`, `requested_by`, `requested_at`, `left_out`, `decided_by`, `decided_at`, `reason`) VALUES
('1', 'edit', 'api', 'visible', 'token:erp', 'Winter prices', '0', '0', '0', NULL, NULL, '0', '138', '2', '0', '0', '0', '0', '0', '0', '1', '0', '2', '1', NULL, '69e935fab75e7f32c6bf284fc89c192c1ba9bee8bf1ba215965d06f4588eb63e', '8d820f1aeeb103c9a2c42eafbff0e9ba118844370313bf0b47818b90637f9e13', '2026-12-29 23:25:06.048886', '2026-12-29 23:25:06.075164', '2026-12-29 23:25:06.094322', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('2', 'edit', 'api', 'visible', 'token:erp', '', '0', '0', '0', NULL, NULL, '0', '4095', '0', '1', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:06.161613', '2026-12-29 23:25:06.179276', '2026-12-29 23:25:06.192209', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('3', 'edit', 'api', 'visible', 'token:erp', 'A mistake', '0', '4', '0', NULL, NULL, '1', '1024', '1', '0', '0', '0', '1', '0', '0', '0', '0', '2', '1', NULL, NULL, '', '2026-12-29 23:25:06.242904', '2026-12-29 23:25:06.274199', '2026-12-29 23:25:06.290227', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('4', 'edit', 'api', 'visible', 'token:erp', '', '3', '0', '0', NULL, NULL, '1', '1024', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:06.361665', '2026-12-29 23:25:06.401015', '2026-12-29 23:25:06.438276', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('5', 'sale', 'api', 'visible', 'token:erp', 'Until further notice', '0', '0', '5', '2025-01-01 00:00:00.000000', NULL, '0', '264', '1', '0', '0', '0', '0', '0', '0', '1', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:06.518670', '2026-12-29 23:25:06.539436', '2026-12-29 23:25:06.577406', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('6', 'sale', 'api', 'visible', 'token:erp', 'Called off', '0', '0', '6', '2028-01-01 00:00:00.000000', NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:06.687245', '2026-12-29 23:25:06.691158', '2026-12-29 23:25:06.727547', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('7', 'sale_end', 'api', 'visible', 'token:erp', '', '0', '0', '6', '2028-01-01 00:00:00.000000', NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:06.817066', '2026-12-29 23:25:06.827934', '2026-12-29 23:25:06.854165', '', NULL, 'visible', '0', '0', NULL, '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('8', 'edit', 'file', 'draft', 'editor', 'May\'s prices', '0', '0', '0', NULL, NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '0', '0', NULL, NULL, '', '2026-12-29 23:25:06.905232', '2026-12-29 23:25:06.905232', NULL, '', '{"upload_id":1}', '', '0', '0', NULL, '0', '0', '', '', NULL, '0', '', NULL, ''),
('9', 'plan', 'api', 'applied', 'token:erp', 'New list', '0', '10', '0', NULL, NULL, '0', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:13.258626', '2026-12-29 23:25:13.294999', '2026-12-29 23:25:13.324617', '', NULL, 'applied', '0', '9', '2027-12-29 23:25:13.000000', '0', '0', 'admin', '', NULL, '0', '', NULL, ''),
('10', 'plan_change', 'api', 'applied', 'token:erp', '', '9', '0', '0', NULL, NULL, '1', '8', '1', '0', '0', '0', '0', '0', '0', '0', '0', '1', '1', NULL, NULL, '', '2026-12-29 23:25:13.380172', '2026-12-29 23:25:13.413815', '2026-12-29 23:25:13.436769', '', NULL, 'applied', '0', '9', '2027-12-29 23:25:13.000000', '0', '0', 'admin', '', NULL, '0', '', NULL, '');

CREATE TABLE `shelflife_changes` (
  `position` bigint(20) NOT NULL,
  `nonce` bigint(20) NOT NULL,
  `cause` varchar(32) NOT NULL,
  `batch_id` bigint(20) NOT NULL,
  `sale_id` bigint(20) NOT NULL,
  `products` int(11) NOT NULL,
  `at` datetime(6) NOT NULL,
  PRIMARY KEY (`position`),
  KEY `by_batch` (`batch_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_changes (`position`, `nonce`, `cause`, `batch_id`, `sale_id`, `products`, `at`) VALUES
('1', '2242397986569540785', 'batch.applied', '1', '0', '2', '2026-12-29 23:25:06.099958'),
('2', '8605282952202822049', 'batch.applied', '2', '0', '1', '2026-12-29 23:25:06.199026'),
('3', '522377712455375204', 'batch.applied', '3', '0', '1', '2026-12-29 23:25:06.302121'),
('4', '1546135338115703629', 'batch.applied', '4', '0', '1', '2026-12-29 23:25:06.439692'),
('5', '8944511340988065381', 'batch.applied', '5', '5', '1', '2026-12-29 23:25:06.594540'),
('6', '6995287618309680368', 'batch.applied', '6', '6', '1', '2026-12-29 23:25:06.742327'),
('7', '4602450777171109676', 'sale.started', '5', '5', '1', '2026-12-29 23:25:06.815105'),
('8', '4085482976560028382', 'batch.applied', '7', '6', '1', '2026-12-29 23:25:06.865741'),
('9', '84305721127012948', 'batch.visible', '1', '0', '2', '2026-12-29 23:25:07.312613'),
('10', '5426357986569202489', 'batch.visible', '2', '0', '1', '2026-12-29 23:25:07.551141'),
('11', '8178669404280803246', 'batch.visible', '3', '0', '1', '2026-12-29 23:25:07.551141'),
('12', '3666354978980074281', 'batch.visible', '4', '0', '1', '2026-12-29 23:25:07.822077'),
('13', '271947857075175072', 'batch.visible', '5', '5', '1', '2026-12-29 23:25:08.098047'),
('14', '1613681878044511506', 'batch.visible', '6', '6', '1', '2026-12-29 23:25:08.098048'),
('15', '3558984385705116515', 'batch.visible', '7', '6', '1', '2026-12-29 23:25:08.314744'),
('16', '7245421677733405349', 'batch.applied', '9', '0', '1', '2026-12-29 23:25:13.335198'),
('17', '7393558757715069580', 'batch.applied', '10', '0', '1', '2026-12-29 23:25:13.443536');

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
  `prefixes` varchar(2000) NOT NULL DEFAULT '',
  `events` varchar(255) NOT NULL DEFAULT '',
  `event_cursor` varchar(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  UNIQUE KEY `name` (`name`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_channels (`id`, `name`, `target_kind`, `target_url`, `target_secret`, `target_from`, `target_to`, `min_severity`, `lang`, `paused`, `since`, `prefixes`, `events`, `event_cursor`) VALUES
('1', '值班 on call', 'webhook', 'http://127.0.0.1:41341/hook?key=T0kenThatMustStaySecret', 'S3cret+ThatMustStayHidden', '', '', 'warning', 'zh', '1', '2026-12-29 23:25:13.497629', '', '', '');

CREATE TABLE `shelflife_counters` (
  `name` varchar(32) NOT NULL,
  `value` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_counters (`name`, `value`) VALUES
('changes', '17'),
('creations', '3'),
('replacement', '0'),
('write_checks', '13');

CREATE TABLE `shelflife_declared_fields` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `attribute_key` varchar(64) NOT NULL,
  `label` varchar(64) NOT NULL,
  `type` varchar(16) NOT NULL,
  `choices` mediumtext DEFAULT NULL,
  `version` bigint(20) NOT NULL,
  `ready` tinyint(1) NOT NULL,
  `filled_to` bigint(20) NOT NULL,
  `removed` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_declared_fields (`id`, `attribute_key`, `label`, `type`, `choices`, `version`, `ready`, `filled_to`, `removed`) VALUES
('1', 'size', '尺寸', 'choice', '["S","M"]', '1', '1', '0', '0');

CREATE TABLE `shelflife_deliveries` (
  `message_id` varchar(64) NOT NULL,
  `channel_id` bigint(20) NOT NULL,
  `incident_id` bigint(20) NOT NULL,
  `news` varchar(32) NOT NULL,
  `attempts` int(11) NOT NULL,
  `at` datetime(6) NOT NULL,
  `error` text NOT NULL,
  `cause` varchar(32) NOT NULL DEFAULT '',
  `refused` varchar(2000) NOT NULL DEFAULT '',
  PRIMARY KEY (`message_id`),
  KEY `by_time` (`at`),
  KEY `by_channel` (`channel_id`,`at`),
  KEY `by_incident` (`incident_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_deliveries (`message_id`, `channel_id`, `incident_id`, `news`, `attempts`, `at`, `error`, `cause`, `refused`) VALUES
('msg_7ed7be5a9874902010666f76e9bb4aa1', '1', '1', 'recovered', '1', '2026-12-29 23:25:17.806681', '', '', ''),
('msg_c57b63ebc891ff7c66116728504dbc2e', '1', '1', 'opened', '1', '2026-12-29 23:25:15.828795', '', '', '');

CREATE TABLE `shelflife_field_cursor` (
  `id` int(11) NOT NULL,
  `position` bigint(20) NOT NULL,
  `seq` int(11) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_field_cursor (`id`, `position`, `seq`) VALUES
('1', '17', '0');

CREATE TABLE `shelflife_field_values` (
  `field_id` bigint(20) NOT NULL,
  `product_id` bigint(20) NOT NULL,
  `term` varchar(255) NOT NULL,
  PRIMARY KEY (`field_id`,`product_id`),
  KEY `by_term` (`field_id`,`term`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_field_values (`field_id`, `product_id`, `term`) VALUES
('1', '5', '');

CREATE TABLE `shelflife_identities` (
  `digest` char(64) NOT NULL,
  `issuer` text NOT NULL,
  `subject` text NOT NULL,
  `name` varchar(64) NOT NULL,
  PRIMARY KEY (`digest`),
  UNIQUE KEY `by_name` (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_identities (`digest`, `issuer`, `subject`, `name`) VALUES
('b142a411b7e8c5a5de6e52bb679de290acdbeb17bd7cf07cdb074efea260880c', 'https://login.example', '7', 'sso:mei');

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
  `key_prefix` varchar(255) NOT NULL DEFAULT '',
  `acknowledged_count` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `by_closed` (`closed`),
  KEY `by_resolved` (`resolved_at`),
  KEY `by_kind` (`kind`,`resolved_at`),
  KEY `by_last` (`last_at`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_incidents (`id`, `kind`, `scope`, `count`, `first_at`, `last_at`, `sample_keys`, `callers`, `detail`, `fix`, `batch_id`, `heals_by`, `acknowledged_at`, `acknowledged_by`, `resolved_at`, `resolved_by`, `trace`, `witnesses`, `told`, `closed`, `key_prefix`, `acknowledged_count`) VALUES
('1', 'delete', '', '1', '2026-12-29 23:25:13.522072', '2026-12-29 23:25:13.526461', '["product:detail:1:v1"]', '[{"known":false,"addr":"127.0.0.1:54382","user":"default","name":"shelflife","command":"del"}]', '{"code":"redis_event","text":"Redis at %s reported the event “%s”.","args":["127.0.0.1:27974","del"]}', '', '0', '"0001-01-01T00:00:00Z"', '2026-12-29 23:25:15.855312', 'editor', '2026-12-29 23:25:15.872273', 'admin', '{}', '{"J3UBACNB2M":{"count":1,"at":"2026-12-29T23:25:13.526461Z","seq":1,"seq_count":1}}', '{"1":{"news":"recovered","at":"2026-12-29T23:25:17.806681Z","count":1,"seq":2}}', '1', 'product:detail:', '1');

CREATE TABLE `shelflife_installation` (
  `token` char(36) NOT NULL,
  `approval_flag` varchar(16) NOT NULL DEFAULT 'off',
  `guard_percent_flag` int(11) NOT NULL DEFAULT 50,
  `prior_price_days_flag` int(11) NOT NULL DEFAULT 0,
  PRIMARY KEY (`token`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_installation (`token`, `approval_flag`, `guard_percent_flag`, `prior_price_days_flag`) VALUES
('144a3fb8-03df-11f2-b4ca-02fc00000001', 'off', '50', '0');

CREATE TABLE `shelflife_job_leases` (
  `name` varchar(64) NOT NULL,
  `holder` varchar(64) NOT NULL,
  `expires_at` datetime(6) NOT NULL,
  `stalled_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_job_leases (`name`, `holder`, `expires_at`, `stalled_at`) VALUES
('change_log', '2:XNLZKODUNUXBXTW7DKC4E7MRSU', '2026-12-29 23:25:23.791221', NULL),
('drift', '2:XNLZKODUNUXBXTW7DKC4E7MRSU', '2026-12-29 23:25:23.825505', NULL),
('field_index', '2:XNLZKODUNUXBXTW7DKC4E7MRSU', '2026-12-29 23:25:23.790218', NULL),
('notify', '2:XNLZKODUNUXBXTW7DKC4E7MRSU', '2026-12-29 23:25:23.796562', NULL),
('planned_changes', '2:XNLZKODUNUXBXTW7DKC4E7MRSU', '2026-12-29 23:25:23.822367', NULL),
('publish', '2:XNLZKODUNUXBXTW7DKC4E7MRSU', '2026-12-29 23:25:23.822666', NULL);

CREATE TABLE `shelflife_lifetime_records` (
  `longest_ttl` bigint(20) NOT NULL,
  `local_lag` bigint(20) NOT NULL,
  `format` varchar(16) NOT NULL,
  `used_until` datetime(6) NOT NULL,
  `needed_until` datetime(6) NOT NULL,
  `marked_until` datetime(6) DEFAULT NULL,
  `unmarked_until` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`longest_ttl`,`local_lag`,`format`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_lifetime_records (`longest_ttl`, `local_lag`, `format`, `used_until`, `needed_until`, `marked_until`, `unmarked_until`) VALUES
('0', '1000000000', 'v1', '2026-12-29 23:35:37.966477', '2026-12-29 23:35:38.966477', '2026-12-29 23:35:37.966477', NULL),
('2000000000', '1000000000', 'v1', '2026-12-29 23:25:37.955029', '2026-12-29 23:25:40.955029', '2026-12-29 23:25:37.955029', NULL),
('97000000000', '1000000000', 'v1', '2026-12-29 23:25:37.966477', '2026-12-29 23:27:15.966477', '2026-12-29 23:25:37.966477', NULL);

CREATE TABLE `shelflife_link_notes` (
  `product_id` bigint(20) NOT NULL,
  `kind` varchar(16) NOT NULL,
  `sku` varchar(64) NOT NULL,
  `problem` text DEFAULT NULL,
  `theirs` mediumtext DEFAULT NULL,
  `ours` varchar(64) NOT NULL,
  `found_at` datetime(6) NOT NULL,
  `batch_id` bigint(20) NOT NULL,
  `keep_ours` tinyint(1) NOT NULL,
  `recheck` tinyint(1) NOT NULL,
  PRIMARY KEY (`product_id`,`kind`),
  KEY `by_kind` (`kind`,`batch_id`),
  KEY `by_recheck` (`recheck`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_link_notes (`product_id`, `kind`, `sku`, `problem`, `theirs`, `ours`, `found_at`, `batch_id`, `keep_ours`, `recheck`) VALUES
('6', 'refused', 'G-6', '{"kind":1,"code":"required","field":"price","phrase":{"code":"link_null","text":"This is NULL in the table, and needs a value."}}', NULL, '', '2026-12-29 23:25:18.151885', '0', '0', '0');

CREATE TABLE `shelflife_link_records` (
  `product_id` bigint(20) NOT NULL,
  `presence` varchar(8) NOT NULL,
  `agreed` text NOT NULL,
  `written` text NOT NULL,
  `version` bigint(20) NOT NULL,
  `queued_at` datetime(6) DEFAULT NULL,
  `due_at` datetime(6) DEFAULT NULL,
  `attempts` int(11) NOT NULL,
  PRIMARY KEY (`product_id`),
  KEY `by_presence` (`presence`),
  KEY `by_queue` (`queued_at`),
  KEY `by_due` (`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_link_records (`product_id`, `presence`, `agreed`, `written`, `version`, `queued_at`, `due_at`, `attempts`) VALUES
('1', 'present', '{"1":"MUG-1","16":"CNY","2":"Mug","8":"24.50"}', '{"1":"MUG-1|MUG-1","16":"CNY|CNY","2":"Mug|Mug","8":"24.50|24.50"}', '0', NULL, NULL, '0'),
('2', 'present', '{"1":"TEA-2","16":"CNY","2":"Teapot, \\"large\\"","8":"90.00"}', '{"1":"TEA-2|TEA-2","16":"CNY|CNY","2":"Teapot, \\"large\\"|Teapot, \\"large\\"","8":"90.00|90.00"}', '0', NULL, NULL, '0'),
('3', 'present', '{"1":"0017","16":"CNY","2":"杯","8":"10.00"}', '{"1":"0017|0017","16":"CNY|CNY","2":"杯|杯","8":"10.00|10.00"}', '0', NULL, NULL, '0'),
('4', 'present', '{"1":"A","16":"CNY","2":"Cup","8":"10.00"}', '{"1":"A|A","16":"CNY|CNY","2":"Cup|Cup","8":"10.00|10.00"}', '0', NULL, NULL, '0'),
('5', 'present', '{"1":"Köln\'\\\\5","16":"JPY","2":"茶碗 🍵","8":"1200"}', '{"1":"Köln\'\\\\5|Köln\'\\\\5","16":"JPY|JPY","2":"茶碗 🍵|茶碗 🍵","8":"1200|1200"}', '0', NULL, NULL, '0');

CREATE TABLE `shelflife_linked_fields` (
  `id` int(11) NOT NULL,
  `fields` smallint(6) NOT NULL,
  `attribute_keys` mediumtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_linked_fields (`id`, `fields`, `attribute_keys`) VALUES
('1', '0', '["brand"]');

CREATE TABLE `shelflife_links` (
  `id` int(11) NOT NULL,
  `term` varchar(32) NOT NULL,
  `definition` varchar(64) NOT NULL,
  `edited_here` smallint(6) NOT NULL,
  `written_back` smallint(6) NOT NULL,
  `every` bigint(20) NOT NULL,
  `position` varchar(80) NOT NULL,
  `paused_by` varchar(128) NOT NULL,
  `compare_requests` bigint(20) NOT NULL,
  `compared_rows` bigint(20) NOT NULL,
  `read_at` datetime(6) NOT NULL,
  `compared_at` datetime(6) DEFAULT NULL,
  `written_at` datetime(6) DEFAULT NULL,
  `read_error` text NOT NULL,
  `compare_error` text NOT NULL,
  `write_error` text NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_links (`id`, `term`, `definition`, `edited_here`, `written_back`, `every`, `position`, `paused_by`, `compare_requests`, `compared_rows`, `read_at`, `compared_at`, `written_at`, `read_error`, `compare_error`, `write_error`) VALUES
('1', 'DIUSNNLW66BGA2BXQVWOIS6TU6', 'e1d2190406e72714d7a12bf8d43ea57b1365b5a9a51612b5c642c56cbfc8ac36', '27', '0', '2000000000', '11-0-11-669b32847395ca8c', 'admin', '0', '6', '2026-12-29 23:25:18.131338', '2026-12-29 23:25:18.221947', NULL, '', '', '');

CREATE TABLE `shelflife_migrations` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint(20) NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT current_timestamp(),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=77 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
INSERT INTO shelflife_migrations (`id`, `version_id`, `is_applied`, `tstamp`) VALUES
('1', '0', '1', '2026-12-29 23:25:05'),
('2', '1', '1', '2026-12-29 23:25:05'),
('3', '2', '1', '2026-12-29 23:25:05'),
('4', '3', '1', '2026-12-29 23:25:05'),
('5', '4', '1', '2026-12-29 23:25:05'),
('6', '5', '1', '2026-12-29 23:25:05'),
('7', '6', '1', '2026-12-29 23:25:05'),
('8', '7', '1', '2026-12-29 23:25:05'),
('9', '20', '1', '2026-12-29 23:25:05'),
('10', '21', '1', '2026-12-29 23:25:05'),
('11', '22', '1', '2026-12-29 23:25:05'),
('12', '23', '1', '2026-12-29 23:25:05'),
('13', '24', '1', '2026-12-29 23:25:05'),
('14', '25', '1', '2026-12-29 23:25:05'),
('15', '26', '1', '2026-12-29 23:25:05'),
('16', '40', '1', '2026-12-29 23:25:05'),
('17', '41', '1', '2026-12-29 23:25:05'),
('18', '42', '1', '2026-12-29 23:25:05'),
('19', '43', '1', '2026-12-29 23:25:05'),
('20', '44', '1', '2026-12-29 23:25:05'),
('21', '50', '1', '2026-12-29 23:25:05'),
('22', '51', '1', '2026-12-29 23:25:05'),
('23', '52', '1', '2026-12-29 23:25:05'),
('24', '53', '1', '2026-12-29 23:25:05'),
('25', '54', '1', '2026-12-29 23:25:05'),
('26', '70', '1', '2026-12-29 23:25:05'),
('27', '71', '1', '2026-12-29 23:25:05'),
('28', '80', '1', '2026-12-29 23:25:05'),
('29', '81', '1', '2026-12-29 23:25:05'),
('30', '90', '1', '2026-12-29 23:25:05'),
('31', '91', '1', '2026-12-29 23:25:05'),
('32', '92', '1', '2026-12-29 23:25:05'),
('33', '100', '1', '2026-12-29 23:25:05'),
('34', '110', '1', '2026-12-29 23:25:05'),
('35', '111', '1', '2026-12-29 23:25:05'),
('36', '120', '1', '2026-12-29 23:25:05'),
('37', '121', '1', '2026-12-29 23:25:05'),
('38', '122', '1', '2026-12-29 23:25:05'),
('39', '130', '1', '2026-12-29 23:25:05'),
('40', '131', '1', '2026-12-29 23:25:05'),
('41', '140', '1', '2026-12-29 23:25:05'),
('42', '141', '1', '2026-12-29 23:25:05'),
('43', '150', '1', '2026-12-29 23:25:05'),
('44', '151', '1', '2026-12-29 23:25:05'),
('45', '152', '1', '2026-12-29 23:25:05'),
('46', '153', '1', '2026-12-29 23:25:05'),
('47', '154', '1', '2026-12-29 23:25:05'),
('48', '160', '1', '2026-12-29 23:25:05'),
('49', '161', '1', '2026-12-29 23:25:05'),
('50', '162', '1', '2026-12-29 23:25:05'),
('51', '170', '1', '2026-12-29 23:25:05'),
('52', '171', '1', '2026-12-29 23:25:05'),
('53', '200', '1', '2026-12-29 23:25:05'),
('54', '201', '1', '2026-12-29 23:25:05'),
('55', '202', '1', '2026-12-29 23:25:05'),
('56', '203', '1', '2026-12-29 23:25:05'),
('57', '204', '1', '2026-12-29 23:25:05'),
('58', '205', '1', '2026-12-29 23:25:05'),
('59', '220', '1', '2026-12-29 23:25:05'),
('60', '221', '1', '2026-12-29 23:25:05'),
('61', '222', '1', '2026-12-29 23:25:05'),
('62', '223', '1', '2026-12-29 23:25:05'),
('63', '230', '1', '2026-12-29 23:25:05'),
('64', '231', '1', '2026-12-29 23:25:05'),
('65', '232', '1', '2026-12-29 23:25:05'),
('66', '233', '1', '2026-12-29 23:25:05'),
('67', '234', '1', '2026-12-29 23:25:05'),
('68', '235', '1', '2026-12-29 23:25:05'),
('69', '250', '1', '2026-12-29 23:25:05'),
('70', '251', '1', '2026-12-29 23:25:05'),
('71', '270', '1', '2026-12-29 23:25:05'),
('72', '271', '1', '2026-12-29 23:25:05'),
('73', '272', '1', '2026-12-29 23:25:05'),
('74', '273', '1', '2026-12-29 23:25:05'),
('75', '280', '1', '2026-12-29 23:25:05'),
('76', '300', '1', '2026-12-29 23:25:05');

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
  `lasting` tinyint(1) NOT NULL DEFAULT 0,
  `edited_by` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`product_id`,`from_version`),
  KEY `by_sale` (`sale_id`,`retired_by`,`product_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_offers (`product_id`, `from_version`, `until_version`, `retired_by`, `sale_id`, `starts_at`, `ends_at`, `sets`, `price`, `campaign_tag`, `weight`, `flash_sale`, `lasting`, `edited_by`) VALUES
('2', '3', '4', '10', '9', '2027-12-29 23:25:13.000000', NULL, '8', '9500', '', '9', '0', '1', '0'),
('3', '2', '0', '0', '5', '2025-01-01 00:00:00.000000', NULL, '264', '880', '', '0', '1', '0', '0'),
('5', '4', '5', '7', '6', '2028-01-01 00:00:00.000000', NULL, '8', '999', '新年', '7', '1', '0', '0');

CREATE TABLE `shelflife_origins` (
  `origin` bigint(20) NOT NULL,
  `needed_until` datetime(6) NOT NULL,
  PRIMARY KEY (`origin`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_origins (`origin`, `needed_until`) VALUES
('3383259811', '2026-12-29 23:26:07.810103');

CREATE TABLE `shelflife_pasted_lists` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `product_ids` mediumtext NOT NULL,
  `unmatched` mediumtext DEFAULT NULL,
  `created_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_pasted_lists (`id`, `product_ids`, `unmatched`, `created_at`) VALUES
('1', '[3]', '["GONE-1"]', '2026-12-29 23:25:18.305366');

CREATE TABLE `shelflife_plans` (
  `id` bigint(20) NOT NULL,
  `name` varchar(255) NOT NULL,
  `actor` varchar(128) NOT NULL,
  `effective_at` datetime(6) NOT NULL,
  `products` int(11) NOT NULL DEFAULT 0,
  `edited` int(11) NOT NULL DEFAULT 0,
  `stored_by` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `by_time` (`stored_by`,`effective_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_plans (`id`, `name`, `actor`, `effective_at`, `products`, `edited`, `stored_by`) VALUES
('9', 'New list', 'token:erp', '2027-12-29 23:25:13.000000', '0', '0', '0');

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
  `cost` bigint(20) NOT NULL DEFAULT 0,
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
INSERT INTO shelflife_products (`id`, `sku`, `name`, `description`, `price`, `currency`, `floor_price`, `campaign_tag`, `weight`, `flash_sale`, `attributes`, `status`, `version`, `creation`, `created_at`, `updated_at`, `cost`) VALUES
('1', 'MUG-1', 'Mug', '', '2450', 'CNY', '0', '', '0', '0', '{}', 'on_sale', '2', '1', '2026-12-29 23:25:06.005796', '2026-12-29 23:25:06.083237', '0'),
('2', 'TEA-2', 'Teapot, "large"', '', '9000', 'CNY', '0', '', '9', '0', '{}', 'on_sale', '4', '1', '2026-12-29 23:25:06.005796', '2026-12-29 23:25:13.422151', '0'),
('3', '0017', '杯', '', '1000', 'CNY', '0', '', '0', '0', '{}', 'on_sale', '2', '3', '2026-12-29 23:25:06.005796', '2026-12-29 23:25:06.546343', '0'),
('4', 'A', 'Cup', '', '1000', 'CNY', '0', '', '0', '0', '{}', 'on_sale', '1', '0', '2026-12-29 23:25:06.005796', '2026-12-29 23:25:06.005796', '0'),
('5', 'Köln\'\\5', '茶碗 🍵', 'Two
lines; it\'s <b>plain</b>', '1200', 'JPY', '800', '新年', '7', '1', '{"images":["a.jpg"],"size":{"cm":12.5}}', 'on_sale', '5', '2', '2026-12-29 23:25:06.190738', '2026-12-29 23:25:06.840559', '0');

CREATE TABLE `shelflife_promise_doubts` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `doubt` varchar(16) NOT NULL,
  `lasts_until` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_promise_doubts (`id`, `doubt`, `lasts_until`) VALUES
('1', 'failover', '1798586743895950');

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
('1', '1', '2', '2', '1798586707130229', '1798586707180229', '0', '-1', '0', '0'),
('1', '2', '2', '2', '1798586707130229', '1798586707180229', '0', '-1', '0', '0'),
('2', '5', '1', '2', '1798586707212629', '1798586707262629', '0', '-1', '0', '0'),
('3', '5', '2', '2', '1798586707327030', '1798586707377030', '0', '-1', '0', '0'),
('4', '5', '3', '2', '1798586707469660', '1798586707519660', '0', '-1', '0', '0'),
('5', '3', '2', '2', '1798586707645334', '1798586707695334', '0', '-1', '0', '0'),
('6', '5', '4', '2', '1798586707775168', '1798586707825168', '0', '-1', '0', '0'),
('7', '5', '5', '2', '1798586707872553', '1798586707922553', '0', '-1', '0', '0'),
('9', '2', '3', '1', '1798586719340446', '1798586719390446', '0', '-1', '0', '0'),
('10', '2', '4', '1', '1798586719452438', '1798586719502438', '0', '-1', '0', '0');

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
  `pruned` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`batch_id`),
  KEY `by_next` (`next_at`),
  KEY `by_ceiling` (`ceiling_at`),
  KEY `by_pruned` (`pruned`,`ceiling_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_promises (`batch_id`, `revision`, `total`, `applied_at`, `ceiling_at`, `visible_by`, `next_at`, `looked_through`, `looked`, `cached`, `refreshed`, `late`, `confirmed`, `unanswered`, `published_at`, `published_by`, `doubt`, `pruned`) VALUES
('1', '2', '2', '1798586706094322', '1798586712103580', '1798586707130229', '0', '2', '2', '0', '0', '0', '2', '0', '0', '', '', '0'),
('2', '2', '1', '1798586706192209', '1798586712209552', '1798586707212629', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', '', '0'),
('3', '2', '1', '1798586706290227', '1798586712305949', '1798586707327030', '0', '1', '1', '0', '0', '0', '1', '0', '1798586706290227', 'token:erp', '', '0'),
('4', '2', '1', '1798586706438276', '1798586712448413', '1798586707469660', '0', '1', '1', '0', '0', '0', '1', '0', '1798586706438276', 'token:erp', '', '0'),
('5', '2', '1', '1798586706577406', '1798586712611655', '1798586707645334', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', '', '0'),
('6', '2', '1', '1798586706727547', '1798586712746573', '1798586707775168', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', '', '0'),
('7', '2', '1', '1798586706854165', '1798586712871183', '1798586707872553', '0', '1', '1', '0', '0', '0', '1', '0', '0', '', '', '0'),
('9', '1', '1', '1798586713324617', '1798586719340446', '1798586719340446', '1798586719390446', '1', '1', '0', '0', '0', '0', '0', '0', '', 'failover', '0'),
('10', '1', '1', '1798586713436769', '1798586719452438', '1798586719452438', '1798586719502438', '1', '1', '0', '0', '0', '0', '0', '1798586713436769', 'token:erp', 'failover', '0');

CREATE TABLE `shelflife_sales` (
  `id` bigint(20) NOT NULL,
  `name` varchar(255) NOT NULL,
  `actor` varchar(128) NOT NULL,
  `starts_at` datetime(6) NOT NULL,
  `ends_at` datetime(6) DEFAULT NULL,
  `products` int(11) NOT NULL DEFAULT 0,
  `ended_at` datetime(6) DEFAULT NULL,
  `ended_by` bigint(20) NOT NULL DEFAULT 0,
  `logged_phase` varchar(16) NOT NULL DEFAULT 'upcoming',
  PRIMARY KEY (`id`),
  KEY `by_start` (`starts_at`),
  KEY `by_logged_phase` (`logged_phase`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_sales (`id`, `name`, `actor`, `starts_at`, `ends_at`, `products`, `ended_at`, `ended_by`, `logged_phase`) VALUES
('5', 'Until further notice', 'token:erp', '2025-01-01 00:00:00.000000', NULL, '1', NULL, '0', 'running'),
('6', 'Called off', 'token:erp', '2028-01-01 00:00:00.000000', NULL, '1', '2026-12-29 23:25:06.851610', '7', 'upcoming');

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
('1798586705', '6VIZ5KL7', '0', '0', '0', '0', '0', '0', '0', '0', '0', '0', '4', '32'),
('1798586710', '6VIZ5KL7', '1', '0', '0', '0', '0', '1', '1', '1', '0.011662268', '0.02485', '3', '32');

CREATE TABLE `shelflife_saved_settings` (
  `id` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `document` text NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_saved_settings (`id`, `revision`, `document`) VALUES
('1', '1', '{"ttl":97000000000,"jitter":0,"missing_ttl":0,"local_lag":1000000000,"refresh_ahead":10,"edge_ttl":0,"stale_if_error":0,"publish_pace":500,"publish_policy":"on-request","guard_percent":50,"strict_guards":false,"approval":"off","prior_price_days":0,"time_zone":"UTC"}');

CREATE TABLE `shelflife_saved_views` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `query` text NOT NULL,
  `list_id` bigint(20) NOT NULL,
  `saved_by` varchar(255) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_name` (`name`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_saved_views (`id`, `name`, `query`, `list_id`, `saved_by`) VALUES
('1', 'Odd cups', 'columns=size&list=1', '1', 'admin');

CREATE TABLE `shelflife_sessions` (
  `secret_hash` char(64) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `expires_at` datetime(6) NOT NULL,
  PRIMARY KEY (`secret_hash`),
  KEY `user_id` (`user_id`),
  CONSTRAINT `shelflife_sessions_ibfk_1` FOREIGN KEY (`user_id`) REFERENCES `shelflife_users` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_sessions (`secret_hash`, `user_id`, `expires_at`) VALUES
('39df1c202b9b96d60c5ae21be8032a29c3761819f68b3aaad59eb6972b284c67', '1', '2999-01-01 00:00:00.000000'),
('7e2212bed80de99473c52975cca24e495d14cc0692a57fe4f7883fb04bbf79d5', '3', '2026-12-29 23:25:05.998067'),
('b294ca13b5f581a9875e7b142fabce88e35682904695222a9fe78e54f7d02ece', '4', '2027-01-05 23:25:06.038210');

CREATE TABLE `shelflife_sign_in_attempts` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `address` varchar(64) NOT NULL,
  `at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_sign_in_attempts (`id`, `name`, `address`, `at`) VALUES
('2', 'admin', '127.0.0.1', '2026-12-29 23:25:05.964920');

CREATE TABLE `shelflife_silences` (
  `kind` varchar(16) NOT NULL,
  `ends_at` datetime(6) NOT NULL,
  `actor` varchar(128) NOT NULL,
  PRIMARY KEY (`kind`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_silences (`kind`, `ends_at`, `actor`) VALUES
('eviction', '2026-12-30 00:25:17.904294', 'admin');

CREATE TABLE `shelflife_submissions` (
  `secret_hash` char(64) NOT NULL,
  `at` datetime(6) NOT NULL,
  `answer` mediumtext NOT NULL,
  PRIMARY KEY (`secret_hash`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_submissions (`secret_hash`, `at`, `answer`) VALUES
('dd594ea832e58259413b9169602df74c8b3117da0da84482ebab146e69009791', '2026-12-29 23:25:17.936665', 'encrypted:v1:xjYgTSukY8W_bI8U_YohLKC6QRFxS9bjiYUlIacYwv1m_dpsrfQ30R5ivDnolzK6TgjIwPKyVmRNFrNxELLCUq2ByCY88H7m5P8QUVTmZtI0ybNNGZ7zm1uhtLqX2UE93ou0wT9uIzPiOEeUqkgDTbfgonV6AJu1qzZr-4cJRVeNmbIIEsMJxzy5SEIOsxGK6ptaFzO2ISZJYfzklosCnN0r8zkz5Rl5xpJnenGYwDmBbpp6XXo4tlYgNX6df_WYgm41KHEJhrhkIzSwcJWFZph1vZ42VkZED3ATOQKT8N37kEhq1UX6f2fnXrTqkUMXr-IQzoZ-8yPnYHDUN8_sxvE42eNdK4Fvbs6prtxz1ls65AcWpzkScMxSyDhr5r3563FCM1-GB_F60fM76NVaYLH4Ox0AlynmZ6ZEmJm4s-qtt8pkMPBhRWrobQE_7RX0P8pCUeC37gJ8YWkDa5neyMoNykHIyJCvu-ulF1vkgtuihD0516eSI7AnQfCCqUWd_IJeNs3hUgymYLxTjTPUpmOLXSfJjQV1KB4Q0ncMRz9veMjqZhYVG1vVRSFCO1rn1BohxbAd6hcDdRAbqa56fdJ7lbEVkeWQhnONlI3HJuOWqHtw2Kdy52B4NJtySOAZdpIOaD6w6X2RQccbapu9HRXkv2Yl89aim3pWBVtaqOszB4bTzwHn');

CREATE TABLE `shelflife_tokens` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `role` varchar(16) NOT NULL,
  `secret_hash` char(64) NOT NULL,
  `created_by` varchar(128) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `last_used_at` datetime(6) DEFAULT NULL,
  `only_fields` varchar(255) NOT NULL DEFAULT '',
  `expires_at` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_secret` (`secret_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_tokens (`id`, `name`, `role`, `secret_hash`, `created_by`, `created_at`, `last_used_at`, `only_fields`, `expires_at`) VALUES
('1', 'erp', 'admin', '0dc591695a15596eb25ac4e46740fad3fcd5df1e061a0e64b52678e8bcca1e66', 'admin', '2026-12-29 23:25:05.882482', '2026-12-29 23:25:06.046157', '', NULL);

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
('1', 'editor', '供应商.csv', '21', '8', 'encoding=gbk&note=May%27s+prices&number_format=comma', '2026-12-29 23:25:06.889611');

CREATE TABLE `shelflife_users` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(64) NOT NULL,
  `role` varchar(16) NOT NULL,
  `password_hash` varchar(255) NOT NULL,
  `created_at` datetime(6) NOT NULL,
  `signed_on_at` datetime(6) DEFAULT NULL,
  `password_until` datetime(6) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_name` (`name`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO shelflife_users (`id`, `name`, `role`, `password_hash`, `created_at`, `signed_on_at`, `password_until`) VALUES
('1', 'admin', 'admin', '$2a$04$UBsuH.EljeFxm99nwR/opeC9ZLol9ctFLExrAQM22iUtvwwssfmf.', '2026-12-29 23:25:05.859193', NULL, NULL),
('2', '定价组', 'viewer', '$2a$04$oLuljmlpBgP.nrFU4LeKtupd6mCN5L.r/FrTMeKkpNZMdDou756E6', '2026-12-29 23:25:05.959148', NULL, NULL),
('3', 'sso:mei', 'editor', '', '2026-12-29 23:25:05.996518', '2026-12-29 23:25:05.983009', NULL),
('4', 'editor', 'editor', '$2a$04$S.xZhqQKPWQkb.fkN8b3RO1OYJdN7oW6YUlEmfPdGfZZlHaPBpL3u', '2026-12-29 23:25:06.010309', NULL, NULL);
