-- As parley.run_sends, for one-way messages to one service. It sends all of them or none.
CREATE OR REPLACE FUNCTION parley.run_sends_to(
  p_keys text[], p_bodies bytea[], p_known parley.known_target, p_has_body boolean, p_actor integer, p_module integer,
  p_database integer, p_encoding parley.encoding, p_verdicts jsonb, p_message_type text, p_service text, p_contract text
) RETURNS text
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  -- The sweeper waits only for transactions that had an id when they saw a service alive.
  v_transaction constant xid8 := pg_current_xact_id();
  v_is_remote boolean;
  v_learnt text;
  v_groups text[];
BEGIN
  IF p_known.changes IS DISTINCT FROM ARRAY(SELECT id FROM parley.catalog_changes) THEN
    SELECT (judged.known).*, is_remote
    INTO p_known.changes, p_known.service_id, p_known.queue_id, p_known.database_id, p_known.contract_id,
         p_known.message_type_id, p_known.priority, v_is_remote
    FROM parley.judge_target(p_actor, p_module, p_database, p_service, p_contract, p_message_type, p_has_body, p_verdicts) judged;
    v_learnt := p_known;
    IF v_is_remote THEN
      WITH held AS (
        INSERT INTO parley.held_messages
          (database_id, handle, to_service, contract, message_type, encoding, body, reason, is_new, is_remote, key_handle)
        SELECT p_database, parley.lane(p_database, p_service, key_handle), p_service, p_contract, p_message_type, p_encoding,
               nullif(body, ''), '', false, true, key_handle
        FROM unnest(ARRAY(SELECT parley.key_handle(key) FROM unnest(p_keys) key), p_bodies) AS message (key_handle, body)
        RETURNING handle
      )
      INSERT INTO parley.link_notices (handle) SELECT DISTINCT handle FROM held;
      RETURN '{"remote": true}';
    END IF;
  END IF;

  -- As parley.one_way_handle, but in bare hexadecimal: reading or writing a uuid takes as long as hashing.
  v_groups := ARRAY(
    SELECT encode(coalesce(parley.keyed_hash(int4send(p_known.service_id) || parley.keyed_hash(textsend(key))),
                           uuid_send(parley.key_handle(NULL))), 'hex')
    FROM (SELECT unnest(p_keys) AS key) keys WHERE p_known.service_id IS NOT NULL);
  INSERT INTO parley.messages (sequence, handle, service_id, contract_id, message_type_id, encoding, priority, body)
  SELECT 0, handle, p_known.service_id, p_known.contract_id, p_known.message_type_id, p_encoding, p_known.priority, nullif(body, '')
  FROM (SELECT unnest(v_groups)::uuid AS handle, unnest(p_bodies) AS body) message
  WHERE p_known.service_id IS NOT NULL AND (
    (SELECT handle FROM parley.held_messages ORDER BY handle LIMIT 1) IS NULL
    OR (SELECT true FROM parley.held_messages WHERE handle = ANY (v_groups::uuid[]) LIMIT 1) IS NULL);
  IF NOT FOUND THEN
    RETURN json_build_object('left', ARRAY(SELECT generate_subscripts(p_keys, 1)), 'known', v_learnt);
  END IF;
  RETURN format('{"arrived": %s, "known": %s}', parley.group_entries(p_known.queue_id, p_known.database_id, v_groups),
                coalesce(to_json(v_learnt), 'null'));
END $$;
