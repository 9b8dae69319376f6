-- For RECEIVE … ACROSS GROUPS. Locks the groups of the first free messages near the head of a queue, and chooses about as
-- many of each conversation's next messages as it has among those.
--
-- `locked` is empty if nothing at all is free. It is null if the caller must let go of everything: with `was_late` to try
-- again, and otherwise to take one group in the ordinary way. That includes a conversation with a rollback counted against
-- it, so that poison handling blames no other. p_poison_epoch is null if the queue has none.
CREATE OR REPLACE FUNCTION parley.claim_across_groups(
  p_database integer, p_queue integer, p_poison_epoch integer, p_services integer[],
  p_top bigint, p_max_bytes bigint, p_starts bigint[]
) RETURNS parley.taking
LANGUAGE plpgsql AS $$
DECLARE
  v_window constant integer := parley.across_window();
  v_free record;
  v_taking parley.taking;
  v_bytes bigint := 0;
BEGIN
  SELECT array_agg(DISTINCT handle) FILTER (WHERE parley.is_one_way(handle)) AS keys,
         count(*) FILTER (WHERE parley.is_one_way(handle)) AS key_messages,
         array_agg((id, service_id, level, handle, group_id)::parley.candidate) FILTER (WHERE NOT parley.is_one_way(handle)) AS dialogs,
         bool_or(handle IS NULL) AS saw_all, max(level) AS level, min(id) AS first_id, max(id) AS last_id
  INTO v_free
  FROM (
    SELECT * FROM (
      SELECT *, CASE
        WHEN (SELECT true FROM parley.quarantines LIMIT 1) IS NOT NULL
             AND (SELECT true FROM parley.quarantines WHERE handle = m.handle) THEN NULL
        WHEN parley.is_keyed(handle) THEN CASE WHEN pg_try_advisory_xact_lock(parley.group_lock_key(p_database, handle)) THEN handle END
        WHEN parley.is_keyless(handle) THEN (
          SELECT handle FROM parley.messages WHERE service_id = m.service_id AND priority = level AND handle = m.handle
          FOR UPDATE SKIP LOCKED)
        ELSE (
          SELECT id FROM parley.conversation_groups
          WHERE id = (SELECT group_id FROM parley.endpoints WHERE handle = m.handle AND NOT is_ended) AND database_id = p_database
          FOR UPDATE SKIP LOCKED)
      END AS group_id
      FROM (
        SELECT service_id, level, m.id, m.handle
        FROM (
          SELECT service_id, level, oldest.id AS start FROM unnest(p_services) service_id, unnest(parley.all_priorities()) level,
                 parley.arrivals(service_id, level, p_starts[level], 1) oldest
          ORDER BY level DESC, oldest.id OFFSET 0
        ) lanes, parley.arrivals(service_id, level, start, v_window) m
        UNION ALL SELECT NULL, NULL, NULL, NULL
        LIMIT v_window
      ) m
      OFFSET 0
    ) tried
    WHERE group_id IS NOT NULL OR handle IS NULL LIMIT least(p_top, parley.most_across())
  ) free;
  IF v_free.first_id IS NULL THEN
    v_taking.locked := CASE WHEN v_free.saw_all THEN '{}'::uuid[] END;
    RETURN v_taking;
  END IF;

  IF v_free.dialogs IS NOT NULL THEN
    WITH dialogs AS (
      SELECT handle, group_id, service_id, priority, count(*) AS messages FROM unnest(v_free.dialogs)
      GROUP BY handle, group_id, service_id, priority ORDER BY priority DESC, min(id)
    )
    SELECT ARRAY(SELECT handle FROM dialogs), ARRAY(SELECT group_id FROM dialogs), array_agg(place),
           array_agg(place) FILTER (WHERE parley.moves_cursor(sequence)), coalesce(sum(bytes), 0)
    INTO v_taking.handles, v_taking.groups, v_taking.places, v_taking.milestones, v_bytes
    FROM dialogs d, parley.conversation_messages(d.service_id, d.priority, d.handle, d.messages)
    WHERE d.group_id = (SELECT group_id FROM parley.endpoints WHERE handle = d.handle AND NOT is_ended);
  END IF;

  -- A key may have older messages before the window or at another priority, so each is read from its start.
  IF v_free.keys IS NOT NULL THEN
    SELECT v_taking.places || array_agg(place), v_bytes + coalesce(sum(bytes), 0) INTO v_taking.places, v_bytes
    FROM (
      SELECT m.* FROM (
        SELECT service, level, unnest(v_free.keys) AS handle FROM unnest(p_services) service, unnest(parley.all_priorities()) level
        WHERE (level = v_free.level AND cardinality(p_services) = 1) OR (SELECT true FROM parley.arrivals(service, level, 0, 1))
      ) key
      CROSS JOIN LATERAL (
        SELECT ctid AS place, id, parley.message_bytes(body) AS bytes FROM parley.messages
        WHERE service_id = service AND priority = level AND handle = key.handle AND sequence = 0 AND id <= v_free.last_id
        ORDER BY id LIMIT v_free.key_messages
      ) m
      ORDER BY id LIMIT v_free.key_messages
    ) oldest;
  END IF;

  -- A group that another reader emptied a moment ago stays locked with the rest, until this batch is done.
  IF v_taking.places IS NULL THEN
    v_taking.was_late := true;
  ELSIF v_bytes <= p_max_bytes AND NOT EXISTS (
    SELECT FROM parley.rollbacks
    WHERE queue_id = p_queue AND poison_epoch = p_poison_epoch AND (handle IS NULL OR handle = ANY (v_free.keys || v_taking.handles))
    UNION ALL
    SELECT FROM parley.quarantines WHERE (SELECT true FROM parley.quarantines LIMIT 1) AND handle = ANY (v_free.keys || v_taking.handles)
    UNION ALL
    SELECT FROM unnest(v_free.keys || v_taking.groups) id
    WHERE NOT parley.is_keyed(id) AND NOT parley.is_unclaimed(parley.group_lock_key(p_database, id))
  ) THEN
    v_taking.locked := v_free.keys || v_taking.groups;
    v_taking.head := jsonb_build_array(v_free.level, v_free.first_id, NULL);
  END IF;
  RETURN v_taking;
END $$;
