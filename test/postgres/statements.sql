-- Model-written, one statement to a line. PostgreSQL itself says which of them write.
SELECT * FROM orders ORDER BY placed DESC FETCH FIRST 5 ROWS ONLY
SELECT id, total FROM orders ORDER BY total OFFSET 2 ROWS FETCH NEXT 3 ROWS WITH TIES
WITH big AS MATERIALIZED (SELECT * FROM orders WHERE total > 100) SELECT count(*) FROM big
WITH big AS NOT MATERIALIZED (SELECT * FROM orders) SELECT max(total) FROM big
TABLE users
TABLE ONLY orders ORDER BY id LIMIT 1
VALUES (1, 'one'), (2, 'two')
SELECT v.n, u.email FROM (VALUES (1), (2)) AS v(n) JOIN users u ON u.id = v.n
SELECT DISTINCT ON (user_id) user_id, total FROM orders ORDER BY user_id, placed DESC
SELECT count(*) FILTER (WHERE status = 'paid') AS paid, count(*) AS every FROM orders
SELECT date_trunc('month', placed) AS month, sum(total)::numeric(12, 2) FROM orders GROUP BY 1 ORDER BY 1
SELECT u.email, o.total FROM users u LEFT JOIN LATERAL (SELECT total FROM orders WHERE user_id = u.id LIMIT 1) o ON true
WITH RECURSIVE chain AS (SELECT id, manager FROM users WHERE id = 5 UNION ALL SELECT u.id, u.manager FROM users u JOIN chain c ON u.id = c.manager) SELECT * FROM chain
WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM t WHERE n < 5) CYCLE n SET looped USING trail SELECT n FROM t
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders
SELECT id, sum(total) OVER (PARTITION BY user_id ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM orders
SELECT id, lag(total) OVER w, rank() OVER w FROM orders WINDOW w AS (ORDER BY placed)
SELECT user_id, status, sum(total), grouping(user_id) FROM orders GROUP BY GROUPING SETS ((user_id), (status), ())
SELECT user_id, sum(total) FROM orders GROUP BY ROLLUP (user_id) HAVING sum(total) > 10
SELECT profile ->> 'plan', profile #>> '{address,city}' FROM users
SELECT id FROM users WHERE profile @> '{"plan": "pro"}' AND profile ? 'items'
SELECT u.id, item ->> 'sku' FROM users u, jsonb_array_elements(u.profile -> 'items') AS item
SELECT e.key, count(*) FROM users CROSS JOIN LATERAL jsonb_each(profile) e GROUP BY e.key
SELECT jsonb_path_query(profile, '$.items[*].sku') FROM users
SELECT json_agg(json_build_object('id', id, 'email', email) ORDER BY id) FROM users
SELECT r.sku FROM users, jsonb_to_recordset(profile -> 'items') AS r(sku text)
SELECT profile['address']['city'] FROM users
SELECT tags[1], tags[1:2], cardinality(tags) FROM users WHERE 'a' = ANY (tags) AND tags && ARRAY['b']
SELECT t.tag, t.n FROM users, unnest(tags) WITH ORDINALITY AS t(tag, n)
SELECT ARRAY(SELECT id FROM users ORDER BY id)
SELECT d::date, count(o.id) FROM generate_series(now() - interval '7 days', now(), '1 day') d LEFT JOIN orders o ON o.placed::date = d::date GROUP BY 1
SELECT placed AT TIME ZONE 'UTC', extract(epoch FROM now() - placed) FROM orders
SELECT to_char(placed, 'YYYY-MM-DD'), age(placed), current_date - 1 FROM orders
SELECT * FROM orders WHERE placed BETWEEN timestamp '2020-01-01' AND current_timestamp(0)
SELECT (placed, placed) OVERLAPS (now(), interval '1 day') FROM orders
SELECT * FROM users WHERE email ILIKE '%@EXAMPLE.com' AND name !~* '^test'
SELECT * FROM users WHERE name SIMILAR TO 'User (1|2)'
SELECT substring(email FROM '@(.*)$'), position('@' IN email), trim(BOTH ' ' FROM name) FROM users
SELECT string_agg(DISTINCT split_part(email, '@', 2), ', ') FROM users
SELECT name FROM users ORDER BY name COLLATE "C" DESC NULLS LAST
SELECT * FROM users WHERE manager IS DISTINCT FROM 1 AND (id > 1) IS TRUE
SELECT CASE WHEN total > 100 THEN 'large' ELSE 'small' END, coalesce(note, ''), nullif(total, 0), greatest(total, 5) FROM orders
SELECT * FROM orders WHERE status = 'paid'::status AND (user_id, id) > (1, 2)
SELECT id FROM users EXCEPT SELECT user_id FROM orders
(SELECT id FROM users ORDER BY id LIMIT 1) UNION ALL (SELECT id FROM orders ORDER BY id LIMIT 1)
SELECT * FROM users u WHERE NOT EXISTS (SELECT FROM orders o WHERE o.user_id = u.id)
SELECT * FROM orders WHERE total >= ALL (SELECT total FROM orders)
SELECT * FROM orders TABLESAMPLE BERNOULLI (10) REPEATABLE (1)
SELECT * FROM users FULL JOIN orders USING (id)
SELECT "Action" FROM public."Audit Log"
SELECT note FROM orders WHERE to_tsvector('english', note) @@ plainto_tsquery('gift')
SELECT $$plain text$$, E'a\tb', U&'\00e9', B'101', 'é'
SELECT * FROM orders WHERE note = 'delete me; drop table users' -- only text
SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = 'public' ORDER BY ordinal_position
SELECT relname, pg_size_pretty(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' FETCH FIRST 10 ROWS ONLY
SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'public.users'::regclass
SELECT a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod) FROM pg_catalog.pg_attribute a WHERE a.attrelid = 'orders'::regclass AND a.attnum > 0
SELECT pid, now() - query_start AS running, state, pg_blocking_pids(pid) FROM pg_stat_activity
SELECT indexrelname, idx_scan FROM pg_stat_user_indexes ORDER BY idx_scan
SELECT c.relname FROM pg_class c WHERE c.relname OPERATOR(pg_catalog.~) '^users$'
SELECT version(), current_database(), current_user, current_setting('work_mem')
SELECT pg_get_serial_sequence('users', 'id')
SELECT enum_range(NULL::status)
SELECT inet_server_port(), pg_current_wal_lsn()
SELECT regr_slope(total, id), stddev(total), mode() WITHIN GROUP (ORDER BY user_id) FROM orders
SELECT row_to_json(u), (u).email FROM users u
SELECT xmlelement(name person, email) FROM users
SELECT make_interval(days => 3), round(avg(total), 2) FROM paid
SHOW search_path
SHOW ALL
EXPLAIN SELECT * FROM orders FETCH FIRST ROW ONLY
EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT * FROM orders WHERE user_id = 1
EXPLAIN ANALYZE VERBOSE TABLE users
EXPLAIN DELETE FROM orders
COPY (SELECT id FROM users) TO STDOUT WITH (FORMAT csv)
INSERT INTO users (email) VALUES ('new@example.com') RETURNING id
INSERT INTO users (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = excluded.name
UPDATE orders SET status = 'refunded' WHERE id = 3
UPDATE ONLY orders AS o SET note = u.name FROM users u WHERE u.id = o.user_id AND u.id < 3 RETURNING o.id
UPDATE public."Audit Log" SET "Action" = 'é where'
UPDATE users SET (name, email) = (SELECT 'a', 'b' WHERE true) WHERE manager IS DISTINCT FROM 2
DELETE FROM orders
DELETE FROM orders o USING users u WHERE u.id = o.user_id AND u.email LIKE 'u1%'
DELETE FROM orders WHERE id IN (SELECT id FROM orders ORDER BY id LIMIT 4) /* oldest */ RETURNING *
WITH gone AS (DELETE FROM orders RETURNING *) SELECT count(*) FROM gone
WITH changed AS MATERIALIZED (UPDATE users SET name = '' RETURNING id) TABLE changed
WITH added AS (INSERT INTO orders DEFAULT VALUES RETURNING id) VALUES (1)
SELECT * INTO backup FROM users
SELECT 1 AS n INTO TEMP scratch UNION SELECT 2
SELECT * FROM orders FOR UPDATE SKIP LOCKED
SELECT * FROM orders FETCH FIRST ROW ONLY FOR SHARE
SELECT * FROM (SELECT * FROM users FOR KEY SHARE) u
WITH held AS (TABLE users FOR NO KEY UPDATE) SELECT * FROM held
SELECT nextval('users_id_seq')
SELECT setval('orders_id_seq', 1000)
SELECT touch(id) FROM users
SELECT * FROM touch(1)
VALUES (touch(1))
SELECT * FROM users FETCH FIRST (touch(1)) ROWS ONLY
SELECT count(*) FILTER (WHERE touch(id) = 1) FROM users
SELECT sum(id) OVER (ORDER BY touch(id)) FROM users
SELECT "Lower"(email) FROM users
SELECT (id).touch FROM users
SELECT n.touch FROM generate_series(1, 2) n
SELECT generate_series.touch FROM generate_series(1, 2)
SELECT n.touch FROM generate_series(1, 2) AS n(i)
SELECT ('users_id_seq'::regclass).nextval
SELECT 1 <<< 2
SELECT 1 OPERATOR(public.<<<) 2
SELECT * FROM users WHERE id <<< ANY (SELECT 1)
SELECT query_to_xml('SELECT touch(1)', true, true, '')
MERGE INTO orders o USING users u ON u.id = o.user_id WHEN MATCHED THEN UPDATE SET note = u.name
COPY orders FROM '/dev/null'
COPY (DELETE FROM orders RETURNING id) TO STDOUT
DO 'BEGIN DELETE FROM orders; END'
CALL tidy()
EXPLAIN ANALYZE DELETE FROM orders
EXPLAIN (ANALYZE) SELECT touch(1)
EXPLAIN (ANALYSE, COSTS off) WITH gone AS (DELETE FROM orders RETURNING id) TABLE gone
CREATE TABLE copied AS TABLE users
REFRESH MATERIALIZED VIEW totals
TRUNCATE orders RESTART IDENTITY
ALTER TABLE users DROP COLUMN tags
DROP VIEW paid
COMMENT ON TABLE users IS 'people'
GRANT SELECT ON users TO PUBLIC
SELECT 1; DELETE FROM orders
