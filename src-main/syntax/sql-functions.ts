// A SELECT can call a function that writes, so only functions known to compute a value count as reads.
const PURE = new Set(
  `abs acos age all any any_value array ascii asin atan atan2 avg bit_and bit_length bit_or bool_and bool_or
  btrim cardinality cast cbrt ceil ceiling char char_length character_length charindex chr clock_timestamp
  coalesce col_description concat concat_ws convert convert_tz corr cos count count_if countif covar_pop
  covar_samp cube cume_dist curdate current_database current_date current_schema current_setting current_time
  current_timestamp current_user curtime database date date_add date_bin date_diff date_format date_part
  date_sub date_trunc dateadd datediff datename datepart daterange datetime day dayname dayofmonth dayofweek
  dayofyear decode degrees dense_rank div encode every exists exp extract field find_in_set first_value floor
  format format_type from_unixtime gcd gen_random_uuid generate_series generate_subscripts getdate getutcdate
  glob greatest group_concat grouping has_schema_privilege has_table_privilege hex hour if iff ifnull iif
  initcap instr int4range int8range is_normalized isempty isfinite isnull julianday justify_days justify_hours
  justify_interval lag last_day last_value lcase lcm lead least left len length like like_escape listagg ln
  localtime localtimestamp locate log log10 log2 lower lpad ltrim make_date make_interval make_time
  make_timestamp max md5 median min minute mod mode month monthname normalize not now nth_value ntile nullif
  num_nonnulls num_nulls numrange nvl obj_description octet_length overlaps overlay percent_rank
  percentile_cont percentile_disc pg_backend_pid pg_blocking_pids pg_column_size pg_database_size
  pg_get_constraintdef pg_get_expr pg_get_functiondef pg_get_indexdef pg_get_triggerdef pg_get_userbyid
  pg_get_viewdef pg_indexes_size pg_is_in_recovery pg_postmaster_start_time pg_relation_size pg_size_pretty
  pg_table_is_visible pg_table_size pg_total_relation_size pg_typeof phraseto_tsquery pi plainto_tsquery
  position pow power pragma_table_info printf quarter quote quote_ident quote_literal radians rand random rank
  regexp_count regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array
  regexp_split_to_table regexp_substr repeat replace reverse right rollup round row row_number row_to_json
  rpad rtrim second session_user sha1 sha2 sha256 sign similar_to_escape similarity sin some split_part
  sqlite_version sqrt starts_with statement_timestamp stddev stddev_pop stddev_samp str_to_date strftime
  string_agg string_to_array string_to_table strpos substr substring substring_index sum sysdate tan time
  timediff timestamp timestampadd timestampdiff timezone to_char to_date to_hex to_json to_jsonb to_number
  to_regclass to_timestamp to_tsquery to_tsvector total transaction_timestamp translate trim trunc truncate
  try_cast ts_headline ts_rank ts_rank_cd tsrange tstzrange typeof ucase unix_timestamp unixepoch unnest upper
  user utc_timestamp var_pop var_samp variance version websearch_to_tsquery week weekday width_bucket year
  yearweek`.split(/\s+/),
);

const PURE_FAMILIES =
  /^(array_(agg|append|cat|dims|length|lower|position|positions|prepend|remove|replace|to_json|to_string|upper)|jsonb?_(agg|array|array_elements|array_elements_text|array_length|arrayagg|build_array|build_object|contains|each|each_text|extract|extract_path|extract_path_text|group_array|group_object|keys|length|object|object_agg|object_keys|path_exists|path_query|path_query_array|path_query_first|pretty|set|strip_nulls|to_record|to_recordset|type|typeof|unquote|valid|value))$/;

export function isPureFunction(name: string): boolean {
  const bare = name.toLowerCase().replace(/^pg_catalog\./, '');
  return PURE.has(bare) || PURE_FAMILIES.test(bare);
}
