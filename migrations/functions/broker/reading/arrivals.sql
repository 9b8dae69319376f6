-- A service's oldest messages at one priority, from the id p_start on. See the index messages_by_arrival.
-- `seems_taken` is a guess that spares trying its lock: a recent transaction has locked or deleted it, but may have rolled back.
CREATE OR REPLACE FUNCTION parley.arrivals(p_service integer, p_priority integer, p_start bigint, p_limit integer)
RETURNS TABLE (id bigint, handle uuid, enqueued_at timestamptz, seems_taken boolean)
LANGUAGE sql STABLE AS $$
  SELECT id, handle, enqueued_at, age(xmax) < 200 FROM parley.messages
  WHERE service_id::bigint * 16 + priority = p_service::bigint * 16 + p_priority AND id >= coalesce(p_start, 0) AND message_type_id > 0
  ORDER BY id LIMIT p_limit
$$;
