-- See parley.key_handle.
CREATE OR REPLACE FUNCTION parley.is_keyed(p_handle uuid) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
  SELECT substr(uuid_send(p_handle), 7, 2) = '\x8150'
$$;
