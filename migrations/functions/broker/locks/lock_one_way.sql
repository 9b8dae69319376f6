-- Locks the group of a one-way message without waiting, and gives it. Null if it is someone else's, or a dialog's.
CREATE OR REPLACE FUNCTION parley.lock_one_way(p_database integer, p_handle uuid, p_service integer) RETURNS uuid
LANGUAGE plpgsql STRICT AS $$
BEGIN
  RETURN CASE WHEN NOT parley.is_one_way(p_handle) THEN NULL WHEN parley.lock_group(p_database, p_handle, false, p_service) THEN p_handle END;
END $$;
