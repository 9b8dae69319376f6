-- False while the group with this parley.group_lock_key is still its holder's, who is rolling back to a savepoint.
CREATE OR REPLACE FUNCTION parley.is_unclaimed(p_key bigint) RETURNS boolean
LANGUAGE sql VOLATILE AS $$
  SELECT CASE WHEN pg_try_advisory_lock_shared(p_key) THEN pg_advisory_unlock_shared(p_key) ELSE false END
$$;
