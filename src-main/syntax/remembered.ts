const MAX_REMEMBERED = 4096;

/** Looks a value up, or makes and keeps it. Agents choose many of the keys, so a full cache starts over. */
export function remembered<Value>(
  cache: Map<string, Value>,
  key: string,
  make: (key: string) => Value,
): Value {
  let value = cache.get(key);
  if (value !== undefined) return value;
  if (cache.size >= MAX_REMEMBERED) cache.clear();
  cache.set(key, (value = make(key)));
  return value;
}
