-- With p_code it is END CONVERSATION WITH ERROR.
CREATE OR REPLACE FUNCTION parley.run_end_conversation(
  p_wait boolean, p_database integer, p_handle uuid, p_code integer, p_description text, p_cleanup boolean
) RETURNS jsonb
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  v_endpoint parley.endpoints;
  v_state text;
  -- Null if it holds no message.
  v_holds_for_link boolean;
  v_is_remote boolean;
  v_outcome jsonb := '{}';
BEGIN
  IF p_code < 1 THEN
    RETURN parley.refusal(8165, 3, 'The error code of END CONVERSATION must be above 0.', 'Negative codes are the broker''s own.');
  ELSIF parley.is_one_way(p_handle) THEN
    IF p_code IS NOT NULL THEN
      PERFORM parley.drop_message(
        (p_database, p_handle, -1, NULL, NULL, NULL, parley.system_type('Error'), 'utf16',
         parley.error_body(p_code, p_description))::parley.envelope,
        'Nobody can read this Error: a one-way message has no sender to tell.');
    END IF;
    RETURN v_outcome;
  END IF;

  v_endpoint := parley.lock_endpoint(p_database, p_handle, p_wait);
  IF v_endpoint.handle IS NULL AND p_cleanup AND EXISTS (
    SELECT FROM parley.links WHERE conversation_id = p_handle AND is_initiator AND is_channel AND database_id = p_database
  ) THEN
    IF NOT p_wait THEN
      RETURN '{"busy": true}';
    END IF;
    PERFORM parley.drop_held(p_handle, 'Its channel was cleaned up before the far broker acknowledged it.');
    RETURN v_outcome;
  ELSIF v_endpoint.handle IS NULL THEN
    RETURN parley.why_not_locked(p_database, p_handle, 1);
  ELSIF v_endpoint.is_ended AND NOT p_cleanup THEN
    RETURN parley.wrong_state(8427, 'END CONVERSATION', 'DO');
  ELSIF v_endpoint.is_ended AND NOT p_wait THEN
    -- It has no group whose lock would say that nobody else is at work on it.
    RETURN '{"busy": true}';
  END IF;

  -- Waits out a timer that is firing, so that its message is seen below.
  PERFORM FROM parley.timers WHERE handle = p_handle FOR UPDATE;
  SELECT state, (SELECT is_remote FROM parley.held_messages WHERE handle = p_handle ORDER BY id LIMIT 1)
  INTO v_state, v_holds_for_link FROM parley.endpoint_state(p_handle, v_endpoint.is_initiator, v_endpoint.is_ended);
  -- A remote side may well have its held messages already, and only its broker can say.
  v_is_remote := v_holds_for_link AND v_state = 'DI' AND p_code IS NULL AND NOT p_cleanup;
  IF v_holds_for_link IS NOT NULL AND (p_cleanup OR p_code IS NOT NULL OR v_state <> 'CO') AND NOT v_is_remote THEN
    PERFORM parley.drop_held(p_handle, 'The sender ended the conversation before the message could be delivered.');
  END IF;

  IF p_cleanup THEN
    NULL;
  ELSIF v_state = 'CO' AND p_code IS NULL THEN
    v_outcome := parley.send_on(v_endpoint, parley.system_type('EndDialog'), 'binary', NULL, '{}');
  ELSIF v_state = 'CO' THEN
    v_outcome := parley.send_on(v_endpoint, parley.system_type('Error'), 'utf16', parley.error_body(p_code, p_description), '{}');
  ELSIF p_code IS NOT NULL THEN
    PERFORM parley.drop_message(
      (p_database, p_handle, -1, (SELECT name FROM parley.services WHERE id = v_endpoint.service_id), v_endpoint.far_service,
       (SELECT name FROM parley.contracts WHERE id = v_endpoint.contract_id), parley.system_type('Error'), 'utf16',
       parley.error_body(p_code, p_description))::parley.envelope,
      format('Nobody was left to read this Error: the conversation was %s.', parley.state_description(v_state)));
  END IF;

  PERFORM parley.close_endpoint(v_endpoint, v_outcome ?| '{held, remote}' OR v_is_remote IS TRUE);
  RETURN v_outcome || parley.locked(v_endpoint.service_id, v_endpoint.group_id);
END $$;
