-- parley.run_receive without WHERE, for the usual case: the queue is known, a message near its head is free, and that
-- message's group has no other conversation. It has no row for an outcome, and leaves it to the server to sort the
-- messages by sequence and id. With p_is_busy it passes over those that seem taken, which is one more hint.
--
-- One row without a handle says that nothing is free. No row says that the case is another. It has then changed nothing
-- but may hold a lock, and the caller must roll back: a subtransaction here would cost every call.
CREATE OR REPLACE FUNCTION parley.run_usual_receive(
  p_queue parley.known_queue, p_top bigint, p_max_bytes bigint, p_forgives boolean, p_starts bigint[], p_held uuid[],
  p_is_busy boolean
) RETURNS SETOF parley.received
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_level integer;
  v_handle uuid;
  v_group uuid;
  v_places tid[];
  v_milestone bigint;
  v_sequences bigint[];
  v_one parley.received;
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
      SELECT level, handle, seems_taken
      FROM (SELECT unnest(p_queue.priorities) AS level) levels, parley.arrivals(p_queue.service_id, level, p_starts[level], NULL)
      UNION ALL SELECT NULL, NULL, false
      LIMIT 512
    ) first
    WHERE NOT (seems_taken AND p_is_busy) AND array_position(p_held, handle) IS NULL
    OFFSET 0
  ) tried
  WHERE group_id IS NOT NULL OR handle IS NULL LIMIT 1;
  IF v_handle IS NULL THEN
    IF FOUND AND p_queue.changes = ARRAY(SELECT id FROM parley.catalog_changes) THEN
      RETURN NEXT NULL;
    END IF;
    RETURN;
  ELSIF NOT parley.is_unclaimed(parley.group_lock_key(p_queue.database_id, v_group)) THEN
    RETURN;
  ELSIF p_queue.has_quarantines THEN
    IF (SELECT true FROM parley.quarantines WHERE handle = v_handle) THEN
      RETURN;
    END IF;
  END IF;

  -- Each looks at one message more than it may take, to know whether any is left.
  IF parley.is_one_way(v_handle) THEN
    SELECT array_agg(place) INTO v_places FROM parley.key_messages(p_queue.service_id, p_queue.priorities, v_handle, p_top + 1)
    WHERE p_queue.changes = ARRAY(SELECT id FROM parley.catalog_changes)
    HAVING sum(bytes) <= p_max_bytes;
  ELSIF p_top > 1 THEN
    SELECT array_agg(place), array_agg(sequence) INTO v_places, v_sequences
    FROM parley.lone_dialog_messages(p_queue, v_level, v_handle, v_group, p_top + 1)
    HAVING sum(bytes) <= p_max_bytes;
    v_milestone := (SELECT max(n) FROM unnest(v_sequences[:p_top]) n WHERE parley.moves_cursor(n));
  ELSE
    DELETE FROM parley.messages
    USING (SELECT ARRAY(SELECT place FROM parley.lone_dialog_messages(p_queue, v_level, v_handle, v_group, 2)) AS places OFFSET 0) next
    WHERE ctid = places[1] AND parley.message_bytes(body) <= p_max_bytes
    RETURNING places[2] IS NULL, v_group, handle, sequence, message_type_id, body, encoding, id, priority, service_id, contract_id, enqueued_at
    INTO v_one;
    IF NOT FOUND THEN
      RETURN;
    END IF;
    RETURN NEXT v_one;
    v_milestone := CASE WHEN parley.moves_cursor(v_one.sequence) THEN v_one.sequence END;
  END IF;

  IF v_places IS NOT NULL THEN
    RETURN QUERY
    DELETE FROM parley.messages WHERE ctid = ANY (v_places[:p_top])
    RETURNING cardinality(v_places) <= p_top, v_group, handle, sequence, message_type_id, body, encoding, id, priority,
              service_id, contract_id, enqueued_at;
  END IF;
  IF FOUND AND p_forgives THEN
    PERFORM parley.forgive_rollbacks(p_queue.id, ARRAY[v_handle]) FROM parley.rollbacks WHERE queue_id = p_queue.id LIMIT 1;
  END IF;
  IF v_milestone IS NOT NULL THEN
    PERFORM parley.move_cursor(v_handle, v_milestone);
  END IF;
END $$;
