-- Stands for many messages in parley.admit, which asks of a body only whether there is one.
CREATE OR REPLACE FUNCTION parley.sample_message(
  p_database integer, p_service text, p_contract text, p_message_type text, p_has_body boolean
) RETURNS parley.envelope
LANGUAGE sql IMMUTABLE AS $$
  SELECT (p_database, NULL, NULL, NULL, p_service, p_contract, p_message_type, NULL, CASE WHEN p_has_body THEN '\x00'::bytea END)::parley.envelope
$$;
