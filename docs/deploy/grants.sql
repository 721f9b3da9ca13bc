-- Three accounts for the database "duoselect", on MySQL 8 or MariaDB.
-- Each is locked until you give it a password:
--   ALTER USER duoselect IDENTIFIED BY '...' ACCOUNT UNLOCK;

CREATE DATABASE IF NOT EXISTS duoselect;

-- select-serve, and the office's commands.
CREATE USER duoselect REQUIRE SSL ACCOUNT LOCK;
GRANT SELECT, INSERT, UPDATE, DELETE ON duoselect.* TO duoselect;
-- Only so that an alert can name a lock's holder. It also shows other users'
-- running statements, so you may leave it out on a shared MySQL.
GRANT PROCESS ON *.* TO duoselect;

-- Whatever makes tables or keys: init, the first seed or seed import,
-- duoselect upgrade, and reconcile --repair for a missing key.
CREATE USER duoselect_admin REQUIRE SSL ACCOUNT LOCK;
GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX ON duoselect.* TO duoselect_admin;

-- reconcile without --repair, and backups.
CREATE USER duoselect_reader REQUIRE SSL ACCOUNT LOCK;
GRANT SELECT ON duoselect.* TO duoselect_reader;

-- To find the primary of a replication group. MariaDB, which has none, skips this.
/*!80017 GRANT SELECT ON performance_schema.replication_group_members TO duoselect, duoselect_admin, duoselect_reader */;
