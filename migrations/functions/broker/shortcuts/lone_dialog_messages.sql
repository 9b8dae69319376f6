-- parley.conversation_messages for a dialog whose group the caller has just locked by its row. It gives none unless the
-- queue is still as known, and the dialog is alone in that group.
CREATE OR REPLACE FUNCTION parley.lone_dialog_messages(
  p_queue parley.known_queue, p_priority integer, p_handle uuid, p_group uuid, p_limit bigint
) RETURNS TABLE (place tid, sequence bigint, bytes integer)
LANGUAGE sql STABLE AS $$
  SELECT place, sequence, bytes FROM parley.conversation_messages(p_queue.service_id, p_priority, p_handle, p_limit)
  WHERE p_queue.changes = ARRAY(SELECT id FROM parley.catalog_changes)
    AND ARRAY(SELECT handle FROM parley.endpoints WHERE group_id = p_group AND NOT is_ended) = ARRAY[p_handle]
$$;
