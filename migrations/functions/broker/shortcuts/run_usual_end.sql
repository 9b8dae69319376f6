-- parley.run_end_conversation without WITH and without waiting, after the check of the actor's permission. It skips the
-- catalog for a dialog of a known kind that holds no message and has no timer.
CREATE OR REPLACE FUNCTION parley.run_usual_end(
  p_database integer, p_handle uuid, p_known parley.known_dialogs, p_actor integer, p_module integer
) RETURNS text
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  v_group constant uuid := parley.lock_known_dialog(p_database, p_handle, p_known.changes, p_known.services);
  v_open record;
  v_refusal jsonb;
BEGIN
  SELECT e AS endpoint, far.*, kind.queue_id, far_queue_id, far_database_id,
         (SELECT true FROM parley.endings WHERE handle = p_handle LIMIT 1) AS has_ended_there
  INTO v_open
  FROM parley.endpoints e LEFT JOIN LATERAL parley.local_far_side(e.conversation_id, e.is_initiator, e.is_remote) far ON true,
       parley.kind_of(p_known.kinds, e.service_id, e.contract_id, e.is_initiator, far.service_id, far.contract_id) kind
  WHERE e.handle = p_handle AND (e.group_id = v_group) IS TRUE AND NOT e.is_ended
    AND (SELECT true FROM parley.timers WHERE handle = p_handle LIMIT 1) IS NULL
    AND (SELECT true FROM parley.held_messages WHERE handle = p_handle ORDER BY id DESC LIMIT 1) IS NULL;

  IF v_open.has_ended_there THEN
    PERFORM parley.close_endpoint(v_open.endpoint, false);
    RETURN format('{"locked": %s}', parley.group_entries(v_open.queue_id, p_database, ARRAY[v_group]));
  ELSIF v_open.handle IS NOT NULL THEN
    WITH message AS (
      INSERT INTO parley.messages (sequence, handle, service_id, contract_id, message_type_id, encoding, priority)
      VALUES (coalesce((SELECT next_sequence FROM parley.send_counters WHERE handle = p_handle ORDER BY next_sequence DESC LIMIT 1), 0),
              v_open.handle, v_open.service_id, v_open.contract_id, 2, 'binary', v_open.priority) -- EndDialog
      RETURNING sequence
    )
    INSERT INTO parley.endings (handle, state, sequence) SELECT v_open.handle, 'DI', sequence FROM message;
    PERFORM parley.close_endpoint(v_open.endpoint, false);
    RETURN parley.sent(v_open.queue_id, p_database, v_group, v_open.far_queue_id, v_open.far_database_id, v_open.group_id);
  END IF;

  IF p_actor IS NOT NULL THEN
    v_refusal := parley.refusal_for(p_actor, p_module, p_database, 'conversation', p_handle::text);
  END IF;
  IF v_open.queue_id IS NULL AND NOT parley.is_one_way(p_handle) THEN
    p_known := parley.judge_dialogs(p_known, ARRAY[p_handle], p_actor, p_module, p_database, parley.system_type('EndDialog'), false, '{}', true);
  END IF;
  RETURN coalesce(v_refusal, parley.run_end_conversation(false, p_database, p_handle, NULL, NULL, false))
    || jsonb_build_object('known', p_known::text);
END $$;
