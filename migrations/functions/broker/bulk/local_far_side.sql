-- The other endpoint of a dialog, if a message can be put straight on its queue.
CREATE OR REPLACE FUNCTION parley.local_far_side(p_conversation uuid, p_is_initiator boolean, p_is_remote boolean)
RETURNS TABLE (handle uuid, group_id uuid, service_id integer, contract_id integer, priority smallint)
LANGUAGE sql STABLE AS $$
  SELECT handle, group_id, service_id, contract_id, priority FROM parley.endpoints
  WHERE conversation_id = p_conversation AND is_initiator = NOT p_is_initiator AND NOT (is_ended OR is_remote OR p_is_remote)
  OFFSET 0
$$;
