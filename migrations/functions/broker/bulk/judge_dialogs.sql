-- Adds to p_known the kinds of these dialogs on which the actor may send such a message with no more ado.
-- p_actor is null for one that needs no permission. p_ends is for the EndDialog of an END, which no contract lists.
CREATE OR REPLACE FUNCTION parley.judge_dialogs(
  p_known parley.known_dialogs, p_handles uuid[], p_actor integer, p_module integer, p_database integer,
  p_message_type text, p_has_body boolean, p_verdicts jsonb, p_ends boolean DEFAULT false
) RETURNS parley.known_dialogs
LANGUAGE plpgsql AS $$
DECLARE
  v_most_kept constant integer := 16;
  -- Read first, so that nothing that is judged here is older than it.
  v_changes constant bigint[] := ARRAY(SELECT id FROM parley.catalog_changes);
  v_kind parley.dialog_kind;
  v_judged record;
BEGIN
  IF p_known.changes IS DISTINCT FROM v_changes OR cardinality(p_known.kinds) > v_most_kept THEN
    p_known := (v_changes, '{}', '{}');
  END IF;
  FOR v_kind IN
    SELECT DISTINCT e.service_id, e.contract_id, e.is_initiator, far.service_id, far.contract_id
    FROM unnest(p_handles) wanted
    CROSS JOIN LATERAL (SELECT * FROM parley.endpoints WHERE handle = wanted AND database_id = p_database OFFSET 0) e
    LEFT JOIN LATERAL parley.local_far_side(e.conversation_id, e.is_initiator, e.is_remote) far ON true
    WHERE NOT EXISTS (SELECT FROM parley.kind_of(p_known.kinds, e.service_id, e.contract_id, e.is_initiator, far.service_id, far.contract_id))
  LOOP
    SELECT q.id, far.queue_id, far.database_id INTO v_kind.queue_id, v_kind.far_queue_id, v_kind.far_database_id
    FROM parley.queues q LEFT JOIN parley.services far ON far.id = v_kind.far_service_id
    WHERE q.id = (SELECT queue_id FROM parley.services WHERE id = v_kind.service_id) AND NOT q.is_retaining
      AND (p_ends OR (
        SELECT CASE WHEN v_kind.is_initiator THEN is_sent_by_initiator ELSE is_sent_by_target END
        FROM parley.contract_messages WHERE contract_id = v_kind.contract_id AND message_type_id = (
          SELECT id FROM parley.message_types WHERE name = p_message_type AND (database_id = p_database OR database_id IS NULL))));
    CONTINUE WHEN NOT FOUND
      OR (p_actor IS NOT NULL AND NOT parley.is_permitted(p_actor, 'OBJECT', v_kind.queue_id, 'RECEIVE', p_database, p_module));
    IF v_kind.far_service_id IS NOT NULL THEN
      v_judged := parley.admit(parley.sample_message(p_database, NULL, NULL, p_message_type, p_has_body),
                               v_kind.far_service_id, v_kind.far_contract_id, v_kind.is_initiator, p_verdicts);
      CONTINUE WHEN num_nonnulls(v_judged.held_because, v_judged.check, v_judged.code) > 0;
      v_kind.far_message_type_id := v_judged.message_type;
    END IF;
    p_known.services := p_known.services || v_kind.service_id;
    p_known.kinds := p_known.kinds || v_kind;
  END LOOP;
  RETURN p_known;
END $$;
