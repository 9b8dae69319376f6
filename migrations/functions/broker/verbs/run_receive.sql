-- RECEIVE, and with p_only_locks GET CONVERSATION GROUP. The first row holds only the outcome, and the messages follow
-- in the order that RECEIVE returns them.
--
-- p_forgives clears the poison count here; the server does that just before its COMMIT instead, when it has one.
-- It stops before p_max_bytes, by parley.message_bytes. p_takes_first exempts the first message.
-- p_starts and p_held are hints for parley.claim_next_group. Finding nothing with them is believed only with p_may_miss.
-- p_actor is null for one that needs no permission.
CREATE OR REPLACE FUNCTION parley.run_receive(
  p_wait boolean, p_database integer, p_schema text, p_queue text, p_top bigint, p_handle uuid, p_group uuid,
  p_forgives boolean, p_max_bytes bigint DEFAULT NULL, p_takes_first boolean DEFAULT true, p_only_locks boolean DEFAULT false,
  p_starts bigint[] DEFAULT NULL, p_held uuid[] DEFAULT NULL, p_may_miss boolean DEFAULT false,
  p_actor integer DEFAULT NULL, p_module integer DEFAULT NULL, p_across_groups boolean DEFAULT false
) RETURNS TABLE (
  outcome jsonb, group_id uuid, handle uuid, sequence bigint, message_type_id integer, body bytea, encoding parley.encoding,
  id bigint, priority smallint, service_id integer, contract_id integer, enqueued_at timestamptz
)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
  v_top constant bigint := least(p_top, p_max_bytes / 1024 + 1, 2147483647);
  v_tries_across integer := CASE WHEN p_across_groups THEN 3 END;
  v_queue record;
  v_facts jsonb;
  v_floor bigint[];
  v_passed uuid[];
  v_claim parley.candidate;
  v_taking parley.taking;
BEGIN
  SELECT id, is_enabled, is_retaining, max_rollbacks, CASE WHEN is_poison_handling_enabled THEN poison_epoch END AS poison_epoch,
         CASE WHEN is_poison_handling_enabled THEN poison_action END AS poison_action,
         ARRAY(SELECT id FROM parley.catalog_changes) AS changes,
         ARRAY(SELECT id FROM parley.services WHERE queue_id = q.id) AS services,
         (SELECT true FROM parley.quarantines LIMIT 1) AS has_quarantines,
         p_forgives AND (SELECT true FROM parley.rollbacks WHERE queue_id = q.id LIMIT 1) AS has_to_forgive
  INTO v_queue FROM parley.queues q WHERE id = (SELECT id FROM parley.find_object(p_database, p_schema, p_queue));
  IF p_actor IS NOT NULL AND NOT parley.is_permitted(p_actor, 'OBJECT', v_queue.id, 'RECEIVE', p_database, p_module) THEN
    outcome := parley.denial(p_actor, p_module, p_database, 'OBJECT', v_queue.id, 'RECEIVE',
                             format('the queue "%s", or it does not exist', p_queue));
  END IF;
  IF outcome IS NOT NULL OR v_queue.is_enabled IS NOT TRUE THEN
    outcome := coalesce(outcome, parley.unreadable_queue(v_queue.id, p_schema, p_queue, CASE WHEN p_only_locks THEN 11 ELSE 12 END));
    RETURN NEXT;
    RETURN;
  END IF;
  v_facts := jsonb_build_object('queue', v_queue.id, 'poisonAction', v_queue.poison_action, 'known', CASE
    WHEN cardinality(v_queue.services) = 1 AND NOT v_queue.is_retaining
    THEN (v_queue.changes, v_queue.id, p_database, v_queue.services[1], parley.possible_priorities(), v_queue.has_quarantines)::parley.known_queue::text END);

  LOOP
    -- Rolling this block back lets go of a group that another reader emptied a moment ago. The messages are deleted inside
    -- it, since a row that a subtransaction locks and its parent deletes gets a multixact, which index scans keep visiting.
    BEGIN
      IF p_starts IS NULL AND p_handle IS NULL AND p_group IS NULL THEN
        v_floor := (SELECT * FROM parley.floor_of(v_queue.id, v_queue.services));
      END IF;
      -- Where one rollback is too many, it must have only one group to blame.
      IF v_tries_across > 0 AND (v_queue.poison_epoch IS NULL OR v_queue.max_rollbacks > 1) THEN
        v_taking := parley.claim_across_groups(p_database, v_queue.id, v_queue.poison_epoch, v_queue.services,
                                               v_top, p_max_bytes, coalesce(p_starts, v_floor));
        EXIT WHEN v_taking.locked = '{}' AND (p_starts IS NULL OR p_may_miss);
        IF v_taking.locked = '{}' THEN
          p_starts := NULL;
          CONTINUE;
        END IF;
        v_tries_across := CASE WHEN v_taking.was_late THEN v_tries_across - 1 ELSE 0 END;
      ELSE
        IF p_handle IS NULL AND p_group IS NULL THEN
          v_claim := parley.claim_next_group(p_database, v_queue.services, coalesce(p_starts, v_floor), p_held, v_passed);
        ELSE
          SELECT * INTO v_claim.service_id, v_claim.group_id, outcome
          FROM parley.claim_named_group(p_database, v_queue.services, p_handle, p_group, p_wait);
        END IF;
        IF v_claim.group_id IS NULL THEN
          EXIT WHEN p_starts IS NULL OR p_may_miss;
          p_starts := NULL;
          p_held := NULL;
          CONTINUE;
        END IF;
        v_taking := parley.choose_in_group(v_claim, p_handle, v_top, p_max_bytes, p_takes_first);
      END IF;
      IF v_taking.locked IS NULL THEN
        RAISE SQLSTATE 'PL001';
      END IF;

      outcome := v_facts || jsonb_build_object(
        'locked', parley.group_entries(v_queue.id, p_database, v_taking.locked)::jsonb, 'isDrained', v_taking.is_drained, 'head', v_taking.head);
      RETURN NEXT;
      IF v_taking.places IS NULL THEN
        RETURN;
      END IF;
      IF v_taking.milestones IS NOT NULL THEN
        PERFORM parley.advance_cursors(v_taking.milestones);
      END IF;
      IF v_queue.is_retaining THEN
        INSERT INTO parley.retained_messages
        SELECT *, 0 FROM parley.messages WHERE ctid = ANY (v_taking.places) AND NOT parley.is_one_way(handle);
      END IF;
      IF v_queue.has_to_forgive THEN
        PERFORM parley.forgive_rollbacks(v_queue.id, v_taking.handles);
      END IF;

      RETURN QUERY
      WITH taken AS (
        DELETE FROM parley.messages WHERE ctid = ANY (v_taking.places) RETURNING *, array_position(v_taking.handles, handle) AS turn
      )
      SELECT NULL::jsonb, coalesce(v_taking.groups[turn], handle), handle, sequence, message_type_id, body, encoding,
             id, priority, service_id, contract_id, enqueued_at
      FROM taken ORDER BY turn, sequence, id;
      RETURN;
    EXCEPTION WHEN SQLSTATE 'PL001' THEN
      v_passed := array_remove(v_passed || v_claim.group_id, NULL);
    END;
  END LOOP;

  outcome := v_facts || coalesce(outcome, '{}');
  RETURN NEXT;
END $$;
