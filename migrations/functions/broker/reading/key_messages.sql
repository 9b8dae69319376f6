-- As parley.conversation_messages, for a one-way handle. A key keeps its order across p_priorities.
-- With a limit of 1 it serves for a dialog too.
CREATE OR REPLACE FUNCTION parley.key_messages(p_service integer, p_priorities smallint[], p_handle uuid, p_limit bigint)
RETURNS TABLE (place tid, id bigint, bytes integer)
LANGUAGE sql STABLE AS $$
  SELECT m.* FROM unnest(p_priorities) level
  CROSS JOIN LATERAL (
    SELECT ctid, id, parley.message_bytes(body) FROM parley.messages
    WHERE service_id = p_service AND priority = level AND handle = p_handle ORDER BY sequence, id LIMIT p_limit
  ) m
  ORDER BY id LIMIT p_limit
$$;
