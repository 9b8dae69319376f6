-- Numbers that many messages of an endpoint whose group is locked, and gives the first number.
CREATE OR REPLACE FUNCTION parley.take_sequences(p_handle uuid, p_count integer) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  v_sequence bigint;
BEGIN
  UPDATE parley.send_counters SET next_sequence = next_sequence + p_count
  WHERE ctid = (SELECT ctid FROM parley.send_counters WHERE handle = p_handle ORDER BY next_sequence DESC LIMIT 1)
  RETURNING next_sequence - p_count INTO v_sequence;
  IF NOT FOUND THEN
    INSERT INTO parley.send_counters VALUES (p_handle, p_count);
  END IF;
  RETURN coalesce(v_sequence, 0);
END $$;
