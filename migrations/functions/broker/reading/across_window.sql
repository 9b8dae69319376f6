-- How far into a queue RECEIVE … ACROSS GROUPS looks for free messages.
CREATE OR REPLACE FUNCTION parley.across_window() RETURNS integer
LANGUAGE sql IMMUTABLE AS $$
  SELECT 4000
$$;
