-- Tries to lock a dialog's group, as parley.lock_group does, if it belongs to one of these services and the catalog is
-- unchanged. The dialog must then be read again, since it may just have been moved.
CREATE OR REPLACE FUNCTION parley.lock_known_dialog(p_database integer, p_handle uuid, p_changes bigint[], p_services integer[])
RETURNS uuid
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT CASE
      WHEN NOT pg_try_advisory_lock_shared(parley.group_lock_key(p_database, group_id)) THEN NULL
      WHEN (SELECT true FROM parley.conversation_groups WHERE id = group_id AND database_id = p_database FOR UPDATE SKIP LOCKED)
        THEN CASE WHEN pg_advisory_unlock_shared(parley.group_lock_key(p_database, group_id)) THEN group_id END
      WHEN pg_advisory_unlock_shared(parley.group_lock_key(p_database, group_id)) THEN NULL
    END
    FROM parley.endpoints
    WHERE handle = p_handle AND service_id = ANY (p_services) AND NOT is_ended AND p_changes = ARRAY(SELECT id FROM parley.catalog_changes));
END $$;
