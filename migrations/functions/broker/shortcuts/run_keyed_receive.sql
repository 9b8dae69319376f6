-- As parley.run_usual_receive, for RECEIVE … ACROSS GROUPS on a busy queue whose messages all have keys and one priority.
-- p_starts must be a hint, since it also passes over the messages that seem taken.
CREATE OR REPLACE FUNCTION parley.run_keyed_receive(
  p_queue parley.known_queue, p_top bigint, p_max_bytes bigint, p_starts bigint[]
) RETURNS SETOF parley.received
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_service constant integer := p_queue.service_id;
  v_level smallint;
  v_free record;
  v_places tid[];
BEGIN
  SELECT (SELECT level FROM unnest(p_queue.priorities) level
          WHERE cardinality(p_queue.priorities) = 1 OR (SELECT true FROM parley.arrivals(v_service, level, p_starts[level], 1)) LIMIT 1)
  INTO v_level FROM parley.queues
  WHERE id = p_queue.id AND (max_rollbacks > 1 OR NOT is_poison_handling_enabled)
    AND p_queue.changes = ARRAY(SELECT id FROM parley.catalog_changes);
  IF NOT FOUND OR p_starts[v_level] = 0 THEN
    RETURN;
  END IF;

  SELECT array_agg(handle) FILTER (WHERE handle IS NOT NULL) AS keys, max(id) AS last_id, bool_or(handle IS NULL) AS saw_all,
         bool_or(NOT parley.is_keyed(handle)) AS has_others
  INTO v_free
  FROM (
    SELECT * FROM (
      SELECT id, handle, seems_taken FROM parley.arrivals(v_service, v_level, p_starts[v_level], NULL)
      UNION ALL SELECT NULL, NULL, false
      LIMIT parley.across_window()
    ) head
    WHERE CASE WHEN seems_taken THEN false
               WHEN parley.is_keyed(handle) THEN pg_try_advisory_xact_lock(parley.group_lock_key(p_queue.database_id, handle))
               ELSE true END
    LIMIT least(p_top, parley.most_across())
  ) free;
  IF v_free.has_others THEN
    RETURN;
  END IF;

  -- Only a look after the locking is exact. Those keys must still have these messages, and none before them.
  SELECT array_agg(place) INTO v_places
  FROM (
    SELECT * FROM parley.keyed_messages(p_queue.id, v_service, v_level, v_free.keys, v_free.last_id)
    LIMIT cardinality(v_free.keys) + 1
  ) oldest
  HAVING count(*) = coalesce(cardinality(v_free.keys), 0) AND coalesce(sum(bytes), 0) <= p_max_bytes AND NOT EXISTS (
    SELECT FROM unnest(p_queue.priorities) level, parley.arrivals(v_service, level, 0, 1) WHERE level <> v_level
    UNION ALL
    SELECT FROM parley.rollbacks WHERE queue_id = p_queue.id
    UNION ALL
    SELECT FROM parley.quarantines WHERE (SELECT true FROM parley.quarantines LIMIT 1) AND handle = ANY (v_free.keys));

  IF v_places IS NOT NULL THEN
    RETURN QUERY
    DELETE FROM parley.messages WHERE ctid = ANY (v_places)
    RETURNING NULL::boolean, handle, handle, sequence, message_type_id, body, encoding, id, priority, service_id, contract_id, enqueued_at;
  ELSIF FOUND AND v_free.saw_all THEN
    RETURN NEXT NULL;
  END IF;
END $$;
