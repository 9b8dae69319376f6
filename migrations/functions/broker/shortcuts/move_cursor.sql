-- parley.advance_cursors for one dialog, which has been received up to p_sequence.
CREATE OR REPLACE FUNCTION parley.move_cursor(p_handle uuid, p_sequence bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE parley.receive_cursors SET next_sequence = p_sequence + 1
  WHERE ctid = (SELECT ctid FROM parley.receive_cursors WHERE handle = p_handle ORDER BY next_sequence DESC LIMIT 1);
  IF NOT FOUND THEN
    INSERT INTO parley.receive_cursors VALUES (p_handle, p_sequence + 1);
  END IF;
END $$;
