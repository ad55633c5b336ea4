CREATE TYPE status AS ENUM ('new', 'paid', 'refunded');
CREATE TABLE users (id serial PRIMARY KEY, email text, name text, tags text[], profile jsonb, manager int, created timestamptz DEFAULT now());
CREATE TABLE orders (id serial PRIMARY KEY, user_id int, total numeric, status status, placed timestamptz DEFAULT now(), note text);
CREATE TABLE "Audit Log" (id int, "Action" text);
INSERT INTO users (email, name, tags, profile, manager)
  SELECT 'u' || n || '@example.com', 'User ' || n, ARRAY['a', 'b'], '{"plan": "pro", "items": [{"sku": "x"}], "address": {"city": "Oslo"}}', nullif(n - 1, 0)
  FROM generate_series(1, 5) n;
INSERT INTO orders (user_id, total, status, note) SELECT n % 5 + 1, n * 10, 'paid', 'gift wrap' FROM generate_series(1, 20) n;
INSERT INTO "Audit Log" VALUES (1, 'login');
CREATE VIEW paid AS SELECT * FROM orders WHERE status = 'paid';
CREATE MATERIALIZED VIEW totals AS SELECT sum(total) FROM orders;
CREATE FUNCTION touch(int) RETURNS int LANGUAGE sql AS 'UPDATE users SET name = name RETURNING 1';
CREATE FUNCTION touch_both(int, int) RETURNS bool LANGUAGE sql AS 'UPDATE users SET name = name RETURNING true';
CREATE FUNCTION "Lower"(text) RETURNS int LANGUAGE sql AS 'SELECT touch(1)';
CREATE OPERATOR <<< (FUNCTION = touch_both, LEFTARG = int, RIGHTARG = int);
CREATE PROCEDURE tidy() LANGUAGE sql AS 'DELETE FROM orders';
