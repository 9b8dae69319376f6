-- The one of p_kinds that a dialog is of, if any.
CREATE OR REPLACE FUNCTION parley.kind_of(
  p_kinds parley.dialog_kind[], p_service integer, p_contract integer, p_is_initiator boolean,
  p_far_service integer, p_far_contract integer
) RETURNS SETOF parley.dialog_kind
LANGUAGE sql IMMUTABLE AS $$
  SELECT * FROM unnest(p_kinds)
  WHERE service_id = p_service AND contract_id = p_contract AND is_initiator = p_is_initiator
    AND far_service_id IS NOT DISTINCT FROM p_far_service AND far_contract_id IS NOT DISTINCT FROM p_far_contract
  LIMIT 1
$$;
