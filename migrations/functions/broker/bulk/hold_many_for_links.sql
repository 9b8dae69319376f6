-- parley.hold_for_link for the messages of parley.run_sends whose dialogs are remote: those with a sequence number
-- but no far handle.
CREATE OR REPLACE FUNCTION parley.hold_many_for_links(
  p_handles uuid[], p_sequences bigint[], p_far_handles uuid[], p_turns integer[], p_offsets integer[], p_bodies bytea[],
  p_database integer, p_message_type text, p_encoding parley.encoding
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  WITH dialog AS MATERIALIZED (
    SELECT turn, e.handle, next_sequence, far_service,
           (SELECT name FROM parley.services WHERE id = e.service_id) AS service,
           (SELECT name FROM parley.contracts WHERE id = e.contract_id) AS contract
    FROM unnest(p_handles, p_sequences, p_far_handles) WITH ORDINALITY AS d (handle, next_sequence, far_handle, turn)
    CROSS JOIN LATERAL (SELECT * FROM parley.endpoints WHERE handle = d.handle OFFSET 0) e
    WHERE next_sequence IS NOT NULL AND far_handle IS NULL
  ), notices AS (
    INSERT INTO parley.link_notices (handle) SELECT handle FROM dialog
  )
  INSERT INTO parley.held_messages
    (database_id, handle, sequence, from_service, to_service, contract, message_type, encoding, body, reason, is_new, is_remote)
  SELECT p_database, handle, next_sequence + "offset", service, far_service, contract, p_message_type, p_encoding, nullif(body, ''),
         '', false, true
  FROM unnest(p_turns, p_offsets, p_bodies) WITH ORDINALITY AS message (turn, "offset", body, place)
  JOIN dialog USING (turn) ORDER BY place;
END $$;
