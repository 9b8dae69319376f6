-- What a message counts for in a RECEIVE's limit: its body, and 1,024 for its other columns.
CREATE OR REPLACE FUNCTION parley.message_bytes(p_body bytea) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$
  SELECT 1024 + coalesce(octet_length(p_body), 0)
$$;
