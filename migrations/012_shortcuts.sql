-- More that a verb can hand to the server, to skip the catalog next time; see parley.catalog_changes.

-- They let a RECEIVE skip the priorities that nothing has, and the look for a quarantine while there is none.
ALTER TYPE parley.known_queue ADD ATTRIBUTE priorities smallint[], ADD ATTRIBUTE has_quarantines boolean;

-- A DELETE counts too, or a transaction that had deleted the last one could pass that on and then roll back.
CREATE TRIGGER note AFTER INSERT OR DELETE ON parley.quarantines FOR EACH ROW EXECUTE FUNCTION parley.note_catalog_change();

-- Where the caller's first message of one type goes, on a dialog that agrees in the four after `changes`.
CREATE TYPE parley.known_opening AS (
  changes bigint[],
  service_id integer,
  contract_id integer,
  far_service text COLLATE "C",
  far_broker text,
  service text,
  queue_id integer,
  far_service_id integer,
  far_queue_id integer,
  far_database_id integer,
  far_contract_id integer,
  far_message_type_id integer
);

-- Another reader has just emptied every group that was locked.
ALTER TYPE parley.taking ADD ATTRIBUTE was_late boolean;

DROP FUNCTION IF EXISTS parley.arrivals, parley.group_entries, parley.judge_dialogs, parley.run_usual_receive;
