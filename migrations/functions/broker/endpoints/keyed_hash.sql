-- The 16 bytes of a handle that stands for these bytes; see parley.key_handle.
CREATE OR REPLACE FUNCTION parley.keyed_hash(p_bytes bytea) RETURNS bytea
LANGUAGE sql IMMUTABLE AS $$
  SELECT overlay(substr(sha256(p_bytes), 1, 16) PLACING '\x8150' FROM 7)
$$;
