PRAGMA application_id = 0;
PRAGMA user_version = 1;
PRAGMA journal_mode = wal;
CREATE TABLE places (
    server TEXT NOT NULL, dimension TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
    x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL, chunk INTEGER,
    block TEXT, name TEXT, contents TEXT, ours INTEGER NOT NULL, seen_at INTEGER NOT NULL,
    PRIMARY KEY (server, dimension, kind, key)
) WITHOUT ROWID;
INSERT INTO places VALUES ('sim:25565', 'overworld', 'chest', '3,64,3', 3, 64, 3, 0, 'chest', NULL, NULL, 1, 1798682651948);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'chest', '3,64,5', 3, 64, 5, 0, 'chest', NULL, '{"iron_ingot": 12}', 1, 1798682652328);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'chest', '3,64,7', 3, 64, 7, 0, 'chest', NULL, '{"diamond": 20, "gravel": 10}', 1, 1798682652557);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'crafting_table', '3,64,1', 3, 64, 1, 0, 'crafting_table', NULL, NULL, 1, 1798682652239);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'death', '0,64,0', 0, 64, 0, NULL, NULL, NULL, NULL, 0, 1798682651141);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'furnace', '-3,64,6', -3, 64, 6, -4294967296, 'furnace', NULL, NULL, 0, 1798682652656);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'ore', '-6,63,2', -6, 63, 2, -4294967296, 'coal_ore', NULL, NULL, 0, 1798682652656);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'spot', 'home', 0, 64, 0, NULL, NULL, 'Home', NULL, 0, 1798682652655);
INSERT INTO places VALUES ('sim:25565', 'overworld', 'spot', '河边', 40, 64, -12, NULL, NULL, '河边', NULL, 0, 1798682652694);
CREATE INDEX places_by_chunk ON places (chunk, server, dimension);
CREATE TABLE history (
    id INTEGER PRIMARY KEY, server TEXT NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL,
    text TEXT NOT NULL, who TEXT, channel TEXT, own INTEGER NOT NULL, topic TEXT,
    owner INTEGER NOT NULL, addressed INTEGER NOT NULL, scene TEXT
);
INSERT INTO history VALUES (1, 'sim:25565', 1798682650821, 'lifecycle', 'joined sim as Tester (1.21.11)', NULL, NULL, 0, NULL, 0, 0, '[[0, 64, 0], "overworld", 4, null, null]');
INSERT INTO history VALUES (2, 'sim:25565', 1798682651162, 'system', 'Tester was killed', NULL, NULL, 0, NULL, 0, 0, '[[0, 64, 0], "overworld", 5, null, null]');
INSERT INTO history VALUES (3, 'sim:25565', 1798682651163, 'damage', 'hurt: health 20 to 0', NULL, NULL, 0, NULL, 0, 0, '[[0, 64, 0], "overworld", 5, null, null]');
INSERT INTO history VALUES (4, 'sim:25565', 1798682651163, 'lifecycle', 'died at 0,64,0: "Tester was killed"', NULL, NULL, 0, 'died', 0, 0, '[[0, 64, 0], "overworld", 5, null, null]');
INSERT INTO history VALUES (5, 'sim:25565', 1798682651276, 'lifecycle', 'respawned at 0,64,0', NULL, NULL, 0, 'respawned', 0, 0, '[[0, 64, 0], "overworld", 15, null, null]');
INSERT INTO history VALUES (6, 'sim:25565', 1798682652697, 'chat', '<Alex> the ford is by the birches', 'Alex', 'unverified', 0, NULL, 0, 0, '[[2, 64, 4], "overworld", 160, null, null]');
INSERT INTO history VALUES (7, 'sim:25565', 1798682656617, 'lifecycle', 'left sim', NULL, NULL, 0, NULL, 0, 0, NULL);
