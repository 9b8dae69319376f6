-- Whether the actor may send such one-way messages with no more ado. If they are for this server, `known` says where
-- they go. p_actor is null for one that needs no permission.
CREATE OR REPLACE FUNCTION parley.judge_target(
  p_actor integer, p_module integer, p_database integer, p_service text, p_contract text, p_message_type text,
  p_has_body boolean, p_verdicts jsonb, OUT known parley.known_target, OUT is_remote boolean
)
LANGUAGE plpgsql AS $$
DECLARE
  -- Read first, so that nothing that is judged here is older than it.
  v_changes constant bigint[] := ARRAY(SELECT id FROM parley.catalog_changes);
  v_target parley.services;
  v_judged record;
BEGIN
  IF p_message_type IN (parley.system_type('Error'), parley.system_type('EndDialog'))
     OR greatest(length(p_service), length(p_contract), length(p_message_type)) > 256 OR p_service || p_contract || p_message_type IS NULL
     OR (p_actor IS NOT NULL AND parley.refusal_for(p_actor, p_module, p_database, 'target', p_service) IS NOT NULL) THEN
    RETURN;
  ELSIF (SELECT * FROM parley.is_only_local(p_database, p_service)) IS NOT TRUE THEN
    -- Where one of the copies of the service is here, each key has its own answer.
    is_remote := (SELECT bool_and(address <> 'LOCAL') FROM parley.match_routes(p_database, p_service, NULL));
    RETURN;
  END IF;

  SELECT * INTO v_target FROM parley.find_target(p_database, p_service, NULL);
  v_judged := parley.admit(parley.sample_message(p_database, p_service, p_contract, p_message_type, p_has_body),
                           v_target.id, NULL, true, p_verdicts);
  IF num_nonnulls(v_judged.held_because, v_judged.check, v_judged.code) = 0 THEN
    known := (v_changes, v_target.id, v_target.queue_id, v_target.database_id, v_judged.contract, v_judged.message_type,
              parley.priority_level(v_target.database_id, v_judged.contract, v_target.id, NULL));
  END IF;
END $$;
