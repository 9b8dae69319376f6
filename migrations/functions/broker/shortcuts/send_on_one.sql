-- parley.run_sends for one local dialog of a known kind. Gives null for any other, having sent nothing.
CREATE OR REPLACE FUNCTION parley.send_on_one(
  p_database integer, p_handle uuid, p_encoding parley.encoding, p_bodies bytea[], p_known parley.known_dialogs
) RETURNS json
LANGUAGE plpgsql AS $$
DECLARE
  v_group constant uuid := parley.lock_known_dialog(p_database, p_handle, p_known.changes, p_known.services);
  v_open record;
  v_first bigint;
BEGIN
  SELECT far.*, kind.queue_id, far_queue_id, far_database_id, far_message_type_id INTO v_open
  FROM parley.endpoints e, parley.local_far_side(e.conversation_id, e.is_initiator, e.is_remote) far,
       parley.kind_of(p_known.kinds, e.service_id, e.contract_id, e.is_initiator, far.service_id, far.contract_id) kind
  WHERE e.handle = p_handle AND (e.group_id = v_group) IS TRUE AND NOT e.is_ended AND e.expires_at > clock_timestamp()
    AND (SELECT true FROM parley.endings WHERE handle = p_handle LIMIT 1) IS NULL
    AND (SELECT true FROM parley.held_messages WHERE handle = p_handle ORDER BY id DESC LIMIT 1) IS NULL;
  IF NOT FOUND THEN
    RETURN NULL;
  END IF;

  v_first := parley.take_sequences(p_handle, cardinality(p_bodies));
  INSERT INTO parley.messages (sequence, handle, service_id, contract_id, message_type_id, encoding, priority, body)
  SELECT v_first + place - 1, v_open.handle, v_open.service_id, v_open.contract_id, v_open.far_message_type_id,
         p_encoding, v_open.priority, nullif(body, '')
  FROM (SELECT generate_series(1, cardinality(p_bodies)) AS place, unnest(p_bodies) AS body) message;
  RETURN parley.sent(v_open.queue_id, p_database, v_group, v_open.far_queue_id, v_open.far_database_id, v_open.group_id, cardinality(p_bodies));
END $$;
