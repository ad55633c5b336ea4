// Nothing here is or was a credential. What a scanner looks for is put together when the tests run.
import { hash } from 'node:crypto';

/** Plain letters, so that only the place where it stands shows it to be a secret. */
export const FAKE = 'madeupfortests';

export const fakeToken = (seed, encoding = 'base64url', bytes = 24) =>
  hash('sha512', `made up ${seed}`, 'buffer').subarray(0, bytes).toString(encoding);

export function fakeKey() {
  const edge = (word) => `-----${word} ${['PRIVATE', 'KEY'].join(' ')}-----`;
  const lines = [1, 2, 3].map((line) => fakeToken(`key ${line}`, 'base64', 48));
  return [edge('BEGIN'), ...lines, 'TWFkZVVw', edge('END')].join('\n');
}

export const NAMED_FORMS = [
  'curl -s \\\n  -u admin:§ \\\n  https://example.com',
  'curl -sSu "admin:§" https://example.com',
  'mysqldump -h db \\\n  -p§ shop',
  `docker exec db sh -c "mysql -uroot -p'§' shop"`,
  'redis-cli -h cache -a § flushall',
  'some-tool -u app -p § sync',
  'echo § | docker login -u ci --password-stdin',
  'docker login -u ci --password-stdin <<< "§"',
  'sudo -S true <<EOF\n§\nEOF',
  'htpasswd -b users alice §',
  'subprocess.run(["redis-cli", "-a", "§"])',
  'deploy --password \\\n  §',
  'DB_PASSWORD_PROD=§',
  'ENV DB_PASSWORD §',
  'MAIL_PASS: § # rotate monthly',
  'variable "db_password" {\n  type    = string\n  default = "§"\n}',
  'requirepass §\nmaxmemory 100mb',
  'kubectl create secret generic db --from-literal=admin=§',
  'new mysqli("localhost", "app", "§", "shop")',
  'expect "Password:"; send "§\\r"',
  '- name: DB_PASSWORD\n  value: §',
  '- value: §\n  name: DB_PASSWORD',
  '{"name": "DB_PASSWORD", "value": "§"}',
  'password: |\n  §9\nuser: app',
  'kind: Secret\ndata:\n  anything: §\n',
  'users:\n- user:\n    client-key-data: §',
  '<password>§</password>',
  '<add key="SmtpPassword" value="§"/>',
  '<property name="db.password">§</property>',
  "define('DB_PASSWORD', '§');",
  "$config['password'] = '§';",
  'const password: string = "§";',
  '[client]\npassword = §\n',
  'machine example.com login app password §',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  'app:§@tcp(db:3306)/shop',
  'user,password\nalice,§\n',
  "INSERT INTO users (name, password) VALUES ('alice', '§')",
].map((form) => form.replaceAll('§', FAKE));
