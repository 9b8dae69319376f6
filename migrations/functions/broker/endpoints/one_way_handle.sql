-- Messages with one key get one handle, and so one group and one order, whichever server they come from.
CREATE OR REPLACE FUNCTION parley.one_way_handle(p_service integer, p_key_handle uuid) RETURNS uuid
LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN parley.is_keyless(p_key_handle) THEN p_key_handle
              ELSE encode(parley.keyed_hash(int4send(p_service) || uuid_send(p_key_handle)), 'hex')::uuid END
$$;
