-- parley.run_receive without WHERE, for the usual case: the queue is known, a message near its head is free, and that
-- message's group has no other conversation. It takes the same messages in about half the time. It has no row for an
-- outcome, and leaves it to the server to sort them by sequence and id.
--
-- It gives no row if the case is another, and then has changed nothing. One row without a handle says that nothing is free.
CREATE OR REPLACE FUNCTION parley.run_usual_receive(
  p_queue parley.known_queue, p_top bigint, p_max_bytes bigint, p_forgives boolean, p_starts bigint[], p_held uuid[]
) RETURNS TABLE (
  is_drained boolean, group_id uuid, handle uuid, sequence bigint, message_type_id integer, body bytea, encoding parley.encoding,
  id bigint, priority smallint, service_id integer, contract_id integer, enqueued_at timestamptz
)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
  v_level integer;
  v_handle uuid;
  v_group uuid;
  v_places tid[];
  v_milestones tid[];
BEGIN
  IF p_starts IS NULL THEN
    p_starts := (SELECT * FROM parley.floor_of(p_queue.id, ARRAY[p_queue.service_id]));
  END IF;

  SELECT * INTO v_level, v_handle, v_group
  FROM (
    SELECT level, handle, coalesce(
      (SELECT id FROM parley.conversation_groups
       WHERE id = (SELECT group_id FROM parley.endpoints WHERE handle = first.handle) AND database_id = p_queue.database_id
       FOR UPDATE SKIP LOCKED),
      CASE WHEN parley.is_one_way(handle) AND parley.lock_group(p_queue.database_id, handle, false, p_queue.service_id) THEN handle END
    ) AS group_id
    FROM (
      SELECT level, handle FROM (SELECT generate_series(10, 1, -1) AS level) levels, parley.arrivals(p_queue.service_id, level, p_starts[level], NULL)
      UNION ALL SELECT NULL, NULL
      LIMIT 512
    ) first
    WHERE p_queue.changes = ARRAY(SELECT id FROM parley.catalog_changes) AND array_position(p_held, handle) IS NULL
    OFFSET 0
  ) tried
  WHERE group_id IS NOT NULL OR handle IS NULL LIMIT 1;
  IF v_handle IS NULL THEN
    RETURN QUERY SELECT NULL::boolean, NULL::uuid, NULL::uuid, NULL::bigint, NULL::integer, NULL::bytea, NULL::parley.encoding,
                        NULL::bigint, NULL::smallint, NULL::integer, NULL::integer, NULL::timestamptz WHERE FOUND;
    RETURN;
  END IF;

  -- Each looks at one message more than it may take, to know whether any is left.
  IF NOT parley.is_one_way(v_handle) THEN
    SELECT array_agg(place), array_agg(place) FILTER (WHERE parley.moves_cursor(sequence)) INTO v_places, v_milestones
    FROM parley.conversation_messages(p_queue.service_id, v_level, v_handle, p_top + 1)
    WHERE ARRAY(SELECT handle FROM parley.endpoints WHERE group_id = v_group AND NOT is_ended) = ARRAY[v_handle]
      AND (SELECT true FROM parley.quarantines WHERE handle = v_handle) IS NULL
      AND (SELECT parley.is_unclaimed(parley.group_lock_key(p_queue.database_id, v_group)))
    HAVING sum(bytes) <= p_max_bytes;
  ELSE
    SELECT array_agg(place) INTO v_places
    FROM parley.key_messages(p_queue.service_id, parley.all_priorities(), v_handle, p_top + 1)
    WHERE (SELECT true FROM parley.quarantines WHERE handle = v_handle) IS NULL
    HAVING sum(bytes) <= p_max_bytes;
  END IF;
  IF v_places IS NULL THEN
    RAISE SQLSTATE 'PL001';
  ELSIF array_remove(v_milestones, v_places[p_top + 1]) <> '{}' THEN
    PERFORM parley.advance_cursors(array_remove(v_milestones, v_places[p_top + 1]));
  END IF;
  IF p_forgives THEN
    PERFORM parley.forgive_rollbacks(p_queue.id, ARRAY[v_handle]) FROM parley.rollbacks WHERE queue_id = p_queue.id LIMIT 1;
  END IF;

  RETURN QUERY
  DELETE FROM parley.messages WHERE ctid = ANY (v_places[:p_top])
  RETURNING cardinality(v_places) <= p_top, v_group, handle, sequence, message_type_id, body, encoding, id, priority,
            service_id, contract_id, enqueued_at;
EXCEPTION WHEN SQLSTATE 'PL001' THEN
  -- Coming here has let go of the group.
END $$;
