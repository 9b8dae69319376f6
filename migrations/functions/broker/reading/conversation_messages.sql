-- The messages that a dialog gives next, in their order. `bytes` is what each counts for in a RECEIVE's limit.
-- Error and DialogTimer have negative numbers, and so overtake.
CREATE OR REPLACE FUNCTION parley.conversation_messages(p_service integer, p_priority integer, p_handle uuid, p_limit bigint)
RETURNS TABLE (place tid, id bigint, sequence bigint, bytes integer)
LANGUAGE sql STABLE AS $$
  (SELECT ctid, id, sequence, parley.message_bytes(body) FROM parley.messages
   WHERE service_id = p_service AND priority = p_priority AND handle = p_handle AND sequence < 0
   ORDER BY sequence, id)
  UNION ALL
  (SELECT ctid, id, sequence, parley.message_bytes(body) FROM parley.messages
   WHERE service_id = p_service AND priority = p_priority AND handle = p_handle AND sequence >= coalesce(
     (SELECT next_sequence FROM parley.receive_cursors WHERE handle = p_handle ORDER BY next_sequence DESC LIMIT 1), 0)
   ORDER BY sequence, id)
  LIMIT p_limit
$$;
