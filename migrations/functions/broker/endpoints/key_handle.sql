-- Stands for a one-way message's key on every server. The third part is 8150 with a key, else 8050.
-- The server has a form of this and of parley.one_way_handle: broker/key-handles.ts.
CREATE OR REPLACE FUNCTION parley.key_handle(p_key text) RETURNS uuid
LANGUAGE sql VOLATILE AS $$
  SELECT encode(CASE
    WHEN p_key IS NULL THEN overlay(uuid_send(gen_random_uuid()) PLACING '\x8050' FROM 7)
    ELSE parley.keyed_hash(textsend(p_key))
  END, 'hex')::uuid
$$;
