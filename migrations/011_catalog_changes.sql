-- Lets a verb skip the catalog. It tells the server what it found there, with the ids that parley.catalog_changes then
-- had, and the server hands both back with its next call. They are believed only while those ids are the same.

ALTER TABLE parley.security_changes RENAME TO catalog_changes;
ALTER TABLE parley.catalog_changes RENAME CONSTRAINT security_changes_key TO catalog_changes_key;
ALTER FUNCTION parley.note_security_change RENAME TO note_catalog_change;

CREATE OR REPLACE FUNCTION parley.note_catalog_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM parley.catalog_changes WHERE id IN (SELECT id FROM parley.catalog_changes FOR UPDATE SKIP LOCKED);
  INSERT INTO parley.catalog_changes DEFAULT VALUES;
  RETURN NULL;
END $$;

DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY['queues', 'services', 'service_contracts', 'contracts', 'contract_messages',
                                 'message_types', 'priorities', 'routes', 'certificates'] LOOP
    EXECUTE format('CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON parley.%I
      FOR EACH ROW EXECUTE FUNCTION parley.note_catalog_change()', v_table);
  END LOOP;
END $$;

CREATE OR REPLACE TRIGGER note AFTER UPDATE OF name, schema_name, parent_id ON parley.objects
  FOR EACH ROW EXECUTE FUNCTION parley.note_catalog_change();

-- A queue that the caller may read: enabled, without RETENTION, and with one service.
CREATE TYPE parley.known_queue AS (changes bigint[], id integer, database_id integer, service_id integer);

-- Dialogs that agree in the first five are judged once. Without `far_service_id` their messages go to a link.
CREATE TYPE parley.dialog_kind AS (
  service_id integer,
  contract_id integer,
  is_initiator boolean,
  far_service_id integer,
  far_contract_id integer,
  queue_id integer,
  far_queue_id integer,
  far_database_id integer,
  far_message_type_id integer
);

-- The kinds of dialog that carry the caller's messages of one type with no more ado, and the services that they are of.
CREATE TYPE parley.known_dialogs AS (changes bigint[], services integer[], kinds parley.dialog_kind[]);

-- A local service that takes the caller's one-way messages of one contract and type with no more ado.
CREATE TYPE parley.known_target AS (
  changes bigint[],
  service_id integer,
  queue_id integer,
  database_id integer,
  contract_id integer,
  message_type_id integer,
  priority smallint
);

-- What a RECEIVE has locked and is about to take.
CREATE TYPE parley.taking AS (
  locked uuid[],
  -- The conversations in their turn, and the group of each. One-way messages need not be listed, and then come last.
  handles uuid[],
  groups uuid[],
  places tid[],
  -- The places that move a cursor.
  milestones tid[],
  is_drained boolean,
  -- The outcome's `head`.
  head jsonb
);

DROP FUNCTION IF EXISTS parley.run_receive, parley.run_sends, parley.run_sends_to, parley.lock_senders,
  parley.judge_passage, parley.hold_many_for_links, parley.sample_body;
DROP TYPE parley.passage;
