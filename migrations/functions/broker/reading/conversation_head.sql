-- The message that a conversation gives next, if any.
CREATE OR REPLACE FUNCTION parley.conversation_head(p_service integer, p_priority smallint, p_handle uuid)
RETURNS TABLE (id bigint, sequence bigint)
LANGUAGE sql STABLE AS $$
  SELECT id, sequence FROM parley.conversation_messages(p_service, p_priority, p_handle, 1)
$$;
