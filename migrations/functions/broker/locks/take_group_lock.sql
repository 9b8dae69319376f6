-- The bare lock of a group, which for dialogs is its row. A one-way group has no row: without a key it is the message
-- itself, of p_service. With a key it is an advisory lock, since a sender who commits late can put a new message ahead
-- of the one that a reader holds.
CREATE OR REPLACE FUNCTION parley.take_group_lock(p_database integer, p_group uuid, p_service integer, p_wait boolean)
RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT parley.is_one_way(p_group) THEN
    IF p_wait THEN
      PERFORM FROM parley.conversation_groups WHERE id = p_group AND database_id = p_database FOR UPDATE;
    ELSE
      PERFORM FROM parley.conversation_groups WHERE id = p_group AND database_id = p_database FOR UPDATE SKIP LOCKED;
    END IF;
  ELSIF parley.is_keyless(p_group) THEN
    IF p_wait THEN
      PERFORM FROM unnest(parley.all_priorities()) level, LATERAL (
        SELECT FROM parley.messages WHERE service_id = p_service AND priority = level AND handle = p_group FOR UPDATE) m LIMIT 1;
    ELSE
      PERFORM FROM unnest(parley.all_priorities()) level, LATERAL (
        SELECT FROM parley.messages WHERE service_id = p_service AND priority = level AND handle = p_group FOR UPDATE SKIP LOCKED) m LIMIT 1;
    END IF;
  ELSIF p_wait THEN
    PERFORM pg_advisory_xact_lock(parley.group_lock_key(p_database, p_group));
  ELSE
    RETURN pg_try_advisory_xact_lock(parley.group_lock_key(p_database, p_group));
  END IF;
  RETURN FOUND;
END $$;
