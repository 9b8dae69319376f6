-- Whether receiving the message with this number moves its dialog's cursor; see parley.receive_cursors.
CREATE OR REPLACE FUNCTION parley.moves_cursor(p_sequence bigint) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
  SELECT p_sequence % 16 = 15
$$;
