-- The messages of these keys at one priority, up to the id p_last. They are found by walking the queue from its floor if that
-- is near, and otherwise key by key. Passing 200 received messages costs less than looking one key up.
-- The walk spells out the predicate of parley.arrivals, whose rows have neither a place nor a size.
CREATE OR REPLACE FUNCTION parley.keyed_messages(p_queue integer, p_service integer, p_priority smallint, p_keys uuid[], p_last bigint)
RETURNS TABLE (place tid, bytes integer)
LANGUAGE sql STABLE AS $$
  SELECT m.* FROM (
    SELECT coalesce((SELECT ids[p_priority] FROM parley.floor_of(p_queue, ARRAY[p_service]) ids), 0) AS floor,
           p_last - 200 * cardinality(p_keys) AS near
    OFFSET 0
  ) bounds
  CROSS JOIN LATERAL (
    SELECT ctid, parley.message_bytes(body) FROM parley.messages
    WHERE floor >= near AND service_id::bigint * 16 + priority = p_service::bigint * 16 + p_priority AND message_type_id > 0
      AND id BETWEEN floor AND p_last AND (handle IN (SELECT unnest(p_keys))) IS TRUE
    UNION ALL
    SELECT of_key.* FROM (SELECT DISTINCT unnest(p_keys) AS key) keys
    CROSS JOIN LATERAL (
      SELECT ctid, parley.message_bytes(body) FROM parley.messages
      WHERE service_id = p_service AND priority = p_priority AND handle = key AND sequence = 0 AND id <= p_last OFFSET 0
    ) of_key
    WHERE floor < near
    OFFSET 0
  ) m
$$;
