-- Lets the usual RECEIVE skip the priorities that nothing has, and the look for a quarantine while there is none.

ALTER TYPE parley.known_queue ADD ATTRIBUTE priorities smallint[], ADD ATTRIBUTE has_quarantines boolean;

CREATE TRIGGER note AFTER INSERT ON parley.quarantines FOR EACH ROW EXECUTE FUNCTION parley.note_catalog_change();

-- Another reader has just emptied every group that was locked.
ALTER TYPE parley.taking ADD ATTRIBUTE was_late boolean;

DROP FUNCTION IF EXISTS parley.arrivals, parley.group_entries, parley.run_usual_receive;
