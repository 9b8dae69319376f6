-- The most messages of one RECEIVE … ACROSS GROUPS. Each key takes an advisory lock, of which all sessions together may
-- have about 12,000.
CREATE OR REPLACE FUNCTION parley.most_across() RETURNS integer
LANGUAGE sql IMMUTABLE AS $$
  SELECT 250
$$;
