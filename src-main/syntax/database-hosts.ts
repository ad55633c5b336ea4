// Which machine a database's address names. The rest of an address may be a credential, and is never kept.

const SCHEMES =
  'postgres(?:ql)?|mysql|mariadb|mongodb|sqlserver|mssql|cockroach(?:db)?|libsql|clickhouse|oracle|redshift|prisma|sqlite3?';
export const DATABASE_URL = new RegExp(
  String.raw`\b(?:jdbc:)?(?:${SCHEMES})2?(?:\+\w+)?://[^\s'"\x60]*`,
  'gi',
);

/** Stands for a file or a socket. */
export const THIS_MACHINE = 'localhost';

function plainHost(text: string): string | null {
  if (text === '' || /^(\/(?!cloudsql)|%2f)/i.test(text)) return THIS_MACHINE;
  return /^(\[[\da-f:]+\]|::1|[\w.-]{1,253})(?:[:,]\d*|:\$\S+)?$/i.exec(text)?.[1]!.toLowerCase() ?? null;
}

/** The host in a URL or a connection string, or with `isBare` a host's own name. Null if it cannot be told. */
export function databaseHost(address: string, isBare = false): string | null {
  if (/^(jdbc:)?(file|sqlite\w*|h2):|^:memory:$|^[\w./-]+\.(db|sqlite3?)$/i.test(address)) {
    return THIS_MACHINE;
  }
  const [, rest] = /^[\w+:]+:\/\/(.*)$/s.exec(address) ?? [];
  // Whatever comes before the last `@` may be a password, and so may a parameter that has one.
  const front = rest?.split(/[?;]\w+=/, 1)[0];
  const tail = front?.slice(front.lastIndexOf('@') + 1);
  const parameters = rest?.slice(front!.length) ?? address;
  const named = /(?:^|[\s;?&])(?:host|server|data source)=([^\s;&]*)/i.exec(parameters)?.[1];
  if (named !== undefined) return plainHost(named);
  if (tail !== undefined) return plainHost(tail.replace(/^tcp\((.*?)\)/, '$1').split(/[/?;]/, 1)[0]!);
  return isBare ? plainHost(address) : null;
}

export function isThisMachine(host: string): boolean {
  return /^((.*\.)?localhost|127(\.\d+){3}|\[?::1\]?|0\.0\.0\.0|host\.docker\.internal)$/.test(host);
}

/** It holds a host's name, and not a whole address. */
export function namesAHost(variable: string): boolean {
  return /HOST(NAME)?$/i.test(variable);
}
