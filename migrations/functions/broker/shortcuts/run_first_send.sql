-- parley.run_send without waiting, after the check of the actor's permission, for a dialog that has just been begun.
-- p_known says what became of the first message of a like dialog, in a call with the same arguments after it and a body
-- that was as empty or not. While the catalog is unchanged, this one goes the same way.
CREATE OR REPLACE FUNCTION parley.run_first_send(
  p_handle uuid, p_body bytea, p_known parley.known_opening, p_actor integer, p_module integer,
  p_database integer, p_encoding parley.encoding, p_verdicts jsonb, p_message_type text
) RETURNS text
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  -- The sweeper waits only for transactions that had an id when they saw a service alive.
  v_transaction constant xid8 := pg_current_xact_id();
  v_group constant uuid := parley.lock_known_dialog(p_database, p_handle, p_known.changes, ARRAY[p_known.service_id]);
  v_from parley.endpoints;
  v_to parley.endpoints;
  v_changes bigint[];
  v_outcome jsonb;
BEGIN
  SELECT * INTO v_from FROM parley.endpoints
  WHERE handle = p_handle AND (group_id = v_group) IS TRUE AND is_initiator AND NOT is_ended AND expires_at > clock_timestamp()
    AND contract_id = p_known.contract_id AND far_service = p_known.far_service AND far_broker IS NOT DISTINCT FROM p_known.far_broker
    AND (SELECT true FROM parley.send_counters WHERE handle = p_handle LIMIT 1) IS NULL
    AND (SELECT true FROM parley.endings WHERE handle = p_handle LIMIT 1) IS NULL;
  IF FOUND THEN
    v_to := parley.create_endpoint(ROW(p_known.far_service_id, p_known.far_database_id, p_known.far_service, p_known.far_queue_id),
                                   p_known.far_contract_id, NULL, v_from.conversation_id, p_known.service, NULL, v_from.expires_at);
    INSERT INTO parley.messages (sequence, handle, service_id, contract_id, message_type_id, encoding, priority, body)
    VALUES (0, v_to.handle, v_to.service_id, v_to.contract_id, p_known.far_message_type_id, p_encoding, v_to.priority, nullif(p_body, ''));
    INSERT INTO parley.send_counters VALUES (p_handle, 1);
    RETURN parley.sent(p_known.queue_id, p_database, v_group, p_known.far_queue_id, v_to.database_id, v_to.group_id);
  END IF;

  -- Read first, so that nothing that is learnt here is older than it.
  v_changes := ARRAY(SELECT id FROM parley.catalog_changes);
  IF p_actor IS NOT NULL THEN
    v_outcome := parley.refusal_for(p_actor, p_module, p_database, 'conversation', p_handle::text);
  END IF;
  v_outcome := coalesce(v_outcome, parley.run_send(false, p_database, p_handle, p_message_type, p_encoding, p_body, p_verdicts, false));
  IF v_outcome -> 'sequence' = '0' AND v_outcome ? 'arrived' AND NOT v_outcome ? 'refused' THEN
    v_outcome := v_outcome || jsonb_build_object('known', parley.opening_of(p_handle, p_message_type, v_changes)::text);
  END IF;
  RETURN v_outcome;
END $$;
