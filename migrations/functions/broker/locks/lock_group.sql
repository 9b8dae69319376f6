-- Locks a conversation group until the transaction ends. False if it is gone or, without p_wait, someone else's.
-- Only a one-way group needs p_service.
-- A group whose advisory lock is taken is still its holder's, who is rolling back to a savepoint: parley.hold_groups.
--
-- Lock order: a group, then its endpoints' timers, then their held messages. A delivery locks nothing on the far side.
CREATE OR REPLACE FUNCTION parley.lock_group(p_database integer, p_group uuid, p_wait boolean, p_service integer DEFAULT NULL)
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_key bigint := parley.group_lock_key(p_database, p_group);
BEGIN
  IF NOT p_wait THEN
    RETURN CASE
      WHEN NOT pg_try_advisory_lock_shared(v_key) THEN false
      WHEN parley.take_group_lock(p_database, p_group, p_service, false) THEN pg_advisory_unlock_shared(v_key)
      ELSE NOT pg_advisory_unlock_shared(v_key)
    END;
  END IF;

  LOOP
    -- Rolling this block back is the only way to let go of a row lock.
    BEGIN
      IF NOT parley.take_group_lock(p_database, p_group, p_service, true) THEN
        RETURN false;
      ELSIF parley.is_unclaimed(v_key) THEN
        RETURN true;
      END IF;
      RAISE SQLSTATE 'PL001';
    EXCEPTION WHEN SQLSTATE 'PL001' THEN
      PERFORM pg_advisory_lock_shared(v_key), pg_advisory_unlock_shared(v_key);
    END;
  END LOOP;
END $$;
