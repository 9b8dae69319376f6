-- Many SENDs of one message type in a few statements. It does only those that parley.run_send would do without a word,
-- and lists the places of the others in `left`, for that function. With p_all_or_none it then does none at all.
--
-- p_handles lists each dialog once, in the order of their first messages, and p_counts how many it has. p_turns gives each
-- message's dialog in that list, and p_offsets counts the messages before it on that dialog.
-- p_known is the `known` of an earlier call with the same arguments after it, which are for parley.judge_dialogs.
CREATE OR REPLACE FUNCTION parley.run_sends(
  p_all_or_none boolean, p_handles uuid[], p_counts integer[], p_turns integer[], p_offsets integer[], p_bodies bytea[],
  p_known parley.known_dialogs, p_has_body boolean,
  p_actor integer, p_module integer, p_database integer, p_encoding parley.encoding, p_verdicts jsonb, p_message_type text
) RETURNS json
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  v_groups uuid[];
  v_missed integer;
  v_open record;
  v_learnt text;
  v_left integer[];
  v_outcome json;
BEGIN
  IF cardinality(p_handles) = 1 THEN
    v_outcome := parley.send_on_one(p_database, p_handles[1], p_encoding, p_bodies, p_known);
    IF v_outcome IS NOT NULL THEN
      RETURN v_outcome;
    END IF;
  END IF;

  LOOP
    v_groups := ARRAY(
      SELECT (SELECT group_id FROM parley.endpoints WHERE handle = wanted AND service_id = ANY (p_known.services))
      FROM (SELECT unnest(p_handles) AS wanted) dialogs WHERE p_known.changes = ARRAY(SELECT id FROM parley.catalog_changes));

    -- As parley.lock_group. A caller that needs them all goes on to wait for a held one, and must not hold later ones meanwhile.
    FOR v_missed IN
      SELECT turn FROM unnest(v_groups) WITH ORDINALITY AS wanted (id, turn)
      WHERE CASE
        WHEN pg_try_advisory_lock_shared(parley.group_lock_key(p_database, wanted.id)) IS NOT TRUE THEN true
        WHEN (SELECT true FROM parley.conversation_groups WHERE id = wanted.id AND database_id = p_database FOR UPDATE SKIP LOCKED)
          THEN NOT pg_advisory_unlock_shared(parley.group_lock_key(p_database, wanted.id))
        ELSE pg_advisory_unlock_shared(parley.group_lock_key(p_database, wanted.id))
      END
      LIMIT CASE WHEN p_all_or_none THEN 1 END
    LOOP
      v_groups[v_missed] := NULL;
      v_groups := CASE WHEN p_all_or_none THEN v_groups[:v_missed] ELSE v_groups END;
    END LOOP;

    -- Each array has a place for every dialog, which is null unless nothing stands in the way of its messages.
    SELECT count(counter) AS count, count(far_handle) AS local_count, array_agg(counter) AS counters,
           array_agg(next_sequence) AS sequences, array_agg(far_handle) AS far_handles, array_agg(priority) AS priorities,
           array_agg(far_service_id) AS services, array_agg(far_contract_id) AS contracts, array_agg(far_message_type_id) AS types,
           json_agg(json_build_array(queue_id, p_database, locked.group_id)) FILTER (WHERE counter IS NOT NULL) AS locked,
           json_agg(json_build_array(far_queue_id, far_database_id, far_group_id, messages)) FILTER (WHERE far_handle IS NOT NULL) AS arrived
    INTO v_open
    FROM (SELECT unnest(p_handles) AS handle, unnest(v_groups) AS group_id, unnest(p_counts) AS messages) locked
    LEFT JOIN LATERAL (
      SELECT counter.ctid AS counter, next_sequence, far.handle AS far_handle, far.group_id AS far_group_id, far.priority, kind.*
      FROM parley.endpoints e
      CROSS JOIN LATERAL (
        SELECT ctid, next_sequence FROM parley.send_counters WHERE handle = e.handle ORDER BY next_sequence DESC LIMIT 1
      ) counter
      LEFT JOIN LATERAL parley.local_far_side(e.conversation_id, e.is_initiator, e.is_remote) far ON true
      CROSS JOIN LATERAL parley.kind_of(p_known.kinds, e.service_id, e.contract_id, e.is_initiator, far.service_id, far.contract_id) kind
      WHERE e.handle = locked.handle AND (e.group_id = locked.group_id) IS TRUE AND NOT e.is_ended AND e.expires_at > clock_timestamp()
        AND (SELECT true FROM parley.endings WHERE handle = e.handle LIMIT 1) IS NULL
        AND CASE (SELECT is_remote FROM parley.held_messages WHERE handle = e.handle ORDER BY id DESC LIMIT 1)
          WHEN true THEN far.handle IS NULL
          WHEN false THEN false
          ELSE far.handle IS NOT NULL OR (SELECT true FROM parley.links WHERE handle = e.handle)
        END
      OFFSET 0
    ) open ON true;
    EXIT WHEN v_open.count = cardinality(p_handles);

    IF v_learnt IS NOT NULL THEN
      v_left := ARRAY(SELECT place FROM unnest(p_turns) WITH ORDINALITY AS message (turn, place) WHERE v_open.counters[turn] IS NULL);
      EXIT WHEN NOT p_all_or_none;
      RETURN json_build_object('left', v_left, 'known', v_learnt);
    END IF;
    p_known := parley.judge_dialogs(p_known, p_handles, p_actor, p_module, p_database, p_message_type, p_has_body, p_verdicts);
    v_learnt := p_known;
  END LOOP;

  IF v_open.local_count < v_open.count THEN
    PERFORM parley.hold_many_for_links(p_handles, v_open.sequences, v_open.far_handles, p_turns, p_offsets, p_bodies,
                                       p_database, p_message_type, p_encoding);
  END IF;
  WITH counted AS (
    UPDATE parley.send_counters SET next_sequence = next_sequence + p_counts[array_position(p_handles, handle)]
    WHERE ctid = ANY (v_open.counters)
  )
  INSERT INTO parley.messages (sequence, handle, service_id, contract_id, message_type_id, encoding, priority, body)
  SELECT v_open.sequences[turn] + "offset", v_open.far_handles[turn], v_open.services[turn], v_open.contracts[turn],
         v_open.types[turn], p_encoding, v_open.priorities[turn], nullif(body, '')
  FROM (SELECT unnest(p_turns) AS turn, unnest(p_offsets) AS "offset", unnest(p_bodies) AS body) message
  WHERE v_open.far_handles[turn] IS NOT NULL;
  RETURN json_build_object('locked', v_open.locked, 'arrived', v_open.arrived, 'remote', v_open.local_count < v_open.count,
                           'left', v_left, 'known', v_learnt);
END $$;
