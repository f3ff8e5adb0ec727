PRAGMA application_id = 1835231076;
PRAGMA user_version = 1;
PRAGMA journal_mode = delete;
CREATE TABLE files (
        id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, name TEXT NOT NULL, stamp TEXT NOT NULL
    );
INSERT INTO files VALUES (1, X'2f6775696465732f626564732e6d64', 'guides/beds.md', '80 1798682664691349208 1798682664691349208');
CREATE TABLE passages (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        heading TEXT NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL
    );
INSERT INTO passages VALUES (1, 1, 'Beds', 3, 'A bed explodes in the Nether.');
INSERT INTO passages VALUES (2, 1, 'Beds > Spawn', 7, 'Sleeping sets the spawn point.');
CREATE INDEX passages_by_file ON passages (file);
CREATE VIRTUAL TABLE terms USING fts5(
        title, body, tokenize = 'porter unicode61 remove_diacritics 2'
    );
INSERT INTO terms (rowid, title, body) VALUES (1, 'beds Beds', 'A bed explodes in the Nether.');
INSERT INTO terms (rowid, title, body) VALUES (2, 'beds Beds > Spawn', 'Sleeping sets the spawn point.');
CREATE TRIGGER forget_terms AFTER DELETE ON passages
        BEGIN DELETE FROM terms WHERE rowid = old.id; END;
